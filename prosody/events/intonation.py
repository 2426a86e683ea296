"""Question or statement from F0 alone: Panttaja's two rules and her running tracker, and our default."""

from collections.abc import Sequence

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE
from prosody.acoustics.pitch import Tracks
from prosody.acoustics.tail import AUDIBLE, HUM, REACH, tail_measures
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import sigmoid

METHODS = ("tail", "slope", "average")
_CREAK = 60  # frames
_STEP = 3  # frames between the tracker's looks
_FLAT = 0.15  # semitones in a step
_SCALE = 4.0  # semitones; larger movements say little more


def tail_inputs(measures: Array) -> Array:
    return np.column_stack([np.tanh(measures / _SCALE), np.ones(len(measures))])


def final_measures(tracks: Tracks) -> Array:
    """The tail measures at the end of a clip's speech."""
    loud = np.flatnonzero(tracks.low_rms > AUDIBLE * tracks.low_rms.max())
    voiced = loud[tracks.f0[loud] > HUM]
    loud = loud[loud <= voiced[-1] + _CREAK] if len(voiced) else voiced  # a later noise is no part of the speech
    stop = np.array([loud[-1] + 1 if len(loud) else 0])
    return tail_measures(tracks.f0, tracks.low_rms, np.maximum(stop - REACH, 0), stop)


def question_probability(tracks: Tracks, method: str, weights: Sequence[float]) -> float:
    """0 if there is too little voice to tell. For the two rules it only says how clearly the rule is met."""
    voiced = np.flatnonzero(tracks.f0)
    if len(voiced) < 6:
        return 0.0
    f0 = tracks.f0[voiced].astype(float)
    if method == "average":  # the last quarter against the whole
        odds = 20 * np.log(f0[voiced >= voiced[-1] - (voiced[-1] - voiced[0]) / 4].mean() / f0.mean())
    elif method == "slope":
        odds = 10 * np.polyfit(voiced, f0, 1)[0] * (voiced[-1] - voiced[0]) / f0.mean()
    else:
        odds = (tail_inputs(final_measures(tracks)) @ weights)[0]
    return float(np.nan_to_num(sigmoid(odds)))


def movements(tracks: Tracks) -> list[tuple[float, str]]:
    """The times at which pitch starts to go `up`, `down` or `flat`. A direction must be seen twice running."""
    f0 = tracks.f0[::_STEP]
    steps = 12 * np.diff(np.log2(np.where(f0 > 0, f0, np.nan)))
    directions = np.where(
        np.isnan(steps), "", np.where(steps > _FLAT, "up", np.where(steps < -_FLAT, "down", "flat"))
    ).tolist()
    changes: list[tuple[float, str]] = []
    for look, (direction, following) in enumerate(zip(directions, directions[1:])):
        if direction and direction == following and (not changes or changes[-1][1] != direction):
            changes.append((look * _STEP / FRAME_RATE, direction))
    return changes
