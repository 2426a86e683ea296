"""A part-of-speech tagger for what recognisers write: lower case, no punctuation, no sentence ends.

It is an averaged perceptron over each word's spelling and its neighbours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosody.features.templates import hashed
from prosody.plumbing.arrays import Array, find_sorted

_BLOCK = 4096
# The ending (or whole word, for 0) that is looked at, and at which offsets.
_VIEWS = {0: (-2, -1, 0, 1, 2), 1: (0,), 2: (-1, 0, 1), 3: (-1, 0, 1), 4: (0,)}
_REACH = 2  # the furthest of those offsets
_BEGINNING = 2  # letters


def spelling_keys(tokens: Sequence[str]) -> Array:
    columns = [hashed([f"^{token[:_BEGINNING]}" for token in tokens])]
    for size, offsets in _VIEWS.items():
        padded = np.pad(hashed([f"{size}{token[-size:]}" for token in tokens]), _REACH)
        firsts = [_REACH + offset for offset in offsets]
        columns += [padded[first : first + len(tokens)] + np.uint64(first) for first in firsts]
    return np.column_stack(columns)


@dataclass(frozen=True)
class Tagger:
    tags: Array
    keys: Array
    weights: Array  # a row per key, and a last one of zeros for unknown keys

    def __call__(self, tokens: Sequence[str]) -> list[str]:
        columns = find_sorted(self.keys, spelling_keys(tokens))
        blocks = (columns[first : first + _BLOCK].T for first in range(0, len(tokens), _BLOCK))
        return [tag for block in blocks for tag in self.tags[self.weights[block].sum(axis=0).argmax(axis=1)].tolist()]

    def save(self, path: Path) -> None:
        np.savez_compressed(path, tags=self.tags, keys=self.keys, weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        with np.load(path) as stored:
            return cls(stored["tags"], stored["keys"], stored["weights"].astype(np.float32))
