"""From an utterance's frames and its units (words or syllables) to the inputs of the detectors."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosody.acoustics.spectrum import BASIC, CENTROID, F0, LOUDNESS, RMS, SPREAD, VOICING, ZCR
from prosody.events.prominence import prominence
from prosody.events.settings import DetectorSettings
from prosody.events.syllables import Syllables, pseudo_syllables
from prosody.plumbing.arrays import Array


class FeatureSet(NamedTuple):
    """Beside pitch: some of the frames' basic rows, and the name of any further ones."""

    rows: list[int]
    extra: str | None = None


FEATURE_SETS = {  # López-Zorrilla's
    "A": FeatureSet([RMS]),
    "B": FeatureSet([RMS, CENTROID]),
    "C": FeatureSet([RMS, CENTROID, ZCR, SPREAD]),
    "D": FeatureSet([RMS, CENTROID, ZCR, SPREAD], "mfcc"),
    "E": FeatureSet([RMS, CENTROID, ZCR, SPREAD], "lpc"),
    "F": FeatureSet([RMS, CENTROID, ZCR, SPREAD], "bark"),
}
DESCRIPTORS = ("energy", "loudness", "F0", "voicing", "harmonics-to-noise ratio", "zero crossings")  # Stehwien's
POSITION = len(DESCRIPTORS)  # the channel after them, which marks a unit's own frames
TOKEN_BUCKETS = 2048

_SMOOTHED = 23  # frames in the long-term mean
_CONTEXT, _DISTANCE = 9, 11  # context vectors on each side, and the frames between them
_NEIGHBOUR_SHARE = 4  # a neighbour fills at most one part in so many of a window
_UTTERANCE_STEPS = 40
_HALVED, _DOUBLED = -0.8, 1.3  # octaves from the median, beyond which the tracker is taken to be an octave off
_STEPS_PER_OCTAVE = 3
_VOICING_RANGE = (0.01, 0.99)
_LETTERS_OF_A_SYLLABLE = 3
_LIKELIEST_SYLLABLES, _PROBABILITY_FLOOR = 2, 0.01


class Samples(NamedTuple):
    """A row for each unit: `windows` of channels by frames, `extras` of plain numbers, and a hashed token."""

    windows: Array
    extras: Array
    tokens: Array

    @staticmethod
    def stacked(parts: Sequence["Samples"]) -> "Samples":
        return Samples(*map(np.concatenate, zip(*parts)))

    @staticmethod
    def single(window: Array, extras: Array) -> "Samples":
        """One unit without a token."""
        return Samples(window[None], extras[None].astype(np.float32), np.zeros(1, np.int64))

    @property
    def size(self) -> int:
        return len(self.tokens)

    def take(self, rows: Array | slice) -> "Samples":
        return Samples(*(column[rows] for column in self))


def _standardised(rows: Array) -> Array:
    centred = rows - rows.mean(axis=1, keepdims=True)
    deviation = np.sqrt(np.square(centred).mean(axis=1, keepdims=True))
    return centred / (deviation + np.float32(1e-6))


