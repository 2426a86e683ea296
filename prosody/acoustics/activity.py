"""Speech activity as the audio has it and as the word times predict it, and how well the two agree.

Agreement is a correlation in standard deviations of chance (z), so it grows with the evidence: about 0.5 to 1 times
the root of the number of words for the right audio, and near 0 for any other.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosody.acoustics.fourier import fast_size, real_spectrum
from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.acoustics.silence import percentiles
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel
from prosody.transcripts.transcript import Seconds, Transcript

_LEVEL_BLOCK = 30 * FRAME_RATE  # frames that share a noise floor and a level of speech
_LEAST_RANGE, _MOST_RANGE = 6.0, 35.0  # dB between the two
_FULL_ACTIVITY = 2 / 3  # of that range
# Changes slower than so many frames on each side are taken out. That leaves words and pauses, or whole turns.
WORDS, TURNS = FRAME_RATE, 8 * FRAME_RATE
_WORD_SECONDS, _LETTER_SECONDS = 0.12, 0.06  # a word's usual duration, roughly
_SLOW_WORD = 1.5  # times that; a longer word hides a pause somewhere
_DRAWN_OUT, _LOOSE_SHARE = 2.0, 0.03  # times are loose if this share of words lasts so many times too long
_PAUSE, _FEW_PAUSES = 0.2, 0.02  # seconds, and the share of words
_LONGEST_WORD = 30.0
_EDGE_ACTIVITY = 0.6  # of a word's middle
_FLOOR_PERCENTILE, _SPEECH_PERCENTILE = 10, 95
_LEAST_GAP = 1e-3  # seconds between words whose times are guessed


@dataclass(frozen=True)
class WordSpans:
    """Times for every word, guessed where the transcript has none, and the most speech that each can hold."""

    start: Array
    end: Array
    speech: Array

    @classmethod
    def of(cls, transcript: Transcript) -> "WordSpans":
        letters = np.fromiter(map(len, transcript.words), float, len(transcript))
        usual = _WORD_SECONDS + _LETTER_SECONDS * letters
        given_end = np.where(transcript.end <= transcript.start, np.nan, transcript.end)
        # Words without times are spread between the known ones, by their lengths.
        edges = np.column_stack([transcript.start, given_end]).ravel()
        places = np.cumsum(np.column_stack([np.full(len(usual), _LEAST_GAP), usual]).ravel())
        known = np.isfinite(edges)
        start, end = np.where(known, edges, np.interp(places, places[known], edges[known])).reshape(-1, 2).T
        next_start = np.append(transcript.start[1:], np.inf)
        start_only = np.isnan(given_end) & ~np.isnan(transcript.start) & ~np.isnan(next_start)
        end = np.where(start_only, np.minimum(next_start, start + usual), end)
        return cls(start, np.clip(end, start, start + _LONGEST_WORD), _SLOW_WORD * usual)

    @property
    def are_loose(self) -> bool:
        return bool(np.mean(self.end - self.start > _DRAWN_OUT * self.speech) > _LOOSE_SHARE)

    @property
    def pauses(self) -> int:
        return int(np.count_nonzero(self.start[1:] - self.end[:-1] >= _PAUSE))

    def readings(self) -> list["WordSpans"]:
        """Times without any pauses hide them anywhere in a word, or always after its sound, or always before."""
        if not self.are_loose or self.pauses > _FEW_PAUSES * len(self.start):
            return [self]
        sound_first = WordSpans(self.start, np.minimum(self.end, self.start + self.speech), self.speech)
        sound_last = WordSpans(np.maximum(self.start, self.end - self.speech), self.end, self.speech)
        return [self, sound_first, sound_last]

    def scaled(self, factor: float) -> "WordSpans":
        return WordSpans(self.start * factor, self.end * factor, self.speech)

    def until(self, time: Seconds) -> "WordSpans":
        early = self.start <= time
        return WordSpans(self.start[early], self.end[early], self.speech[early])


@kernel
def trend(values: Array, reach: int) -> Array:
    """The mean of the values within so many places on each side."""
    totals = np.zeros(len(values) + 1)
    for frame in range(len(values)):
        totals[frame + 1] = totals[frame] + values[frame]
    result = np.empty(len(values), np.float32)
    for frame in range(len(values)):
        low, high = max(frame - reach, 0), min(frame + reach + 1, len(values))
        result[frame] = (totals[high] - totals[low]) / (high - low)
    return result


@kernel
def _arches(first: Array, stop: Array, speech: Array, frames: int) -> Array:
    """An arch over each word, lower where the word is too long to be all speech."""
    activity = np.zeros(frames, np.float32)
    for word in range(len(first)):
        length = stop[word] - first[word]
        for frame in range(first[word], min(stop[word], frames)):
            arch = _EDGE_ACTIVITY + (1 - _EDGE_ACTIVITY) * np.sin(np.pi * (frame - first[word] + 0.5) / length)
            activity[frame] = min(activity[frame] + arch * min(1.0, speech[word] / length), 1.0)
    return activity


def heard_activity(tracks: Tracks) -> Array:
    """Each frame's level between the noise floor (0) and speech (1)."""
    parts = []
    for rms in np.array_split(tracks.rms, max(1, len(tracks.rms) // _LEVEL_BLOCK)):
        decibels = 20 * np.log10(rms + 1e-7)
        floor, speech = percentiles(decibels, _FLOOR_PERCENTILE, _SPEECH_PERCENTILE)
        floor = max(floor, speech - _MOST_RANGE)
        spread = max(speech - floor, _LEAST_RANGE)
        parts.append(np.clip((decibels - floor) / (_FULL_ACTIVITY * spread), 0, 1))
    return np.concatenate(parts)


def _correlate(heard: Array, predicted: Array) -> Array:
    """For each lag from 1 - len(predicted) to len(heard) - 1."""
    size = len(heard) + len(predicted) - 1
    padded = fast_size(size)
    return np.fft.irfft(real_spectrum(heard, padded) * real_spectrum(predicted[::-1], padded), padded)[:size]


class Peak(NamedTuple):
    offset: int  # frames
    score: float


class Agreement:
    """Of the words with the audio, for each offset: the frames by which the audio is later than the words."""

    def __init__(self, spans: WordSpans, heard: Array, scale: int = WORDS) -> None:
        self._heard = heard = heard - trend(heard, scale)
        self._power = trend(heard**2, scale)
        # The prediction starts just before the first word. Words that no offset brings near the audio are left out.
        self._origin = float(np.floor(spans.start.min() * FRAME_RATE)) - scale
        most = 2 * len(heard) + _LEVEL_BLOCK
        self._first, stop = (
            np.rint(np.minimum(times * FRAME_RATE - self._origin, most)).astype(np.int64)
            for times in (spans.start, spans.end)
        )
        frames = stop[self._first < most].max() + scale
        arches = _arches(self._first, stop, spans.speech * FRAME_RATE, frames)
        self._predicted = arches - trend(arches, scale)
        self._least_offset = 1 - int(frames) - int(self._origin)
        self._products = _correlate(heard, self._predicted)
        self._squares = np.maximum(_correlate(self._power, self._predicted**2), 0)
        # Neighbouring frames are alike, so sums vary more by chance than their squares say. All offsets tell how much.
        total = self._squares.sum(dtype=float)
        self._dependence = float(np.square(self._products).sum(dtype=float) / total) if total else 1.0

    def _score(self, products: Array, squares: Array) -> Array:
        least = 0.01  # keeps rounding errors from counting where either side is flat
        return products / np.sqrt(self._dependence * (squares + least) + 1e-9)

    @cached_property
    def _scores(self) -> Array:
        return self._score(self._products, self._squares)

    def best(self, within: int | None = None) -> Peak:
        """The best offset of all, or of those at most so many frames from none, and its score."""
        low = 0 if within is None else max(-within - self._least_offset, 0)
        scores = self._scores[low : None if within is None else max(within + 1 - self._least_offset, 0)]
        if not len(scores):
            return Peak(0, 0.0)
        return Peak(self._least_offset + low + int(scores.argmax()), float(scores.max()))

    def by_group(self, offset: int, words: int) -> tuple[Array, Array]:
        """The score of each group of so many words in time order, and each word's group."""
        shift, frames = int(self._origin) + offset, len(self._predicted)
        low, high = np.clip([-shift, len(self._heard) - shift], 0, frames)
        products, squares = np.zeros((2, frames + 1))
        products[low:high] = self._predicted[low:high] * self._heard[low + shift : high + shift]
        squares[low:high] = self._predicted[low:high] ** 2 * self._power[low + shift : high + shift]
        first = np.minimum(self._first, frames)
        edges = np.unique(np.append(0, np.sort(first)[words : len(first) - words // 2 : words]))
        scores = self._score(np.add.reduceat(products, edges), np.add.reduceat(squares, edges))
        return scores, np.searchsorted(edges, first, "right") - 1
