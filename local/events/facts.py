"""What is known of a whole clip, as data/prepared/labels.json holds it."""

import json
from collections.abc import Mapping
from pathlib import Path

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_text
from prosody.plumbing.records import Record, checked, plain

FACTS = "labels.json"
UNKNOWN = -1  # as the label of a unit


class Facts(Record, frozen=True, omit_defaults=True):
    corpus: str
    speaker: str | None = None
    sentence: str | None = None  # where several clips have the same words
    language: str | None = None
    focus: bool | None = None  # whether any word is emphasised
    timed: bool = True  # whether the marks on its words have times
    tune: str | None = None
    part: str = "train"  # `dev` or `test`, where the corpus has a split


def facts_as_json(facts: Mapping[str, Facts]) -> str:
    return json.dumps(plain(facts))


def read_facts(path: Path) -> dict[str, Facts]:
    """By recording."""
    try:
        entries = json.loads(read_text(path)).items()
    except (ValueError, AttributeError):
        raise ProsodyError(f"{path} must be a JSON object with the facts of each recording") from None
    return {recording: checked(entry, Facts, f"{path}, {recording}") for recording, entry in entries}
