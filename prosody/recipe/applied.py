"""The folders that stage 10 hands to stage 11."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosody.applying.model import Model
from prosody.plumbing.records import Record, read_record, write_record
from prosody.training.data import Example
from prosody.transcripts.transcript import Transcript

TRUTH, REFERENCES, POSTERIORS = "truth.jsonl.gz", "reference.jsonl.gz", "posteriors.npz"
APPLY = "10 (apply)"
_FILE = "applied.yaml"


class Applied(Record, frozen=True):
    """`paths` names further manifests in the folder, by their rows in the table of best paths."""

    dataset: str
    model: str
    paths: dict[str, str] = {}

    @classmethod
    def read(cls, folder: Path) -> "Applied":
        return read_record(folder / _FILE, cls)

    def write(self, folder: Path) -> None:
        write_record(folder / _FILE, self)


def segmented(model: Model, tests: Sequence[Example]) -> list[Transcript]:
    """As `prosody segment` would give them without a recogniser's marks. The tests' labels play no part."""
    finder, results = model.finder(input_marks="ignore"), []
    for test in tests:
        own = finder.by_model_for(test.reference.language or finder.language) or finder
        results.append(own.by_model(test.reference, np.arange(len(test.reference)), test.observation))
    return results
