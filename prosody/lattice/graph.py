"""The one lattice type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel

MAX_ARCS = 50_000_000
_IMPOSSIBLE_COST = 1e30
_UNSEEN, _OPEN, _DONE = range(3)  # a state in a depth-first search


class Frames(NamedTuple):
    """Arc a's transition-ids (or k2 tokens) are `ids[first[a] : first[a] + length[a]]`."""

    ids: Array
    first: Array
    length: Array


@dataclass(frozen=True)
class Lattice:
    """An acyclic word graph in which every arc is on a complete path.

    States are in topological order, from the start (0) to the one final state (the last), and arcs are sorted
    by source. Final weights are epsilon arcs into that state. `graph` and `acoustic` are costs, the second
    unscaled. `time` has each state's seconds from the lattice's start. With `blank`, each arc is one frame of
    a CTC alignment, and a word lasts until the last frame before the next word that is not blank.

    `time` says nothing of the words unless the lattice `is_aligned`, so that an arc's frames are its own word's,
    and `knows_seconds`, the length of a frame.
    """

    key: str
    src: Array
    dst: Array
    word: Array
    graph: Array
    acoustic: Array
    time: Array
    frames: Frames
    acoustic_scale: float = 0.1
    blank: int | None = None
    is_aligned: bool = True
    knows_seconds: bool = True

    def __len__(self) -> int:
        return len(self.src)

    @property
    def states(self) -> int:
        return len(self.time)

    @property
    def cost(self) -> Array:
        return self.graph + np.float64(self.acoustic_scale) * self.acoustic

    def arcs(self, rows: Array, **changes: Any) -> "Lattice":
        """The arcs at `rows`, which may repeat, with columns changed. -1 is a new arc, free and empty."""
        taken = {name: np.append(getattr(self, name), 0)[rows].astype(getattr(self, name).dtype) for name in _COLUMNS}
        frames = Frames(self.frames.ids, np.append(self.frames.first, 0)[rows], np.append(self.frames.length, 0)[rows])
        columns: dict[str, Any] = {**taken, "frames": frames, **changes}
        return replace(self, **columns)

    def sorted(self) -> "Lattice":
        return self.arcs(np.argsort(self.src, kind="stable"))

    def best_path(self) -> Array:
        """The arcs of the cheapest path."""
        _, exits = _cheapest_exits(self.src, self.dst, self.cost, self.states)
        return _trace(self.dst, exits)

    def excess_costs(self) -> Array:
        """For each arc, how much more than the best path the cheapest path through it costs."""
        cost = self.cost
        onward, _ = _cheapest_exits(self.src, self.dst, cost, self.states)
        return _cheapest_entries(self.src, self.dst, cost, self.states)[self.src] + cost + onward[self.dst] - onward[0]

    def pruned(self, beam: float) -> "Lattice":
        """Without the arcs that are on no path within `beam` of the best."""
        kept = np.flatnonzero(self.excess_costs() <= beam + 1e-6)
        used, ends = np.unique([self.src[kept], self.dst[kept]], return_inverse=True)
        src, dst = ends.reshape(2, -1)
        return self.arcs(kept, src=src, dst=dst, time=self.time[used]) if len(kept) else self

    def time_problem(self) -> str | None:
        """Why its frames do not give its words' times, and the remedy."""
        if not self.is_aligned:
            return "the lattices are not word-aligned (run lattice-align-words on them first)"
        return None if self.knows_seconds else "the length of a frame cannot be told (pass --frame-shift)"

    def first_frames(self, none: int) -> Array:
        """The id of each arc's first frame, or `none` where it has no frames."""
        ids, first, length = self.frames
        return np.append(ids, none)[np.where(length > 0, first, len(ids))]

    def marks(self, mark: int) -> tuple[Array, Array, Array]:
        """For each state, where its `mark` arc leads (or the state itself), and the costs of it and of its bypass."""
        after, cost = np.arange(self.states), self.cost
        marked, bypassed = np.full((2, self.states), np.inf)
        marks = self.word == mark
        after[self.src[marks]], marked[self.src[marks]] = self.dst[marks], cost[marks]
        bypasses = (self.word == 0) & (after[self.src] == self.dst)
        bypassed[self.src[bypasses]] = cost[bypasses]
        return after, marked, bypassed

    def word_ends(self, is_word: Array) -> Array:
        """The time at which each arc's word ends. `is_word` marks the arcs that start another."""
        if self.blank is None:
            return self.time[self.dst]
        token = self.first_frames(self.blank)
        _, exits = _cheapest_exits(self.src, self.dst, self.cost, self.states)
        ends = _last_sounds(self.dst, exits, is_word, token != self.blank, self.time)
        return np.fmax(ends[self.dst], self.time[self.dst])


_COLUMNS = ("src", "dst", "word", "graph", "acoustic")


@kernel
def _cheapest_exits(src: Array, dst: Array, cost: Array, states: int) -> tuple[Array, Array]:
    """The cost from each state to the end, and the arc to take. Of equal arcs, the first is taken."""
    onward, exits = np.full(states, np.inf), np.full(states, -1)
    onward[-1] = 0
    for arc in range(len(src) - 1, -1, -1):
        if cost[arc] + onward[dst[arc]] <= onward[src[arc]]:
            onward[src[arc]], exits[src[arc]] = cost[arc] + onward[dst[arc]], arc
    return onward, exits


@kernel
def _cheapest_entries(src: Array, dst: Array, cost: Array, states: int) -> Array:
    so_far = np.full(states, np.inf)
    so_far[0] = 0
    for arc in range(len(src)):
        so_far[dst[arc]] = min(so_far[dst[arc]], so_far[src[arc]] + cost[arc])
    return so_far


