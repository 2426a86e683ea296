"""A back-off n-gram model as arrays, compiled to a hash table that numba kernels can query."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np

from prosody.lm import UNKNOWN
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

EMPTY_CONTEXT = 0  # its node
MAX_ORDER = 6
_KEY, _NODE = range(2)  # the columns of a slot; a key is a context node in its upper 32 bits, and a word
_GOLDEN = 0x9E3779B97F4A7C15  # the multiplier of Fibonacci hashing
Compiled = tuple[Array, Array, Array, Array, Array]


@kernel
def _slot(slots: Array, key: int) -> int:
    """The slot that holds a key, or the free one where it would go."""
    mask = len(slots) - 1
    slot = np.int64((np.uint64(key) * np.uint64(_GOLDEN)) >> np.uint64(32)) & mask
    while slots[slot, _KEY] != key and slots[slot, _KEY] >= 0:
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@kernel
def advance(model: Compiled, state: int, word: int) -> tuple[float, int]:
    """log P(word | state), and the state after the word: the longest context that the model can use."""
    slots, log_prob, backoff, shorter, state_after = model
    cost = 0.0
    while state != EMPTY_CONTEXT:
        node = slots[_slot(slots, (state << 32) | word), _NODE]
        if node >= 0:
            return cost + log_prob[node], state_after[node]
        cost += backoff[state]
        state = shorter[state]
    return cost + log_prob[word + 1], state_after[word + 1]


@kernel
def _compile(context: Array, word: Array, backoff: Array, size: int) -> tuple[Array, Array, Array]:
    slots = np.full((size, 2), -1, np.int64)
    shorter, state_after = np.zeros(len(word), np.int32), np.zeros(len(word), np.int32)
    is_state = backoff != 0
    is_state[context] = True
    for node in range(1, len(word)):
        if context[node] != EMPTY_CONTEXT:
            key = (np.int64(context[node]) << 32) | word[node]
            slot = _slot(slots, key)
            slots[slot, _KEY], slots[slot, _NODE] = key, node
            suffix, found = shorter[context[node]], -1
            while suffix != EMPTY_CONTEXT and found < 0:
                found = slots[_slot(slots, (np.int64(suffix) << 32) | word[node]), _NODE]
                suffix = shorter[suffix]
            shorter[node] = found if found >= 0 else word[node] + 1
        state_after[node] = node if is_state[node] else state_after[shorter[node]]
    return slots, shorter, state_after


@kernel
def _score_rows(model: Compiled, ngrams: Array) -> Array:
    scores = np.zeros(len(ngrams))
    for row in range(len(ngrams)):
        state = EMPTY_CONTEXT
        for word in ngrams[row]:
            if word >= 0:
                scores[row], state = advance(model, state, word)
    return scores


@dataclass(frozen=True)
class NgramTable:
    """Node 0 is the empty context, node 1 + w is the unigram w, and longer n-grams follow by order.
    A node is its `context` node followed by its `word`. `sizes` counts the n-grams of each order."""

    vocabulary: list[str]
    sizes: list[int]
    context: Array
    word: Array
    log_prob: Array
    backoff: Array

    @classmethod
    def uniform(cls, vocabulary: list[str]) -> "NgramTable":
        """A unigram model in which all words are equally likely."""
        nodes = len(vocabulary) + 1
        log_prob = np.append(0, np.full(len(vocabulary), -np.log(len(vocabulary)))).astype(np.float32)
        context, word = (
            np.full(nodes, EMPTY_CONTEXT, np.int32),
            np.append(0, np.arange(len(vocabulary))).astype(np.int32),
        )
        return cls(vocabulary, [len(vocabulary)], context, word, log_prob, np.zeros(nodes, np.float32))

    @property
    def order(self) -> int:
        return len(self.sizes)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.vocabulary)}

    @cached_property
    def compiled(self) -> Compiled:
        size = 1 << (3 * sum(self.sizes[1:]) // 2 + 1).bit_length()  # at most two thirds full
        slots, shorter, state_after = _compile(self.context, self.word, self.backoff, size)
        return slots, self.log_prob, self.backoff, shorter, state_after

    def encode(self, tokens: Sequence[str]) -> Array:
        lookup, unknown = self.ids.get, self.ids[UNKNOWN]
        return np.array([lookup(token, unknown) for token in tokens], np.int64)

    def score(self, ngrams: Array) -> Array:
        """log P(last | others) for each row of word ids. A row with a shorter history starts with -1."""
        return _score_rows(self.compiled, np.ascontiguousarray(ngrams, np.int64))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            vocabulary=np.frombuffer("\n".join(self.vocabulary).encode(), np.uint8),
            sizes=self.sizes,
            context_steps=np.diff(self.context, prepend=np.int32(0)),  # these compress far better
            word=self.word,
            log_prob=self.log_prob,
            backoff=self.backoff,
        )

    @classmethod
    def load(cls, path: Path | BinaryIO) -> "NgramTable":
        with np.load(path) as stored:
            vocabulary, sizes = stored["vocabulary"].tobytes().decode().split("\n"), stored["sizes"].tolist()
            context, word = stored["context_steps"].cumsum(dtype=np.int32), stored["word"].astype(np.int32)
            log_prob, backoff = stored["log_prob"].astype(np.float32), stored["backoff"].astype(np.float32)
        # The kernels do not check bounds.
        whole = len(context) == len(word) == len(log_prob) == len(backoff) == 1 + sum(sizes)
        if not whole or sizes[0] != len(vocabulary) or min(context.min(), word.min()) < 0:
            raise ValueError(f"{path} is not an n-gram table")
        if word.max() >= len(vocabulary) or (context[1:] >= np.arange(1, len(context))).any():
            raise ValueError(f"{path} is not an n-gram table")
        return cls(vocabulary, sizes, context, word, log_prob, backoff)
