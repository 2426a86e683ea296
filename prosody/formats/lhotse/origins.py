"""Placing supervisions' words in their recordings. Lhotse counts alignments from the recording's start, but many
scripts count them from the cut's or the supervision's."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from prosody.formats.utterances import delayed
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import at_line
from prosody.transcripts.transcript import Transcript

_SLACK = 0.25  # seconds by which aligners and supervisions may disagree
_FAR = 1.0


class Supervised(NamedTuple):
    """A supervision with its start and end in the recording, and its cut's start.

    `is_placed` says that we wrote its times. A chunk is a recogniser's window, which may overlap others.
    """

    transcript: Transcript
    start: float
    end: float
    cut_start: float
    line: int
    is_placed: bool = False
    is_chunk: bool = False

    @property
    def origins(self) -> tuple[float, float, float]:
        return 0.0, self.cut_start, self.start

    def words_outside(self, origin: float, slack: float) -> int:
        starts = self.transcript.start + origin
        return int(np.count_nonzero((starts < self.start - slack) | (starts > self.end + slack)))


def _origin(name: str, span: Supervised, usual: int) -> float:
    for origin in (span.origins[usual], *span.origins):
        if span.words_outside(origin, _FAR) <= len(span.transcript) / 2:
            return origin
    problem = f"the words lie outside their supervision ({span.start:g} to {span.end:g} s)"
    raise at_line(name, span.line, f"{problem}; alignments must be in seconds from the start of the recording")


def _words_between(span: Supervised, start: float, end: float) -> set[str]:
    return {word for word, time in zip(span.transcript.words, span.transcript.start) if start <= time < end}


def _without(span: Supervised, dropped: Array) -> Supervised:
    return span._replace(transcript=span.transcript.take(np.flatnonzero(~dropped)))


def _without_repeats(spans: list[Supervised]) -> list[Supervised]:
    """Where a recogniser's windows overlap and repeat words, each keeps the words up to the middle of the overlap."""
    chunks = defaultdict(list)
    for at in sorted(range(len(spans)), key=lambda at: spans[at].start):
        if spans[at].is_chunk:
            chunks[spans[at].transcript.key].append(at)
    kept = list(spans)
    for earlier, later in (pair for places in chunks.values() for pair in pairwise(places)):
        first, second = kept[earlier], kept[later]
        overlap = second.start, first.end
        if first.end <= second.end and _words_between(first, *overlap) & _words_between(second, *overlap):
            middle = (second.start + first.end) / 2
            kept[earlier] = _without(first, first.transcript.start >= middle)
            kept[later] = _without(second, second.transcript.start < middle)
    return kept


def placed(name: str, spans: Sequence[Supervised]) -> list[Supervised]:
    """The file's origin is the one that leaves the fewest words outside their supervisions, Lhotse's own in a tie."""
    foreign = [span for span in spans if not span.is_placed]
    outside = [[span.words_outside(origin, _SLACK) for origin in span.origins] for span in foreign]
    usual = int(np.argmin(np.sum(outside, axis=0))) if foreign else 0
    return _without_repeats(
        [
            span if span.is_placed else span._replace(transcript=delayed(span.transcript, _origin(name, span, usual)))
            for span in spans
        ]
    )
