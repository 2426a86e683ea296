"""Other models' posteriors as training inputs (Kolář 7.2.3).

A model's posteriors on its own training data are too good, and a second model would trust them too much. So each
recording gets them from a twin of that model, and of all the parts under it, that has not seen the recording.
"""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.records import changed
from prosody.segmenters.kinds import kind_of
from prosody.segmenters.settings import Settings, TreesSettings
from prosody.training.data import TrainingData
from prosody.training.folds import assign_folds
from prosody.training.kinds import train_part

_FOLDS = 5
_HELD_OUT_BAGS = 5  # more would barely move posteriors that are then thresholded


def _twin_settings(part: Any) -> Settings:
    if isinstance(part.settings, TreesSettings):
        bags = min(part.settings.bags, _HELD_OUT_BAGS)
        return changed(part.settings, bags=bags, select=False, features=part.learned.features)
    return part.settings


class _Twins:
    """Parts trained again without some recordings. One that never met them is its own twin."""

    def __init__(self, data: TrainingData, unseen: set[str]) -> None:
        self._data, self._unseen = data, unseen
        self._made: dict[Any, Any] = {}

    def of(self, part: Any) -> Any:
        if part not in self._made:
            self._made[part] = self._make(part)
        return self._made[part]

    def _make(self, part: Any) -> Any:
        if getattr(part.settings, "files", None) or kind_of(part) == "tags":  # they learn from none of our labels
            return part
        below = {name: self.of(other) for name, other in part.parts.items()}
        seen = self._data.examples_of(part.sets) or self._data.train
        rest = [example for example in seen if example.reference.recording not in self._unseen]
        if not rest or (len(rest) == len(seen) and below == part.parts):
            return part
        with tempfile.TemporaryDirectory() as folder:
            data = replace(self._data, train=rest, by_products=Path(folder), checkpoints=None)
            return train_part(kind_of(part), _twin_settings(part), below, data, Path(folder))


def held_out_posteriors(names: Sequence[str], parts: Mapping[str, Any], data: TrainingData) -> Array:
    """A row for each usable training word, and a column for each named part."""
    recordings = [example.reference.recording for example in data.train]
    folds, tables = assign_folds(recordings, _FOLDS), {}
    for fold in sorted(set(folds)):
        held_out = [number for number, own in enumerate(folds) if own == fold]
        twins = _Twins(data, {recordings[number] for number in held_out})
        for number in held_out:
            observation = replace(data.train[number].observation, memo={})  # so that the twins are not kept alive
            columns = [twins.of(parts[name]).posteriors(observation) for name in names]
            tables[number] = np.array(columns).reshape(-1, len(observation)).T
    return np.concatenate([tables[number][example.usable] for number, example in enumerate(data.train)])
