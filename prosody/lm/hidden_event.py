"""The hidden-event language model (Kolář 7.1): an n-gram over words with boundary tokens between them.

For an n-gram model, all that matters of the past at word i is which of the last n - 1 words were followed
by a boundary. That pattern is the HMM's state: bit k is the event after word i - 1 - k.
"""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from prosody.lm import END, START
from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_BLOCK = 20_000


class LanguageModel(Protocol):
    @property
    def order(self) -> int: ...
    @property
    def ids(self) -> Any: ...
    def encode(self, tokens: Sequence[str]) -> Array: ...
    def score(self, ngrams: Array) -> Array: ...


def _history(state: int, length: int) -> tuple[int, ...]:
    """The tokens before a word in this state, as how many words back each is; 0 stands for a boundary."""
    tokens: list[int] = []
    for back in range(1, length + 1):
        tokens += [0, back] if state >> (back - 1) & 1 else [back]
    return tuple(tokens[:length][::-1])


def event_scores(model: LanguageModel, tokens: Sequence[str], boundary: str) -> Array:
    """scores[i, state] holds log P(word i | history) and log P(boundary | history, word i)."""
    length = model.order - 1
    states = max(2, 1 << length)
    # A model of one sentence a line predicts </s>, but knows only <s> as the history after it.
    mark, opener = model.encode([boundary, START if boundary == END else boundary])
    words = np.concatenate([np.full(length, -1), model.encode(tokens)])
    scores = np.empty((len(tokens), states, 2), np.float32)
    for first in range(0, len(tokens), _BLOCK):
        stop = min(first + _BLOCK, len(tokens))
        back = [words[length + first - n : length + stop - n] for n in range(length + 1)]
        marks, openers = np.full(stop - first, mark), np.full(stop - first, opener)
        known: dict[tuple[int, tuple[int, ...]], Array] = {}  # states share n-grams; each is looked up once
        for state in range(states):
            history = _history(state, length)
            ngram = [*(back[n] if n else openers for n in history), back[0]]
            for event, (key, columns) in enumerate([(history, ngram), (history[1:], [*ngram[1:], marks])]):
                if (event, key) not in known:
                    known[event, key] = model.score(np.column_stack(columns))
                scores[first:stop, state, event] = known[event, key]
    return scores


@kernel
def forward_backward(scores: Array, evidence: Array) -> Array:
    """P(boundary after word i | all words and prosody), exactly.

    `evidence[i]` is the weighted log-likelihood ratio of the prosody at word i, boundary against none
    (equation 7.28). The stream starts after a boundary, and nothing is assumed about what follows it.
    """
    size, states = scores.shape[0], scores.shape[1]
    weight = np.empty((size, states, 2))
    for i in range(size):
        peak = scores[i, :, 0].max()  # a factor common to all paths
        for state in range(states):
            word = scores[i, state, 0] - peak
            weight[i, state, 0] = np.exp(np.float64(word)) + 1e-200
            weight[i, state, 1] = np.exp(np.float64(word) + scores[i, state, 1] + evidence[i]) + 1e-200

    alpha = np.zeros((size + 1, states))
    alpha[0, 1] = 1.0
    for i in range(size):
        for state in range(states):
            for event in range(2):
                alpha[i + 1, (2 * state + event) % states] += alpha[i, state] * weight[i, state, event]
        alpha[i + 1] /= alpha[i + 1].sum()

    posteriors = np.empty(size)
    beta, earlier = np.ones(states), np.empty(states)
    for i in range(size - 1, -1, -1):
        boundary = total = 0.0
        for state in range(states):
            joint = alpha[i + 1, state] * beta[state]
            total += joint
            boundary += joint if state & 1 else 0.0
            following = 2 * state % states
            earlier[state] = weight[i, state, 0] * beta[following] + weight[i, state, 1] * beta[following + 1]
        posteriors[i] = boundary / total
        beta, earlier = earlier, beta
        beta /= beta.sum()
    return posteriors


def mixed(scores: Array, other: Array, share: float) -> Array:
    """The scores of two models interpolated, with `share` on the other."""
    return scores if share <= 0 else np.logaddexp(scores + np.log1p(-share), other + np.log(share), dtype=np.float32)
