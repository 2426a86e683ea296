"""The lattices of one channel in time order, and their best path as a transcript."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from prosody.errors import ProsodyError
from prosody.formats.segments import Segment
from prosody.lattice.graph import Lattice
from prosody.lattice.symbols import Symbols
from prosody.transcript import Array, Transcript, Unit

_FRAMELESS = 0.02  # the share of word arcs without frames above which a lattice cannot be word-aligned


@dataclass(frozen=True)
class LatticeStream:
    """`placed` is false for a lattice without a `segments` entry, whose neighbours are unknown."""

    recording: str
    channel: str
    lattices: list[Lattice]
    offsets: list[float]
    symbols: Symbols
    placed: bool = False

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
    def is_timed(self) -> bool:
        durations = np.concatenate(
            [
                (ends - each.time[each.src])[index >= 0]
                for each, ends, (_, index) in zip(self.lattices, self.word_ends, self.tokens)
            ]
        )
        return not len(durations) or float(np.mean(durations <= 0)) <= _FRAMELESS

    def warn_if_untimed(self) -> bool:
        if not self.is_timed:
            print(
                f"prosody: word arcs of {self.lattices[0].key} carry no frames, so word times are unknown and only "
                "the words are used; run lattice-align-words on the lattices first",
                file=sys.stderr,
            )
        return not self.is_timed

    def transcript(self) -> Transcript:
        """The best path's real words. If the lattices have `<SU>` arcs, `su` and `su_prob` come from them."""
        words, columns, mark = [], [np.zeros((4, 0))], self.symbols.boundary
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
        return replace(transcript, su=(taken * Unit.STATEMENT).astype(np.int8), su_prob=probability)


def _probabilities(lattice: Lattice, mark: int) -> Array:
    """At each state with an `<SU>` arc and a bypass, the probability that their costs stand for."""
    target, costs = np.full(lattice.states, -1), np.full((2, lattice.states), np.nan)
    marks = lattice.word == mark
    target[lattice.src[marks]], costs[0, lattice.src[marks]] = lattice.dst[marks], lattice.cost[marks]
    bypass = (lattice.word == 0) & (target[lattice.src] == lattice.dst)
    costs[1, lattice.src[bypass]] = lattice.cost[bypass]
    return 0.5 + 0.5 * np.tanh((costs[1] - costs[0]) / 2)


def streams(
    lattices: Iterable[Lattice], symbols: Symbols, segments: Mapping[str, Segment] | None = None
) -> Iterator[tuple[LatticeStream, list[int]]]:
    """Consecutive lattices of one recording and channel, with the order that puts them back as they came."""

    def place(lattice: Lattice) -> Segment:
        if segments is not None and lattice.key not in segments:
            raise ProsodyError(f"the lattice {lattice.key} is not in the segments file")
        return Segment(lattice.key, 0.0, None) if segments is None else segments[lattice.key]

    for (recording, channel), group in groupby(lattices, lambda each: (place(each).recording, place(each).channel)):
        members = list(group)
        order = np.argsort([place(lattice).start for lattice in members], kind="stable")
        members = [members[number] for number in order]
        offsets = [place(lattice).start for lattice in members]
        yield (
            LatticeStream(recording, channel or "1", members, offsets, symbols, segments is not None),
            np.argsort(order).tolist(),
        )
