"""Speaker adaptation (Kolář 9): a model of each speaker, interpolated with the speaker-independent one."""

import json
from pathlib import Path
from typing import Any, Self

import numpy as np
from msgspec import field

from prosody.features.observation import Observation
from prosody.lm import BOUNDARY_TOKEN
from prosody.lm.hidden_event import event_scores, forward_backward, mixed
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit
from prosody.plumbing.records import checked, field_names
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.forest import Forest
from prosody.segmenters.ngram import TextModel
from prosody.segmenters.settings import AdaptedSettings, TreesSettings
from prosody.segmenters.trees import Trees, TreesLearned


class AdaptedLearned(Learned, frozen=True):
    speakers: tuple[str, ...]
    shares: dict[str, float] = field(default_factory=dict)  # of each speaker's own model
    share: float = 0.0  # their mean


def sole_speaker(observation: Observation) -> str | None:
    speakers = set(observation.speakers or [])
    return speakers.pop() if len(speakers) == 1 else None


def speaker_file(folder: Path, number: int) -> Path:
    return folder / f"speaker{number}"


class Adapted(Segmenter):
    """It applies to channels with one speaker, whose name it knows."""

    settings: AdaptedSettings
    learned: AdaptedLearned
    own: dict[str, Any]

    @property
    def base(self) -> Any:
        return self.parts[self.settings.base]

    def load_speaker(self, path: Path) -> Any:
        raise NotImplementedError

    def blend(self, observation: Observation, own: Any, share: float) -> Array:
        raise NotImplementedError

    def load(self, folder: Path) -> Self:
        self.own = {name: self.load_speaker(speaker_file(folder, n)) for n, name in enumerate(self.learned.speakers)}
        return self

    def chosen(self, observation: Observation) -> tuple[Any, float]:
        """The speaker's own model, if there is one, and its share."""
        speaker = sole_speaker(observation) or ""
        individual = self.learned.shares if self.settings.weights == "individual" else {}
        return self.own.get(speaker), individual.get(speaker, self.learned.share)

    def predict(self, observation: Observation) -> Array:
        own, share = self.chosen(observation)
        return self.base.posteriors(observation) if own is None else self.blend(observation, own, share)


class AdaptedNgram(Adapted, TextModel):
    """The two models' n-gram probabilities are mixed (equation 9.2)."""

    def load_speaker(self, path: Path) -> NgramTable:
        return NgramTable.load(path.with_suffix(".npz"))

    def _own_scores(self, observation: Observation) -> Array:
        return event_scores(self.chosen(observation)[0], self.base.tokens(observation), BOUNDARY_TOKEN)

    def blend(self, observation: Observation, own: Any, share: float, evidence: Array | None = None) -> Array:
        scores = mixed(self.base.scores(observation), observation.cached(self._own_scores), share)
        return forward_backward(scores, np.zeros(len(observation)) if evidence is None else evidence)

    def decode(self, observation: Observation, evidence: Array) -> Array:
        own, share = self.chosen(observation)
        return self.base.decode(observation, evidence) if own is None else self.blend(observation, own, share, evidence)


class AdaptedTrees(Adapted):
    """The two models' posteriors are mixed (equation 9.1)."""

    def load_speaker(self, path: Path) -> Trees:
        facts, boosters = json.loads(path.read_bytes())
        learned = checked({name: facts[name] for name in field_names(TreesLearned)}, TreesLearned, path)
        trees = Trees(TreesSettings(), {}, learned)
        trees.forests = list(map(Forest, boosters))
        return trees

    def blend(self, observation: Observation, own: Any, share: float) -> Array:
        return (1 - share) * self.base.posteriors(observation) + share * own.posteriors(observation)

    def evidence(self, observation: Observation) -> Array:
        return logit(self.posteriors(observation)) - self.base.learned.prior
