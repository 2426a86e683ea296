"""Finding the factor on word times at which they fit the audio: other units, another speed, or a drifting clock."""

import numpy as np

from prosody.acoustics.activity import Agreement, Changes, WordSpans, heard_activity
from prosody.acoustics.fit import beats_chance, is_clearly_better
from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.transcripts.transcript import Transcript

# Milliseconds, frames, minutes, a chain model's frame shift, and audio played at a wrong sample rate.
_RATIOS = (1000, 100, 60, 10, 4, 3, 2, 1.5, 44100 / 16000, 22050 / 16000)
_SLOWEST, _FASTEST = 0.8, 1.25  # every factor between these is tried
_EXCERPT = 60.0  # seconds of words for the first, coarse search
_LEEWAY = 60.0  # seconds of audio searched beyond an excerpt's end
_SMEAR = 0.2  # seconds by which two neighbouring factors differ at an excerpt's end
_GROWTH = 4  # of the excerpt from one search to the next
_LEAST_SCORE = 6.0  # many factors are tried, and each is another chance


def find_time_factor(transcript: Transcript, tracks: Tracks, score_as_is: float) -> float | None:
    """None unless a factor fits clearly better than the times as they are."""
    spans, heard = WordSpans.of(transcript), heard_activity(tracks)

    def score(factor: float, seconds: float) -> float:
        scaled = spans.scaled(factor)
        end = scaled.start.min() + seconds
        changes = Changes.of(heard[: int((max(end, 0) + _LEEWAY) * FRAME_RATE)])
        return Agreement(scaled.until(end), changes).best().score

    length, seconds = len(heard) / FRAME_RATE, _EXCERPT
    speeds = np.exp(np.arange(np.log(_SLOWEST), np.log(_FASTEST), _SMEAR / seconds))
    factor = max(speeds.tolist(), key=lambda each: score(each, seconds))
    while seconds < length:
        seconds *= _GROWTH
        nearby = factor * (1 + np.arange(-_GROWTH, _GROWTH + 1) * _SMEAR / seconds)
        factor = max(nearby.tolist(), key=lambda each: score(each, seconds))
    ratio = max((*_RATIOS, *(1 / each for each in _RATIOS)), key=lambda each: score(each, _GROWTH * _EXCERPT))
    best, factor = max((score(each, seconds), each) for each in (factor, ratio))
    is_believed = best >= _LEAST_SCORE and beats_chance(best, len(heard)) and is_clearly_better(best, score_as_is)
    return factor if is_believed else None
