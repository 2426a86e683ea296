"""The contract that all parts of a model share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, get_type_hints

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.records import Record
from prosody.segmenters.settings import Settings
from prosody.transcripts.labels import Marks


class Learned(Record, frozen=True):
    """What training found, beside the part's files."""


class Part:
    """A segmenter or a token stream. `parts` are those that its settings link to, and `sets` the names of the data
    sets that it learned from."""

    settings: Settings
    learned: Learned

    def __init__(self, settings: Any, parts: Mapping[str, Any], learned: Any = None) -> None:
        self.settings, self.learned = settings, learned or self.learned_record()()
        self.parts = {name: parts[name] for name in settings.linked()}
        self.sets: tuple[str, ...] = ()

    @classmethod
    def learned_record(cls) -> type[Learned]:
        return get_type_hints(cls)["learned"]

    def load(self, folder: Path) -> Self:
        """Read the files that training left."""
        return self


class Segmenter(Part):
    def posteriors(self, observation: Observation) -> Array:
        """The probability of a boundary after each word. Parts that share this one compute it once."""
        return observation.cached(self.predict) if len(observation) else np.zeros(0)

    def predict(self, observation: Observation) -> Array:
        raise NotImplementedError

    def marks(self, observation: Observation) -> Marks | None:
        linked = (part.marks(observation) for part in self.parts.values() if isinstance(part, Segmenter))
        return next(filter(None, linked), None)
