"""Splitting compounds. A small network judges each cut from how the text uses the strings on its two sides."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosody.compounds.cut_features import StringCounts
from prosody.compounds.numbers import may_hold_number, number_parts
from prosody.compounds.selection import Splits
from prosody.compounds.strings import pack, unpack
from prosody.plumbing.arrays import Array
from prosody.plumbing.small_network import SmallNetwork

MAX_LENGTH = 80  # letters; a longer string stays whole
SURE = 0.5  # the log-odds above which a split is good enough to rewrite a recogniser's vocabulary with
_SHORTEST_COMPOUND, _SHORTEST_INNER_COMPOUND = 5, 7
_BATCH = 5000
_INNER = -2.5  # the least log-odds for splitting a part again


@dataclass(frozen=True)
class Splitter:
    counts: StringCounts
    network: SmallNetwork
    threshold: float = 0.0  # log-odds

    def best_cuts(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Each word's likeliest cut and its log-odds."""
        cuts = self.counts.cuts(words)
        odds = self.network.log_odds(cuts.features)
        order = np.argsort(odds)  # the last assignment wins
        best_place, best_odds = np.zeros(len(words), int), np.full(len(words), -np.inf)
        best_place[cuts.word[order]] = cuts.place[order]
        best_odds[cuts.word[order]] = odds[order]
        return best_place, best_odds

    def _split_lower(self, words: list[str], threshold: float) -> Splits:
        if not words:
            return {}
        places, odds = self.best_cuts(words)
        halves = {
            word: (word[:place], word[place:])
            for word, place, is_compound in zip(words, places.tolist(), (odds > threshold).tolist())
            if is_compound
        }
        long_halves = {half for pair in halves.values() for half in pair if len(half) >= _SHORTEST_INNER_COMPOUND}
        inner = self._split_lower(list(long_halves), max(threshold, _INNER))
        splits = {word: inner.get(left, [left]) + inner.get(right, [right]) for word, (left, right) in halves.items()}
        return splits | {word: parts for word in filter(may_hold_number, words) if (parts := number_parts(word))}

    def split(self, words: Sequence[str], threshold: float | None = None) -> list[list[str]]:
        """Each word's parts, which spell it. A linking element stays on the part before it, as does a hyphen."""
        threshold = self.threshold if threshold is None else threshold
        pieces = {piece for word in words for piece in word.lower().split("-")}
        candidates = sorted(piece for piece in pieces if _SHORTEST_COMPOUND <= len(piece) <= MAX_LENGTH)
        splits: Splits = {}
        for first in range(0, len(candidates), _BATCH):
            splits |= self._split_lower(candidates[first : first + _BATCH], threshold)
        return [_as_spelled(word, splits) for word in words]

    def save(self, folder: Path) -> None:
        strings, columns = pack(self.counts.strings), self.counts.table.T.copy()  # columns compress better
        np.savez_compressed(folder / "strings.npz", strings=strings, table=columns, threshold=self.threshold)
        self.network.save(folder / "network.npz")

    @classmethod
    def load(cls, folder: Path) -> "Splitter":
        with np.load(folder / "strings.npz") as stored:
            counts = StringCounts(unpack(stored["strings"]), stored["table"].T.copy())
            return cls(counts, SmallNetwork.load(folder / "network.npz"), float(stored["threshold"]))


def _as_spelled(word: str, splits: Splits) -> list[str]:
    """The word's parts in its own case, given the splits of lower-case words without hyphens."""
    if "-" in word.strip("-") and not word.startswith("-") and len(word) <= MAX_LENGTH:
        first, _, rest = word.partition("-")
        *parts, last = _as_spelled(first, splits)
        return [*parts, last + "-", *_as_spelled(rest, splits)]
    lower = word.lower()
    if lower not in splits or len(lower) != len(word):
        return [word]
    parts, start = [], 0
    for part in splits[lower]:
        parts.append(word[start : start + len(part)])
        start += len(part)
    return parts
