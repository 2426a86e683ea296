"""Word classes that maximise the likelihood of a class bigram model, by the exchange algorithm."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from prosody.lm import BOUNDARY_TOKEN, UNKNOWN
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_PASSES = 15
_TABLE = 1 << 16  # counts whose n log n is looked up
_APART = (BOUNDARY_TOKEN, UNKNOWN)  # each is a class of its own


@kernel
def _weighted_log(count: int, table: Array) -> float:
    return table[count] if count < len(table) else count * np.log(count)


@kernel
def _exchange(left: Array, right: Array, counts: Array, classes: Array, size: int, fixed: int) -> None:
    """`left` is sorted. The first `fixed` words each keep a class of their own."""
    table = np.arange(_TABLE) * np.log(np.maximum(np.arange(_TABLE), 1))
    words, by_right = len(classes), np.argsort(right)
    starts = np.searchsorted(left, np.arange(words + 1))
    ends = np.searchsorted(right[by_right], np.arange(words + 1))
    pairs = np.zeros((size, size), np.int64)
    for bigram in range(len(left)):
        pairs[classes[left[bigram]], classes[right[bigram]]] += counts[bigram]
    as_left, as_right = pairs.sum(axis=1), pairs.sum(axis=0)
    for _ in range(_PASSES):
        moved = False
        for word in range(fixed, words):
            old = classes[word]
            after, before = np.zeros(size, np.int64), np.zeros(size, np.int64)  # the word's neighbours, by class
            repeats = 0
            for bigram in range(starts[word], starts[word + 1]):
                if right[bigram] == word:
                    repeats += counts[bigram]
                else:
                    after[classes[right[bigram]]] += counts[bigram]
            for bigram in by_right[ends[word] : ends[word + 1]]:
                if left[bigram] != word:
                    before[classes[left[bigram]]] += counts[bigram]
            outgoing, incoming = after.sum() + repeats, before.sum() + repeats
            neighbours = np.flatnonzero(after + before)
            for sign in (-1, 1):  # take the word out, then put it where it fits best
                if sign > 0:
                    best = -np.inf
                    for new in range(fixed, size):
                        gain = _weighted_log(as_left[new], table) - _weighted_log(as_left[new] + outgoing, table)
                        gain += _weighted_log(as_right[new], table) - _weighted_log(as_right[new] + incoming, table)
                        gain += _weighted_log(pairs[new, new] + after[new] + before[new] + repeats, table)
                        gain -= _weighted_log(pairs[new, new], table)
                        for other in neighbours:
                            if other != new:
                                onward, back = pairs[new, other], pairs[other, new]
                                gain += _weighted_log(onward + after[other], table) - _weighted_log(onward, table)
                                gain += _weighted_log(back + before[other], table) - _weighted_log(back, table)
                        if gain > best:
                            best, classes[word] = gain, new
                own = classes[word]
                for other in neighbours:
                    pairs[own, other] += sign * after[other]
                    pairs[other, own] += sign * before[other]
                pairs[own, own] += sign * repeats
                as_left[own] += sign * outgoing
                as_right[own] += sign * incoming
            moved |= classes[word] != old
        if not moved:
            break


def induce_classes(lines: Sequence[Sequence[str]], count: int, min_count: int = 2) -> dict[str, int]:
    """A class for each word seen often enough. The boundary and the rare words stay apart, as 0 and 1."""
    seen = Counter(token for line in lines for token in line if token != BOUNDARY_TOKEN)
    vocabulary = [*_APART, *(word for word, times in seen.most_common() if times >= min_count)]
    number = {word: n for n, word in enumerate(vocabulary)}
    unknown, fixed = _APART.index(UNKNOWN), len(_APART)
    text = np.array([number.get(token, unknown) for line in lines for token in line], np.int64)
    bigrams, counts = np.unique(text[:-1] << 32 | text[1:], return_counts=True)
    classes = np.minimum(np.arange(len(vocabulary)), fixed + count - 1)  # the most frequent words seed the classes
    _exchange(bigrams >> 32, bigrams & 0xFFFFFFFF, counts, classes, fixed + count, fixed)
    return dict(zip(vocabulary[fixed:], classes[fixed:].tolist()))
