"""Splitting long sentences at their likeliest inner boundaries."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from prosody.errors import ProsodyError
from prosody.segmenters.base import logit
from prosody.transcript import Array

_CUT_COST = 1.0  # on top of the log-odds, so that no cut is made for nothing
_IMBALANCE = 2.0
_MAX_WORDS = 500


def check_limits(max_seconds: float | None, max_chars: int | None) -> None:
    if not all(limit is None or limit > 0 for limit in (max_seconds, max_chars)):
        raise ProsodyError("a maximum of seconds or characters must be above 0")


def best_cuts(
    probability: Array,
    text: Sequence[str],
    times: tuple[Array, Array],
    max_seconds: float | None,
    max_chars: int | None,
    fits: Callable[[int, int], bool] | None = None,
) -> list[int]:
    """Where to cut one sentence so that each piece keeps the limits, as the number of words before each cut.

    A single word is always allowed. Of equally likely cuts, those that leave even pieces win.
    """
    seconds, chars, size = max_seconds or math.inf, max_chars or math.inf, len(text)
    letters = np.append(0, np.cumsum([len(word) + bool(word) for word in text])).tolist()
    first_time, last_time = np.fmin(*times).tolist(), np.fmax(*times).tolist()
    gain = (np.minimum(logit(probability), 0) - _CUT_COST).tolist()
    best, came_from = [0.0] + [-math.inf] * size, [0] * (size + 1)
    for stop in range(1, size + 1):
        low, high = math.inf, -math.inf
        for first in range(stop - 1, max(stop - _MAX_WORDS, 0) - 1, -1):
            low, high = min(low, first_time[first]), max(high, last_time[first])  # NaN never wins here
            fullness = max((letters[stop] - letters[first] - 1) / chars, max(high - low, 0) / seconds)
            if first < stop - 1 and (fullness > 1 or (fits and not fits(first, stop))):
                break
            if first == 0 and stop == size:
                return []
            merit = best[first] + (gain[stop - 1] if stop < size else 0) - _IMBALANCE * (1 - min(fullness, 1)) ** 2
            if merit > best[stop]:
                best[stop], came_from[stop] = merit, first
    cuts = [came_from[size]]
    while cuts[-1]:
        cuts.append(came_from[cuts[-1]])
    return cuts[-2::-1]
