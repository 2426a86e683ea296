"""Adding what the audio says to a model that has mostly learned from words and times.

There is far less speech with audio than without, so audio gets a few weights of its own, on top of that model's
log-odds: for the boundary, and for a question against a statement. Without audio nothing changes.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.features.observation import Observation
from prosody.features.timing import run_numbers
from prosody.segmenters.base import Marks, Segmenter, fit_offsets, logit, sigmoid
from prosody.segmenters.training import TrainingData, gather, labels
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
QUESTION = [f"f0.tail.{name}" for name in ("from_accent", "from_low", "from_high", "from_middle", "last_step", "creak")]
_SEMITONES = 4
_SHORT = 6  # words; a rise says more at the end of a short sentence


def _has_audio(observation: Observation) -> bool:
    return "f0.level" in observation.features.columns


def _fit(inputs: Array, base: Array, truth: Array, variance: float) -> dict:
    """The slope and offset that fit these recordings best are found too, and then dropped: they belong to the
    corpus, not to its audio. Inputs are centred where the model below is unsure, so that they move no average."""
    doubt = (sigmoid(base) * sigmoid(-base))[:, None]
    centre = np.nansum(inputs * doubt, axis=0) / (~np.isnan(inputs) * doubt).sum(axis=0).clip(1e-9)
    design = np.column_stack([np.nan_to_num(inputs - centre), base, np.ones(len(base))])
    weights = fit_offsets(design, base, truth, np.append(np.full(inputs.shape[1], variance), [1, 1]))
    return {"centre": centre.round(4).tolist(), "weights": (weights[:-2] / (1 + weights[-2])).round(4).tolist()}


def _offsets(inputs: Array, fitted: dict) -> Array:
    return np.nan_to_num(inputs - fitted["centre"]) @ fitted["weights"]


class Listening(Segmenter):
    """The corpora with audio have few questions that only their tune marks, so the fitted weights alone would
    leave "you drink tea" a statement however it rises. `short_rise` is the log-odds that a clear rise adds there."""

    defaults = {"base": "neural", "variance": 0.3, "scales": BOUNDARY, "short_rise": 2.8}
    links = ("base",)

    @property
    def _base(self) -> Segmenter:
        return self.parts[self.settings["base"]]

    def _boundary_inputs(self, observation: Observation) -> Array:
        scales = self.settings["scales"]
        return np.tanh(observation.features.matrix(list(scales)) / np.array(list(scales.values())))

    def _question_inputs(self, observation: Observation) -> Array:
        tail = np.tanh(observation.features.matrix(QUESTION) / _SEMITONES)
        sentence = run_numbers(self._base.posteriors(observation) > 0.5)
        is_short = np.arange(len(sentence)) - np.searchsorted(sentence, sentence) < _SHORT
        rise = np.clip(observation.features["f0.tail.from_middle"] / _SEMITONES - 0.25, 0, 2)
        return np.column_stack([tail, rise * is_short, rise * ~is_short])

    def train(self, data: TrainingData, folder: Path) -> None:
        heard = [e for e in data.train if _has_audio(e.observation) and e.reference.su is not None]
        if not heard:
            return
        odds = logit(gather(heard, lambda example: self._base.posteriors(example.observation)))
        inputs = gather(heard, lambda example: self._boundary_inputs(example.observation))
        self.settings["boundary"] = _fit(inputs, odds, labels(heard), self.settings["variance"])
        marked = (self._base.marks(example.observation) for example in heard)
        if found := [marks.question_odds for marks in marked if marks and marks.question_odds is not None]:
            # A clip's last word counts here, since its type is known.
            units = np.concatenate([example.reference.units for example in heard])
            inputs = np.concatenate([self._question_inputs(example.observation) for example in heard])
            rows = (units == Unit.STATEMENT) | (units == Unit.QUESTION)
            odds = np.concatenate(found)[rows]
            self.settings["question"] = _fit(
                inputs[rows], odds, units[rows] == Unit.QUESTION, self.settings["variance"]
            )

    def predict(self, observation: Observation) -> Array:
        posteriors = self._base.posteriors(observation)
        if not _has_audio(observation) or "boundary" not in self.settings:
            return posteriors
        return sigmoid(logit(posteriors) + _offsets(self._boundary_inputs(observation), self.settings["boundary"]))

    def marks(self, observation: Observation) -> Marks | None:
        marks = self._base.marks(observation)
        if not marks or marks.question_odds is None or not _has_audio(observation) or "question" not in self.settings:
            return marks
        inputs = self._question_inputs(observation)
        clear_rise = np.nan_to_num(np.minimum(inputs[:, -2] / 0.7, 1)) * (observation.features["f0.tail.creak"] < 2)
        odds = (
            marks.question_odds + _offsets(inputs, self.settings["question"]) + self.settings["short_rise"] * clear_rise
        )
        types = np.where(marks.types <= Unit.QUESTION, np.where(odds > 0, Unit.QUESTION, Unit.STATEMENT), marks.types)
        return replace(marks, types=types, question_odds=odds)
