"""Adding what the audio says to a model that has mostly learned from words and times.

There is far less speech with audio than without, so audio gets a few weights of its own, on top of that model's
log-odds: for the boundary, and for a question against a statement. Without audio nothing changes.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.features.observation import Observation
from prosody.segmenters.base import Marks, Segmenter, fit_offsets, logit, sigmoid
from prosody.segmenters.training import Example, TrainingData, gather, labels
from prosody.transcript import Array, Unit

# Each feature with the size beyond which more says little.
BOUNDARY = {
    "pause.silence": 0.4,
    "turn.voice_change": 1,
    "f0.level.last": 0.3,
    "f0.rise": 0.2,
    "f0.fall": 0.3,
    "f0.reset": 0.3,
    "f0.jump": 0.3,
    "f.f0.level": 0.3,
    "RMS.level": 1,
    "RMS.reset": 1,
    "RMS.jump": 1,
    "f0.tail.from_accent": 4,
    "f0.tail.from_low": 4,
    "f0.tail.from_middle": 4,
}
QUESTION: dict[str, float] = {
    f"f0.tail.{name}": 4 for name in ("from_accent", "from_low", "from_high", "from_middle", "last_step", "creak")
}


def _has_audio(observation: Observation) -> bool:
    return "f0.level" in observation.features.columns


def _inputs(observation: Observation, scales: dict[str, float]) -> Array:
    return np.tanh(observation.features.matrix(list(scales)) / np.array(list(scales.values())))


def _fit(
    examples: list[Example], scales: dict[str, float], base: Array, truth: Array, rows: Array, variance: float
) -> dict:
    """The slope and offset that fit these recordings best are found too, and then dropped: they belong to the
    corpus, not to its audio. Inputs are centred where the model below is unsure, so that they move no average."""
    inputs, doubt = (gather(examples, lambda e: _inputs(e.observation, scales))[rows], sigmoid(base) * sigmoid(-base))
    centre = np.nansum(inputs * doubt[:, None], axis=0) / (~np.isnan(inputs) * doubt[:, None]).sum(axis=0).clip(1e-9)
    design = np.column_stack([np.nan_to_num(inputs - centre), base, np.ones(len(base))])
    weights = fit_offsets(design, base, truth, np.append(np.full(len(scales), variance), [1, 1]))
    return {
        "scales": scales,
        "centre": centre.round(4).tolist(),
        "weights": (weights[:-2] / (1 + weights[-2])).round(4).tolist(),
    }


def _offsets(observation: Observation, fitted: dict) -> Array:
    return np.nan_to_num(_inputs(observation, fitted["scales"]) - fitted["centre"]) @ fitted["weights"]


class Listening(Segmenter):
    defaults = {"base": "neural", "variance": 0.3}
    links = ("base",)

    @property
    def _base(self) -> Segmenter:
        return self.parts[self.settings["base"]]

    def train(self, data: TrainingData, folder: Path) -> None:
        heard, variance = (
            [example for example in data.train if _has_audio(example.observation)],
            self.settings["variance"],
        )
        if not heard:
            return
        odds, truth = logit(gather(heard, lambda e: self._base.posteriors(e.observation))), labels(heard)
        self.settings["boundary"] = _fit(heard, BOUNDARY, odds, truth, np.arange(len(truth)), variance)
        if (marks := self._base.marks(heard[0].observation)) and marks.question_odds is not None:
            odds = gather(heard, lambda e: self._base.marks(e.observation).question_odds)  # type: ignore[union-attr]
            units = gather(heard, lambda example: example.reference.units)
            rows = np.flatnonzero((units == Unit.STATEMENT) | (units == Unit.QUESTION))
            self.settings["question"] = _fit(heard, QUESTION, odds[rows], units[rows] == Unit.QUESTION, rows, variance)

    def predict(self, observation: Observation) -> Array:
        posteriors = self._base.posteriors(observation)
        if not _has_audio(observation) or "boundary" not in self.settings:
            return posteriors
        return sigmoid(logit(posteriors) + _offsets(observation, self.settings["boundary"]))

    def marks(self, observation: Observation) -> Marks | None:
        marks = self._base.marks(observation)
        if not marks or marks.question_odds is None or not _has_audio(observation) or "question" not in self.settings:
            return marks
        odds = marks.question_odds + _offsets(observation, self.settings["question"])
        types = np.where(marks.types <= Unit.QUESTION, np.where(odds > 0, Unit.QUESTION, Unit.STATEMENT), marks.types)
        return replace(marks, types=types, question_odds=odds)
