"""Where a word might be cut, and how a text uses the strings on the two sides of each cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosody.compounds import GERMAN
from prosody.compounds.strings import UNKNOWN_ROW, RowIndex
from prosody.plumbing.arrays import Array

SHORTEST_PART = 2  # letters
EDGE = 4  # the letters on each side of a cut that are looked up on their own
LOG_SCALE = 8  # a count is stored in a byte, as this many times log(1 + count)
# The columns for each string: counts as a word and as a noun, as the stem of a word, as the beginning and the
# ending of words whose rest is a word, and of any words.
COLUMNS = range(7)
WORD, NOUN, STEM, OPENS, CLOSES, STARTS, ENDS = COLUMNS
_AS_A_PART = [WORD, NOUN, STEM, OPENS, CLOSES]
_OPENS_SEVERAL = 8  # as stored; two words give 9
_LONG_PART = 10  # letters; longer parts are all alike


class Cuts(NamedTuple):
    word: Array  # its index
    place: Array  # the letters before the cut
    features: Array


def _inflected_suffixes() -> set[str]:
    rules = GERMAN.compounds
    suffixes, endings = (*rules.suffixes, *rules.suffix_chains), ("", *rules.inflections)
    return {suffix + ending for suffix in suffixes for ending in endings} - set(rules.not_suffixes)


def places_in(word: str) -> range:
    return range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)


@dataclass(frozen=True)
class StringCounts:
    strings: list[str]
    table: Array

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self.strings)

    @cached_property
    def _counts(self) -> Array:
        return np.vstack([self.table, np.zeros(len(COLUMNS), np.uint8)])

    def _marked(self, strings: set[str]) -> Array:
        marked = np.zeros(len(self._counts), bool)
        marked[self._index.rows_of(strings)] = True
        marked[UNKNOWN_ROW] = False
        return marked

    @cached_property
    def _is_suffix(self) -> Array:
        return self._marked(_inflected_suffixes())

    @cached_property
    def _is_short_part(self) -> Array:
        return self._marked(set(GERMAN.compounds.short_parts))

    def _is_plausible(self, left: Array, right: Array, left_size: Array, right_size: Array) -> Array:
        """`left` and `right` are the rows of the strings on the two sides of each cut."""
        counts = self._counts
        left_is_long, right_is_long = left_size > SHORTEST_PART, right_size > SHORTEST_PART
        opens_compounds = (counts[left, OPENS] > _OPENS_SEVERAL) & left_is_long
        ends_in_noun = (counts[right, NOUN] > 0) & right_is_long
        both_are_words = ((counts[left, WORD] > 0) | (counts[left, STEM] > 0)) & (counts[right, WORD] > 0)
        are_parts = (left_is_long | self._is_short_part[left]) & (right_is_long | self._is_short_part[right])
        return (opens_compounds | ends_in_noun | both_are_words) & are_parts & ~self._is_suffix[right]

    def cuts(self, words: Sequence[str]) -> Cuts:
        """The plausible cuts of all the words."""
        rows_of, counts = self._index.rows_of, self._counts
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        cuts_in_word = np.maximum(sizes - 2 * SHORTEST_PART + 1, 0)
        owner = np.repeat(np.arange(len(words)), cuts_in_word)
        first_cut = np.cumsum(cuts_in_word) - cuts_in_word
        place = np.arange(len(owner)) - first_cut[owner] + SHORTEST_PART
        left = rows_of([word[:cut] for word in words for cut in places_in(word)])
        right = rows_of([word[cut:] for word in words for cut in places_in(word)])

        kept = np.flatnonzero(self._is_plausible(left, right, place, sizes[owner] - place))
        owner, place, left, right = owner[kept], place[kept], left[kept], right[kept]
        cut_words = [(words[number], cut) for number, cut in zip(owner.tolist(), place.tolist())]
        letters_before = rows_of([word[max(cut - EDGE, 0) : cut] for word, cut in cut_words])
        letters_after = rows_of([word[cut : cut + EDGE] for word, cut in cut_words])
        part_sizes = np.minimum([place, sizes[owner] - place], _LONG_PART).T
        features = [
            counts[left][:, _AS_A_PART],
            counts[right][:, _AS_A_PART],
            counts[rows_of(words)[owner]][:, _AS_A_PART],
            counts[letters_before, ENDS],
            counts[letters_after, STARTS],
            part_sizes,
            part_sizes == SHORTEST_PART,
            part_sizes <= SHORTEST_PART + 1,
            sizes[owner],
        ]
        return Cuts(owner, place, np.column_stack(features).astype(np.float32, order="C"))
