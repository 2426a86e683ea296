"""A folder of event models: a network for each detector, and the weights for question intonation in the card."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from prosody.events.settings import DetectorSettings, Learned
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.model_folder import Card
from prosody.plumbing.records import checked, field_names, plain

_JOB = "events"


class StoredDetector(NamedTuple):
    network: Path
    settings: DetectorSettings
    learned: Learned


def _network_in(folder: Path, name: str) -> Path:
    return folder / "parts" / name / "network.onnx"


def _from_format_1(entry: Card) -> Card:
    """Format 1 had a detector's settings and what it learned in one table."""
    learned = {name: value for name, value in entry.items() if name in field_names(Learned)}
    return {"settings": {name: value for name, value in entry.items() if name not in learned}, "learned": learned}


def _detectors(folder: Path, card: Card) -> dict[str, StoredDetector]:
    detectors = {}
    try:
        for name, entry in card["detectors"].items():
            entry = _from_format_1(entry) if card["format"] == 1 else entry
            where = f"{folder / 'model.yaml'}, {name}"
            settings = checked(entry["settings"], DetectorSettings, where)
            learned = checked(entry["learned"], Learned, where)
            detectors[name] = StoredDetector(_network_in(folder, name), settings, learned)
    except (KeyError, TypeError, AttributeError):
        raise model_folder.damaged(folder, "model.yaml does not list its detectors") from None
    return detectors


@dataclass(frozen=True)
class StoredEvents:
    trained_on: Sequence[Card]
    detectors: dict[str, StoredDetector] = field(default_factory=dict)
    intonation: Sequence[float] = ()

    @classmethod
    def read(cls, folder: Path) -> "StoredEvents":
        card = model_folder.read_card(folder)
        if card.get("job") != _JOB:
            raise ProsodyError(f"{folder} is not a model of prosodic events")
        return cls(card.get("trained_on", []), _detectors(folder, card), card.get("intonation", ()))

    @classmethod
    def joined(cls, models: Iterable["StoredEvents"]) -> "StoredEvents":
        """All that the models have. Where two have the same, the later one counts."""
        credits: dict[str, Card] = {}
        detectors: dict[str, StoredDetector] = {}
        intonation: Sequence[float] = ()
        for model in models:
            credits |= {entry["data"]: entry for entry in model.trained_on}
            detectors |= model.detectors
            intonation = model.intonation or intonation
        return cls(list(credits.values()), detectors, intonation)

    def write(self, folder: Path, facts: Card | None = None) -> None:
        """Copy the networks into an empty folder, and write its card with any further `facts`."""
        entries = {}
        for name, detector in self.detectors.items():
            network = _network_in(folder, name)
            network.parent.mkdir(parents=True)
            shutil.copyfile(detector.network, network)
            entries[name] = {"settings": plain(detector.settings), "learned": plain(detector.learned)}
        card: Card = {"job": _JOB, "trained_on": list(self.trained_on), "detectors": entries}
        if self.intonation:
            card["intonation"] = list(self.intonation)
        model_folder.write_card(folder, card | (facts or {}))
