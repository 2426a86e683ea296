"""Kaldi's text lattices. CompactLattice arcs are `src dst word graph,acoustic,1_2_3`, and Lattice arcs
are `src dst transition-id word graph,acoustic`."""

from typing import NamedTuple

import numpy as np

from prosody.lattice.graph import Frames, Lattice, packed_frames
from prosody.lattice.symbols import MAX_ID, Symbols
from prosody.plumbing.arrays import Array
from prosody.plumbing.digits import (
    LONGEST_NUMBER,
    NOT_A_COUNT,
    count_in,
    float_in,
    packed,
    put_bytes,
    put_count,
    put_general,
)
from prosody.plumbing.errors import at_line
from prosody.plumbing.kernels import kernel

FRAME_SHIFT = 0.01  # of models that do not subsample
_TAB, _NEWLINE, _RETURN, _SPACE, _COMMA, _JOINER, _MINUS = b"\t\n\r ,_-"
_MOST_FIELDS = 5
_LONGEST_ID = len(f"_-{MAX_ID}")
# An arc's columns. Its label is the bytes from _LABEL to _LABEL_END, and _WORD is their value as a number.
_SRC, _DST, _WORD, _LABEL, _LABEL_END, _FRAMES, _IS_PLAIN = range(_COLUMNS := 7)
_MALFORMED = -1
_EXPECTED = "expected `src dst word graph,acoustic,frames`, or a blank line before the next key"


class Parsed(NamedTuple):
    """One lattice as a file has it: columns for `build`, and how it was written."""

    arcs: list[Array]
    start: int
    frames: Frames
    compact: bool
    spelled: bool = False


@kernel
def _find(text: Array, byte: int, first: int, stop: int) -> int:
    while first < stop and text[first] != byte:
        first += 1
    return first


@kernel
def _split(text: Array, at: int, starts: Array, stops: Array) -> tuple[int, int]:
    """Find the fields of the line at `at`. Returns their number, and where the next line starts."""
    count = 0
    while at < len(text) and text[at] != _NEWLINE:
        first = at
        while at < len(text) and (text[at] > _SPACE or not (text[at] == _SPACE or _TAB <= text[at] <= _RETURN)):
            at += 1
        if at == first:
            at += 1
        else:
            starts[min(count, _MOST_FIELDS)], stops[min(count, _MOST_FIELDS)] = first, at
            count += 1
    return count, at + 1


@kernel
def _read_frames(text: Array, first: int, stop: int, ids: Array, used: int) -> int:
    """Add to the `used` ids, and return their new number."""
    while first < stop:
        end = _find(text, _JOINER, first, stop)
        frame = count_in(text, first, end)
        if not 0 <= frame <= MAX_ID or end == stop - 1:
            return _MALFORMED
        ids[used], first = frame, end + 1
        used += 1
    return used


@kernel
def _scan(text: Array, arcs: Array, weights: Array, ids: Array) -> int:
    """Fill in a row of `arcs` and of `weights` for each line, up to a malformed one. Returns their number."""
    starts, stops = np.zeros(_MOST_FIELDS + 1, np.int64), np.zeros(_MOST_FIELDS + 1, np.int64)
    at = used = 0
    for row in range(len(arcs)):
        size, at = _split(text, at, starts, stops)
        if not 1 <= size <= _MOST_FIELDS:
            return row
        weight, end = starts[size - 1], stops[size - 1]
        comma = _find(text, _COMMA, weight, end)
        is_plain, is_final = size == 5 or (size == 4 and comma == end), size <= 2
        frames = frames_end = end
        if size == 2 or size == (5 if is_plain else 4):  # else the weight is left out
            second_comma = _find(text, _COMMA, comma + 1, end)
            weights[row, 0], has_graph = float_in(text, weight, comma)
            weights[row, 1], has_acoustic = float_in(text, comma + 1, second_comma)
            frames = second_comma + 1
            if not (has_graph and has_acoustic) or (is_plain and second_comma < end):
                return row
        if is_plain:
            frames, frames_end = starts[2], stops[2] if count_in(text, starts[2], stops[2]) else starts[2]
        before, used = used, _read_frames(text, frames, frames_end, ids, used)
        src, dst = count_in(text, starts[0], stops[0]), 0 if is_final else count_in(text, starts[1], stops[1])
        if used == _MALFORMED or src == NOT_A_COUNT or dst == NOT_A_COUNT:
            return row
        arcs[row, _SRC], arcs[row, _DST] = src, -1 if is_final else dst
        arcs[row, _FRAMES], arcs[row, _IS_PLAIN] = used - before, is_plain
        if not is_final:
            label, label_end = starts[2 + is_plain], stops[2 + is_plain]
            arcs[row, _WORD], arcs[row, _LABEL], arcs[row, _LABEL_END] = (
                count_in(text, label, label_end),
                label,
                label_end,
            )
    return len(arcs)


