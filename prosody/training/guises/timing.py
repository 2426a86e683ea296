"""The ways in which recognisers time words."""

from dataclasses import replace

import numpy as np

from prosody.features.table import shifted
from prosody.plumbing.arrays import Array
from prosody.training.guises import Random
from prosody.transcripts.transcript import Transcript

# Seconds. A pair is the range of a uniform draw.
_CTC_LATE, _CTC_EARLY = (0.01, 0.07), (0.0, 0.05)
_CTC_PAUSE = 0.1
_CTC_EARLIER_AT_PAUSE = (0, 0.15)
_CTC_MOST_CUT = 0.4  # of a word's duration, at each end
_WHISPER_JITTER, _WHISPER_CLEAR_PAUSE = 0.04, 0.5
_WHISPER_SHOWS = (0.2, 0.9)  # the share of the clear pauses
_TRANSDUCER_LATE = (0, 0.1)
_FRAME, _TRANSDUCER_FRAME = 0.02, 0.04


def _in_frames(times: Array, frame: float) -> Array:
    return np.round(times / frame) * frame


def retimed(channel: Transcript, style: str, random: Random) -> Transcript:
    start, end, size = channel.start, channel.end, len(channel)
    following = shifted(start, 1)
    gap = np.nan_to_num(np.maximum(following - end, 0))
    if style == "ctc":  # words start late and end early, so every pair has a gap
        duration = np.maximum(end - start, 0)
        start = start + np.minimum(random.uniform(*_CTC_LATE, size), _CTC_MOST_CUT * duration)
        early = random.uniform(*_CTC_EARLY, size)
        early += np.where(gap > _CTC_PAUSE, random.uniform(*_CTC_EARLIER_AT_PAUSE, size), 0)
        end = end - np.minimum(early, _CTC_MOST_CUT * duration)
    elif style in ("whisper", "abutting"):  # pauses vanish into the word before or after
        shown = random.uniform(*_WHISPER_SHOWS) * np.minimum(gap / _WHISPER_CLEAR_PAUSE, 1) if style == "whisper" else 0
        hidden = random.random(size) >= shown
        backward = random.random(size) < random.random()
        jitter = random.normal(0, _WHISPER_JITTER, size)
        joint = np.where(backward, end, following) + (jitter if style == "whisper" else 0)
        hidden &= ~np.isnan(joint)
        start, end = np.where(np.roll(hidden, 1), np.roll(joint, 1), start), np.where(hidden, joint, end)
    elif style == "starts":
        start = _in_frames(start + random.uniform(*_TRANSDUCER_LATE, size), _TRANSDUCER_FRAME)
        end = np.full(size, np.nan)
    elif style == "none":
        start = end = np.full(size, np.nan)
    if style in ("ctc", "whisper"):
        start, end = _in_frames(start, _FRAME), _in_frames(end, _FRAME)
    return replace(channel, start=start, end=end, phones=None)


def stretched_pauses(channel: Transcript, factor: float) -> Transcript:
    gap = np.nan_to_num(np.maximum(shifted(channel.start, 1) - channel.end, 0))
    delay: Array = np.append(0, np.cumsum(gap * (factor - 1))[:-1])
    return replace(channel, start=channel.start + delay, end=channel.end + delay)
