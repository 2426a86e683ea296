"""Training the joiner on a text whose compounds a splitter has found."""

from collections import Counter
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from prosody.compounds.joiner import Joiner, pause_features
from prosody.compounds.joint_features import (
    CLASS,
    CLASSES,
    COLUMNS,
    FINE_CLASS,
    FINE_CLASSES,
    HEAD,
    NOUN,
    TAIL,
    UNIT,
    WHOLE,
    JointCounts,
    PairInContext,
    pair_hashes,
    pairs_in_context,
)
from prosody.compounds.selection import Splits, rewritten
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import fit_offsets
from prosody.training.classes import induce_classes
from prosody.training.compounds.network import fit_network
from prosody.training.compounds.text import Sentences, lowered, noun_counts, word_counts
from prosody.training.folds import assign_folds

_FOLDS = 4
_RUN = 200  # sentences that are held out together, as a topic's compounds come together
_MOST_PAIRS = 400_000
_RESERVED_CLASSES = 2  # `induce_classes` keeps its first two for boundaries and rare words
_USES_PER_JOINT = 50  # a word with fewer uses for each of its joints is a likely part
_PRIOR_JOINTS = 0.01
_PAUSE_VARIANCE = 1.0


class _Classes(NamedTuple):
    coarse: dict[str, int]
    fine: dict[str, int]

    def pair(self, first: str, second: str) -> tuple[int, int]:
        return self.coarse.get(first, CLASSES), self.coarse.get(second, CLASSES)


def _induced(units: Sentences, count: int) -> dict[str, int]:
    return {word: number - _RESERVED_CLASSES for word, number in induce_classes(units, count).items()}


def _pairs_apart(sentences: Sentences, splits: Splits) -> Counter[tuple[str, str]]:
    """The units that meet where one word ends and the next begins."""
    word_pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    apart: Counter[tuple[str, str]] = Counter()
    for (first, second), count in word_pairs.items():
        apart[splits.get(first, [first])[-1], splits.get(second, [second])[0]] += count
    return apart


def _count(cased: Sentences, splits: Splits, classes: _Classes) -> JointCounts:
    whole = word_counts(cased)
    units, heads, tails = Counter[str](), Counter[str](), Counter[str]()
    joined_classes, apart_classes = np.zeros((2, CLASSES + 1, CLASSES + 1))
    for word, count in whole.items():
        parts = splits.get(word, [word])
        units.update(dict.fromkeys(parts, count))
        heads.update(dict.fromkeys(parts[:-1], count))
        tails.update(dict.fromkeys(parts[1:], count))
        for first, second in pairwise(parts):
            joined_classes[classes.pair(first, second)] += count

    mistakable = []  # only pairs that could be taken for a compound are worth their room
    for (first, second), count in _pairs_apart(lowered(cased), splits).items():
        apart_classes[classes.pair(first, second)] += count
        often_heads = _USES_PER_JOINT * heads[first] > units[first]
        often_ends = _USES_PER_JOINT * tails[second] > units[second]
        if first + second in whole or (often_heads and often_ends):
            mistakable.append((first, second))

    words = sorted(whole | units)
    table = np.zeros((len(words), len(COLUMNS)), int)
    for column, counts in {WHOLE: whole, UNIT: units, HEAD: heads, TAIL: tails, NOUN: noun_counts(cased)}.items():
        table[:, column] = [counts[word] for word in words]
    table[:, CLASS] = [classes.coarse.get(word, CLASSES) for word in words]
    table[:, FINE_CLASS] = [classes.fine.get(word, FINE_CLASSES) for word in words]
    class_pairs = (joined_classes + _PRIOR_JOINTS) / (joined_classes + apart_classes + 1)
    return JointCounts(words, table, np.unique(pair_hashes(mistakable)), class_pairs)


def _labelled_pairs(sentences: Sentences, splits: Splits) -> tuple[list[PairInContext], Array]:
    """The pairs of units in a sample of the sentences, and whether each is joined."""
    pairs: list[PairInContext] = []
    is_joined: list[bool] = []
    for number in np.random.default_rng(0).permutation(len(sentences)):
        if len(pairs) >= _MOST_PAIRS:
            break
        sentence = sentences[number]
        continues_word = [place > 0 for word in sentence for place in range(len(splits.get(word, [word])))]
        pairs += pairs_in_context(rewritten(sentence, splits))
        is_joined += continues_word[1:]
    return pairs, np.array(is_joined)


def fit_joiner(cased: Sentences, splits: Splits) -> Joiner:
    """The network learns from text that the counts have not seen, so it meets unseen compounds."""
    sentences = lowered(cased)
    folds = np.array(assign_folds([number // _RUN for number in range(len(sentences))], _FOLDS))
    is_held_out = folds == 0
    pairs, is_joined = _labelled_pairs(list(compress(sentences, is_held_out)), splits)
    if not is_joined.any():
        raise ProsodyError("the joiner found no compounds to learn from; give it more text")
    units = [rewritten(sentence, splits) for sentence in sentences]
    classes = _Classes(_induced(units, CLASSES), _induced(units, FINE_CLASSES))
    other_counts = _count(list(compress(cased, ~is_held_out)), splits, classes)
    network = fit_network(other_counts.features(pairs).matrix, is_joined, size=48, penalty=0.01, epochs=8)
    return Joiner(_count(cased, splits, classes), network)


def with_pause_weights(joiner: Joiner, pairs: list[PairInContext], pauses: Array, is_joined: Array) -> Joiner:
    """Learn from recognised speech how much a pause speaks against a joint."""
    change = fit_offsets(pause_features(pauses), joiner.log_odds(pairs, pauses), is_joined, _PAUSE_VARIANCE)
    return replace(joiner, pause_weights=joiner.pause_weights + change)
