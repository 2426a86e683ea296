"""From an utterance's frames and its units (words or syllables) to the inputs of the detectors."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from prosody.acoustics import spectrum
from prosody.acoustics.spectrum import CENTROID, F0, LOUDNESS, RMS, SONORITY, SPREAD, TILT, VOICING, ZCR
from prosody.events.syllables import pseudo_syllables
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

Settings = dict[str, Any]
# López-Zorrilla's sets: the basic rows, and the name of any further ones.
FEATURE_SETS = {
    "A": ([F0, RMS], None),
    "B": ([F0, RMS, CENTROID], None),
    "C": ([F0, RMS, CENTROID, ZCR, SPREAD], None),
    "D": ([F0, RMS, CENTROID, ZCR, SPREAD], "mfcc"),
    "E": ([F0, RMS, CENTROID, ZCR, SPREAD], "lpc"),
    "F": ([F0, RMS, CENTROID, ZCR, SPREAD], "bark"),
}
TOKEN_BUCKETS = 2048
_SMOOTHED, _DISTANCE, _CONTEXT = (23, 11, 9)  # frames in the long-term mean, between context vectors, and their number
_UTTERANCE_STEPS = 40
_MEASURES = 13


class Samples(NamedTuple):
    """A row for each unit: `windows` of channels by frames, `extras` of plain numbers, and a hashed token."""

    windows: Array
    extras: Array
    tokens: Array

    @staticmethod
    def stacked(parts: Sequence["Samples"]) -> "Samples":
        return Samples(*map(np.concatenate, zip(*parts)))

    def take(self, rows: Array | slice) -> "Samples":
        return Samples(*(column[rows] for column in self))


def _standardised(rows: Array) -> Array:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / (np.sqrt(np.square(centred).mean(axis=1, keepdims=True)) + np.float32(1e-6))


@kernel
def _unit_measures(frames: Array, pitch: Array, first: Array, stop: Array) -> Array:
    table = np.zeros((len(first), _MEASURES), np.float32)
    for unit in range(len(first)):
        low, high = first[unit], stop[unit]
        sonority, row = frames[SONORITY, low:high], table[unit]
        peak = low + sonority.argmax()
        weight = np.float32(10) ** ((sonority - sonority.max()) / np.float32(20))
        row[0], row[1], row[2] = np.log(high - low + 2), np.log(weight.sum() + 1), sonority.max() / 10
        row[3], row[4] = (np.log(frames[LOUDNESS, low:high].sum() + 1e-3), np.log(frames[RMS, low:high].max() + 1e-5))
        row[5], row[6] = (frames[TILT, peak] / 10, (frames[CENTROID, low:high] * weight).sum() / weight.sum() / 500)
        row[7], row[8] = (pitch[low:high] * weight).sum() / weight.sum(), pitch[low:high].max()
        row[9], row[10] = pitch[low:high].max() - pitch[low:high].min(), pitch[high - 1] - pitch[low]
        row[11] = pitch[min(peak + 5, len(pitch) - 1)] - pitch[max(peak - 5, 0)]
        row[12] = (
            np.log(min(first[unit + 1] - high, 50) + 3) if unit + 1 < len(first) and first[unit + 1] > high else 1.0
        )
    return table


class Utterance:
    """About a sentence of frames. Everything is normalised within it."""

    def __init__(self, frames: Array) -> None:
        self.frames, self.size = frames, frames.shape[1]

    @cached_property
    def syllables(self) -> Array:
        return pseudo_syllables(self.frames)

    @cached_property
    def pitch(self) -> Array:
        """Thirds of an octave from the median, bridged over unvoiced frames, with far outliers folded back."""
        voiced = np.flatnonzero(self.frames[F0])
        if not len(voiced):
            return np.zeros(self.size, np.float32)
        octaves = np.log2(self.frames[F0, voiced])
        octaves -= np.partition(octaves, len(octaves) // 2)[len(octaves) // 2]
        octaves += (octaves < -0.8) * 1.0 - (octaves > 1.3)
        return 3 * np.interp(np.arange(self.size), voiced, octaves).astype(np.float32)

    @cached_property
    def descriptors(self) -> Array:
        """Stehwien's six: energy, loudness, F0, voicing probability, harmonics-to-noise ratio and zero crossings."""
        voicing = np.clip(self.frames[VOICING], 0.01, 0.99)
        rows = [
            self.frames[RMS],
            self.frames[LOUDNESS],
            self.pitch,
            voicing,
            np.log(voicing / (1 - voicing)),
            self.frames[ZCR],
        ]
        return _standardised(np.array(rows))

    def smoothed(self, feature_set: str) -> Array:
        rows, extra = FEATURE_SETS[feature_set]
        chosen = np.vstack(
            [self.pitch, self.frames[rows[1:]], self.frames[spectrum.BASIC :] if extra else self.frames[:0]]
        )
        sums = np.cumsum(
            chosen[:, np.arange(-_SMOOTHED // 2, self.size + _SMOOTHED // 2).clip(0, self.size - 1)],
            axis=1,
            dtype=float,
        )
        return _standardised((sums[:, _SMOOTHED:] - sums[:, :-_SMOOTHED]).astype(np.float32))

    def three_unit_windows(self, first: Array, stop: Array, length: int) -> Array:
        """The unit and its two neighbours, padded at the end. A seventh channel marks the unit's own frames."""
        low = np.maximum(np.append(first[:1], first[:-1]), first - length // 4).clip(max=first)
        high = np.maximum(np.minimum(np.append(stop[1:], stop[-1:]), stop + length // 4), stop)
        frame = low[:, None] + np.arange(length)
        padded = np.vstack([self.descriptors.T, np.zeros(6, np.float32)])
        windows = np.empty((len(first), length, 7), np.float32)
        windows[..., :6] = padded[np.where(frame < high[:, None], frame, -1)]
        windows[..., 6] = (frame >= first[:, None]) & (frame < stop[:, None])
        return windows.transpose(0, 2, 1)

    def context_windows(self, first: Array, stop: Array, feature_set: str) -> Array:
        """Smoothed feature vectors at a fixed distance on both sides of each unit's centre."""
        frame = ((first + stop) // 2)[:, None] + _DISTANCE * np.arange(-_CONTEXT, _CONTEXT + 1)
        inside = (frame >= 0) & (frame < self.size)
        return np.concatenate(
            [self.smoothed(feature_set)[:, frame.clip(0, self.size - 1)] * inside, inside[None]]
        ).transpose(1, 0, 2)

    def whole(self, feature_set: str) -> Samples:
        """The utterance as one sample: its smoothed features at even steps."""
        low, high = (self.syllables[0, 0], self.syllables[-1, 1]) if len(self.syllables) else (0, self.size)
        steps = self.smoothed(feature_set)[None, :, np.linspace(low, high - 1, _UTTERANCE_STEPS).astype(int)]
        return Samples(steps, np.zeros((1, 1), np.float32), np.zeros(1, np.int64))

    def prominence(self, first: Array, stop: Array) -> Array:
        """Ours: each unit's length, loudness and pitch against the utterance, its neighbours and the rest."""
        own, count = _unit_measures(self.frames, self.pitch, first, stop), len(first)
        relative, index = own - own.mean(axis=0), np.arange(count)
        neighbours = (relative[(index + offset).clip(0, count - 1)] - relative for offset in (-1, 1, 2))
        key = relative[:, [1, 2, 3, 7]]
        sums, edge = np.cumsum(key, axis=0), np.zeros((1, key.shape[1]), np.float32)
        before, after = (
            (sums - key) / np.maximum(index, 1)[:, None],
            (sums[-1] - sums) / np.maximum(index[::-1], 1)[:, None],
        )
        later_peak = np.vstack([np.maximum.accumulate(key[::-1])[::-1][1:], edge])
        places = np.column_stack([index == 0, index == count - 1, index == count - 2, index / count])
        return np.hstack(
            [own[:, [0, 1, 9]], relative, *neighbours, before, after, later_peak, key - key.max(axis=0), places],
            dtype=np.float32,
        )

    def samples(self, spans: Array, tokens: Sequence[str] | None, settings: Settings) -> Samples:
        """`spans` has each unit's first frame and one past its last."""
        first = spans[:, 0].clip(0, self.size - 1)
        stop = spans[:, 1].clip(first + 1, self.size)
        if settings["network"] == "bilstm":
            windows = self.context_windows(first, stop, settings["set"])
        else:
            windows = self.three_unit_windows(first, stop, settings["frames"])
        extras = [np.zeros((len(first), 1))]
        if settings["duration"]:
            letters = np.array([len(token) for token in tokens]) if tokens else 3
            extras.append(np.log(np.column_stack([stop - first, (stop - first) / letters])))
        if settings["prominence"]:
            extras.append(self.prominence(first, stop))
        hashed = [zlib.crc32(token.encode()) % TOKEN_BUCKETS for token in tokens] if tokens else [0] * len(first)
        return Samples(windows, np.hstack(extras, dtype=np.float32), np.array(hashed, np.int64))


def cascade(probability: Array, hidden: Array) -> Samples:
    """An utterance as one sample, from the syllable network's outputs and last hidden layer."""
    rows = np.sort(np.argsort(-probability)[:_UTTERANCE_STEPS])
    steps = np.zeros((1, hidden.shape[1] + 2, _UTTERANCE_STEPS), np.float32)
    steps[0, :, : len(rows)] = np.vstack([np.ones(len(rows)), probability[rows], hidden[rows].T])
    top = np.append(np.sort(probability)[::-1], [0, 0])[:2]
    return Samples(steps, np.log(top + 0.01)[None].astype(np.float32), np.zeros(1, np.int64))
