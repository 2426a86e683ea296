"""How long words and phones usually last. Learned on training data and stored with a model."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from prosody.plumbing.arrays import Array

_WORD_SECONDS, _LETTER_SECONDS = 0.06, 0.055
_MORE_FOR_A_DIGIT = 4  # letters, since it is spoken as a word


@lru_cache(maxsize=4096)
def base_phone(symbol: str) -> str:
    """Without Kaldi's word-position suffix and ARPAbet's stress digit."""
    return re.sub(r"(?<=[A-Z])\d$", "", re.sub(r"_[BEIS]$", "", symbol))


def duration_by_spelling(token: str) -> float:
    letters = len(token) + _MORE_FOR_A_DIGIT * sum(map(str.isdigit, token))
    return _WORD_SECONDS + _LETTER_SECONDS * letters


@dataclass(frozen=True)
class Norms:
    """`words` has each word's typical duration, and `phones` each phone's mean and standard deviation."""

    words: dict[str, float] = field(default_factory=dict)
    phones: dict[str, list[float]] = field(default_factory=dict)

    def usual_durations(self, tokens: Sequence[str]) -> Array:
        usual = {token: self.words.get(token) or duration_by_spelling(token) for token in set(tokens)}
        return np.fromiter(map(usual.__getitem__, tokens), float, len(tokens))

    def save(self, folder: Path) -> None:
        (folder / "norms.json").write_text(json.dumps(asdict(self), separators=(",", ":")))

    @classmethod
    def load(cls, folder: Path) -> "Norms":
        return cls(**json.loads((folder / "norms.json").read_bytes()))
