"""Pauses heard in the audio, for recognisers whose words hide them."""

import numpy as np

from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_BLOCK = 30 * FRAME_RATE
_SHORTEST_PAUSE = 14  # frames; anything shorter may be the closure of a stop
_SHORTEST_WORD = 5
_LATE_START = 10  # frames by which start times run late, which favours a pause after the word
_FLOOR_PERCENTILE, _SPEECH_PERCENTILE = 5, 95
_NEAR_FLOOR, _FAR_BELOW_SPEECH, _BELOW_SPEECH = 2, 30, 3  # ratios of RMS
_LATEST = 1e7  # seconds


def percentiles(values: Array, *percents: int) -> Array:
    """Without interpolation, which is faster."""
    places = [len(values) * percent // 100 for percent in percents]
    return np.partition(values, places)[places]


def quiet_frames(tracks: Tracks) -> Array:
    """Unvoiced frames far below the speech around them, or close to its noise floor."""
    quiet = []
    for rms in np.array_split(tracks.rms, max(1, len(tracks.rms) // _BLOCK)):
        floor, speech = percentiles(rms, _FLOOR_PERCENTILE, _SPEECH_PERCENTILE)
        quiet.append(rms <= min(max(_NEAR_FLOOR * floor, speech / _FAR_BELOW_SPEECH), speech / _BELOW_SPEECH))
    return np.concatenate(quiet) & (tracks.f0 == 0)


@kernel
def longest_runs(quiet: Array, first: Array, stop: Array) -> tuple[Array, Array]:
    """The longest quiet run within each range of frames: where it starts, and its length."""
    starts, lengths = first.copy(), np.zeros(len(first), np.int64)
    for index in range(len(first)):
        run = 0
        for frame in range(first[index], min(stop[index], len(quiet))):
            run = run + 1 if quiet[frame] else 0
            if run > lengths[index]:
                starts[index], lengths[index] = frame + 1 - run, run
    return starts, lengths


def to_frames(seconds: Array) -> Array:
    return np.rint(np.clip(np.nan_to_num(seconds), 0, _LATEST) * FRAME_RATE).astype(np.int64)


def recover_pauses(start: Array, end: Array, quiet: Array) -> tuple[Array, Array]:
    """Word times without the silence that they span. A word with no end lasts until the next one starts."""
    following = np.append(start[1:], len(quiet) / FRAME_RATE)
    start, end = start.copy(), np.where(np.isnan(end) & ~np.isnan(start), following, end)
    for _ in range(2):  # a word can hide a pause at each side
        first, stop = to_frames(start), to_frames(end)
        at, length = longest_runs(quiet, first, np.where(np.isnan(start), first, stop))
        before, after = at - first, stop - at - length
        hides_pause = (length >= _SHORTEST_PAUSE) & (np.maximum(before, after) >= _SHORTEST_WORD)
        # What lies beyond the pause is the neighbour's edge.
        trailing = before + _LATE_START >= after
        end = np.where(hides_pause & trailing, np.maximum(at, first + _SHORTEST_WORD) / FRAME_RATE, end)
        start = np.where(hides_pause & ~trailing, (at + length) / FRAME_RATE, start)
    return start, end
