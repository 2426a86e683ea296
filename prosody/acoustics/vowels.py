"""Whether the audio is loud where the words have their vowels.

A few words have hardly any pauses by which to tell their audio from other speech, but they have syllables.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from prosody.acoustics.activity import WordSpans, trend
from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.acoustics.silence import percentiles, to_frames
from prosody.plumbing.arrays import Array

_LOUDNESS = dict.fromkeys("aeiouy", 1.0) | dict.fromkeys("lmnrw", 0.7)  # other letters have none under 1.1 kHz
_EARLIEST, _LATEST = -3, 15  # frames by which the audio may follow the words; Whisper's times are early
_SLOW, _BLUR = 150, 2  # frames on each side; changes that are slower, or faster, are taken out
_ONSET = 0.08  # seconds after the first word's start by which speech has begun
_LOUD_PERCENTILE, _LOUDEST = 95, 1.2


def _letters(word: str) -> list[str]:
    return [letter for letter in unicodedata.normalize("NFKD", word.lower()) if "a" <= letter <= "z"]


def _predicted(spelled: Sequence[list[str]], spans: WordSpans, origin: int, frames: int) -> Array:
    """Each word's letters, spread evenly over it, from the frame `origin` on."""
    loudness = np.zeros(frames, np.float32)
    firsts, stops = (np.rint(times * FRAME_RATE).astype(np.int64) - origin for times in (spans.start, spans.end))
    for letters, first, stop, speech in zip(spelled, firsts, stops, spans.speech * FRAME_RATE):
        inside = np.arange(max(first, 0), min(stop, frames))
        if len(inside):
            levels = np.array([_LOUDNESS.get(letter, 0.0) for letter in letters or "l"])
            places = ((inside - first + 0.5) / (stop - first) * len(levels)).astype(int)
            loudness[inside] = levels[places] * min(1.0, speech / (stop - first))
    return trend(loudness - trend(loudness, _SLOW), _BLUR)


def _correlation(left: Array, right: Array) -> float:
    return float(left @ right / np.sqrt((left @ left) * (right @ right) + 1e-6))


def vowel_agreement(words: Sequence[str], spans: WordSpans, tracks: Tracks) -> float:
    """The best correlation at the offsets that word times have, times the root of the number of words.
    It is 0 unless most words are in Latin letters."""
    spelled = list(map(_letters, words))
    # Any clip is quiet before and after its speech, so only the inside counts.
    first, stop = to_frames(np.array([spans.start.min() + _ONSET, spans.end.max()])).tolist()
    inside = tracks.low_rms[first:stop]
    if not len(inside) or 2 * sum(map(bool, spelled)) <= len(spelled):
        return 0.0
    (loud,) = percentiles(tracks.low_rms, _LOUD_PERCENTILE)
    heard = np.minimum(np.sqrt(inside / (loud + 1e-9)), _LOUDEST).astype(np.float32)
    heard -= trend(heard, _SLOW)

    def best(reading: WordSpans) -> float:
        predicted = _predicted(spelled, reading, first - _LATEST, len(heard) + _LATEST - _EARLIEST)
        return max(
            _correlation(shifted - shifted.mean(), heard) for shifted in sliding_window_view(predicted, len(heard))
        )

    return max(map(best, spans.readings())) * len(words) ** 0.5
