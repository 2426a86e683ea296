"""Deciding whether two neighbouring words are parts of one compound, seen before or not."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, repeat
from pathlib import Path
from typing import Any

import numpy as np

from prosody.compounds.numbers import number_parts
from prosody.compounds.selection import Splits
from prosody.compounds.splitter import pack, unpack
from prosody.plumbing.arrays import Array, find_sorted
from prosody.plumbing.logistic import logit
from prosody.plumbing.small_network import SmallNetwork

CLASSES, FINE_CLASSES = 13, 48  # Berton's number, and ours
PAUSES = np.array([0.02, 0.15])
METHODS = ("classifier", "head-tail", "classes")
Window = tuple[str, str, str, str]  # the word before, the two words, and the word after; empty at an edge
# The columns for each word: its uses as a whole word, as any unit, before and after a joint, and as a noun;
# then its two classes.
WHOLE, UNIT, HEAD, TAIL, NOUN, CLASS, FINE_CLASS = range(7)
_FOLDS = 4
_SAMPLE, _BLOCK = 400_000, 20_000
_IS_NUMBER, _NUMBER = 4, 4.0  # the feature that marks parts of a number word, and their least log-odds


def windows(words: Sequence[str]) -> list[Window]:
    return list(zip(["", *words], words, words[1:], [*words[2:], ""]))


def noun_counts(cased: Iterable[Sequence[str]]) -> Counter[str]:
    """How often each word is capitalised inside a sentence, in lower case."""
    return Counter(word.lower() for sentence in cased for word in sentence[1:] if word.istitle())


def _pair_keys(pairs: Sequence[tuple[str, str]]) -> Array:
    return np.fromiter((zlib.crc32(f"{first} {second}".encode()) for first, second in pairs), np.uint32, len(pairs))


@dataclass(frozen=True)
class Joiner:
    words: list[str]
    table: Array
    apart: Array  # hashes of the pairs seen as two words, sorted
    class_pairs: Array  # the share of joints among the pairs of each two classes
    network: SmallNetwork | None = None
    # A bias where the pause is known, and then a weight for each of PAUSES.
    pause_weights: Array = field(default_factory=lambda: np.array([0.0, -1.0, -3.0]))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words))))

    @cached_property
    def _values(self) -> Array:
        return np.vstack([self.table, [0, 0, 0, 0, 0, CLASSES, FINE_CLASSES]]).astype(np.float32)

    def look_up(self, words: Sequence[str]) -> Array:
        return self._values[np.fromiter(map(self._rows.get, words, repeat(-1)), np.int64, len(words))]

    def _shares(self, first: Array, second: Array) -> Array:
        """Berton's probabilities of heading and of ending a compound, and that of his word-class model."""
        head, tail = ((word[:, column] + 0.1) / (word[:, UNIT] + 1) for word, column in ((first, HEAD), (second, TAIL)))
        return np.column_stack(
            [head, tail, self.class_pairs[first[:, CLASS].astype(int), second[:, CLASS].astype(int)]]
        )

    def features(self, found: Sequence[Window]) -> Array:
        sides = [self.look_up(words) for words in zip(*found)]
        joined = [
            [a + b for _, a, b, _ in found],
            [p and p + a + b for p, a, b, _ in found],
            [n and a + b + n for _, a, b, n in found],
        ]
        numbers = [
            ("und" in (both := "".join(row)) or "tausend" in both) and any(map(number_parts, row))
            for row in zip(*joined)
        ]
        return np.column_stack(
            [
                *(np.log1p(self.look_up(words)[:, WHOLE]) for words in joined),
                find_sorted(self.apart, _pair_keys([window[1:3] for window in found])) >= 0,
                numbers,
                logit(self._shares(sides[1], sides[2])),
                logit(self._shares(sides[0], sides[3])[:, :2]),
                *(np.log1p(side[:, :CLASS]) for side in sides[1:3]),
                np.minimum([[len(a), len(b)] for _, a, b, _ in found], 10),
                *(side[:, NOUN] / (side[:, WHOLE] + 0.5) for side in sides),
                [a.endswith(("ungs", "eits", "afts", "ions")) for _, a, _, _ in found],
                *(side[:, FINE_CLASS, None] == np.arange(FINE_CLASSES + 1) for side in sides),
            ]
        ).astype(np.float32)

    def log_odds(self, found: Sequence[Window], pauses: Array | None = None, method: str = "classifier") -> Array:
        """That the two middle words of each window are joined. `pauses` are the seconds between them."""
        if not found:
            return np.zeros(0)
        if method != "classifier":
            shares = self._shares(*(self.look_up([window[place] for window in found]) for place in (1, 2)))
            return logit(np.sqrt(shares[:, 0] * shares[:, 1]) if method == "head-tail" else shares[:, 2])
        assert self.network is not None
        blocks = (self.features(found[at : at + _BLOCK]) for at in range(0, len(found), _BLOCK))
        odds = np.concatenate(
            [
                np.maximum(self.network.log_odds(block), np.where(block[:, _IS_NUMBER], _NUMBER, -np.inf))
                for block in blocks
            ]
        )
        return odds if pauses is None else odds + pause_features(pauses) @ self.pause_weights

    @classmethod
    def count(
        cls, sentences: Sequence[Sequence[str]], splits: Splits, nouns: Counter[str], classings: list[dict[str, int]]
    ) -> "Joiner":
        classes = classings[0]
        whole = Counter(word for sentence in sentences for word in sentence)
        columns: list[Counter[str]] = [whole, Counter(), Counter(), Counter()]
        joints, pairs = np.zeros((2, CLASSES + 1, CLASSES + 1))
        for word, count in whole.items():
            parts = splits.get(word, [word])
            for column, chosen in zip(columns[1:], (parts, parts[:-1], parts[1:])):
                column.update(dict.fromkeys(chosen, count))
            for first, second in zip(parts, parts[1:]):
                joints[classes.get(first, CLASSES), classes.get(second, CLASSES)] += count
        apart: Counter[tuple[str, str]] = Counter()
        for (first, second), count in Counter(
            pair for sentence in sentences for pair in zip(sentence, sentence[1:])
        ).items():
            first, second = splits.get(first, [first])[-1], splits.get(second, [second])[0]
            pairs[classes.get(first, CLASSES), classes.get(second, CLASSES)] += count
            # Only pairs that could be mistaken for a compound are worth their room.
            if (
                first + second in whole
                or 50 * columns[HEAD][first] > columns[UNIT][first]
                and 50 * columns[TAIL][second] > columns[UNIT][second]
            ):
                apart[first, second] += count
        words = sorted(whole | columns[UNIT])
        counted = [[column[word] for word in words] for column in (*columns, nouns)]
        classed = [[own.get(word, rare) for word in words] for own, rare in zip(classings, (CLASSES, FINE_CLASSES))]
        table = np.array(counted + classed).T
        return cls(words, table, np.unique(_pair_keys(list(apart))), (joints + 0.01) / (joints + pairs + 1))

    @classmethod
    def fit(cls, cased: Sequence[Sequence[str]], splits: Splits) -> "Joiner":
        """The classifier learns from text that the counts have not seen, so it meets unseen compounds."""
        from prosody.training.classes import induce_classes

        sentences = [[word.lower() for word in sentence] for sentence in cased]
        units = [[part for word in sentence for part in splits.get(word, (word,))] for sentence in sentences]
        classings = [
            {word: n - 2 for word, n in induce_classes(units, size).items()} for size in (CLASSES, FINE_CLASSES)
        ]
        held_out = np.arange(len(sentences)) // 200 % _FOLDS == 0  # in runs, as a topic's compounds come together
        counts = cls.count(
            list(compress(sentences, ~held_out)), splits, noun_counts(compress(cased, ~held_out)), classings
        )
        found: list[Window] = []
        truth: list[bool] = []
        for number in np.random.default_rng(0).permutation(np.flatnonzero(held_out)).tolist():
            if len(truth) < _SAMPLE:
                found += windows(units[number])
                truth += [at > 0 for word in sentences[number] for at in range(len(splits.get(word, (word,))))][1:]
        network = SmallNetwork.fit(counts.features(found), np.array(truth), 48, 0.01, 8)
        return replace(cls.count(sentences, splits, noun_counts(cased), classings), network=network)

    def save(self, folder: Path) -> None:
        assert self.network is not None
        arrays: dict[str, Any] = {
            "apart": self.apart,
            "class_pairs": self.class_pairs,
            "pause_weights": self.pause_weights,
        }
        np.savez_compressed(
            folder / "counts.npz", words=pack(self.words), table=self.table.T.astype(np.int32, "C"), **arrays
        )
        self.network.save(folder / "network.npz")

    @classmethod
    def load(cls, folder: Path) -> "Joiner":
        with np.load(folder / "counts.npz") as stored:
            arrays = stored["table"].T, stored["apart"], stored["class_pairs"]
            return cls(
                unpack(stored["words"]), *arrays, SmallNetwork.load(folder / "network.npz"), stored["pause_weights"]
            )


def pause_features(pauses: Array) -> Array:
    """All zero where the pause is unknown."""
    return np.column_stack([~np.isnan(pauses), pauses[:, None] > PAUSES]).astype(float)
