"""Kaldi's archives: lattices one after another, each after its key, as text or binary."""

import re
from collections.abc import Iterator

import numpy as np

from prosody.lattice import kaldi_binary, kaldi_text
from prosody.lattice.graph import Lattice
from prosody.lattice.kaldi_text import Parsed
from prosody.lattice.look_ahead import BLANK_LINE, LookAhead
from prosody.lattice.symbols import Symbols
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike

_HEAD = 1024  # bytes in which a binary lattice's key and start are looked for
_BINARY_START = re.compile(rb"\s*?(?:(?P<key>\S+) )??(?:\0B)?(?=" + re.escape(kaldi_binary.MAGIC) + b")")
_FIRST_ARC = re.compile(rb"\s*\d+[ \t]+\d+[ \t]+\S")


def starts_with_key(head: bytes) -> bool:
    return not _FIRST_ARC.match(head)


def keyed_lattices(
    path: PathLike, buffer: LookAhead, has_keys: bool, symbols: Symbols
) -> Iterator[tuple[str, Parsed, str]]:
    """Each lattice with its key, which may be empty, and its format. Without keys, only one is read."""
    number = 0  # of the last line that was read
    while head := bytes(buffer.peek(_HEAD)):
        if binary := _BINARY_START.match(head):
            buffer.skip(binary.end())
            key = (binary["key"] or b"").decode()
            parsed, size = kaldi_binary.parse(path, buffer.peek)
            buffer.skip(size)
            yield key, parsed, "kaldi"
        else:
            line = ""
            if has_keys or BLANK_LINE.match(head):  # Kaldi leaves the rest of the key's line empty; others may not
                number, line = number + 1, buffer.line()
            if has_keys and not line.strip():
                continue
            if re.fullmatch(r"\d+(\s+\S+)+", line.strip()):
                raise at_line(path, number, "expected a lattice's key, not an arc; is a blank line out of place?")
            parsed = kaldi_text.parse(path, buffer.paragraph(), number + 1, symbols)
            number += len(parsed.frames.length) + 1
            yield "_".join(line.split()), parsed, "kaldi-text"
        if not has_keys:
            return


def with_single_finals(lattice: Lattice) -> Lattice:
    """Kaldi gives a state one final weight. Where there are more, they all become arcs to a new state."""
    sources = lattice.src[lattice.dst == lattice.states - 1]
    if len(np.unique(sources)) == len(sources):
        return lattice
    src, dst = np.append(lattice.src, lattice.states - 1), np.append(lattice.dst, lattice.states)
    return lattice.arcs(
        np.append(np.arange(len(lattice)), -1), src=src, dst=dst, time=np.append(lattice.time, lattice.time[-1])
    )