class Utterance:
    """About a sentence of frames. Everything is normalised within it."""

    def __init__(self, frames: Array) -> None:
        self.frames, self.size = frames, frames.shape[1]

    @cached_property
    def syllables(self) -> Syllables:
        return pseudo_syllables(self.frames)

    @cached_property
    def pitch(self) -> Array:
        """Thirds of an octave from the median, bridged over unvoiced frames, with far outliers folded back."""
        voiced = np.flatnonzero(self.frames[F0])
        if not len(voiced):
            return np.zeros(self.size, np.float32)
        octaves, middle = np.log2(self.frames[F0, voiced]), len(voiced) // 2
        octaves -= np.partition(octaves, middle)[middle]
        octaves[octaves < _HALVED] += 1
        octaves[octaves > _DOUBLED] -= 1
        return _STEPS_PER_OCTAVE * np.interp(np.arange(self.size), voiced, octaves).astype(np.float32)

    @cached_property
    def descriptors(self) -> Array:
        """A row for each of DESCRIPTORS."""
        voicing = np.clip(self.frames[VOICING], *_VOICING_RANGE)
        harmonics_to_noise = np.log(voicing / (1 - voicing))
        rows = [self.frames[RMS], self.frames[LOUDNESS], self.pitch, voicing, harmonics_to_noise, self.frames[ZCR]]
        return _standardised(np.array(rows))

    def smoothed(self, feature_set: str) -> Array:
        chosen = FEATURE_SETS[feature_set]
        rows = [self.pitch, self.frames[chosen.rows]]
        if chosen.extra:
            rows.append(self.frames[BASIC:])
        with_edges_repeated = np.arange(-_SMOOTHED // 2, self.size + _SMOOTHED // 2).clip(0, self.size - 1)
        sums = np.cumsum(np.vstack(rows)[:, with_edges_repeated], axis=1, dtype=float)
        return _standardised((sums[:, _SMOOTHED:] - sums[:, :-_SMOOTHED]).astype(np.float32))

    def three_unit_windows(self, first: Array, stop: Array, length: int) -> Array:
        """The descriptors of the unit and its two neighbours, padded at the end, and the POSITION channel."""
        previous_first, next_stop = np.append(first[:1], first[:-1]), np.append(stop[1:], stop[-1:])
        reach = length // _NEIGHBOUR_SHARE
        low, high = previous_first.clip(first - reach, first), next_stop.clip(stop, stop + reach)
        frame = low[:, None] + np.arange(length)
        padded, padding = np.vstack([self.descriptors.T, np.zeros(len(DESCRIPTORS), np.float32)]), self.size
        windows = np.empty((len(first), length, POSITION + 1), np.float32)
        windows[..., :POSITION] = padded[np.where(frame < high[:, None], frame, padding)]
        windows[..., POSITION] = (frame >= first[:, None]) & (frame < stop[:, None])
        return windows.transpose(0, 2, 1)

    def context_windows(self, first: Array, stop: Array, feature_set: str) -> Array:
        """Smoothed feature vectors at a fixed distance on both sides of each unit's centre. A last channel marks
        those that lie inside the utterance."""
        centre = (first + stop) // 2
        frame = centre[:, None] + _DISTANCE * np.arange(-_CONTEXT, _CONTEXT + 1)
        inside = (frame >= 0) & (frame < self.size)
        vectors = np.where(inside, self.smoothed(feature_set)[:, frame.clip(0, self.size - 1)], 0)
        return np.concatenate([vectors, inside[None]]).transpose(1, 0, 2)

    def whole(self, feature_set: str) -> Samples:
        """The utterance as one sample: its smoothed features at even steps."""
        syllables = self.syllables
        low, high = (syllables.first[0], syllables.stop[-1]) if len(syllables) else (0, self.size)
        steps = np.linspace(low, high - 1, _UTTERANCE_STEPS).astype(int)
        return Samples.single(self.smoothed(feature_set)[:, steps], extras=np.zeros(1))

    def samples(self, first: Array, stop: Array, tokens: Sequence[str] | None, settings: DetectorSettings) -> Samples:
        """For units given by their first frame and one past their last."""
        first = first.clip(0, self.size - 1)
        stop = stop.clip(first + 1, self.size)
        if settings.network == "bilstm":
            windows = self.context_windows(first, stop, settings.set)
        else:
            windows = self.three_unit_windows(first, stop, settings.frames)
        extras = [np.zeros((len(first), 1))]  # the networks need at least one column
        if settings.duration:
            letters = np.array([len(token) for token in tokens]) if tokens else _LETTERS_OF_A_SYLLABLE
            extras.append(np.log(np.column_stack([stop - first, (stop - first) / letters])))
        if settings.prominence:
            extras.append(prominence(self.frames, self.pitch, first, stop))
        hashed = [zlib.crc32(token.encode()) % TOKEN_BUCKETS for token in tokens] if tokens else [0] * len(first)
        return Samples(windows, np.hstack(extras, dtype=np.float32), np.array(hashed, np.int64))

    def syllable_samples(self, settings: DetectorSettings) -> Samples:
        return self.samples(self.syllables.first, self.syllables.stop, None, settings)


def _cascade_sample(probability: Array, hidden: Array) -> Samples:
    kept = np.sort(np.argsort(-probability)[:_UTTERANCE_STEPS])
    channels = np.vstack([np.ones(len(kept)), probability[kept], hidden[kept].T])  # the ones tell steps from padding
    window = np.zeros((len(channels), _UTTERANCE_STEPS), np.float32)
    window[:, : len(kept)] = channels
    likeliest = np.append(np.sort(probability)[::-1], np.zeros(_LIKELIEST_SYLLABLES))[:_LIKELIEST_SYLLABLES]
    return Samples.single(window, extras=np.log(likeliest + _PROBABILITY_FLOOR))


def cascade_samples(probability: Array, hidden: Array, sizes: Sequence[int]) -> Samples:
    """A sample for each utterance, from a syllable network's outputs and last hidden layer. `sizes` has each
    utterance's number of syllables."""
    edges = np.cumsum([0, *sizes])
    utterances = [slice(low, high) for low, high in zip(edges, edges[1:])]
    return Samples.stacked([_cascade_sample(probability[own], hidden[own]) for own in utterances])
