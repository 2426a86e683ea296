"""What Whisper heard after each word, weighed against what a model expects there."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.features.table import local_sum
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit, sigmoid
from prosody.transcripts.labels import Marks
from prosody.transcripts.transcript import Unit

# Tuned on development data. The two opinions overlap, so neither counts in full.
_MODELS_SHARE, _WHISPERS_SHARE = 0.4, 0.7
_SUREST = 6.0  # log-odds
_FOR_A_COMMA = 0.7  # Whisper writes fewer than transcribers do
_NEARBY = 10  # words on each side, over which the fit is judged
_UNFIT, _FIT = -3.0, -1.0  # where half of the words are wrong, the fit is near the first


class Heard(NamedTuple):
    """For each word, NaN where it was not heard: the log-odds of a sentence end, of a question against a statement,
    and of a comma against no mark; and the mean log-probability of the word's own pieces."""

    boundary: Array
    question: Array
    comma: Array
    fit: Array

    @property
    def trust(self) -> Array:
        """From 0 to 1. Whisper loses its place among words that it does not hear."""
        is_heard = ~np.isnan(self.fit)
        nearby_fit = local_sum(np.nan_to_num(self.fit), _NEARBY) / np.maximum(local_sum(1.0 * is_heard, _NEARBY), 1)
        return np.where(is_heard, np.interp(nearby_fit, [_UNFIT, _FIT], [0, 1]), 0)

    def _pooled(self, expected: Array | float, heard: Array) -> Array:
        both = _MODELS_SHARE * expected + _WHISPERS_SHARE * np.nan_to_num(heard).clip(-_SUREST, _SUREST)
        trust = self.trust
        return trust * both + (1 - trust) * expected

    def probability(self, expected: Array) -> Array:
        return sigmoid(self._pooled(logit(expected), self.boundary))

    def marks(self, expected: Marks) -> Marks:
        """A model without questions or commas of its own gets Whisper's."""
        question = self._pooled(0.0 if expected.question_odds is None else expected.question_odds, self.question)
        comma = self._pooled(0.0 if expected.comma_odds is None else expected.comma_odds, self.comma + _FOR_A_COMMA)
        is_open = (expected.types <= Unit.QUESTION) & (self.trust > 0)
        types = np.where(is_open, np.where(question > 0, Unit.QUESTION, Unit.STATEMENT), expected.types)
        return replace(expected, types=types, question_odds=question, comma_odds=comma)
