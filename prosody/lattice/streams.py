"""The lattices of one channel in time order, and their best path as a transcript."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from prosody.formats.segments import Segment
from prosody.lattice.graph import Lattice
from prosody.lattice.surroundings import Places
from prosody.lattice.symbols import Symbols
from prosody.lattice.timing import is_frameless
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import sigmoid
from prosody.transcripts.transcript import Transcript, Unit

_NUMBERED = re.compile(r"(?P<name>.*?)(?P<number>[0-9]{1,18})")
_MAX_STEP = 3  # a piece or two may have failed to decode
_MAX_RUN_ARCS = 500_000  # keys may count through a whole corpus, which is not to be held at once


@dataclass(frozen=True)
class LatticeStream:
    """Unless the lattices are `placed` by segments, the time between them and what follows the last are unknown."""

    recording: str
    channel: str | None
    lattices: list[Lattice]
    offsets: list[float]
    symbols: Symbols
    placed: bool = False
    ends: list[float] | None = None  # by the segments

    @property
    def gaps(self) -> Array:
        """The time between each lattice's segment and the next one's; NaN where it is unknown."""
        if self.ends is None:
            return np.full(len(self.lattices), np.nan)
        return np.append(self.offsets[1:], np.nan) - self.ends

    @cached_property
    def tokens(self) -> list[tuple[list[str], Array]]:
        return [self.symbols.tokens(lattice.word) for lattice in self.lattices]

    @cached_property
    def paths(self) -> list[Array]:
        return [lattice.best_path() for lattice in self.lattices]

    @cached_property
    def best_words(self) -> list[Array]:
        """The arcs of each best path that have real words."""
        return [path[index[path] >= 0] for path, (_, index) in zip(self.paths, self.tokens)]

    @cached_property
    def word_ends(self) -> list[Array]:
        mark = self.symbols.boundary
        return [lattice.word_ends((lattice.word != 0) & (lattice.word != mark)) for lattice in self.lattices]

    @cached_property
    def time_problem(self) -> str | None:
        """Why the words' times are unknown, if they are."""
        if problem := next(filter(None, (lattice.time_problem() for lattice in self.lattices)), None):
            return problem
        durations = [
            (ends - each.time[each.src])[index >= 0]
            for each, ends, (_, index) in zip(self.lattices, self.word_ends, self.tokens)
        ]
        if is_frameless(np.concatenate(durations)):
            return "word arcs take no time (Kaldi's lattices need lattice-align-words first)"
        return None

    @property
    def is_timed(self) -> bool:
        return self.time_problem is None

    def transcript(self) -> Transcript:
        """The best path's real words. If the lattices have `<SU>` arcs, `su` and `su_prob` come from them."""
        mark = self.symbols.boundary
        words, columns = [], [np.zeros((4, 0))]  # start, end, whether <SU> is taken, and its probability
        for each, offset, path, best, ends in zip(
            self.lattices, self.offsets, self.paths, self.best_words, self.word_ends
        ):
            words += self.symbols.spell(each.word[best])
            taken = np.zeros(len(best) + 1)
            taken[np.searchsorted(best, path[each.word[path] == mark]) - 1] = 1
            probability = _probabilities(each, mark)[each.dst[best]]
            probability = np.where(np.isnan(probability), taken[:-1], probability)
            columns.append(np.array([offset + each.time[each.src[best]], offset + ends[best], taken[:-1], probability]))
        start, end, taken, probability = np.hstack(columns)
        start, end = np.round([start, end], 6) if self.is_timed else np.full((2, len(words)), np.nan)
        transcript = Transcript.from_words(words, start, end, self.recording, self.channel)
        if not any((each.word == mark).any() for each in self.lattices):
            return transcript
        return replace(transcript, su=np.where(taken, Unit.STATEMENT, Unit.NONE).astype(np.int8), su_prob=probability)


def _probabilities(lattice: Lattice, mark: int) -> Array:
    """At each state with an `<SU>` arc and a bypass, the probability that their costs stand for."""
    _, marked, bypassed = lattice.marks(mark)
    has_both = np.isfinite(marked) & np.isfinite(bypassed)
    log_odds = np.subtract(bypassed, marked, out=np.full(lattice.states, np.nan), where=has_both)
    return sigmoid(log_odds)


def _follows(earlier: str, later: str) -> bool:
    """Whether two keys differ only in a last number that counts up, as those of one recording's pieces do."""
    first, second = _NUMBERED.fullmatch(earlier), _NUMBERED.fullmatch(later)
    if not (first and second and first["name"] == second["name"]):
        return False
    return 0 < int(second["number"]) - int(first["number"]) <= _MAX_STEP


def _numbered_runs(lattices: Iterable[Lattice], symbols: Symbols) -> Iterator[tuple[LatticeStream, list[int]]]:
    def stream_of(run: list[Lattice]) -> tuple[LatticeStream, list[int]]:
        offsets = np.cumsum([0, *(lattice.time[-1] for lattice in run[:-1])]).tolist()
        return LatticeStream(run[0].key, "1", run, offsets, symbols), list(range(len(run)))

    run: list[Lattice] = []
    arcs = 0
    for lattice in lattices:
        if run and (arcs >= _MAX_RUN_ARCS or not _follows(run[-1].key, lattice.key)):
            yield stream_of(run)
            run, arcs = [], 0
        run.append(lattice)
        arcs += len(lattice)
    if run:
        yield stream_of(run)


def _recordings(
    lattices: Iterable[Lattice], symbols: Symbols, segments: Places | None
) -> Iterator[tuple[LatticeStream, list[int]]]:
    def known_place(lattice: Lattice) -> Segment | None:
        try:
            return None if segments is None else segments[lattice.key]
        except KeyError:
            raise ProsodyError(f"the lattice {lattice.key} is not in the segments file") from None

    def place(lattice: Lattice) -> Segment:
        return known_place(lattice) or Segment(lattice.key, 0.0, None)

    for (recording, channel), group in groupby(lattices, lambda each: (place(each).recording, place(each).channel)):
        members = list(group)
        order = np.argsort([place(lattice).start for lattice in members], kind="stable")
        members = [members[number] for number in order]
        offsets = [place(lattice).start for lattice in members]
        placed = known_place(members[0]) is not None
        ends = [place(lattice).end for lattice in members]
        stream = LatticeStream(recording, channel or None, members, offsets, symbols, placed, ends)
        yield stream, np.argsort(order).tolist()


def streams(
    lattices: Iterable[Lattice], symbols: Symbols, segments: Places | None = None, join_numbered: bool = False
) -> Iterator[tuple[LatticeStream, list[int]]]:
    """Consecutive lattices of one recording and channel, with the order that puts them back as they came.

    Without `segments` each lattice stands alone, or with `join_numbered` goes on in the one whose key is next.
    """
    by_keys = join_numbered and segments is None
    said: set[str | None] = {None}
    for stream, order in _numbered_runs(lattices, symbols) if by_keys else _recordings(lattices, symbols, segments):
        if stream.time_problem not in said:
            logging.getLogger("prosody").warning(f"{stream.time_problem}, so only the words are used")
            said.add(stream.time_problem)
        yield stream, order
