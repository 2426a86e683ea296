"""Interpolated modified Kneser-Ney and Witten-Bell estimation.

The text is kept on disk as word ids and counted a block at a time, so memory follows the number of distinct
n-grams, not the length of the text. Past `max_ngrams` of one order, the rarest are dropped while counting.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import IO, NamedTuple

import numpy as np

from prosody.lm import END, START, UNKNOWN
from prosody.lm.arpa import NEVER_LOG10
from prosody.lm.table import MAX_ORDER, NgramTable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.kernels import kernel

MAX_NGRAMS = 20_000_000
_BLOCK = 4_000_000  # tokens
_TOGETHER = 64  # searches that go step by step side by side, so that their waits for memory overlap
_UNKNOWN, _START, _END, _FIRST_WORD = range(4)  # ids
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # for text too small or too regular to estimate them from


@kernel
def _find(known: Array, keys: Array) -> Array:
    """Only the n-grams of a key's own context are searched."""
    contexts = (known[-1] >> 32) + 1 if len(known) else 0
    starts = np.zeros(contexts + 1, np.int64)
    for key in known:
        starts[(key >> 32) + 1] += 1
    starts, found = starts.cumsum(), np.full(len(keys), -1)
    low, size = np.zeros(_TOGETHER, np.int64), np.zeros(_TOGETHER, np.int64)
    for first in range(0, len(keys) if len(known) else 0, _TOGETHER):
        some = keys[first : first + _TOGETHER]
        for row, key in enumerate(some):
            context = min(max(key >> 32, 0), contexts - 1)
            low[row], size[row] = starts[context], starts[context + 1] - starts[context]
        while size.max() > 1:
            for row, key in enumerate(some):
                half = size[row] >> 1
                low[row] += half * (known[low[row] + half] <= key)
                size[row] -= half
        for row, key in enumerate(some):
            found[first + row] = low[row] if known[low[row]] == key else -1
    return found


@dataclass
class _Order:
    """The n-grams of one order. A key is its context's index in the order below, shifted up, and its word."""

    keys: Array
    counts: Array
    lost: Array | None = None  # counts of each context's n-grams that were dropped

    @property
    def context(self) -> Array:
        return self.keys >> 32

    @property
    def word(self) -> Array:
        return self.keys & 0xFFFFFFFF

    def find(self, keys: Array) -> Array:
        """Each key's index, or -1."""
        return _find(self.keys, keys)


class _Nodes(NamedTuple):
    """One order's part of an `NgramTable`."""

    context: Array
    word: Array
    log_prob: Array
    backoff: Array

    @classmethod
    def of(cls, context: Array, word: Array, log_prob: Array) -> "_Nodes":
        no_backoff = np.zeros(len(word), np.float32)
        return cls(context.astype(np.int32), word.astype(np.int32), log_prob.astype(np.float32), no_backoff)


def _store(lines: Iterable[Sequence[str]], known: Sequence[str], store: IO[bytes]) -> tuple[list[str], list[int]]:
    """Write the lines as ids. Returns the vocabulary and the sizes of the blocks, which hold whole lines."""
    ids: dict[str, int] = defaultdict(count(_FIRST_WORD).__next__, {UNKNOWN: _UNKNOWN, START: _START, END: _END})
    sizes: list[int] = []
    for word in known:
        ids[word]  # looking a word up gives it an id
    block: list[int] = []

    def flush() -> None:
        store.write(np.array(block, np.int32).tobytes())
        sizes.append(len(block))
        block.clear()

    for line in lines:
        block += (_START, *map(ids.__getitem__, line), _END)
        if len(block) >= _BLOCK:
            flush()
    flush()
    return list(ids), sizes


def _blocks(store: IO[bytes], sizes: list[int]) -> Iterator[Array]:
    store.seek(0)
    for size in sizes:
        yield np.frombuffer(store.read(size * np.int32().itemsize), np.int32).astype(np.int64)


def _keys(words: Array, lower: list[_Order]) -> Array:
    """The key of the n-gram, one longer than those of `lower`, that ends at each word; negative for none."""
    keys = words
    for depth, order in enumerate(lower):
        context = np.append(-1, (order.find(keys) if depth else keys)[:-1])[: len(words)]
        keys = np.where(words == _START, -1, (context << 32) | words)
    return keys


def _count(blocks: Iterator[Array], lower: list[_Order], limit: int) -> _Order:
    counted = _Order(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(len(lower[-1].keys)))
    for words in blocks:
        keys = _keys(words, lower)
        keys, counts = np.unique(keys[keys >= 0], return_counts=True)
        at = counted.find(keys)
        counted.counts[at[at >= 0]] += counts[at >= 0]
        places = np.searchsorted(counted.keys, keys[at < 0])
        counted.keys = np.insert(counted.keys, places, keys[at < 0])
        counted.counts = np.insert(counted.counts, places, counts[at < 0])
        floor = 1
        while len(counted.keys) > limit:
            _drop(counted, counted.counts <= floor)
            floor += 1
    return counted


