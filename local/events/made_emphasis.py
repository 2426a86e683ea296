"""Emphasis made in the frames of a neutral utterance: a longer, louder and higher stretch, and a subdued rest."""

import numpy as np

from prosody.acoustics.spectrum import F0, LOUDNESS, LOW_RMS, RMS, SONORITY
from prosody.events.inputs import Utterance
from prosody.plumbing.arrays import Array

# Each is drawn evenly from its range.
_LENGTHENING, _GAIN_DB, _RISE_SEMITONES = (1.15, 1.5), (1, 5), (1, 6)
_LOSS_AFTER_DB, _PITCH_RANGE_AFTER = (0, 4), (0.3, 0.9)
_MOST_SYLLABLES = 2
_FLOOR_PERCENTILE = 15  # of the voice's pitch, towards which the rest is pressed


def _chosen_frames(neutral: Utterance, random: np.random.Generator) -> tuple[int, int]:
    """From a syllable that is drawn by its amplitude, since weak ones are seldom emphasised."""
    syllables = neutral.syllables
    amplitude = 10 ** (neutral.frames[SONORITY, syllables.nucleus].astype(float) / 20)
    first = random.choice(len(syllables), p=amplitude / amplitude.sum())
    last = min(first + int(random.integers(_MOST_SYLLABLES)), len(syllables) - 1)
    return syllables.first[first], syllables.stop[last]


def _amplify(frames: Array, decibels: float) -> None:
    frames[[RMS, LOW_RMS]] *= 10 ** (decibels / 20)
    frames[LOUDNESS] *= 10 ** (decibels / 30)  # the cube root of power
    frames[SONORITY] += decibels


def emphasised(neutral: Utterance, random: np.random.Generator) -> tuple[Utterance, Array]:
    """A copy of an utterance that has syllables, and whether each of the copy's syllables is emphasised."""
    first, stop = _chosen_frames(neutral, random)
    length = int((stop - first) * random.uniform(*_LENGTHENING))
    strong = neutral.frames[:, np.linspace(first, stop - 1, length).round().astype(int)]
    _amplify(strong, random.uniform(*_GAIN_DB))
    strong[F0] *= 2 ** (random.uniform(*_RISE_SEMITONES) * np.hanning(length) / 12)

    rest, f0 = neutral.frames[:, stop:].copy(), neutral.frames[F0]
    _amplify(rest, -random.uniform(*_LOSS_AFTER_DB))
    floor = np.percentile(f0[f0 > 0], _FLOOR_PERCENTILE)
    rest[F0] = floor * (rest[F0] / floor) ** random.uniform(*_PITCH_RANGE_AFTER)

    copy = Utterance(np.hstack([neutral.frames[:, :first], strong, rest]))
    return copy, (copy.syllables.middle >= first) & (copy.syllables.middle < first + length)
