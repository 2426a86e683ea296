"""ARPA files, whose logarithms are to base 10."""

import math
import re
from collections.abc import Iterator

import numpy as np

from prosody.lm import UNKNOWN
from prosody.lm.table import EMPTY_CONTEXT, MAX_ORDER, NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.digits import LONGEST_NUMBER, packed, put_bytes, put_fixed
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, read_lines, write_bytes
from prosody.plumbing.kernels import kernel

_LN10 = math.log(10)
_BLOCK = 100_000
_DECIMALS = 6
_TAB, _NEWLINE, _SPACE = b"\t\n "
_UNKNOWN_NODE = 1
_UNKNOWN_LOG10 = -10.0  # for a closed vocabulary
NEVER_LOG10 = -99  # how ARPA files write the logarithm of 0


@kernel
def _lines(
    nodes: tuple[Array, ...], spellings: Array, edges: Array, first: int, stop: int, length: int, backs_off: bool
) -> Array:
    """The entries of these nodes, which are n-grams of one length."""
    context, word, log_prob, backoff = nodes
    span = range(first, stop)
    words, size = np.empty((len(span), length), np.int32), len(span) * (2 * LONGEST_NUMBER + length)
    for row, node in enumerate(span):
        for place in range(length - 1, -1, -1):
            words[row, place] = word[node]
            size += edges[word[node] + 1] - edges[word[node]]
            node = context[node]
    out, at = np.empty(size, np.uint8), 0
    for row, node in enumerate(span):
        at = put_fixed(out, at, log_prob[node] / _LN10, _DECIMALS)
        for place in range(length):
            out[at] = _SPACE if place else _TAB
            at = put_bytes(out, at + 1, spellings, edges[words[row, place]], edges[words[row, place] + 1])
        if backs_off:
            out[at] = _TAB
            at = put_fixed(out, at + 1, backoff[node] / _LN10, _DECIMALS)
        out[at] = _NEWLINE
        at += 1
    return out[:at]


def write_arpa(table: NgramTable, path: PathLike) -> None:
    nodes, spellings = (table.context, table.word, table.log_prob, table.backoff), packed(table.vocabulary)
    with write_bytes(path) as stream:
        stream.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % entry for entry in enumerate(table.sizes, 1)))
        first = 1
        for length, size in enumerate(table.sizes, 1):
            stream.write(b"\n\\%d-grams:\n" % length)
            for low in range(first, first + size, _BLOCK):
                stream.write(
                    _lines(nodes, *spellings, low, min(low + _BLOCK, first + size), length, length < table.order)
                )
            first += size
        stream.write(b"\n\\end\\\n")


def _entries(path: PathLike) -> Iterator[tuple[int, tuple[str, ...], float, float]]:
    length = 0
    for number, line in enumerate(read_lines(path), 1):
        if line.startswith("\\end\\"):
            return
        if line.startswith("\\") and (header := re.match(r"\\(\d+)-grams:", line)):
            if int(header[1]) != length + 1 or length == MAX_ORDER:
                raise at_line(path, number, f"the sections must run from 1-grams up, to {MAX_ORDER} at most")
            length += 1
        elif length and (fields := line.split()):
            try:
                backoff = float(fields[length + 1]) if len(fields) > length + 1 else 0.0
                if len(fields) <= length or math.isnan(float(fields[0]) + backoff):
                    raise ValueError
            except ValueError:
                raise at_line(path, number, f"expected a log-probability, {length} words and a back-off") from None
            yield number, tuple(fields[1 : length + 1]), max(float(fields[0]), NEVER_LOG10), max(backoff, NEVER_LOG10)
    raise ProsodyError(f"{path} is not a whole ARPA file: it has no \\end\\ line")


def read_arpa(path: PathLike) -> NgramTable:
    node_of: dict[tuple[str, ...], int] = {(): EMPTY_CONTEXT, (UNKNOWN,): _UNKNOWN_NODE}
    rows = [
        (EMPTY_CONTEXT, 0, 0.0, 0.0),
        (EMPTY_CONTEXT, 0, _UNKNOWN_LOG10, 0.0),
    ]  # by node: context, word, log-probability, back-off
    vocabulary, sizes = [UNKNOWN], [1]
    for number, ngram, log_prob, backoff in _entries(path):
        if ngram in ((UNKNOWN,), ("<UNK>",)):
            node_of[ngram] = _UNKNOWN_NODE
            rows[_UNKNOWN_NODE] = (EMPTY_CONTEXT, 0, log_prob, backoff)
            continue
        node_of[ngram] = len(rows)
        if len(ngram) == 1:
            vocabulary.append(ngram[0])
        if ngram[:-1] not in node_of or ngram[-1:] not in node_of:
            raise at_line(path, number, "this n-gram's history is not in the file; convert it to a KenLM binary")
        rows.append((node_of[ngram[:-1]], node_of[ngram[-1:]] - 1, log_prob, backoff))
        sizes += [0] * (len(ngram) - len(sizes))
        sizes[-1] += 1
    context, word, log_probs, backoffs = np.array(rows).T
    numbers = (log_probs * _LN10).astype(np.float32), (backoffs * _LN10).astype(np.float32)
    return NgramTable(vocabulary, sizes, context.astype(np.int32), word.astype(np.int32), *numbers)
