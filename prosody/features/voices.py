"""Telling voices apart on a channel without speaker labels, so that each is normalised by itself."""

import numpy as np

from prosody.plumbing.arrays import Array

_SEPARATION = 0.3  # in log Hz, about five semitones
_MIN_FRAMES = 500


def cluster_voices(pitch: Array, frames: Array) -> Array:
    """Label spurts 0 or 1, given each one's mean log F0 and its number of voiced frames.

    They are split where that separates them best, if both sides are large and far apart. A spurt with
    no voiced frame stays with the one before it.
    """
    voiced = np.flatnonzero(frames > 0)
    order = voiced[np.argsort(pitch[voiced])]
    if len(order) < 2:
        return np.zeros(len(pitch), int)
    mass, moment = np.cumsum(frames[order], dtype=float), np.cumsum(frames[order] * pitch[order])
    low_mass, high_mass = mass[:-1], mass[-1] - mass[:-1]
    distance = (moment[-1] - moment[:-1]) / high_mass - moment[:-1] / low_mass
    split = int(np.argmax(low_mass * high_mass * distance**2))
    if distance[split] < _SEPARATION or min(low_mass[split], high_mass[split]) < _MIN_FRAMES:
        return np.zeros(len(pitch), int)
    last_voiced = np.maximum.accumulate(np.where(frames > 0, np.arange(len(pitch)), voiced[0]))
    return (pitch[last_voiced] > pitch[order[split]]).astype(int)
