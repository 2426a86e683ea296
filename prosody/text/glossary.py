"""A user's names and terms, and finding them among words."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike, read_lines
from prosody.text.display import capitalised, stems_of
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, spoken_rows, token_of

LONGEST_TERM = 20  # words
_Key = tuple[str, ...]


def _key_of(word: str) -> str:
    """`.NET` is not `net`."""
    has_leading_dot = word.startswith(".") and word[1:2].isalpha()
    return "." + token_of(word) if has_leading_dot else token_of(word)


def _with_other_hyphens(words: list[str]) -> Iterator[list[str]]:
    """Recognisers differ over `Coca-Cola` and `Coca Cola`."""
    yield " ".join(words).replace("-", " ").split()
    yield ["-".join(words)]


class Glossary:
    def __init__(self, terms: Iterable[str] = (), name: object = "the glossary") -> None:
        listed: dict[_Key, list[str]] = {}
        variants: dict[_Key, list[str]] = {}
        for number, term in enumerate(terms, 1):
            words = list(filter(token_of, term.split()))
            if len(words) > LONGEST_TERM:
                raise at_line(name, number, f"a term has at most {LONGEST_TERM} words; put one on each line")
            spelling = [split_marks(word)[0] for word in words]
            if (earlier := listed.setdefault(tuple(map(_key_of, words)), spelling)) != spelling:
                raise at_line(name, number, f"{' '.join(spelling)} is also spelled {' '.join(earlier)}; keep one")
            for variant in _with_other_hyphens(words):
                variants[tuple(map(_key_of, variant))] = [split_marks(word)[0] for word in variant]
        self._spellings = {key: spelling for key, spelling in (variants | listed).items() if key and all(key)}
        self._openings = {key[:length] for key in self._spellings for length in range(1, len(key))}

    @classmethod
    def of(cls, given: "PathLike | Iterable[str] | Glossary | None") -> "Glossary":
        """From a file with a term on each line, or from the terms."""
        if isinstance(given, Glossary):
            return given
        return cls(read_lines(given), given) if isinstance(given, str | os.PathLike) else cls(given or ())

    def __bool__(self) -> bool:
        return bool(self._spellings)

    def _spelling(self, key: _Key) -> list[str] | None:
        for stem, ending in stems_of(key[-1]):
            if spelling := self._spellings.get((*key[:-1], stem)):
                return [*spelling[:-1], spelling[-1] + ending]
        return None

    def _longest_at(self, keys: Sequence[str], first: int) -> list[str]:
        longest: list[str] = []
        for stop in range(first + 1, len(keys) + 1):
            longest = self._spelling(key := tuple(keys[first:stop])) or longest
            if key not in self._openings:
                break
        return longest

    def _found(self, words: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """Where each term starts, and its spelling. Of terms that overlap, the first and longest counts."""
        keys, first = list(map(_key_of, words)), 0
        while first < len(keys):
            if spelling := self._longest_at(keys, first):
                yield first, spelling
            first += len(spelling) or 1

    def goes_on(self, words: Sequence[str]) -> Array:
        """Whether a term goes on after each of these real words."""
        is_inner = np.zeros(len(words), bool)
        for first, spelling in self._found(words) if self._openings else ():
            is_inner[first : first + len(spelling) - 1] = True
        return is_inner

    def spelled(self, result: Transcript) -> Transcript:
        """A segmented transcript with the terms' spellings. No term reaches over the end of a sentence."""
        if not self:
            return result
        text = list(result.display)
        for opening, stop in result.spans():
            rows = (opening + spoken_rows(text[opening:stop])).tolist()
            for first, spelling in self._found([text[row] for row in rows]):
                for row, form in zip(rows[first : first + len(spelling)], spelling):
                    bare = split_marks(text[row])[0]
                    opens_with_capital = row == rows[0] and bare[0].isupper()
                    text[row] = text[row].replace(bare, capitalised(form) if opens_with_capital else form, 1)
        return replace(result, text=text)
