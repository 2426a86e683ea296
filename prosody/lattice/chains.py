"""Between Kaldi's two lattice types: an arc with many frames, and a chain of arcs with one frame each."""

from dataclasses import replace

import numpy as np

from prosody.lattice.graph import Frames, Lattice, packed_frames
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel

_MAX_FRAMES = 10_000_000


@kernel
def _follow(
    dst: Array, heads: Array, link: Array, ids: Array, first: Array, count: Array
) -> tuple[Array, Array, Array]:
    """The frames of the chain that each of `heads` starts, their number, and the state at which it ends."""
    joined, size = np.empty(count.sum(), np.int32), 0
    counts = np.zeros(len(heads), np.int64)
    ends = dst[heads]
    for number, arc in enumerate(heads):
        while arc >= 0:
            joined[size : size + count[arc]] = ids[first[arc] : first[arc] + count[arc]]
            size += count[arc]
            ends[number] = dst[arc]
            counts[number] += count[arc]
            arc = link[dst[arc]]
    return joined[:size], counts, ends


def join_chains(lattice: Lattice) -> Lattice:
    """Undo `split_chains`: an arc takes in the weightless, wordless arcs that alone follow it."""
    arrivals, departures = (np.bincount(ends, minlength=lattice.states) for ends in (lattice.dst, lattice.src))
    inner = (arrivals == 1) & (departures == 1)
    plain = (lattice.word == 0) & (lattice.graph == 0) & (lattice.acoustic == 0) & (lattice.frames.length > 0)
    absorbed = plain & inner[lattice.src] & (lattice.dst != lattice.states - 1)
    link = np.full(lattice.states, -1)
    link[lattice.src[absorbed]] = np.flatnonzero(absorbed)
    heads, number = np.flatnonzero(~absorbed), np.cumsum(link < 0) - 1
    ids, counts, ends = _follow(lattice.dst, heads, link, *lattice.frames)
    changes = {"src": number[lattice.src[heads]], "dst": number[ends], "time": lattice.time[link < 0]}
    return lattice.arcs(heads, frames=packed_frames(ids, counts), **changes)


def split_chains(lattice: Lattice, frame_shift: float) -> Lattice:
    """At most one frame on an arc, and none on a final weight. The word and weights go on a chain's first arc."""
    count = lattice.frames.length
    length = np.where(lattice.dst == lattice.states - 1, count + 1, np.maximum(count, 1))
    owner = np.repeat(np.arange(len(lattice)), length)
    step = np.arange(len(owner)) - np.repeat(np.cumsum(length) - length, length)
    # Arcs are sorted by source, so a state for each later link, in this order, keeps the order topological.
    added = np.cumsum(step > 0)
    number = (
        np.arange(lattice.states) + np.append(0, added)[np.searchsorted(lattice.src[owner], np.arange(lattice.states))]
    )
    src = np.where(step > 0, lattice.src[owner] + added, number[lattice.src[owner]])
    dst = np.where(step == length[owner] - 1, number[lattice.dst[owner]], np.roll(src, -1))
    time = np.full(lattice.states + int((step > 0).sum()), lattice.time[-1])
    time[src] = lattice.time[lattice.src[owner]] + step * frame_shift
    frames = Frames(lattice.frames.ids, lattice.frames.first[owner] + step, (step < count[owner]).astype(np.int64))
    return lattice.arcs(np.where(step > 0, -1, owner), src=src, dst=dst, time=time, frames=frames).sorted()


def with_frames(lattice: Lattice, frame_shift: float) -> Lattice:
    """A lattice that has only times gets a 1 for each frame, since Kaldi and k2 tell time by counting."""
    if lattice.frames.length.any():
        return lattice
    frame = np.rint(lattice.time / frame_shift).astype(np.int64)
    frame[0] = 0
    count = np.maximum(frame[lattice.dst] - frame[lattice.src], 0)
    if count.max(initial=0) > _MAX_FRAMES:
        raise ProsodyError(
            f"an arc of the lattice {lattice.key} lasts over {_MAX_FRAMES} frames; are its times seconds?"
        )
    return replace(
        lattice, frames=Frames(np.ones(count.max(initial=0), np.int32), np.zeros(len(count), np.int64), count)
    )
