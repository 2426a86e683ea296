"""Running speech, in which focus is rare: the calibration that makes it so, and how often it is then marked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.events.annotate import Events, Frames
from prosody.events.function_words import are_function_words
from prosody.events.settings import Calibration, Learned
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript

# The most that get focus, as shares of all words. Together they leave a margin below one word in twenty.
CONTENT_SHARE, FUNCTION_SHARE = 0.032, 0.002
UNWEIGHTED = Learned(calibration=Calibration(function_word_weight=1.0))


class Heard(NamedTuple):
    words: Transcript
    frames: Frames


class Marks(NamedTuple):
    """For all the words of some speech."""

    accent: Array
    focus: Array
    focus_prob: Array
    is_function_word: Array


def unlabelled(words: Transcript) -> Transcript:
    return replace(words, su=None, text=None, annotations=None)


def marks_of(events: Events, speech: Iterable[Heard]) -> Marks:
    parts = []
    for words, frames in speech:
        said = events.mark(words, frames, ["accent", "focus"]).annotations or {}
        parts.append((said["accent"], said["focus"], said["focus_prob"], are_function_words(words)))
    return Marks(*map(np.concatenate, zip(*parts)))


def _threshold(probabilities: Iterable[Array], share: float) -> float:
    """That which no more than a share of any set's words exceed."""
    return max(float(np.quantile(own, 1 - share, method="higher")) for own in probabilities)


def calibrated(sets: Sequence[Marks]) -> Learned:
    """From the marks of a detector that is UNWEIGHTED."""
    content = _threshold((own.focus_prob * ~own.is_function_word for own in sets), CONTENT_SHARE)
    function = _threshold((own.focus_prob * own.is_function_word for own in sets), FUNCTION_SHARE)
    return Learned(content, calibration=Calibration(content / function if function > content else 1.0))
