"""ARPA files, whose logarithms are to base 10."""

import math
import re
from collections.abc import Iterator

import numpy as np

from prosody.lm import UNKNOWN
from prosody.lm.table import EMPTY_CONTEXT, MAX_ORDER, NgramTable
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, read_lines, write_bytes

_LN10 = math.log(10)
_BLOCK = 100_000
_UNKNOWN_NODE = 1
_UNKNOWN_LOG10 = -10.0  # for a closed vocabulary
NEVER_LOG10 = -99  # how ARPA files write the logarithm of 0


def _blocks(table: NgramTable) -> Iterator[str]:
    yield "\\data\\\n" + "".join(f"ngram {n}={size}\n" for n, size in enumerate(table.sizes, 1))
    vocabulary, first = np.array(table.vocabulary, object), 1
    for length, size in enumerate(table.sizes, 1):
        yield f"\n\\{length}-grams:\n"
        for low in range(first, first + size, _BLOCK):
            nodes = walk = np.arange(low, min(low + _BLOCK, first + size))
            columns = [(table.log_prob[nodes] / _LN10).tolist()]
            for _ in range(length):
                columns.insert(1, vocabulary[table.word[walk]].tolist())
                walk = table.context[walk]
            line = "%.6f\t" + " ".join(["%s"] * length)
            if length < table.order:
                columns.append((table.backoff[nodes] / _LN10).tolist())
                line += "\t%.6f"
            yield "\n".join(map(line.__mod__, zip(*columns))) + "\n"
        first += size
    yield "\n\\end\\\n"


def write_arpa(table: NgramTable, path: PathLike) -> None:
    with write_bytes(path) as stream:
        for block in _blocks(table):
            stream.write(block.encode())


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
