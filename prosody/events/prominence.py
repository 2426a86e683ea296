"""Ours: each unit's length, loudness and pitch against the utterance, its neighbours and the rest.

The offsets and scales only bring the measures into like ranges, but trained networks depend on them.
"""

import numpy as np

from prosody.acoustics.spectrum import CENTROID, LOUDNESS, RMS, SONORITY, TILT
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_MEASURES = 13
(
    _LENGTH,
    _SONOROUS_LENGTH,
    _PEAK_SONORITY,
    _TOTAL_LOUDNESS,
    _PEAK_RMS,
    _TILT_AT_PEAK,
    _MEAN_CENTROID,
    _MEAN_PITCH,
    _TOP_PITCH,
    _PITCH_RANGE,
    _PITCH_CHANGE,
    _SLOPE_AT_PEAK,
    _PAUSE_AFTER,
) = range(_MEASURES)
_ABSOLUTE = [_LENGTH, _SONOROUS_LENGTH, _PITCH_RANGE]  # these mean the same in any voice and recording
_STRENGTH = [_SONOROUS_LENGTH, _PEAK_SONORITY, _TOTAL_LOUDNESS, _MEAN_PITCH]
_NEIGHBOURS = (-1, 1, 2)

_LENGTH_OFFSET, _PAUSE_OFFSET = 2, 3  # frames, added before the logarithm
_LOUDNESS_FLOOR, _RMS_FLOOR = 1e-3, 1e-5
_DB_SCALE, _HERTZ_SCALE = 10, 500
_SLOPE_REACH, _LONGEST_PAUSE = 5, 50  # frames
_NO_PAUSE = 1.0


@kernel
def _unit_measures(frames: Array, pitch: Array, first: Array, stop: Array) -> Array:
    table = np.zeros((len(first), _MEASURES), np.float32)
    for unit in range(len(first)):
        low, high, row = first[unit], stop[unit], table[unit]
        sonority, own_pitch = frames[SONORITY, low:high], pitch[low:high]
        peak = low + sonority.argmax()
        weight = np.float32(10) ** ((sonority - sonority.max()) / np.float32(20))  # from dB to amplitude
        pause = first[unit + 1] - high if unit + 1 < len(first) else 0

        row[_LENGTH] = np.log(high - low + _LENGTH_OFFSET)
        row[_SONOROUS_LENGTH] = np.log(weight.sum() + 1)
        row[_PEAK_SONORITY] = sonority.max() / _DB_SCALE
        row[_TOTAL_LOUDNESS] = np.log(frames[LOUDNESS, low:high].sum() + _LOUDNESS_FLOOR)
        row[_PEAK_RMS] = np.log(frames[RMS, low:high].max() + _RMS_FLOOR)
        row[_TILT_AT_PEAK] = frames[TILT, peak] / _DB_SCALE
        row[_MEAN_CENTROID] = (frames[CENTROID, low:high] * weight).sum() / weight.sum() / _HERTZ_SCALE
        row[_MEAN_PITCH] = (own_pitch * weight).sum() / weight.sum()
        row[_TOP_PITCH] = own_pitch.max()
        row[_PITCH_RANGE] = own_pitch.max() - own_pitch.min()
        row[_PITCH_CHANGE] = own_pitch[-1] - own_pitch[0]
        row[_SLOPE_AT_PEAK] = pitch[min(peak + _SLOPE_REACH, len(pitch) - 1)] - pitch[max(peak - _SLOPE_REACH, 0)]
        row[_PAUSE_AFTER] = np.log(min(pause, _LONGEST_PAUSE) + _PAUSE_OFFSET) if pause > 0 else _NO_PAUSE
    return table


def _against_the_rest(strength: Array) -> list[Array]:
    """The mean strength of the units before and of those after, the strongest to come, and the gap to the strongest."""
    units_before = np.arange(len(strength))[:, None]
    units_after = units_before[::-1]
    sums = np.cumsum(strength, axis=0)
    mean_before = (sums - strength) / np.maximum(units_before, 1)
    mean_after = (sums[-1] - sums) / np.maximum(units_after, 1)
    strongest_from_here = np.maximum.accumulate(strength[::-1])[::-1]
    strongest_after = np.vstack([strongest_from_here[1:], np.zeros_like(strength[:1])])
    return [mean_before, mean_after, strongest_after, strength - strength.max(axis=0)]


def prominence(frames: Array, pitch: Array, first: Array, stop: Array) -> Array:
    """A row for each unit, given by its first frame and one past its last."""
    own = _unit_measures(frames, pitch, first, stop)
    relative = own - own.mean(axis=0)
    index, last = np.arange(len(first)), len(first) - 1
    neighbours = [relative[(index + offset).clip(0, last)] - relative for offset in _NEIGHBOURS]
    places = np.column_stack([index == 0, index == last, index == last - 1, index / len(first)])
    columns = [own[:, _ABSOLUTE], relative, *neighbours, *_against_the_rest(relative[:, _STRENGTH]), places]
    return np.hstack(columns, dtype=np.float32)
