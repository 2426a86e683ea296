"""The function that trains each kind of part.

Each takes the part's settings, the parts that they link to, the data and a folder. It leaves the part's files in
the folder, and returns the part.
"""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from prosody.segmenters.settings import Settings
from prosody.training.data import TrainingData

_TRAINERS = {
    "classes": "streams:train_classes",
    "tags": "streams:train_tags",
    "mix": "streams:train_mix",
    "pieces": "streams:train_word_endings",
    "ngram": "ngram:train",
    "adapted_ngram": "adaptation:train_ngram",
    "pause": "tuning:tune_pause",
    "trees": "trees:train",
    "adapted_trees": "adaptation:train_trees",
    "hmm": "tuning:tune_hmm",
    "maxent": "maxent:train",
    "boosting": "boosting:train",
    "neural": "neural.fit:train",
    "interpolation": "tuning:tune_interpolation",
    "product": "tuning:tune_log_odds_sum",
    "voting": "tuning:make_voting",
    "corrected": "correction:train",
    "listening": "listening:train",
}


def train_part(kind: str, settings: Settings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Any:
    part = resolve_name(f"prosody.training.{_TRAINERS[kind]}")(settings, parts, data, folder)
    part.sets = tuple(dict.fromkeys(example.dataset for example in data.train))
    return part