def _drop(order: _Order, dropped: Array) -> None:
    assert order.lost is not None
    order.lost += np.bincount(order.keys[dropped] >> 32, order.counts[dropped], len(order.lost))
    order.keys, order.counts = order.keys[~dropped], order.counts[~dropped]


def _discounts(counts: Array) -> Array:
    """What is taken from a count of 0, 1, 2 and more (Chen and Goodman 1998)."""
    n1, n2, n3, n4 = (float(np.count_nonzero(counts == times)) for times in (1, 2, 3, 4))
    if n1 and n2 and n3:
        sizes = np.array([1, 2, 3])
        discounts = sizes - (sizes + 1) * n1 / (n1 + 2 * n2) * np.array([n2, n3, n4]) / np.array([n1, n2, n3])
        if ((discounts > 0) & (discounts <= sizes)).all():
            return np.append(0, discounts)
    return np.append(0, _FALLBACK_DISCOUNTS)


def estimate(
    lines: Iterable[Sequence[str]],
    order: int = 3,
    smoothing: str = "kneser-ney",
    min_count: int = 1,
    max_ngrams: int = MAX_NGRAMS,
    vocabulary: Sequence[str] = (),
) -> NgramTable:
    """Estimate from lines of tokens. N-grams of two or more words seen under `min_count` times are left out.

    The words of `vocabulary` are in the model even if the text lacks them, as models to be mixed need.
    """
    if smoothing not in ("kneser-ney", "witten-bell") or not 1 <= order <= MAX_ORDER:
        raise ProsodyError(f"smoothing must be kneser-ney or witten-bell, and the order 1 to {MAX_ORDER}")
    with tempfile.TemporaryFile() as store:
        vocabulary, sizes = _store(lines, vocabulary, store)
        counts = sum(np.bincount(words, minlength=len(vocabulary)) for words in _blocks(store, sizes))
        orders = [_Order(np.arange(len(vocabulary)), np.asarray(counts))]
        suffixes = [np.zeros(len(vocabulary), np.int64)]
        while len(orders) < order:
            longer = _count(_blocks(store, sizes), orders, max_ngrams)
            suffix = orders[-1].find((suffixes[-1][longer.context] << 32) | longer.word)
            _drop(longer, suffix < 0)  # only where the suffix was itself dropped
            orders.append(longer)
            suffixes.append(suffix[suffix >= 0])
    if orders[0].counts[_FIRST_WORD:].sum() == 0:
        raise ProsodyError("there is no text to estimate a language model from")
    return _smoothed(list(vocabulary), orders, suffixes, smoothing == "kneser-ney", min_count)


def _smoothed(
    vocabulary: list[str], orders: list[_Order], suffixes: list[Array], kneser_ney: bool, min_count: int
) -> NgramTable:
    lower_probability = np.array([1 / (len(vocabulary) - 1)])  # uniform over all but <s>
    opens_line = orders[0].word == _START
    lower_node, node_count = np.zeros(1, np.int64), 1
    levels = [_Nodes.of(np.zeros(1), np.zeros(1), np.zeros(1))]  # the root
    lower_kept = np.ones(1, bool)
    for depth, (order, suffix) in enumerate(zip(orders, suffixes)):
        context, counts, contexts = order.context, order.counts, len(lower_probability)
        opens_line = opens_line[context] if depth else opens_line
        if kneser_ney and depth + 1 < len(orders):  # count the distinct words before it, not its occurrences
            preceders = np.bincount(suffixes[depth + 1], minlength=len(counts))
            counts = np.where(opens_line, counts, np.maximum(preceders, counts > 0))
        counts = counts if depth else np.where(opens_line, 0, counts)
        kept = (order.counts >= min_count) | (depth == 0)
        if kneser_ney:
            own, mass = counts - _discounts(counts)[np.minimum(counts, 3)], counts
        else:  # each distinct word after a context counts once more, for the words not seen there
            own, mass = counts, np.where(counts > 0, counts + 1, 0)
        own = np.where(kept, own, 0)
        total = np.bincount(context, mass, contexts)
        total = total + (0 if order.lost is None else order.lost)
        total[total == 0] = 1
        left_over = 1 - np.bincount(context, own, contexts) / total
        probability = own / total[context] + left_over[context] * lower_probability[suffix]
        if depth:
            levels[-1].backoff[:] = np.log(left_over[lower_kept])
        levels.append(_Nodes.of(lower_node[context[kept]], order.word[kept], np.log(probability[kept])))
        lower_node, node_count = node_count + np.cumsum(kept) - 1, node_count + int(kept.sum())
        lower_probability, lower_kept = probability, kept
    _, unigrams, *longer = levels
    unigrams.log_prob[_START] = NEVER_LOG10 * np.log(10)
    sizes = [len(nodes.word) for nodes in (unigrams, *longer)]
    return NgramTable(vocabulary, sizes, *map(np.concatenate, zip(*levels)))
