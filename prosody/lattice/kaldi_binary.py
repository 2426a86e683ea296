"""Kaldi's binary lattices: OpenFst vector FSTs with the arc types compactlattice44 and lattice4.

After the header, each state has its final weight, a 64-bit count and its arcs (input, output, weight, target).
A weight is two floats, and in a CompactLattice then a count and the frames.
"""

import struct
from collections.abc import Callable

import numpy as np

from prosody.lattice.graph import Frames, Lattice
from prosody.lattice.kaldi_text import Parsed
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel

MAGIC = struct.pack("<i", 2125659606)
_ARC_TYPES = {True: b"compactlattice44", False: b"lattice4"}
_INFINITY = 0x7F800000  # the bits of a float
_TAIL = struct.Struct("<iiQqqq")  # version, flags, properties, start, states, arcs
_VERSION = 2
_LONGEST_HEADER, _FIRST_READ = 128, 1 << 16  # bytes
# Sizes in 32-bit words.
_LABELS = _COSTS = _ARC_COUNT = 2
_TARGET = 1
_EXPANDED_MUTABLE = 3
_HAS_SYMBOL_TABLES = 3
_SRC, _DST, _WORD, _GRAPH, _ACOUSTIC, _FIRST, _COUNT = range(_COLUMNS := 7)
_INCOMPLETE, _DAMAGED = -1, -2


def _prefix(compact: bool) -> bytes:
    return MAGIC + b"".join(struct.pack("<i", len(name)) + name for name in (b"vector", _ARC_TYPES[compact]))


@kernel
def _scan(data: Array, states: int, compact: bool, table: Array) -> tuple[int, int]:
    """The number of 32-bit words used (or a negative status) and of arcs. Fills `table` if it has rows."""
    at = arcs = 0
    for state in range(states):
        arc, count = -1, 0  # the final weight comes first
        while arc < count:
            is_final = arc < 0
            weight = at if is_final else at + _LABELS
            if weight + _COSTS >= len(data):
                return _INCOMPLETE, arcs
            size = int(data[weight + _COSTS]) if compact else 0
            if size < 0:
                return _DAMAGED, arcs
            first_frame = weight + _COSTS + 1
            end = first_frame + size if compact else weight + _COSTS  # of the weight
            following = end + (_ARC_COUNT if is_final else _TARGET)
            if following > len(data):
                return _INCOMPLETE, arcs
            if data[end] < 0 or (data[end + 1] != 0 if is_final else data[end] >= states):
                return _DAMAGED, arcs
            if not is_final or data[weight] != _INFINITY:
                if len(table):
                    row = table[arcs]
                    row[_SRC] = state
                    row[_GRAPH], row[_ACOUSTIC] = data[weight], data[weight + 1]
                    row[_FIRST], row[_COUNT] = first_frame, size
                    if is_final:
                        row[_DST], row[_WORD] = -1, 0
                    else:
                        row[_DST], row[_WORD] = data[end], data[at + 1]
                        if not compact:  # the input label is the one frame, if there is one
                            row[_FIRST], row[_COUNT] = at, 1 if data[at] else 0
                arcs += 1
            if is_final:
                count = int(data[end])
            at = following
            arc += 1
    return at, arcs


def parse(path: object, peek: Callable[[int], memoryview]) -> tuple[Parsed, int]:
    """A lattice and its length in bytes. `peek(n)` gives the next n bytes, or all that are left."""
    head = bytes(peek(_LONGEST_HEADER))
    compact = head.startswith(_prefix(True))
    offset = len(_prefix(compact)) + _TAIL.size
    if len(head) < offset or not head.startswith(_prefix(compact)):
        raise ProsodyError(f"{path} is cut short, or holds an FST of another type than Lattice and CompactLattice")
    _, flags, _, start, states, _ = _TAIL.unpack(head[offset - _TAIL.size : offset])
    if flags & _HAS_SYMBOL_TABLES or states < 0 or not -1 <= start < max(states, 1):
        raise ProsodyError(f"a lattice in {path} has a damaged header, or symbol tables inside")
    wanted = _FIRST_READ
    while True:
        view = peek(offset + wanted)
        data = np.frombuffer(view, np.int32, (len(view) - offset) // 4, offset).copy()  # a copy is aligned
        used, arcs = _scan(data, states, compact, np.zeros((0, _COLUMNS), np.int32))
        if used == _DAMAGED or (used == _INCOMPLETE and len(view) < offset + wanted):
            raise ProsodyError(f"a lattice in {path} is {'damaged' if used == _DAMAGED else 'cut short'}")
        if used >= 0:
            break
        wanted *= 4
    table = np.zeros((arcs, _COLUMNS), np.int32)
    _scan(data, states, compact, table)
    src, dst, word, graph, acoustic, first, count = table.T.copy()
    frames = Frames(data[:used].copy(), first.astype(np.int64), count.astype(np.int64))
    columns = [src, dst, word, graph.view(np.float32), acoustic.view(np.float32)]
    return Parsed(columns, max(start, 0), frames, compact), offset + data[:used].nbytes


@kernel
def _pack(src: Array, dst: Array, word: Array, weights: Array, frames: Frames, final: int, compact: bool) -> Array:
    ids, first, count = frames
    state_size, arc_size = _COSTS + 1 + _ARC_COUNT, _LABELS + _COSTS + 1 + _TARGET  # without their frames
    data = np.zeros(state_size * final + arc_size * len(src) + count.sum(), np.int32)
    at = low = 0
    for state in range(final):
        high, ending = low, -1
        while high < len(src) and src[high] == state:
            ending = high if dst[high] == final else ending
            high += 1
        for place in range(low - 1, high):  # the final weight, then the arcs
            arc = ending if place < low else place
            if place >= low:
                if arc == ending:
                    continue
                data[at] = word[arc] if compact else ids[first[arc]] if count[arc] else 0
                data[at + 1] = word[arc]
                at += _LABELS
            data[at] = weights[0, arc] if arc >= 0 else _INFINITY
            data[at + 1] = weights[1, arc] if arc >= 0 else _INFINITY
            at += _COSTS
            if compact:
                size = count[arc] if arc >= 0 else 0
                data[at] = size
                for frame in range(size):
                    data[at + 1 + frame] = ids[first[arc] + frame]
                at += 1 + size
            if place >= low:
                data[at] = dst[arc]
                at += _TARGET
            else:
                data[at] = high - low - 1 if ending >= 0 else high - low
                at += _ARC_COUNT
        low = high
    return data[:at]


def render(lattice: Lattice, compact: bool) -> bytes:
    """`lattice` has at most one final arc at a state, and for a Lattice at most one frame on an arc."""
    weights = np.array([lattice.graph, lattice.acoustic], np.float32).view(np.int32)
    final = lattice.states - 1
    body = _pack(lattice.src, lattice.dst, lattice.word, weights, lattice.frames, final, compact)
    tail = _TAIL.pack(_VERSION, 0, _EXPANDED_MUTABLE, 0 if final else -1, final, 0)
    return b"".join([lattice.key.encode(), b" ", _prefix(compact), tail, body.tobytes()])
