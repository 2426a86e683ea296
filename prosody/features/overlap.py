"""What the other channels of a recording do around each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from prosody.features.table import Columns, shifted
from prosody.features.timing import SPURT_PAUSE, gaps
from prosody.plumbing.arrays import Array

_SPURT_PAUSES = {"25": 0.25, "50": 0.5}
_HORIZON = 10.0  # seconds
_NEAR = 2  # seconds before and after a word's end in which the others' words are counted
NAMES = (
    "overlap.n_overlap",
    *(f"overlap.spurt_{place}{size}" for place in ("end", "intern", "start") for size in _SPURT_PAUSES),
    "overlap.in_pause",
    "overlap.to_next_word",
    "overlap.to_next_spurt",
    "overlap.since_spurt_start",
    "overlap.since_spurt_end",
    "overlap.to_spurt_end",
    "overlap.words_before",
    "overlap.words_after",
)


class _Moments(NamedTuple):
    """Times, each with its channel. All channels are handled at once, so that many cost no more than their words."""

    time: Array
    channel: Array

    def where(self, chosen: Array) -> "_Moments":
        return _Moments(self.time[chosen], self.channel[chosen])

    def at(self, time: Array) -> "_Moments":
        return _Moments(time, self.channel)


class _Events:
    """Moments that can be searched from any channel, which finds only those of the others."""

    def __init__(self, moments: _Moments) -> None:
        self._time, self._channel = moments.where(np.argsort(moments.time, kind="stable"))
        self._stride = len(self._time) + 1
        self._places = np.sort(self._channel * self._stride + np.arange(len(self._time)))  # by channel, then time

    def before(self, moments: _Moments, inclusive: bool = False) -> Array:
        everyones = np.searchsorted(self._time, moments.time, "right" if inclusive else "left")
        first = moments.channel * self._stride
        return everyones - (np.searchsorted(self._places, first + everyones) - np.searchsorted(self._places, first))

    def until_next(self, moments: _Moments) -> Array:
        time, channel = np.append(self._time, np.inf), np.append(self._channel, -1)
        changes = np.append(np.flatnonzero(np.diff(channel)) + 1, len(self._time))
        found = np.searchsorted(self._time, np.nan_to_num(moments.time))
        past_own = changes[np.searchsorted(changes, found, "right").clip(max=len(changes) - 1)]
        return np.minimum(time[np.where(channel[found] == moments.channel, past_own, found)] - moments.time, _HORIZON)


def _since_last(events: _Moments, moments: _Moments) -> Array:
    return _Events(events.at(-events.time)).until_next(moments.at(-moments.time))


def _features(start: _Moments, end: _Moments, resumed: Array, pause_after: Array) -> Columns:
    """For the words of all channels. `pause_after` is for those whose times are in order."""
    their_start, their_end = (moments.where(start.time <= end.time) for moments in (start, end))
    pause_before = np.roll(pause_after, 1)

    def overlapping(chosen: Array) -> Array:
        begun = _Events(their_start.where(chosen)).before(end)
        return np.maximum(begun - _Events(their_end.where(chosen)).before(start, inclusive=True), 0)

    columns = {"overlap.n_overlap": overlapping(np.ones(len(pause_after), bool))}
    for size, pause in _SPURT_PAUSES.items():
        opens, closes = pause_before > pause, pause_after > pause
        columns[f"overlap.spurt_end{size}"] = overlapping(closes)
        columns[f"overlap.spurt_intern{size}"] = overlapping(~opens & ~closes)
        columns[f"overlap.spurt_start{size}"] = overlapping(opens)
    onsets = _Events(their_start)
    spurt_starts = their_start.where(pause_before > SPURT_PAUSE)
    spurt_ends = their_end.where(pause_after > SPURT_PAUSE)
    begun = onsets.before(end)
    columns |= {
        "overlap.in_pause": np.where(np.isnan(resumed), np.nan, onsets.before(end.at(resumed)) - begun).clip(0),
        "overlap.to_next_word": onsets.until_next(end),
        "overlap.to_next_spurt": _Events(spurt_starts).until_next(end),
        "overlap.since_spurt_start": _since_last(spurt_starts, end),
        "overlap.since_spurt_end": _since_last(spurt_ends, end),
        "overlap.to_spurt_end": _Events(spurt_ends).until_next(end),
        "overlap.words_before": begun - onsets.before(end.at(end.time - _NEAR)),
        "overlap.words_after": onsets.before(end.at(end.time + _NEAR)) - begun,
    }
    return {name: np.where(np.isnan(start.time + end.time), np.nan, values) for name, values in columns.items()}


def overlap_features(times: Sequence[tuple[Array, Array]]) -> list[Columns]:
    """Columns for each channel, given its words' start and end times. It has none if no other channel has times."""
    timed = [(start[start <= end], end[start <= end]) for start, end in times]
    speaks = [bool(len(start)) for start, _ in timed]
    if len(times) < 2 or not any(speaks):
        return [{} for _ in times]
    sizes = [len(start) for start, _ in times]
    channel = np.repeat(np.arange(len(times)), sizes)
    start, end = (_Moments(np.concatenate(column), channel) for column in zip(*times))
    resumed = np.concatenate([shifted(own, 1) for own, _ in times])
    pause_after = np.nan_to_num(np.concatenate([gaps(*own) for own in timed]), nan=np.inf)
    columns = _features(start, end, resumed, pause_after)
    several_speak = sum(speaks) > 1
    return [
        {name: values[stop - size : stop] for name, values in columns.items()}
        if several_speak or not own_speaks
        else {}
        for size, stop, own_speaks in zip(sizes, np.cumsum(sizes).tolist(), speaks)
    ]
