"""Question or statement from F0 alone: Panttaja's two rules and her running tracker, and our default."""

from collections.abc import Sequence

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE
from prosody.acoustics.pitch import Tracks
from prosody.acoustics.tail import AUDIBLE, HUM, REACH, tail_measures
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import sigmoid

METHODS = ("tail", "slope", "average")
THRESHOLD = 0.5  # the probability above which a clip is called a question
_CREAK = 60  # frames
_FEWEST_VOICED = 6  # frames
_AVERAGE_GAIN, _SLOPE_GAIN = 20, 10  # log-odds for a relative change in F0
_SEMITONES_PER_OCTAVE = 12
_STEP = 3  # frames between the tracker's looks
_FLAT = 0.15  # semitones in a step
_SCALE = 4.0  # semitones; larger movements say little more


def tail_inputs(measures: Array) -> Array:
    return np.column_stack([np.tanh(measures / _SCALE), np.ones(len(measures))])


def final_measures(tracks: Tracks) -> Array:
    """The tail measures at the end of a clip's speech."""
    loud = np.flatnonzero(tracks.low_rms > AUDIBLE * tracks.low_rms.max())
    voiced = loud[tracks.f0[loud] > HUM]
    stop = np.zeros(1, int)
    if len(voiced):
        speech = loud[loud <= voiced[-1] + _CREAK]  # a later noise is no part of it
        stop[0] = speech[-1] + 1
    return tail_measures(tracks.f0, tracks.low_rms, np.maximum(stop - REACH, 0), stop)


def question_probability(tracks: Tracks, method: str, weights: Sequence[float]) -> float:
    """0 if there is too little voice to tell. For the two rules it only says how clearly the rule is met."""
    voiced = np.flatnonzero(tracks.f0)
    if len(voiced) < _FEWEST_VOICED:
        return 0.0
    f0, length = tracks.f0[voiced].astype(float), voiced[-1] - voiced[0]
    if method == "average":
        last_quarter = f0[voiced >= voiced[-1] - length / 4]
        odds = _AVERAGE_GAIN * np.log(last_quarter.mean() / f0.mean())
    elif method == "slope":
        slope, _ = np.polyfit(voiced, f0, deg=1)
        odds = _SLOPE_GAIN * slope * length / f0.mean()
    else:
        (odds,) = tail_inputs(final_measures(tracks)) @ weights
    return float(np.nan_to_num(sigmoid(odds)))


def movements(tracks: Tracks) -> list[tuple[float, str]]:
    """The times at which pitch starts to go `up`, `down` or `flat`. A direction must be seen twice running."""
    f0 = tracks.f0[::_STEP]
    steps = _SEMITONES_PER_OCTAVE * np.diff(np.log2(np.where(f0 > 0, f0, np.nan)))
    directions = np.select([np.isnan(steps), steps > _FLAT, steps < -_FLAT], ["", "up", "down"], "flat").tolist()
    changes, current = [], ""
    for look, (direction, following) in enumerate(zip(directions, directions[1:])):
        if direction and direction == following and direction != current:
            changes.append((look * _STEP / FRAME_RATE, direction))
            current = direction
    return changes
