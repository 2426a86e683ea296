"""Speech activity as the audio has it and as the word times predict it, and how well the two agree.

Agreement is a correlation in standard deviations of chance (z), so it grows with the evidence: about 0.5 to 1 times
the root of the number of words for the right audio, and near 0 for any other.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosody.acoustics.fourier import convolution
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
NEAR = FRAME_RATE  # frames
_LEAST_SQUARES = 0.01  # keeps rounding errors from counting where either side is flat
# Long audio is correlated in blocks. More of them take less memory, and more time.
_LEAST_BLOCK, _MOST_BLOCKS = 1 << 18, 12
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
    result, total = np.empty(len(values), np.float32), values[:reach].astype(np.float64).sum()
    for frame in range(len(values)):
        low, high = max(frame - reach, 0), min(frame + reach + 1, len(values))
        if frame + reach < len(values):
            total += np.float64(values[frame + reach])
        if low:
            total -= np.float64(values[low - 1])
        result[frame] = total / (high - low)
    return result


def _without_trend(values: Array, reach: int) -> Array:
    slow = trend(values, reach)
    return np.subtract(values, slow, out=slow)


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


@kernel
def _sums_of_products(first: Array, second: Array, power: int, shift: int, edges: Array) -> Array:
    """From each edge to the next, of a power of `first` times `second`, which is so many frames later."""
    sums = np.zeros(len(edges))
    for group in range(len(edges)):
        stop = edges[group + 1] if group + 1 < len(edges) else len(first)
        for frame in range(max(edges[group], -shift), min(stop, len(second) - shift)):
            sums[group] += first[frame] ** power * second[frame + shift]
    return sums


class Changes(NamedTuple):
    """The heard activity without what changes more slowly than in `scale` frames, and its power near each frame."""

    values: Array
    power: Array
    scale: int

    @classmethod
    def of(cls, heard: Array, scale: int = WORDS) -> "Changes":
        values = _without_trend(heard, scale)
        return cls(values, trend(values**2, scale), scale)


class Peak(NamedTuple):
    offset: int  # frames
    score: float


class Agreement:
    """Of the words with the audio, for each offset: the frames by which the audio is later than the words."""

    def __init__(self, spans: WordSpans, changes: Changes) -> None:
        self._heard, self._power, scale = changes
        # The prediction starts just before the first word. Words that no offset brings near the audio are left out.
        self._origin = float(np.floor(spans.start.min() * FRAME_RATE)) - scale
        most = 2 * len(self._heard) + _LEVEL_BLOCK
        self._first, stop = (
            np.rint(np.minimum(times * FRAME_RATE - self._origin, most)).astype(np.int64)
            for times in (spans.start, spans.end)
        )
        frames = stop[self._first < most].max() + scale
        self._predicted = _without_trend(_arches(self._first, stop, spans.speech * FRAME_RATE, frames), scale)
        self._try_all_offsets()

    def _try_all_offsets(self) -> None:
        """Keep the scores of those near to none, and of the best in each block."""
        backwards = self._predicted[::-1]
        block = max(_LEAST_BLOCK, max(len(self._heard), len(backwards)) // _MOST_BLOCKS + 1)
        offset, kept = 1 - len(backwards) - int(self._origin), []
        spread = expected = 0.0
        for products, squares in zip(
            convolution(self._heard, backwards, block), convolution(self._power, backwards, block, 2)
        ):
            squares = np.maximum(squares, 0)
            spread, expected = spread + np.square(products).sum(dtype=float), expected + squares.sum(dtype=float)
            near = np.arange(*np.clip([-NEAR - offset, NEAR + 1 - offset], 0, len(products)))
            rows = np.union1d(near, (products / np.sqrt(squares + _LEAST_SQUARES)).argmax())
            kept.append((offset + rows, products[rows], squares[rows]))
            offset += len(products)
        # Neighbouring frames are alike, so sums vary more by chance than their squares say. All offsets tell how much.
        self._dependence = float(spread / expected) if expected else 1.0
        self._offsets, products, squares = map(np.concatenate, zip(*kept))
        self._scores = self._score(products, squares)

    def _score(self, products: Array, squares: Array) -> Array:
        return products / np.sqrt(self._dependence * (squares + _LEAST_SQUARES) + 1e-9)

    def best(self, within: int | None = None) -> Peak:
        """The best offset of all, or of those at most so many frames (up to NEAR) from none, and its score."""
        allowed = np.flatnonzero(np.abs(self._offsets) <= (np.inf if within is None else within))
        if not len(allowed):
            return Peak(0, 0.0)
        best = allowed[self._scores[allowed].argmax()]
        return Peak(int(self._offsets[best]), float(self._scores[best]))

    def by_group(self, offset: int, words: int) -> tuple[Array, Array]:
        """The score of each group of so many words in time order, and each word's group."""
        shift, frames = int(self._origin) + offset, len(self._predicted)
        first = np.minimum(self._first, frames)
        edges = np.unique(np.append(0, np.sort(first)[words : len(first) - words // 2 : words]))
        scores = self._score(
            _sums_of_products(self._predicted, self._heard, 1, shift, edges),
            _sums_of_products(self._predicted, self._power, 2, shift, edges),
        )
        return scores, np.searchsorted(edges, first, "right") - 1
