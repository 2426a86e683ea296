"""Counting boundary errors (Kolář 3.2.1), and comparing two systems."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Unit

_CALIBRATION_BINS = 10
_BELOW_LOWEST = 1e-3  # stands in for the gap to a next score, so that the last threshold lets all pass


def _percent(part: float, whole: float, empty: float = 0.0) -> float:
    return 100 * part / whole if whole else empty


@dataclass(frozen=True)
class Score:
    """Counts, and from them figures in percent. `wrong_types` are hits of another type than the reference's.
    `wrong_units` are reference units that do not come out with the same first and last word."""

    words: int = 0
    hits: int = 0
    misses: int = 0
    false_alarms: int = 0
    wrong_types: int = 0
    wrong_units: int = 0
    reference_words: int = 0
    word_errors: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other))))

    @property
    def boundaries(self) -> int:
        return self.hits + self.misses

    @property
    def errors(self) -> int:
        return self.misses + self.false_alarms

    @property
    def ber(self) -> float:
        return _percent(self.errors, self.words)

    @property
    def chance(self) -> float:
        """The BER of never saying a boundary."""
        return _percent(self.boundaries, self.words)

    @property
    def nist(self) -> float:
        """Errors per reference boundary. With no such boundary, each error counts as 100."""
        return _percent(self.errors, max(self.boundaries, 1))

    @property
    def nist_with_types(self) -> float:
        return _percent(self.errors + self.wrong_types, max(self.boundaries, 1))

    @property
    def precision(self) -> float:
        return _percent(self.hits, self.hits + self.false_alarms, 0.0 if self.misses else 100.0)

    @property
    def recall(self) -> float:
        return _percent(self.hits, self.boundaries, 100.0)

    @property
    def f(self) -> float:
        return _percent(2 * self.hits, 2 * self.hits + self.errors, 100.0)

    @property
    def dser(self) -> float:
        return _percent(self.wrong_units, self.boundaries)

    @property
    def wer(self) -> float:
        return _percent(self.word_errors, self.reference_words)

    def as_dict(self) -> dict[str, float]:
        figures = ("ber", "nist", "precision", "recall", "f", "nist_with_types", "dser", "wer", "chance")
        counts = ("words", "boundaries", "hits", "misses", "false_alarms", "wrong_types", "word_errors")
        return {name: round(getattr(self, name), 4) for name in (*figures, *counts)}


def count(reference: Array, hypothesis: Array) -> Score:
    """Score one channel's units, or plain yes-or-no decisions, word by word."""
    truth, said = reference != 0, hypothesis != 0
    hits, ends = truth & said, np.flatnonzero(truth)
    typed = (reference != Unit.UNTYPED) & (hypothesis != Unit.UNTYPED)
    errors_before = np.append(0, np.cumsum(truth != said))
    # A unit is right if no error lies from the end of the one before it to its own end.
    spoiled = errors_before[ends + 1] > errors_before[np.append(0, ends[:-1])[: len(ends)]]
    tallies = (hits, truth & ~said, said & ~truth, hits & typed & (reference != hypothesis), spoiled)
    return Score(len(truth), *(int(np.count_nonzero(tally)) for tally in tallies))


def sign_test(first_right: Array, second_right: Array) -> tuple[int, int, float]:
    """Where only the first system is right, where only the second is, and the two-sided p-value."""
    first, second = int((first_right & ~second_right).sum()), int((second_right & ~first_right).sum())
    trials, wins = first + second, np.arange(1, min(first, second) + 1)
    log_ways = np.append(0, np.cumsum(np.log((trials + 1 - wins) / wins)))  # to have each number of wins
    return first, second, min(1.0, 2 * float(np.exp(log_ways - trials * np.log(2)).sum()))


def sweep(scores: Array, truth: Array) -> tuple[Array, Array, Array]:
    """Thresholds from high to low, between the distinct scores, with the hits and false alarms above each."""
    values, index = np.unique(-scores, return_inverse=True)
    hits, said = np.cumsum(np.bincount(index, truth)), np.cumsum(np.bincount(index))
    return -(values + np.append(values[1:], values[-1] + _BELOW_LOWEST)) / 2, hits, said - hits


def best_threshold(scores: Array, truth: Array, criterion: str) -> float:
    thresholds, hits, false_alarms = sweep(scores, truth)
    merit = hits / (hits + false_alarms + truth.sum()) if criterion == "f" else hits - false_alarms
    return round(float(thresholds[merit.argmax()]), 4)


def calibration_error(probability: Array, truth: Array) -> float:
    """In percent: how far the boundary rate is from the mean probability, over ten bins weighted by size."""
    bins = np.minimum(probability * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return 100 * float(np.abs(np.bincount(bins, probability - truth)).sum()) / max(len(truth), 1)


def total(scores: Sequence[Score]) -> Score:
    return sum(scores, Score())
