"""The hidden-event language model as a segmenter of words alone."""

from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.lm.kenlm_model import KenlmModel
from prosody.plumbing.arrays import Array
from prosody.segmenters.base import Segmenter
from prosody.segmenters.settings import NgramSettings

if TYPE_CHECKING:
    from prosody.lm.hidden_event import LanguageModel


class TextModel(Segmenter):
    """A segmenter that decodes an HMM over boundary events, and so can take prosodic evidence too."""

    def decode(self, observation: Observation, evidence: Array) -> Array:
        raise NotImplementedError

    def predict(self, observation: Observation) -> Array:
        return self.decode(observation, np.zeros(len(observation)))


class HiddenEventModel(TextModel):
    """Its table is unpacked, and numba imported, on first use, since a model may have it only for lattices."""

    settings: NgramSettings

    def load(self, folder: Path) -> Self:
        if (binary := folder / "lm.kenlm").exists():
            self.lm = KenlmModel(binary)
        else:
            self._stored = (folder / "lm.npz").read_bytes()  # the folder may be gone by the first use
        return self

    @cached_property
    def lm(self) -> "LanguageModel":
        from prosody.lm.table import NgramTable

        return NgramTable.load(BytesIO(self._stored))

    def tokens(self, observation: Observation) -> list[str]:
        stream = self.settings.stream
        return self.parts[stream].tokens(observation) if stream else observation.tokens

    def _scores(self, observation: Observation) -> Array:
        from prosody.lm.hidden_event import event_scores

        return event_scores(self.lm, self.tokens(observation), self.settings.boundary)

    def scores(self, observation: Observation) -> Array:
        return observation.cached(self._scores)

    def decode(self, observation: Observation, evidence: Array) -> Array:
        from prosody.lm.hidden_event import forward_backward

        return forward_backward(self.scores(observation), evidence)