def parse(name: object, text: bytes, first_line: int, symbols: Symbols) -> Parsed:
    """The lines after a key, none of them blank. Labels are words if any of them is not a number."""
    lines = text.count(b"\n") + (text[-1:] not in b"\n")
    arcs, weights = np.zeros((lines, _COLUMNS), np.int64), np.zeros((lines, 2))
    ids = np.empty(lines + text.count(b"_"), np.int32)
    if (read := _scan(np.frombuffer(text, np.uint8), arcs, weights, ids)) < lines:
        raise at_line(name, first_line + read, _EXPECTED)
    src, dst, word, label, label_end, frames, is_plain = arcs.T
    if (too_high := np.maximum(src, dst) > MAX_ID).any():
        raise at_line(name, first_line + int(too_high.argmax()), f"states are numbered up to {MAX_ID}")
    if spelled := bool((word == NOT_A_COUNT).any()):
        labels = (text[first:stop].decode() for first, stop in zip(label.tolist(), label_end.tolist()))
        word = np.array([symbols.id_of(each) if each else 0 for each in labels])
    elif (too_high := word > MAX_ID).any():
        raise at_line(name, first_line + int(too_high.argmax()), f"words are numbered up to {MAX_ID}")
    start, all_frames = int(src[0]) if lines else 0, packed_frames(ids[: frames.sum()], frames)
    return Parsed([src, dst, word, *weights.T], start, all_frames, not is_plain.any(), spelled)


@kernel
def _put(out: Array, at: int, byte: int) -> int:
    out[at] = byte
    return at + 1


@kernel
def _put_id(out: Array, at: int, frame: int) -> int:
    return put_count(out, _put(out, at, _MINUS) if frame < 0 else at, abs(np.int64(frame)))


@kernel
def _lines(
    arcs: Array, weights: Array, frames: Frames, labels: Array, edges: Array, final: int, compact: bool
) -> Array:
    """With `labels`, an arc's word is the number of its spelling among them."""
    (src, dst, word), (ids, first, length) = (arcs[0], arcs[1], arcs[2]), frames
    longest_label = np.diff(edges).max() if len(edges) > 1 else 0
    out = np.empty(len(src) * (_MOST_FIELDS * LONGEST_NUMBER + longest_label) + length.sum() * _LONGEST_ID, np.uint8)
    at = 0
    for arc in range(len(src)):
        at = _put(out, put_count(out, at, src[arc]), _TAB)
        if dst[arc] != final:
            at = _put(out, put_count(out, at, dst[arc]), _TAB)
            if not compact:
                at = _put(out, _put_id(out, at, ids[first[arc]] if length[arc] else 0), _TAB)
            if len(edges) > 1:
                at = _put(out, put_bytes(out, at, labels, edges[word[arc]], edges[word[arc] + 1]), _TAB)
            else:
                at = _put(out, put_count(out, at, word[arc]), _TAB)
        at = put_general(out, _put(out, put_general(out, at, weights[0, arc]), _COMMA), weights[1, arc])
        if compact:
            at = _put(out, at, _COMMA)
            for frame in range(length[arc]):
                at = _put_id(out, _put(out, at, _JOINER) if frame else at, ids[first[arc] + frame])
        at = _put(out, at, _NEWLINE)
    return out[:at]


def render(lattice: Lattice, compact: bool, spelled_by: Symbols | None) -> bytes:
    """`lattice` has at most one final arc at a state, and for a Lattice at most one frame on an arc."""
    word, labels = lattice.word, []
    if spelled_by:
        distinct, word = np.unique(word, return_inverse=True)
        labels = spelled_by.spell(distinct)
    arcs, weights = (
        np.array([lattice.src, lattice.dst, word], np.int64),
        np.array([lattice.graph, lattice.acoustic], float),
    )
    lines = _lines(arcs, weights, lattice.frames, *packed(labels), lattice.states - 1, compact)
    return b"".join([lattice.key.encode(), b" \n", lines.data, b"\n"])
