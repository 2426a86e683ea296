"""A part-of-speech tagger for what recognisers write: lower case, no punctuation, no sentence ends.

It is an averaged perceptron over each word's spelling and its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosody.errors import ProsodyError, at_line
from prosody.features.templates import frequent_keys, hashed
from prosody.files import PathLike, read_lines
from prosody.kernels import kernel
from prosody.lookup import find_sorted
from prosody.transcript import Array
from prosody.words import token_of

_EPOCHS = 5
_BLOCK = 4096
# The ending (or whole word, for 0) that is looked at, and at which offsets.
_VIEWS = {0: (-2, -1, 0, 1, 2), 1: (0,), 2: (-1, 0, 1), 3: (-1, 0, 1), 4: (0,)}


def conllu_sentences(path: PathLike) -> Iterator[list[list[str]]]:
    """Each sentence's rows, without multi-word ranges and empty nodes."""
    rows: list[list[str]] = []
    for number, line in enumerate([*read_lines(path), ""], 1):
        if not line.strip() and rows:
            yield rows
            rows = []
        elif line.strip() and not line.startswith("#"):
            if len(fields := line.rstrip("\n").split("\t")) != 10:
                raise at_line(path, number, "expected CoNLL-U's ten tab-separated fields")
            rows += [fields] * fields[0].isdigit()


def read_conllu(paths: Sequence[PathLike], column: str, length: int | None) -> tuple[list[str], list[str]]:
    """Tokens and their tags (`upos` or `xpos`, cut to a length), as one stream without punctuation."""
    if column not in ("upos", "xpos"):
        raise ProsodyError("a tagger's `column` must be upos or xpos")
    rows = [row for path in paths for sentence in conllu_sentences(path) for row in sentence if token_of(row[1])]
    rows = [row for row in rows if row[3] != "PUNCT"]
    return [token_of(row[1]) for row in rows], [row[3 if column == "upos" else 4][:length] for row in rows]


def _keys(tokens: Sequence[str]) -> Array:
    columns = [hashed([f"^{token[:2]}" for token in tokens])]
    for size, offsets in _VIEWS.items():
        padded = np.pad(hashed([f"{size}{token[-size:]}" for token in tokens]), 2)
        columns += [padded[2 + offset : 2 + offset + len(tokens)] + np.uint64(offset + 2) for offset in offsets]
    return np.column_stack(columns)


@kernel
def _perceptron(columns: Array, truth: Array, order: Array, features: int, tags: int) -> Array:
    weights, weighted = np.zeros((features + 1, tags), np.float32), np.zeros((features + 1, tags), np.float32)
    for step, row in enumerate(order):
        scores = np.zeros(tags, np.float32)
        for feature in columns[row]:
            scores += weights[feature]
        scores[truth[row]] -= 1  # a margin
        guess = scores.argmax()
        if guess != truth[row]:
            for feature in columns[row]:
                if feature >= 0:
                    for tag, change in ((truth[row], 1), (guess, -1)):
                        weights[feature, tag] += change
                        weighted[feature, tag] += change * step / len(order)
    return weights - weighted


@dataclass(frozen=True)
class Tagger:
    tags: Array
    keys: Array
    weights: Array  # a row per key, and a last one of zeros for unknown keys

    @classmethod
    def fit(cls, tokens: Sequence[str], tags: Sequence[str], seed: int = 0) -> "Tagger":
        names, truth = np.unique(tags, return_inverse=True)
        keys, random = _keys(tokens), np.random.default_rng(seed)
        known = frequent_keys(keys, 2)
        order = np.concatenate([random.permutation(len(truth)) for _ in range(_EPOCHS)])
        return cls(names, known, _perceptron(find_sorted(known, keys), truth, order, len(known), len(names)))

    def __call__(self, tokens: Sequence[str]) -> list[str]:
        columns = find_sorted(self.keys, _keys(tokens))
        blocks = (columns[first : first + _BLOCK].T for first in range(0, len(tokens), _BLOCK))
        return [tag for block in blocks for tag in self.tags[self.weights[block].sum(axis=0).argmax(axis=1)].tolist()]

    def save(self, path: Path) -> None:
        np.savez_compressed(path, tags=self.tags, keys=self.keys, weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        with np.load(path) as stored:
            return cls(stored["tags"], stored["keys"], stored["weights"].astype(np.float32))
