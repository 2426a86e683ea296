"""From a k2 lattice, with an arc for each frame, to one with an arc for each word and each pause.

A word takes in the frames that follow it, up to its last one that is not blank. Of the alignments of a word
between two states only the best is kept, as in Kaldi's lattices, so each word sequence keeps its best weight.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.lattice.graph import MAX_ARCS, Frames, Lattice, build
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel

_NO_TOKEN = -1
_START = -1  # in place of a word arc, for the frames before the first word


class _Spans(NamedTuple):
    """Each way from a word arc to a state where the next word starts. `tokens` has all their frames in turn."""

    arc: Array
    end: Array
    graph: Array
    acoustic: Array
    frames: Array
    sounding: Array  # the frames up to the last that is not blank
    tokens: Array


class _Columns(NamedTuple):
    src: Array
    dst: Array
    word: Array | int = 0
    graph: Array | float = 0.0
    acoustic: Array | float = 0.0
    first_frame: Array | int = 0
    frames: Array | int = 0


@kernel
def _no_integers() -> list[int]:
    """An empty list whose type numba can tell."""
    return [0][:0]


@kernel
def _walk(
    arcs: Array, heads: Array, src: Array, dst: Array, word: Array, cost: Array, is_end: Array, limit: int
) -> tuple[Array, Array, Array, Array]:
    """For each of `arcs`, the cheapest wordless way from its head to each end that it reaches.

    Returns each way's arc, end and number of steps, and all the steps, the arc itself first.
    """
    leaving = np.searchsorted(src, np.arange(len(is_end) + 1))
    so_far, came_by = np.full(len(is_end), np.inf), np.full(len(is_end), -1)
    owners, ends = _no_integers(), _no_integers()
    lengths, steps = _no_integers(), _no_integers()
    for arc, head in zip(arcs, heads):
        so_far[head] = 0.0
        state = furthest = head
        while state <= furthest and len(owners) <= limit:
            if so_far[state] < np.inf:
                for step in range(leaving[state], leaving[state + 1]):
                    if word[step] == 0 and so_far[state] + cost[step] < so_far[dst[step]]:
                        so_far[dst[step]], came_by[dst[step]] = so_far[state] + cost[step], step
                        furthest = max(furthest, dst[step])
                if is_end[state] and state != 0:
                    way, back = _no_integers(), state
                    while back != head:
                        way.append(came_by[back])
                        back = src[came_by[back]]
                    if arc != _START:
                        way.append(arc)
                    owners.append(arc)
                    ends.append(state)
                    lengths.append(len(way))
                    steps.extend(way[::-1])
                so_far[state] = np.inf
            state += 1
    return np.array(owners), np.array(ends), np.array(lengths), np.array(steps)


def _spans(lattice: Lattice, mark: int, after: Array) -> _Spans:
    arcs = np.flatnonzero((lattice.word != 0) & (lattice.word != mark))
    is_end = np.zeros(lattice.states, bool)
    is_end[lattice.src[arcs]] = is_end[-1] = True
    token = lattice.first_frames(_NO_TOKEN)
    heads = np.append(0, after[lattice.dst[arcs]])
    graph_arrays = lattice.src, lattice.dst, lattice.word, lattice.cost
    arc, end, lengths, steps = _walk(np.append(_START, arcs), heads, *graph_arrays, is_end, MAX_ARCS)
    if len(arc) > MAX_ARCS:
        raise ProsodyError(f"the lattice {lattice.key} would have over {MAX_ARCS} word arcs; prune it")
    graph, acoustic = (
        np.add.reduceat(costs[steps], np.cumsum(lengths) - lengths) for costs in (lattice.graph, lattice.acoustic)
    )
    is_frame = token[steps] != _NO_TOKEN
    owner, tokens = np.repeat(np.arange(len(arc)), lengths)[is_frame], token[steps][is_frame]
    frames = np.bincount(owner, minlength=len(arc))
    position = 1 + np.arange(len(owner)) - (np.cumsum(frames) - frames)[owner]
    sounds = tokens != lattice.blank
    sounding = np.where(arc == _START, frames, lattice.frames.length[arc])
    np.maximum.at(sounding, owner[sounds], position[sounds])
    return _Spans(arc, end, graph, acoustic, frames, sounding, tokens)


def _best_of_each(kind: Array, cost: Array) -> Array:
    """The cheapest of each distinct row of `kind`."""
    order = np.lexsort([cost, *kind.T])
    return np.sort(order[np.append(True, np.diff(kind[order], axis=0).any(axis=1))])


def with_word_arcs(lattice: Lattice, mark: int) -> Lattice:
    """`mark` is the id of `<SU>`. A frame becomes its token plus one, since 0 is no frame to Kaldi."""
    if lattice.blank is None or not len(lattice):
        return lattice
    after, marked, bypassed = lattice.marks(mark)
    spans = _spans(lattice, mark, after)
    is_word = spans.arc != _START
    src, word = np.where(is_word, lattice.src[spans.arc], 0), np.where(is_word, lattice.word[spans.arc], 0)
    marked, bypassed = (np.where(is_word, costs[lattice.dst[spans.arc]], np.inf) for costs in (marked, bypassed))
    has_mark = np.isfinite(marked)
    cost = spans.graph + lattice.acoustic_scale * spans.acoustic + np.where(has_mark, np.minimum(marked, bypassed), 0)
    kept = _best_of_each(np.column_stack([src, word, spans.end, has_mark]), cost)

    # Each span has two states of its own to use: one before its mark, and one before its pause.
    first_frame, silent = np.cumsum(spans.frames) - spans.frames, spans.frames - spans.sounding
    own = lattice.states + 2 * np.arange(len(src))
    before_pause = np.where(silent > 0, own, spans.end)
    before_mark = np.where(has_mark, own + 1, before_pause)
    parts = [
        (_Columns(src, before_mark, word, spans.graph, spans.acoustic, first_frame, spans.sounding), kept),
        (_Columns(before_mark, before_pause, 0, bypassed), kept[has_mark[kept]]),
        (_Columns(before_mark, before_pause, mark, marked), kept[has_mark[kept]]),
        (
            _Columns(before_pause, spans.end, first_frame=first_frame + spans.sounding, frames=silent),
            kept[silent[kept] > 0],
        ),
    ]
    tables = [[np.broadcast_to(column, len(src))[rows] for column in columns] for columns, rows in parts]
    final_weight = _Columns(np.array([lattice.states - 1]), np.array([-1]))
    *arcs, first, length = (np.hstack(column) for column in zip(*tables, final_weight))
    frames = Frames((spans.tokens + 1).astype(np.int32), first, length)
    frame_shift = lattice.time[-1] / max(lattice.frames.length[lattice.best_path()].sum(), 1)
    words = build(lattice.key, arcs, 0, frames, frame_shift)
    return replace(words, acoustic_scale=lattice.acoustic_scale, knows_seconds=lattice.knows_seconds)
