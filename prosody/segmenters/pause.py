"""The baseline: a boundary wherever the pause is longer than a threshold tuned on development data."""

from pathlib import Path

import numpy as np

from prosody.features.observation import Observation
from prosody.scoring.metrics import best_threshold
from prosody.segmenters.base import Segmenter, sigmoid
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array


class PauseThreshold(Segmenter):
    defaults = {"criterion": "nist"}  # or f

    def train(self, data: TrainingData, folder: Path) -> None:
        pauses = np.nan_to_num(gather(data.dev, lambda example: example.observation.features["pause.after"]))
        self.settings["seconds"] = best_threshold(pauses.round(3), labels(data.dev), self.settings["criterion"])

    def predict(self, observation: Observation) -> Array:
        return sigmoid(10 * (np.nan_to_num(observation.features["pause.after"]) - self.settings["seconds"]))
