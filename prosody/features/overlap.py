"""What the other channels of a recording do around each word."""

from collections.abc import Sequence

import numpy as np

from prosody.features.table import Columns, shifted
from prosody.features.timing import gaps
from prosody.transcript import Array

_SPURT_PAUSES = {"25": 0.25, "50": 0.5}
_HORIZON = 10.0  # seconds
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


def _until(events: Array, times: Array) -> Array:
    return np.minimum(np.append(events, np.inf)[np.searchsorted(events, np.nan_to_num(times))] - times, _HORIZON)


def _since(events: Array, times: Array) -> Array:
    return _until(-events[::-1], -times)


def overlap_features(start: Array, end: Array, others: Sequence[tuple[Array, Array]]) -> Columns:
    """`others` holds the start and end times of the other channels' words."""
    timed = [(first[first <= last], last[first <= last]) for first, last in others]
    if not (timed := [channel for channel in timed if len(channel[0])]):
        return {}
    their_start, their_end = (np.concatenate(times) for times in zip(*timed))
    pause_after = np.concatenate([np.nan_to_num(gaps(*channel), nan=np.inf) for channel in timed])
    pause_before = np.roll(pause_after, 1)

    def overlapping(chosen: Array | slice) -> Array:
        begun = np.searchsorted(np.sort(their_start[chosen]), end)
        return np.maximum(begun - np.searchsorted(np.sort(their_end[chosen]), start, "right"), 0)

    columns = {"overlap.n_overlap": overlapping(slice(None))}
    for size, pause in _SPURT_PAUSES.items():
        opens, closes = pause_before > pause, pause_after > pause
        columns[f"overlap.spurt_end{size}"] = overlapping(closes)
        columns[f"overlap.spurt_intern{size}"] = overlapping(~opens & ~closes)
        columns[f"overlap.spurt_start{size}"] = overlapping(opens)
    onsets = np.sort(their_start)
    spurt_starts, spurt_ends = np.sort(their_start[pause_before > 0.5]), np.sort(their_end[pause_after > 0.5])
    begun, resumed = np.searchsorted(onsets, end), shifted(start, 1)
    columns |= {
        "overlap.in_pause": np.where(np.isnan(resumed), np.nan, np.searchsorted(onsets, resumed) - begun).clip(0),
        "overlap.to_next_word": _until(onsets, end),
        "overlap.to_next_spurt": _until(spurt_starts, end),
        "overlap.since_spurt_start": _since(spurt_starts, end),
        "overlap.since_spurt_end": _since(spurt_ends, end),
        "overlap.to_spurt_end": _until(spurt_ends, end),
        "overlap.words_before": begun - np.searchsorted(onsets, end - 2),
        "overlap.words_after": np.searchsorted(onsets, end + 2) - begun,
    }
    return {name: np.where(np.isnan(start + end), np.nan, values) for name, values in columns.items()}
