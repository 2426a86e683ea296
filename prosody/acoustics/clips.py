"""Moving the edges of clips into the silence around them."""

from typing import NamedTuple

import numpy as np

from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.acoustics.silence import quiet_frames, to_frames
from prosody.plumbing.arrays import Array, runs

# In frames.
_PADDING = 10
_INTO_A_WORD = 30  # by which a recogniser's times may run into the silence, or past it
_BEYOND_A_WORD = 60  # for which the sound may go on outside them
_PAUSE = 14  # anything shorter may be the closure of a stop
_DIP_REACH = 10  # where there is no silence, the cut goes to the quietest frame this near
_DISTANCE_COST = 0.5  # against a silence's length


class Edge(NamedTuple):
    """The times of the word with which a clip starts or ends."""

    start: Array
    end: Array


def _silence_near(quiet: Array, time: int, low: int, high: int) -> tuple[int, int] | None:
    """The best run of quiet frames that has some between `low` and `high`: a long one, near the time."""
    origin = max(low - _BEYOND_A_WORD, 0)
    found = [(origin + first, origin + stop) for first, stop in runs(quiet[origin : high + _BEYOND_A_WORD])]

    def merit(run: tuple[int, int]) -> float:
        first, stop = run
        return min(stop - first, 2 * _PAUSE) - _DISTANCE_COST * max(first - time, time - stop, 0)

    best = max((run for run in found if run[0] <= high and run[1] > low), key=merit, default=None)
    return best if best and merit(best) > 0 else None


def _quietest(rms: Array, time: int, low: int, high: int) -> int:
    low, high = max(low, time - _DIP_REACH, 0), min(high, time + _DIP_REACH)
    return low + int(rms[low : high + 1].argmin()) if low <= high and low < len(rms) else time


def in_silence(tracks: Tracks, first: Edge, last: Edge) -> tuple[Array, Array]:
    """The start and end of each clip of one channel. No edge passes the middle of a word, and clips that were apart
    stay so."""
    quiet = quiet_frames(tracks)
    start, end = to_frames(first.start), to_frames(last.end)
    first_middle, last_middle = (to_frames((word.start + word.end) / 2) for word in (first, last))
    starts, ends = start.copy(), end.copy()
    for clip, (before, after) in enumerate(zip([0, *last_middle[:-1]], [*first_middle[1:], len(quiet)])):
        time = start[clip]
        bounds = max(time - _BEYOND_A_WORD, before), min(time + _INTO_A_WORD, first_middle[clip])
        if run := _silence_near(quiet, time, *bounds):
            starts[clip] = max(run[1] - _PADDING, sum(run) // 2)
        else:
            starts[clip] = _quietest(tracks.rms, time, *bounds)
        time = end[clip]
        bounds = max(time - _INTO_A_WORD, last_middle[clip]), min(time + _BEYOND_A_WORD, after)
        if run := _silence_near(quiet, time, *bounds):
            ends[clip] = min(run[0] + _PADDING, sum(run) // 2)
        else:
            ends[clip] = _quietest(tracks.rms, time, *bounds)
    crosses = np.flatnonzero((ends[:-1] > starts[1:]) & (end[:-1] <= start[1:]))
    starts[crosses + 1] = ends[crosses]
    return starts / FRAME_RATE, ends / FRAME_RATE