@kernel
def _trace(dst: Array, exits: Array) -> Array:
    path, state, length = np.empty(len(exits), np.int64), 0, 0
    while exits[state] >= 0:
        path[length] = exits[state]
        state, length = dst[exits[state]], length + 1
    return path[:length]


@kernel
def _last_sounds(dst: Array, exits: Array, has_word: Array, sounds: Array, time: Array) -> Array:
    ends = np.full(len(time), np.nan)
    for state in range(len(time) - 2, -1, -1):
        arc = exits[state]
        if not has_word[arc]:
            ends[state] = time[dst[arc]] if sounds[arc] and np.isnan(ends[dst[arc]]) else ends[dst[arc]]
    return ends


@kernel
def _order(src: Array, dst: Array, start: int, final: int, states: int) -> tuple[Array, bool]:
    """Each state's topological number, -1 if it is on no complete path; and whether there is a cycle."""
    first = np.searchsorted(src, np.arange(states + 1))
    following, mark = first[:-1].copy(), np.full(states, _UNSEEN, np.int8)
    useful, finished = np.zeros(states, np.bool_), np.full(states, -1)
    useful[final] = True
    stack = np.empty(states, np.int64)
    stack[0], mark[start] = start, _OPEN
    depth, count = 1, 0
    while depth:
        state = stack[depth - 1]
        if following[state] == first[state + 1]:
            mark[state] = _DONE
            depth -= 1
            if useful[state]:
                finished[state] = count
                count += 1
            continue
        target = dst[following[state]]
        if mark[target] == _OPEN:
            return finished, True
        if mark[target] == _UNSEEN:
            stack[depth], mark[target] = target, _OPEN
            depth += 1
        else:
            useful[state] |= useful[target]
            following[state] += 1
    return np.where(finished >= 0, count - 1 - finished, -1), False


@kernel
def _frame_times(src: Array, dst: Array, count: Array, states: int) -> Array:
    time = np.zeros(states)
    for arc in range(len(src)):
        time[dst[arc]] = max(time[dst[arc]], time[src[arc]] + count[arc])
    return time


def no_frames(arcs: int) -> Frames:
    return Frames(np.zeros(0, np.int32), np.zeros(arcs, np.int64), np.zeros(arcs, np.int64))


def packed_frames(ids: Sequence[int] | Array, count: Sequence[int] | Array) -> Frames:
    counts = np.asarray(count, np.int64)
    return Frames(np.asarray(ids, np.int32), np.cumsum(counts) - counts, counts)


def build(
    key: str,
    arcs: Sequence[Any],
    start: int,
    frames: Frames | None = None,
    frame_shift: float = 0.01,
    times: Array | None = None,
    **options: Any,
) -> Lattice:
    """Make a lattice from the columns src, dst, word, graph and acoustic. A `dst` of -1 is a final weight.

    States may have any numbers. Arcs on no complete path are dropped. Time comes from `times`, by state, or
    else from counting frames. A lattice with no complete path, as from a failed decoding, comes out empty.
    """
    *numbered, graph, acoustic = arcs
    src, dst, word = (np.asarray(column, np.int64) for column in numbered)
    with np.errstate(invalid="ignore"):  # a damaged file can hold signalling NaNs
        graph, acoustic = np.asarray(graph, np.float64), np.asarray(acoustic, np.float64)
        total = graph + acoustic
    if np.isnan(total).any() or np.isneginf(total).any() or (word < 0).any() or (src < 0).any():
        raise ProsodyError(
            f"the lattice {key} has a negative label or state, or a weight that is NaN or minus infinity"
        )
    if len(src) > MAX_ARCS:
        raise ProsodyError(f"the lattice {key} has over {MAX_ARCS} arcs; prune it")
    names, numbers = np.unique(np.concatenate([[start, -1], src, dst]), return_inverse=True)
    (start, final), src, dst = np.split(numbers, [2, 2 + len(src)])
    rows = np.flatnonzero(np.abs(graph) + np.abs(acoustic) < _IMPOSSIBLE_COST)
    rows = rows[np.argsort(src[rows], kind="stable")]
    number, has_cycle = _order(src[rows], dst[rows], start, final, len(names))
    if has_cycle:
        raise ProsodyError(f"the lattice {key} has a cycle; lattices must be acyclic")
    rows = rows[(number[src[rows]] >= 0) & (number[dst[rows]] >= 0)]
    rows = rows[np.argsort(number[src[rows]], kind="stable")]
    if len(src) and not len(rows):
        raise ProsodyError(f"the lattice {key} has no path from its start to a final state; was it cut short?")
    frames = frames or no_frames(len(src))
    src, dst = number[src[rows]], number[dst[rows]]
    states = max(int(number.max()) + 1, 1)
    frames = Frames(frames.ids, frames.first[rows], frames.length[rows])
    if times is None:
        time = _frame_times(src, dst, frames.length, states) * frame_shift
    else:
        time = np.zeros(states)
        named = (number >= 0) & (names >= 0)  # the final state is ours, and has no time
        time[number[named]] = times[names[named]]
        time[-1] = time.max()
    return Lattice(key, src, dst, word[rows], graph[rows], acoustic[rows], time, frames, **options)


def concatenated(lattices: Sequence[Lattice]) -> Lattice:
    """The lattices one after another, without frames; each one's final state is the next one's start."""
    offsets = np.cumsum([0, *(lattice.states - 1 for lattice in lattices)])
    src, dst = (
        np.concatenate([getattr(each, end) + n for each, n in zip(lattices, offsets)]) for end in ("src", "dst")
    )
    word = np.concatenate([each.word for each in lattices])
    cost = np.concatenate([each.cost for each in lattices])
    return Lattice("", src, dst, word, cost, np.zeros(len(src)), np.zeros(offsets[-1] + 1), no_frames(len(src)))
