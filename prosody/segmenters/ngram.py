"""The hidden-event language model as a segmenter of words alone."""

from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.lm.hidden_event import LanguageModel, event_scores, forward_backward
from prosody.lm.kenlm_model import KenlmModel
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.segmenters.base import Segmenter
from prosody.segmenters.settings import NgramSettings


class TextModel(Segmenter):
    """A segmenter that decodes an HMM over boundary events, and so can take prosodic evidence too."""

    def decode(self, observation: Observation, evidence: Array) -> Array:
        raise NotImplementedError

    def predict(self, observation: Observation) -> Array:
        return self.decode(observation, np.zeros(len(observation)))


class HiddenEventModel(TextModel):
    settings: NgramSettings
    lm: LanguageModel

    def load(self, folder: Path) -> Self:
        binary = folder / "lm.kenlm"
        self.lm = KenlmModel(binary) if binary.exists() else NgramTable.load(folder / "lm.npz")
        return self

    def tokens(self, observation: Observation) -> list[str]:
        stream = self.settings.stream
        return self.parts[stream].tokens(observation) if stream else observation.tokens

    def _scores(self, observation: Observation) -> Array:
        return event_scores(self.lm, self.tokens(observation), self.settings.boundary)

    def scores(self, observation: Observation) -> Array:
        return observation.cached(self._scores)

    def decode(self, observation: Observation, evidence: Array) -> Array:
        return forward_backward(self.scores(observation), evidence)
