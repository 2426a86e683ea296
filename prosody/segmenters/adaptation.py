"""Speaker adaptation (Kolář 9): a model of each speaker, interpolated with the speaker-independent one."""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.lm import BOUNDARY, UNKNOWN
from prosody.lm.estimate import estimate
from prosody.lm.hidden_event import event_scores, forward_backward, mixed
from prosody.lm.table import NgramTable
from prosody.segmenters import forest
from prosody.segmenters.base import Segmenter, log_loss, logit
from prosody.segmenters.ngram import TextModel
from prosody.segmenters.training import Example, TrainingData, gather, labels
from prosody.segmenters.trees import Trees
from prosody.transcript import Array

SHARES = np.arange(10) / 10


def sole_speaker(observation: Observation) -> str | None:
    speakers = set(observation.speakers or [])
    return speakers.pop() if len(speakers) == 1 else None


def by_speaker(examples: Sequence[Example]) -> dict[str, list[Example]]:
    speakers = defaultdict(list)
    for example in examples:
        if speaker := sole_speaker(example.observation):
            speakers[speaker].append(example)
    return speakers


class Adapted(Segmenter):
    """It applies to channels with one speaker, whose name it knows. `weights` is `individual`, each speaker's
    own share as tuned on development data, or `global`, the mean of those."""

    links = ("base",)
    own: dict[str, Any]

    @property
    def base(self) -> Any:
        return self.parts[self.settings["base"]]

    def fit_speaker(self, examples: list[Example], seed: int, path: Path) -> Any:
        raise NotImplementedError

    def load_speaker(self, path: Path) -> Any:
        raise NotImplementedError

    def blend(self, observation: Observation, own: Any, share: float) -> Array:
        raise NotImplementedError

    def train(self, data: TrainingData, folder: Path) -> None:
        known = {s: e for s, e in by_speaker(data.train).items() if len(labels(e)) >= self.settings["min_words"]}
        for number, examples in enumerate(known.values()):
            self.fit_speaker(examples, data.seed, folder / f"speaker{number}")
        self.settings["speakers"] = list(known)
        self.load(folder).tune(data.dev)

    def load(self, folder: Path) -> Self:
        self.own = {name: self.load_speaker(folder / f"speaker{n}") for n, name in enumerate(self.settings["speakers"])}
        return self

    def _loss(self, own: Any, examples: list[Example], share: float) -> float:
        return log_loss(gather(examples, lambda example: self.blend(example.observation, own, share)), labels(examples))

    def tune(self, examples: Sequence[Example]) -> None:
        shares = {}
        for speaker, theirs in by_speaker(examples).items():
            if speaker in self.own and len(labels(theirs)):
                shares[speaker] = float(min(SHARES, key=partial(self._loss, self.own[speaker], theirs)))
        self.settings |= {"shares": shares, "share": round(float(np.mean([*shares.values()] or [0.0])), 3)}

    def chosen(self, observation: Observation) -> tuple[Any, float]:
        """The speaker's own model, if there is one, and its share."""
        speaker, settings = sole_speaker(observation) or "", self.settings
        individual = settings["shares"] if settings["weights"] == "individual" else {}
        return self.own.get(speaker), individual.get(speaker, settings["share"])

    def predict(self, observation: Observation) -> Array:
        own, share = self.chosen(observation)
        return self.base.posteriors(observation) if own is None else self.blend(observation, own, share)


class AdaptedNgram(Adapted, TextModel):
    """The two models' n-gram probabilities are mixed (equation 9.2)."""

    defaults = {"base": "hmm_words", "weights": "global", "min_words": 2000}

    def fit_speaker(self, examples: list[Example], seed: int, path: Path) -> None:
        general = self.base.lm
        lines = ([token if token in general.ids else UNKNOWN for token in line] for line in self.base.lines(examples))
        estimate(lines, general.order, self.base.settings["smoothing"], vocabulary=general.vocabulary).save(path)

    def load_speaker(self, path: Path) -> NgramTable:
        return NgramTable.load(path.with_suffix(".npz"))

    def blend(self, observation: Observation, own: Any, share: float, evidence: Array | None = None) -> Array:
        if (self, "scores") not in observation.memo:
            observation.memo[self, "scores"] = event_scores(own, self.base.tokens(observation), BOUNDARY)
        scores = mixed(self.base.scores(observation), observation.memo[self, "scores"], share)
        return forward_backward(scores, np.zeros(len(observation)) if evidence is None else evidence)

    def decode(self, observation: Observation, evidence: Array) -> Array:
        own, share = self.chosen(observation)
        return self.base.decode(observation, evidence) if own is None else self.blend(observation, own, share, evidence)


class AdaptedTrees(Adapted):
    """The two models' posteriors are mixed (equation 9.1)."""

    defaults = {"base": "trees", "weights": "global", "min_words": 2000, "bags": 5}

    def fit_speaker(self, examples: list[Example], seed: int, path: Path) -> None:
        trees = Trees({"bags": self.settings["bags"], "leaves": 64}, {}).fit(
            examples, self.base.settings["features"], seed
        )
        path.write_text(json.dumps([trees.settings, [booster.model_to_string() for booster in trees.forests]]))

    def load_speaker(self, path: Path) -> Trees:
        settings, boosters = json.loads(path.read_bytes())
        trees = Trees(settings, {})
        trees.forests = list(map(forest.parse_booster, boosters))
        return trees

    def blend(self, observation: Observation, own: Any, share: float) -> Array:
        return (1 - share) * self.base.posteriors(observation) + share * own.posteriors(observation)

    def evidence(self, observation: Observation) -> Array:
        return logit(self.posteriors(observation)) - self.base.settings["prior"]
