"""What MaxEnt and boosting share: token streams, and other models' posteriors as inputs."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import template_keys
from prosody.segmenters.base import Segmenter
from prosody.segmenters.training import TrainingData, recording_folds
from prosody.transcript import Array

_FOLDS = 5
_HELD_OUT_BAGS = 5  # more would barely move posteriors that are then thresholded


def held_out_posteriors(part: Segmenter, data: TrainingData) -> list[Array]:
    """Posteriors for each training example from a model that has not seen its recording (Kolář 7.2.3).

    A model's posteriors on its own training data are too good, and a second model would trust them too much.
    """
    folds = recording_folds(data.train, _FOLDS)
    if part.settings.get("files") or part.settings.get("trained_elsewhere") or len(set(folds)) < 2:
        return [part.posteriors(example.observation) for example in data.train]
    posteriors = [np.zeros(0)] * len(folds)
    for fold in sorted(set(folds)):
        rest = [example for example, own in zip(data.train, folds) if own != fold]
        lighter = (
            {"bags": min(part.settings["bags"], _HELD_OUT_BAGS), "select": False} if "bags" in part.settings else {}
        )
        twin = type(part)(part.settings | lighter, part.parts)
        with tempfile.TemporaryDirectory() as folder:
            twin.train(replace(data, train=rest, scratch=Path(folder)), Path(folder))
        for number in np.flatnonzero(np.array(folds) == fold).tolist():
            posteriors[number] = twin.posteriors(replace(data.train[number].observation, memo={}))
    return posteriors


class Discriminative(Segmenter):
    links = ("streams", "posteriors")

    def keys(self, observation: Observation) -> Array:
        streams = [self.parts[name].tokens(observation) for name in self.settings["streams"]]
        return template_keys([observation.tokens] * self.settings["words"] + streams, self.settings["order"])

    def inputs(self, observation: Observation) -> Array:
        """The other models' posteriors, a column each."""
        columns = [self.parts[name].posteriors(observation) for name in self.settings["posteriors"]]
        return np.array(columns).reshape(-1, len(observation)).T

    def training_inputs(self, data: TrainingData) -> Array:
        """As `inputs`, for all the usable training words, cross-validated."""
        usable = np.concatenate([example.usable for example in data.train])
        columns = [np.concatenate(held_out_posteriors(self.parts[name], data)) for name in self.settings["posteriors"]]
        return np.array(columns).reshape(-1, len(usable)).T[usable]
