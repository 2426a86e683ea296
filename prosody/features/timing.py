"""Pause, word duration and turn features, from word times alone."""

import numpy as np

from prosody.features.table import Columns, group_mean, local_mean, ratio, shifted
from prosody.plumbing.arrays import Array

SPURT_PAUSE = 0.5
_ABUTTING = 0.005
_CLEAR_PAUSE, _LONGEST_PAUSE = 0.1, 3  # the range of the pauses that set the usual length
_NEARBY = 40  # words on each side
NAMES = (
    "pause.after",
    "pause.relative",
    "pause.share",
    "word.dur",
    "word.dur.norm",
    "word.dur.snorm",
    "word.stretch",
    "word.stretch.local",
    "word.interval",
    "word.interval.norm",
    "word.interval.excess",
    "turn.is_begin",
    "turn.is_end",
    "turn.speaker",
    "turn.speaker_change",
    "word.start",
)


def gaps(start: Array, end: Array) -> Array:
    """The time from each word's end to the next one's start, never negative."""
    return np.maximum(shifted(start, 1) - np.maximum(start, end), 0)


def speaker_numbers(speakers: list[str] | None, size: int) -> Array:
    """Speakers numbered as they first speak. A word without a label stays with the speaker before it."""
    if not speakers:
        return np.zeros(size, int)
    number = {name: n for n, name in enumerate(dict.fromkeys(filter(None, speakers)))}
    numbers = np.array([number.get(name, 0) for name in speakers])
    return numbers[np.maximum.accumulate(np.where([bool(name) for name in speakers], np.arange(size), 0))]


def run_numbers(ends_run: Array) -> Array:
    """Number the runs of words, given which words end one."""
    return np.cumsum(np.concatenate([[0], ends_run[:-1]]), dtype=int)[: len(ends_run)]


def timing_features(start: Array, end: Array, usual: Array, speaker: Array, interjected: Array) -> Columns:
    """`usual` is each word's usual duration; `interjected` marks the pauses in which another channel speaks."""
    pause = gaps(start, end)
    share = local_mean(np.where(np.isnan(pause), np.nan, pause > _ABUTTING), _NEARBY, _NEARBY)
    # Where no word nearby is followed by a gap, the recogniser has hidden the pauses inside the words.
    hidden = share == 0
    pause = np.where(hidden, np.nan, pause)
    duration = np.where(hidden | (end <= start), np.nan, end - start)
    interval = shifted(start, 1) - start
    interval[interval <= 0] = np.nan
    norm = duration / usual
    stretch = np.log(norm)
    pace = local_mean(np.clip(np.log(interval / usual), -1, 1), _NEARBY, _NEARBY)
    log_pause = np.log(np.clip(pause, _CLEAR_PAUSE, _LONGEST_PAUSE))
    long_pauses = local_mean(np.where(pause > _CLEAR_PAUSE, log_pause, np.nan), _NEARBY, _NEARBY)
    change = np.append(speaker[1:] != speaker[:-1], False)[: len(start)]
    ends_turn = change | (interjected & (pause > SPURT_PAUSE))
    turn = run_numbers(ends_turn)
    turn_start = start[np.searchsorted(turn, turn)]
    columns = {
        "pause.after": pause,
        "pause.relative": ratio(pause, np.exp(long_pauses)),
        "pause.share": share,
        "word.dur": duration,
        "word.dur.norm": norm,
        "word.dur.snorm": ratio(norm, group_mean(norm, speaker)[speaker]),
        "word.stretch": stretch,
        "word.stretch.local": stretch - local_mean(stretch, _NEARBY, _NEARBY),
        "word.interval": interval,
        "word.interval.norm": np.log(interval / usual) - pace,
        "word.interval.excess": interval - usual * np.exp(pace),
        "turn.is_begin": np.append(True, ends_turn[:-1])[: len(start)],
        "turn.is_end": ends_turn,
        "turn.speaker": speaker,
        "word.start": np.maximum(start - turn_start, 0),
    }
    if speaker.any():
        columns["turn.speaker_change"] = change
    return columns
