"""Kaldi's text lattices. CompactLattice arcs are `src dst word graph,acoustic,1_2_3`, and Lattice arcs
are `src dst transition-id word graph,acoustic`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from prosody.lattice.graph import Frames, Lattice, packed_frames
from prosody.lattice.symbols import MAX_ID, Symbols
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import at_line

FRAME_SHIFT = 0.01  # of models that do not subsample
_FREE = "0,0"  # the weight that is left out


class Parsed(NamedTuple):
    """One lattice as a file has it: columns for `build`, and how it was written."""

    arcs: list[Array]
    start: int
    frames: Frames
    compact: bool
    spelled: bool = False


def _split(fields: list[str]) -> tuple[str, str, str, str, bool]:
    """A line's target state, word, weight and frames, and whether it is a Lattice's arc."""
    size = len(fields)
    if size == 5 or (size == 4 and "," not in fields[-1]):
        _, target, frame, word, *given = fields
        return target, word, given[0] if given else _FREE, "" if frame == "0" else frame, True
    if size == 4:
        _, target, word, weight = fields
    elif size == 3:
        _, target, word = fields
        weight = _FREE
    elif size <= 2:  # a final weight
        target, word = "-1", "0"
        weight = fields[-1] if size == 2 else _FREE
    else:
        raise ValueError
    frames = ""
    if weight.count(",") == 2:
        weight, _, frames = weight.rpartition(",")
    return target, word, weight, frames, False


def parse(name: object, lines: Iterable[tuple[int, str]], symbols: Symbols) -> Parsed:
    """The numbered lines after a key. Labels are words if any of them is not a number."""
    rows, labels, alignments = [], [], []
    compact, number = True, 0
    try:
        for number, line in lines:  # noqa: B007 (the error names the line)
            fields = line.split()
            target, label, weight, frames, is_plain = _split(fields)
            graph, acoustic = weight.split(",")
            src, dst = int(fields[0]), int(target)
            rows.append((src, dst, float(graph), float(acoustic)))
            if (frames and not frames.replace("_", "").isdigit()) or (len(fields) > 2 and dst < 0):
                raise ValueError
            if max(src, dst) > MAX_ID:
                raise at_line(name, number, f"states are numbered up to {MAX_ID}")
            labels.append(label if len(fields) > 2 else "")
            alignments.append(frames)
            compact &= not is_plain
        ids = np.array("_".join(filter(None, alignments)).split("_") if any(alignments) else [], np.int32)
        spelled = not all(label.isdecimal() for label in set(labels) - {""})
        words = np.array(
            [0 if not label else symbols.id_of(label) if spelled else int(label) for label in labels], np.int32
        )
        sources, targets, graph_costs, acoustic_costs = zip(*rows) if rows else [()] * 4
        arcs = [
            np.array(sources, np.int32),
            np.array(targets, np.int32),
            words,
            np.array(graph_costs),
            np.array(acoustic_costs),
        ]
    except UnicodeDecodeError:
        raise
    except (ValueError, OverflowError):
        problem = "expected `src dst word graph,acoustic,frames`, or a blank line before the next key"
        raise at_line(name, number, problem) from None
    counts = [frames.count("_") + 1 if frames else 0 for frames in alignments]
    return Parsed(arcs, sources[0] if rows else 0, packed_frames(ids, counts), compact, spelled)


def render(lattice: Lattice, compact: bool, spelled_by: Symbols | None) -> bytes:
    """`lattice` has at most one final arc at a state, and for a Lattice at most one frame on an arc."""
    ids, final = list(map(str, lattice.frames.ids.tolist())), lattice.states - 1
    frames = (
        "_".join(ids[first : first + count])
        for first, count in zip(lattice.frames.first.tolist(), lattice.frames.length.tolist())
    )
    words = spelled_by.spell(lattice.word) if spelled_by else lattice.word.tolist()
    lines = [lattice.key + " "]
    columns = (
        lattice.src.tolist(),
        lattice.dst.tolist(),
        words,
        lattice.graph.tolist(),
        lattice.acoustic.tolist(),
        frames,
    )
    for src, dst, word, graph, acoustic, alignment in zip(*columns):
        weight = f"{graph:.9g},{acoustic:.9g},{alignment}" if compact else f"{graph:.9g},{acoustic:.9g}"
        label = word if compact else f"{alignment or 0}\t{word}"
        lines.append(f"{src}\t{weight}" if dst == final else f"{src}\t{dst}\t{label}\t{weight}")
    return "\n".join([*lines, "", ""]).encode()
