"""Several speakers on one channel, and back on their own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosody.formats.rows import concatenate
from prosody.training.guises import Random, drawn
from prosody.transcripts.transcript import Transcript

_REMARK_WORDS, _REMARK_UNHEARD = 2, 0.8  # so short a remark under someone else's speech is so often missed
_TURN_GAP = (0.1, 0.8)  # the range of the mean gap, in seconds, between sentences that overlapped
_DIARISER_SLIPS = {-1: 0.06, 0: 0.88, 1: 0.06}  # it is a word early or late at some changes


def on_one_channel(channels: Sequence[Transcript], random: Random) -> Transcript:
    """All speakers' sentences one after another, as a single microphone's recogniser would write them."""
    whole = concatenate([replace(one, speakers=[one.channel] * len(one), phones=None) for one in channels])
    stops = np.union1d(np.flatnonzero(whole.boundaries) + 1, np.cumsum(list(map(len, channels))))
    firsts = np.append(0, stops[:-1])
    starts = np.fmin.reduceat(np.fmin(whole.start, whole.end), firsts)
    ends = np.fmax.reduceat(np.fmax(whole.start, whole.end), firsts)
    spread, clock, latest = random.uniform(*_TURN_GAP), 0.0, 0.0
    rows: list[int] = []
    shifts = np.zeros(len(whole))
    for number in np.argsort(starts)[: np.count_nonzero(~np.isnan(starts))].tolist():
        first, stop, start, end = firsts[number], stops[number], starts[number], ends[number]
        if end < latest and stop - first <= _REMARK_WORDS and random.random() < _REMARK_UNHEARD:
            continue
        shifts[first:stop] = shift = clock + (start - latest if start >= latest else random.exponential(spread)) - start
        rows += range(first, stop)
        clock, latest = end + shift, max(latest, end)
    shifted = replace(whole, start=whole.start + shifts, end=whole.end + shifts)
    return shifted.take(np.array(rows)) if rows else whole


def diarised(channel: Transcript, random: Random) -> Transcript:
    source = np.arange(len(channel)) + drawn(_DIARISER_SLIPS, random, len(channel))
    return replace(channel, speakers=np.array(channel.speakers)[source.clip(0, len(channel) - 1)].tolist())


def on_own_channels(channel: Transcript) -> list[Transcript]:
    speakers, unnamed = np.array(channel.speakers), replace(channel, speakers=None)
    return [replace(unnamed.take(np.flatnonzero(speakers == name)), channel=name) for name in np.unique(speakers)]
