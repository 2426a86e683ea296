"""A model queried through KenLM, behind the interface of `NgramTable`. This is how KenLM binaries are used."""

import math
from collections.abc import Sequence

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike

_MAGIC = b"mmap lm"


def is_kenlm_binary(path: PathLike) -> bool:
    with open(path, "rb") as stream:
        return stream.read(len(_MAGIC)) == _MAGIC


class KenlmModel:
    def __init__(self, path: PathLike) -> None:
        try:
            import kenlm
        except ImportError:
            raise ProsodyError(f"{path} needs KenLM: pip install kenlm") from None
        config = kenlm.Config()
        config.show_progress = False
        try:
            self.ids = kenlm.Model(str(path), config)  # answers `token in model.ids`, as the table's does
        except OSError as error:
            raise ProsodyError(f"KenLM cannot read {path}: {error}") from None
        self.order: int = self.ids.order
        self._states = kenlm.State(), kenlm.State()
        self._numbers: dict[str, int] = {}

    def encode(self, tokens: Sequence[str]) -> Array:
        return np.array([self._numbers.setdefault(token, len(self._numbers)) for token in tokens], np.int64)

    def score(self, ngrams: Array) -> Array:
        distinct, inverse = np.unique(ngrams, axis=0, return_inverse=True)
        tokens, scores = list(self._numbers), np.zeros(len(distinct))
        for row, ngram in enumerate(distinct.tolist()):
            state, after = self._states
            self.ids.NullContextWrite(state)
            for word in ngram:
                if word >= 0:
                    scores[row] = self.ids.BaseScore(state, tokens[word], after)
                    state, after = after, state
        return scores[inverse] * math.log(10)
