"""Cutting a channel into the half minutes that Whisper hears at once."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import soxr

from prosody.acoustics.audio import open_audio
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import AudioSource

RATE, SECONDS = 16000, 30
_BEFORE, _AFTER = 0.2, 1.5  # seconds of audio before a window's first word, and after its last
_LEAST_OVERLAP, _MOST_OVERLAP = 2.0, 6.0  # seconds; the most is spent to start with a sentence


class Window(NamedTuple):
    """Audio from `start`, with the words from `first` up to `stop`. Those before `judged` are only context."""

    start: float
    first: int
    judged: int
    stop: int


def _in_order(times: Array) -> Array:
    """Words without a time get one from their neighbours."""
    known = np.flatnonzero(np.isfinite(times))
    return np.maximum.accumulate(np.interp(np.arange(len(times)), known, times[known]))


def windows(start: Array, end: Array, ends_sentence: Array, pieces: Array, most_pieces: int) -> Iterator[Window]:
    """Each word is judged in one window. `pieces` counts each word's tokens, of which a window holds `most_pieces`."""
    start, end = _in_order(start), _in_order(np.fmax(start, end))
    pieces_before, openings = np.append(0, np.cumsum(pieces)), np.flatnonzero(np.append(True, ends_sentence))

    def reach(first: int) -> int:
        by_time = np.searchsorted(end, start[first] - _BEFORE + SECONDS - _AFTER, "right")
        by_pieces = np.searchsorted(pieces_before, pieces_before[first] + most_pieces, "right") - 1
        return int(min(by_time, by_pieces))

    first = judged = 0
    while judged < len(start):
        opening = int(openings[np.searchsorted(openings, judged, "right") - 1])
        if start[judged] - start[opening] > _MOST_OVERLAP:
            opening = int(np.searchsorted(start, start[judged] - _LEAST_OVERLAP))
        first = opening if first < opening and reach(opening) > judged else judged
        stop = max(reach(first), judged + 1)
        yield Window(max(float(start[first]) - _BEFORE, 0), first, judged, stop)
        judged = stop


def samples_of(source: AudioSource, in_order: Iterable[Window]) -> Iterator[Array]:
    """Each window's audio. The file is read once, and no more than a window of it is held."""
    with open_audio(source) as sound:
        held, held_from, length = np.zeros(0, np.float32), 0, SECONDS * sound.rate
        for window in in_order:
            while skip := min(round(window.start * sound.rate) - held_from, length):
                held, held_from = (
                    np.append(held, sound.read(source.channel, length - len(held)))[skip:],
                    held_from + skip,
                )
            held = np.append(held, sound.read(source.channel, length - len(held)))
            yield held if sound.rate == RATE else soxr.resample(held, sound.rate, RATE)
