"""Adding what the audio says to a model that has mostly learned from words and times.

There is far less speech with audio than without, so audio gets a few weights of its own, on top of that model's
log-odds: for the boundary, and for a question against a statement. Without audio nothing changes.
"""

from dataclasses import replace

import numpy as np

from prosody.features.observation import Observation
from prosody.features.timing import run_numbers
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit, sigmoid
from prosody.plumbing.records import Record
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.settings import ListeningSettings
from prosody.transcripts.labels import Marks
from prosody.transcripts.transcript import Unit

_TAIL = [f"f0.tail.{name}" for name in ("from_accent", "from_low", "from_high", "from_middle", "last_step", "creak")]
_SEMITONES = 4  # the unit of the measures below
_LEAST_RISE, _CLEAR_RISE, _GREATEST_RISE = 0.25, 0.7, 2
_CREAKY = 2
_SHORT = 6  # words; a rise says more at the end of a short sentence


class Offsets(Record, frozen=True):
    centre: tuple[float, ...]
    weights: tuple[float, ...]

    def of(self, inputs: Array) -> Array:
        return np.nan_to_num(inputs - self.centre) @ self.weights


class ListeningLearned(Learned, frozen=True):
    boundary: Offsets | None = None
    question: Offsets | None = None


def has_audio(observation: Observation) -> bool:
    return "f0.level" in observation.features.columns


class Listening(Segmenter):
    settings: ListeningSettings
    learned: ListeningLearned

    @property
    def base(self) -> Segmenter:
        return self.parts[self.settings.base]

    def boundary_inputs(self, observation: Observation) -> Array:
        scales = self.settings.scales
        return np.tanh(observation.features.matrix(list(scales)) / np.array(list(scales.values())))

    def _rises(self, observation: Observation) -> tuple[Array, Array]:
        """The final rise at each word: in the first words of a sentence, and later."""
        sentence = run_numbers(self.base.posteriors(observation) > 0.5)
        is_short = np.arange(len(sentence)) - np.searchsorted(sentence, sentence) < _SHORT
        rise = np.clip(observation.features["f0.tail.from_middle"] / _SEMITONES - _LEAST_RISE, 0, _GREATEST_RISE)
        absent = np.where(np.isnan(rise), np.nan, 0)
        return np.where(is_short, rise, absent), np.where(is_short, absent, rise)

    def question_inputs(self, observation: Observation) -> Array:
        return np.column_stack([np.tanh(observation.features.matrix(_TAIL) / _SEMITONES), *self._rises(observation)])

    def predict(self, observation: Observation) -> Array:
        posteriors = self.base.posteriors(observation)
        if not has_audio(observation) or not self.learned.boundary:
            return posteriors
        return sigmoid(logit(posteriors) + self.learned.boundary.of(self.boundary_inputs(observation)))

    def marks(self, observation: Observation) -> Marks | None:
        marks = self.base.marks(observation)
        if not marks or marks.question_odds is None or not has_audio(observation) or not self.learned.question:
            return marks
        short_rise, _ = self._rises(observation)
        clearness = np.nan_to_num(np.minimum(short_rise / _CLEAR_RISE, 1))
        bonus = np.where(observation.features["f0.tail.creak"] < _CREAKY, self.settings.short_rise * clearness, 0)
        odds = marks.question_odds + self.learned.question.of(self.question_inputs(observation)) + bonus
        types = np.where(marks.types <= Unit.QUESTION, np.where(odds > 0, Unit.QUESTION, Unit.STATEMENT), marks.types)
        return replace(marks, types=types, question_odds=odds)
