"""What a text tells of two neighbouring words: how it uses each, and the forms that they would make if joined."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosody.compounds import GERMAN
from prosody.compounds.numbers import may_hold_number, number_parts
from prosody.compounds.strings import RowIndex
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import logit

CLASSES, FINE_CLASSES = 13, 48  # Berton's number, and ours; rare words have one more class, the last
# The columns for each word: its uses as a whole word, as any unit, before and after a joint, and as a noun;
# then its two classes.
COLUMNS = range(7)
WHOLE, UNIT, HEAD, TAIL, NOUN, CLASS, FINE_CLASS = COLUMNS
_USES = [WHOLE, UNIT, HEAD, TAIL, NOUN]
_PRIOR_JOINTS, _PRIOR_WHOLE_USES = 0.1, 0.5  # added to counts, for words that are rare or unknown
_LONG_PART = 10  # letters; longer parts are all alike
_FIRST_PART_ENDINGS = tuple(GERMAN.compounds.first_part_endings)


class PairInContext(NamedTuple):
    """Two neighbours that might be joined, and the words around them, which are empty at an edge."""

    before: str
    first: str
    second: str
    after: str


class JointFeatures(NamedTuple):
    matrix: Array
    is_in_number: Array  # also among the matrix's columns


def pairs_in_context(words: Sequence[str]) -> list[PairInContext]:
    return list(map(PairInContext, ["", *words], words, words[1:], [*words[2:], ""]))


def pair_hashes(pairs: Sequence[tuple[str, str]]) -> Array:
    return np.fromiter((zlib.crc32(f"{first} {second}".encode()) for first, second in pairs), np.uint32, len(pairs))


def joint_share(rows: Array, column: int) -> Array:
    """Berton's probability that a word heads (HEAD) or ends (TAIL) a compound."""
    return (rows[:, column] + _PRIOR_JOINTS) / (rows[:, UNIT] + 1)


def _any_is_number(*forms: str) -> bool:
    return may_hold_number("".join(forms)) and any(map(number_parts, forms))


@dataclass(frozen=True)
class JointCounts:
    words: list[str]
    table: Array
    apart: Array  # hashes of the pairs seen as two words, sorted
    class_pairs: Array  # the share of joints among the pairs of each two classes

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.words)

    @cached_property
    def _rows(self) -> Array:
        unknown = np.zeros(len(COLUMNS))
        unknown[CLASS], unknown[FINE_CLASS] = CLASSES, FINE_CLASSES
        return np.vstack([self.table, unknown]).astype(np.float32)

    @cached_property
    def _all_units(self) -> float:
        return float(self.table[:, UNIT].sum())

    def look_up(self, words: Sequence[str]) -> Array:
        return self._rows[self._index.rows_of(words)]

    def unigram_cost(self, words: Sequence[str]) -> float:
        """The negative log-probability of the words, each on its own."""
        return float(np.log(self._all_units / (1 + self.look_up(words)[:, UNIT])).sum())

    def class_share(self, first: Array, second: Array) -> Array:
        """The probability of a joint in Berton's word-class model, for rows from `look_up`."""
        return self.class_pairs[first[:, CLASS].astype(int), second[:, CLASS].astype(int)]

    def features(self, pairs: Sequence[PairInContext]) -> JointFeatures:
        neighbours = [self.look_up(words) for words in zip(*pairs)]
        before, first, second, after = neighbours
        joined = [pair.first + pair.second for pair in pairs]
        with_before = [pair.before + word if pair.before else "" for pair, word in zip(pairs, joined)]
        with_after = [word + pair.after if pair.after else "" for pair, word in zip(pairs, joined)]
        is_in_number = np.array(list(map(_any_is_number, joined, with_before, with_after)))
        shares = [
            joint_share(first, HEAD),
            joint_share(second, TAIL),
            self.class_share(first, second),
            joint_share(before, HEAD),
            joint_share(after, TAIL),
        ]
        columns = [
            *(np.log1p(self.look_up(forms)[:, WHOLE]) for forms in (joined, with_before, with_after)),
            find_sorted(self.apart, pair_hashes([(pair.first, pair.second) for pair in pairs])) >= 0,
            is_in_number,
            logit(np.column_stack(shares)),
            np.log1p(first[:, _USES]),
            np.log1p(second[:, _USES]),
            np.minimum([[len(pair.first), len(pair.second)] for pair in pairs], _LONG_PART),
            *(word[:, NOUN] / (word[:, WHOLE] + _PRIOR_WHOLE_USES) for word in neighbours),
            [pair.first.endswith(_FIRST_PART_ENDINGS) for pair in pairs],
            *(word[:, FINE_CLASS, None] == np.arange(FINE_CLASSES + 1) for word in neighbours),
        ]
        return JointFeatures(np.column_stack(columns).astype(np.float32, order="C"), is_in_number)
