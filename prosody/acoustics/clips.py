"""Moving the edges of clips into the silence around them. Times are in frames."""

from typing import NamedTuple

import numpy as np

from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.acoustics.silence import quiet_frames, to_frames
from prosody.plumbing.arrays import Array, runs

_PADDING, _SHORTEST_WORD = 10, 5
_BEYOND_A_WORD = 80  # for which its sound may go on outside its times
_LONG_ENOUGH = 28  # a longer silence is no better; much shorter ones may be the closures of stops
_IN_THE_GAP, _IN_A_WORD = 0.1, 0.5  # the cost of each frame on the way to a silence, against its length
_DIP_REACH = 10  # where there is no silence, the cut goes to the quietest frame this near the gap


class Edge(NamedTuple):
    """The seconds of the words with which clips start, or end."""

    start: Array
    end: Array


class _Search(NamedTuple):
    """A cut that the words put at `time`, in the `gap` between them. It must stay between `low` and `high`."""

    time: int
    gap: tuple[int, int]
    low: int
    high: int

    def _merit(self, run: tuple[int, int]) -> float:
        (first, stop), (gap_start, gap_end) = run, self.gap
        from_time, from_gap = max(first - self.time, self.time - stop, 0), max(first - gap_end, gap_start - stop, 0)
        return min(stop - first, _LONG_ENOUGH) - _IN_THE_GAP * (from_time - from_gap) - _IN_A_WORD * from_gap

    def silence(self, quiet: Array) -> tuple[int, int] | None:
        origin = max(self.low - _LONG_ENOUGH, 0)
        found = [(origin + first, origin + stop) for first, stop in runs(quiet[origin : self.high + _LONG_ENOUGH])]
        best = max((run for run in found if run[0] <= self.high and run[1] > self.low), key=self._merit, default=None)
        return best if best and self._merit(best) > 0 else None

    def dip(self, rms: Array) -> int:
        low, high = max(self.low, self.gap[0] - _DIP_REACH, 0), min(self.high, self.gap[1] + _DIP_REACH)
        return low + int(rms[low : high + 1].argmin()) if low <= high and low < len(rms) else self.time


def _past_earlier_sound(sounding: Array, first: int) -> Array:
    """A sentence's first word may start with the last one's tail, and the pause after that."""
    pauses = np.flatnonzero(np.diff(sounding[:-_SHORTEST_WORD]) > _LONG_ENOUGH)
    has_tail = len(pauses) and sounding[0] == first and pauses[0] < _LONG_ENOUGH
    return sounding[pauses[0] + 1 :] if has_tail else sounding


def _middles(quiet: Array, words: Edge, open_sentences: bool) -> Array:
    """The middle of each word's sound, since its times may take in a long silence."""
    middles = []
    for first, stop in zip(to_frames(words.start).tolist(), to_frames(words.end).tolist()):
        sounding = first + np.flatnonzero(~quiet[first:stop])
        sounding = _past_earlier_sound(sounding, first) if open_sentences else sounding
        middles.append(sounding[len(sounding) // 2] if len(sounding) else (first + stop) // 2)
    return np.array(middles)


def in_silence(tracks: Tracks, first: Edge, last: Edge) -> tuple[Array, Array]:
    """The start and end of each clip of one channel, in seconds. No edge passes the middle of a word's sound, and
    clips that were apart stay so."""
    quiet, start, end = quiet_frames(tracks), to_frames(first.start), to_frames(last.end)
    first_middle = _middles(quiet, first, open_sentences=True)
    last_middle = np.maximum(_middles(quiet, last, open_sentences=False), first_middle)
    starts, ends = start.copy(), end.copy()
    for clip, (time, other, limit) in enumerate(zip(start, [0, *end], [0, *last_middle])):
        search = _Search(time, (min(other, time), time), max(time - _BEYOND_A_WORD, limit), first_middle[clip])
        run = search.silence(quiet)
        starts[clip] = max(run[1] - _PADDING, sum(run) // 2) if run else search.dip(tracks.rms)
    for clip, (time, other, limit) in enumerate(zip(end, [*start[1:], len(quiet)], [*first_middle[1:], len(quiet)])):
        search = _Search(time, (time, max(other, time)), last_middle[clip], min(time + _BEYOND_A_WORD, limit))
        run = search.silence(quiet)
        ends[clip] = min(run[0] + _PADDING, sum(run) // 2) if run else search.dip(tracks.rms)
    starts, ends = np.minimum(starts, first_middle), np.maximum(ends, last_middle + 1)
    crosses = np.flatnonzero((ends[:-1] > starts[1:]) & (end[:-1] <= start[1:]))
    starts[crosses + 1] = ends[crosses]
    return starts / FRAME_RATE, ends / FRAME_RATE
