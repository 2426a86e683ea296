"""Splitting long sentences at their likeliest inner boundaries."""

import math
from collections.abc import Sequence

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import logit

_CUT_COST = 1.0  # on top of the log-odds, so that no cut is made for nothing
_IMBALANCE = 2.0
MAX_PIECE = 2000  # words; a sentence that must be cut is cut at least this often, which bounds the search


def check_limits(max_seconds: float | None, max_chars: int | None, min_seconds: float | None = None) -> None:
    if not all(limit is None or limit > 0 for limit in (max_seconds, max_chars)):
        raise ProsodyError("a maximum of seconds or characters must be above 0")
    if min_seconds is not None and not (0 <= min_seconds <= (max_seconds or math.inf) and math.isfinite(min_seconds)):
        raise ProsodyError(f"the least duration must lie between 0 and the longest, not at {min_seconds}")


def best_cuts(
    probability: Array,
    text: Sequence[str],
    times: tuple[Array, Array],
    max_seconds: float | None,
    max_chars: int | None,
) -> list[int]:
    """Where to cut one sentence so that each piece keeps the limits, as the number of words before each cut.

    A single word is always allowed. Of equally likely cuts, those that leave even pieces win.
    """
    seconds, chars, size = max_seconds or math.inf, max_chars or math.inf, len(text)
    letters = np.append(0, np.cumsum([len(word) + bool(word) for word in text]))
    first_time, last_time = np.fmin(*times), np.fmax(*times)

    def fullness(first: int, stop: int) -> Array:
        """The share of the limits that is used by the piece from each word between these up to `stop`."""
        share = (letters[stop] - 1 - letters[first:stop]) / chars
        if max_seconds:
            latest = np.fmax.accumulate(last_time[first:stop][::-1])
            earliest = np.fmin.accumulate(first_time[first:stop][::-1])
            share = np.fmax(share, (latest - earliest)[::-1] / seconds)
        return share

    if size < 2 or fullness(0, size)[0] <= 1:
        return []
    gain = np.append(np.minimum(logit(probability[:-1]), 0) - _CUT_COST, 0)
    best, came_from, first = np.zeros(size + 1), [0] * (size + 1), 0
    for stop in range(1, size + 1):
        low = first = max(first, stop - MAX_PIECE)  # a start that was too early for the last stop is so for this one
        shares = fullness(low, stop)
        while first < stop - 1 and shares[first - low] > 1:
            first += 1
        merits = best[first:stop] - _IMBALANCE * (1 - np.minimum(shares[first - low :], 1)) ** 2
        came_from[stop] = first + int(merits.argmax())
        best[stop] = merits[came_from[stop] - first] + gain[stop - 1]
    cuts = [came_from[size]]
    while cuts[-1]:
        cuts.append(came_from[cuts[-1]])
    return cuts[-2::-1]
