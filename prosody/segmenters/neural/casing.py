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
        cases = np.argmax(scores, axis=1).tolist()
        return [self.always.get(token) or self._of(token, case) for token, case in zip(tokens, cases)]
