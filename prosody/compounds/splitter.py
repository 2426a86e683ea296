"""Splitting compounds. A small network judges each cut from how the text uses the strings on its two sides."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path

import numpy as np

from prosody.compounds.gold import SUFFIXES, Gold
from prosody.compounds.numbers import number_parts
from prosody.plumbing.arrays import Array
from prosody.plumbing.small_network import SmallNetwork

MAX_LENGTH = 80  # letters; a longer string stays whole
_SHORTEST = 2
_BATCH = 5000
_INNER = -2.5  # the least log-odds for splitting a part again
_LINKERS = ("s", "es", "n", "en", "e", "er", "ens", "nen")
# The columns for each string: counts as a word and as a noun, as the stem of a word, as the beginning and the
# ending of words whose rest is a word, and of any words.
WORD, NOUN, STEM, OPENS, CLOSES, STARTS, ENDS = range(7)
_NO_HEADS = sorted(
    {
        suffix + ending
        for suffix in (*SUFFIXES, "erin", "istin")
        for ending in ("", "e", "en", "s", "nen", "er", "es", "em")
    }
    - {"leine", "leinen"}
)
_SHORT_PARTS = ["ei", "öl", "au", "ur", "ex"]  # all other strings of two letters are accidents
_EDGE = 4  # letters on each side of a cut


def pack(strings: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n")


def _stems(word: str) -> list[str]:
    """The forms that a word can take as the first part of a compound."""
    forms = [word + linker for linker in _LINKERS]
    return forms + [word[: -len(ending)] for ending in ("e", "en", "n") if word.endswith(ending) and len(word) > 4]


def _statistics(
    counts: Mapping[str, int], nouns: Mapping[str, int], known: Mapping[str, int]
) -> tuple[list[str], Array]:
    """`counts` are by lower-case word, and `nouns` count the capitalised uses inside sentences."""
    columns: list[Counter[str]] = [Counter(counts), Counter(nouns), *(Counter() for _ in range(5))]
    stems: Counter[str] = Counter()
    for word, count in counts.items():
        for stem in _stems(word) if len(word) > 2 else []:
            stems[stem] = max(stems[stem], count)
    for word in counts:
        for size in range(2, min(_EDGE, len(word)) + 1):
            columns[STARTS][word[:size]] += 1
            columns[ENDS][word[-size:]] += 1
        for cut in range(_SHORTEST, len(word) - _SHORTEST + 1):
            left, right = word[:cut], word[cut:]
            columns[OPENS][left] += len(right) > 3 and nouns.get(right, 0) > 1
            columns[CLOSES][right] += cut > 3 and (nouns.get(left, 0) > 1 or stems[left] > 10)
    columns[OPENS], columns[CLOSES] = +columns[OPENS], +columns[CLOSES]
    common = {word for word, count in counts.items() if count > 1 or len(word) < 12} | set(known)
    strings = sorted(
        common.union(columns[STARTS], columns[ENDS], *(columns[n] for n in (OPENS, CLOSES)))
        | {s for s, n in stems.items() if n > 30}
    )
    columns[STEM] = stems
    table = np.array([[column[string] for string in strings] for column in columns]).T
    return strings, np.rint(8 * np.log1p(table)).astype(np.uint8)


@dataclass(frozen=True)
class Splitter:
    strings: list[str]
    table: Array  # eight times the logarithm of each count
    network: SmallNetwork
    threshold: float = 0.0  # log-odds

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.strings, range(len(self.strings))))

    @cached_property
    def _values(self) -> Array:
        return np.vstack([self.table, np.zeros(self.table.shape[1], np.uint8)])

    @cached_property
    def _listed(self) -> Array:
        """Which strings are suffixes, and which are short parts."""
        marked = np.zeros((2, len(self._values)), bool)
        marked[0, self._look_up(_NO_HEADS)] = marked[1, self._look_up(_SHORT_PARTS)] = True
        marked[:, -1] = False
        return marked

    def _look_up(self, strings: Iterable[str]) -> Array:
        return np.fromiter(map(self._rows.get, strings, repeat(-1)), np.int64)

    def cut_features(self, words: Sequence[str]) -> tuple[Array, Array, Array]:
        """Each cut with a known string on one side: its word's index, its place, and its features."""
        sizes = np.fromiter(map(len, words), np.int64, len(words))
        counts = np.maximum(sizes - 2 * _SHORTEST + 1, 0)
        owner = np.repeat(np.arange(len(words)), counts)
        place = np.arange(len(owner)) - np.repeat(np.cumsum(counts) - counts, counts) + _SHORTEST
        left = self._look_up([word[:cut] for word in words for cut in range(_SHORTEST, len(word) - _SHORTEST + 1)])
        right = self._look_up([word[cut:] for word in words for cut in range(_SHORTEST, len(word) - _SHORTEST + 1)])
        values = self._values
        likely = ((values[left, OPENS] > 8) & (place > 2)) | ((values[right, NOUN] > 0) & (sizes[owner] - place > 2))
        likely |= (values[left, WORD] | values[left, STEM] > 0) & (values[right, WORD] > 0)
        is_suffix, is_short_part = self._listed
        likely &= ((place > 2) | is_short_part[left]) & ((sizes[owner] - place > 2) | is_short_part[right])
        kept = np.flatnonzero(likely & ~is_suffix[right])
        owner, place, left, right = owner[kept], place[kept], left[kept], right[kept]
        cuts = [(words[number], cut) for number, cut in zip(owner.tolist(), place.tolist())]
        before = self._look_up([word[max(cut - _EDGE, 0) : cut] for word, cut in cuts])
        after = self._look_up([word[cut : cut + _EDGE] for word, cut in cuts])
        lengths = np.minimum([place, sizes[owner] - place], 10).T
        parts = (
            values[left, :STARTS],
            values[right, :STARTS],
            values[self._look_up(words)[owner], :STARTS],
            values[before, ENDS:],
            values[after, STARTS:ENDS],
        )
        return (
            owner,
            place,
            np.hstack([*parts, lengths, lengths < 3, lengths < 4, sizes[owner, None]], dtype=np.float32),
        )

    def best_cuts(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Each word's likeliest cut and its log-odds."""
        owner, place, features = self.cut_features(words)
        odds = self.network.log_odds(features)
        order = np.argsort(odds)  # the last assignment wins
        cuts, best = np.zeros(len(words), int), np.full(len(words), -np.inf)
        cuts[owner[order]], best[owner[order]] = place[order], odds[order]
        return cuts, best

    def _split_lower(self, words: list[str], threshold: float) -> dict[str, list[str]]:
        if not words:
            return {}
        cuts, odds = self.best_cuts(words)
        halves = {
            word: (word[:cut], word[cut:])
            for word, cut, split in zip(words, cuts.tolist(), (odds > threshold).tolist())
            if split
        }
        inner = self._split_lower(
            list({half for pair in halves.values() for half in pair if len(half) > 6}), max(threshold, _INNER)
        )
        parts = {word: inner.get(left, [left]) + inner.get(right, [right]) for word, (left, right) in halves.items()}
        return parts | {
            word: found for word in words if ("und" in word or "tausend" in word) and (found := number_parts(word))
        }

    def split(self, words: Sequence[str], threshold: float | None = None) -> list[list[str]]:
        """Each word's parts, which spell it. A linking element stays on the part before it, as does a hyphen."""
        lower = [word.lower() for word in words]
        pieces = list({piece for word in lower for piece in word.split("-") if 4 < len(piece) <= MAX_LENGTH})
        found: dict[str, list[str]] = {}
        for first in range(0, len(pieces), _BATCH):
            found |= self._split_lower(
                sorted(pieces[first : first + _BATCH]), self.threshold if threshold is None else threshold
            )
        return [_respelled(word, key, found) for word, key in zip(words, lower)]

    @classmethod
    def fit(cls, counts: Mapping[str, int], nouns: Mapping[str, int], gold: Gold) -> "Splitter":
        """Frequent words that are no nouns are taken as simple too: verbs with particles are to stay whole."""
        lemmas = Counter(half for word, cut in gold.cuts.items() for half in (word[:cut], word[cut:]))
        splitter = cls(*_statistics(counts, nouns, lemmas), SmallNetwork(*np.zeros((4, 1))))
        plain = [
            word
            for word, count in counts.items()
            if count >= 20 and nouns.get(word, 0) < count / 4 and not number_parts(word)
        ]
        inflected = [
            word + ending for word in sorted(gold.simple) for ending in _LINKERS if counts.get(word + ending, 0) > 2
        ]
        cuts = gold.cuts | {w + e: cut for w, cut in gold.cuts.items() for e in _LINKERS if counts.get(w + e, 0) > 0}
        words = list(dict.fromkeys([*cuts, *sorted(gold.simple), *inflected, *plain]))
        owner, place, features = splitter.cut_features(words)
        gold_cut = np.array([cuts.get(word, 0) for word in words])[owner]
        truth = gold_cut == place
        # A gold row gives one cut. In a word of three parts the other is right too, so a first network picks
        # out such cuts, and the second does not learn from them.
        first = SmallNetwork.fit(features, truth, 24, 0.02, 15)
        kept = ~((gold_cut > 0) & (np.abs(place - gold_cut) >= 3) & (first.log_odds(features) > -3))
        return replace(splitter, network=SmallNetwork.fit(features[kept], truth[kept], 24, 0.02, 30, members=3))

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / "strings.npz", strings=pack(self.strings), table=self.table.T.copy(), threshold=self.threshold
        )
        self.network.save(folder / "network.npz")

    @classmethod
    def load(cls, folder: Path) -> "Splitter":
        with np.load(folder / "strings.npz") as stored:
            return cls(
                unpack(stored["strings"]),
                stored["table"].T.copy(),
                SmallNetwork.load(folder / "network.npz"),
                float(stored["threshold"]),
            )


def _respelled(word: str, lower: str, found: Mapping[str, list[str]]) -> list[str]:
    if "-" in word.strip("-"):
        first, _, rest = word.partition("-") if word[0] != "-" else (word, "", "")
        if rest and len(word) <= MAX_LENGTH:
            *parts, last = _respelled(first, first.lower(), found)
            return [*parts, last + "-", *_respelled(rest, rest.lower(), found)]
    if lower not in found or len(lower) != len(word):
        return [word]
    parts, at = [], 0
    for part in found[lower]:
        parts.append(word[at : (at := at + len(part))])
    return parts
