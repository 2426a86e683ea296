"""From the network's scores for each word's case to its spelling."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.labels import Case

SPELLINGS_FILE = "spellings.json"
_LONGEST_ACRONYM = 4  # letters, unless the training text knows a longer one
_PLAINLY_NO_NAME = 0.1  # the probability of a capital, as for "first quarter" in a call of First Solar


def consistent_cases(tokens: Sequence[str], scores: Array) -> Array:
    """Each word's `Case`. A token that is mostly a name has that name's case wherever it may be one."""
    beliefs = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    number = np.array([numbers[token] for token in tokens])
    usual = np.column_stack([np.bincount(number, column) for column in beliefs.T]).argmax(axis=1)[number]
    is_that_name = (usual != Case.LOWER) & (1 - beliefs[:, Case.LOWER] > _PLAINLY_NO_NAME)
    return np.where(is_that_name, usual, beliefs.argmax(axis=1))


class Spellings(NamedTuple):
    """By token: forms such as LinkedIn that a word `always` has, and those such as US that it has `as_names`."""

    always: dict[str, str]
    as_names: dict[str, str]

    @classmethod
    def read(cls, path: Path) -> "Spellings":
        content = json.loads(path.read_bytes())
        return cls({}, content) if isinstance(content, dict) else cls(*content)  # format 1 has only the second

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self, ensure_ascii=False, separators=(",", ":")), "utf-8")

    def over(self, others: "Spellings") -> "Spellings":
        own = self.always.keys() | self.as_names.keys()
        left = ({token: form for token, form in table.items() if token not in own} for table in others)
        return Spellings(*(theirs | ours for theirs, ours in zip(left, self)))

    def _of(self, token: str, case: int) -> str:
        if case == Case.LOWER:
            return token
        if token in self.as_names and (case == Case.SPECIAL or not self.as_names[token].isupper()):
            return self.as_names[token]
        is_acronym = case == Case.SPECIAL and sum(map(str.isalpha, token)) <= _LONGEST_ACRONYM
        return token.upper() if is_acronym else token[0].upper() + token[1:]

    def spelled(self, tokens: Sequence[str], scores: Array) -> list[str]:
        cases = consistent_cases(tokens, scores).tolist()
        return [self.always.get(token) or self._of(token, case) for token, case in zip(tokens, cases)]
