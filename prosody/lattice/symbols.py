"""The table of words that a set of lattices shares."""

import numpy as np

from prosody.lm import BOUNDARY_TOKEN
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, read_lines, write_text
from prosody.transcripts.words import token_of

EPSILON = "<eps>"
MAX_ID = 2**31 - 1
_MAX_DIGITS = 9  # which leaves room for new words below MAX_ID
_HTK_EDGES = frozenset(["!ENTER", "!EXIT", "SENT-START", "SENT-END"])


def spoken_token(word: str) -> str:
    """Empty for a non-word, such as those with which HTK's networks start and end."""
    return "" if word in _HTK_EDGES else token_of(word)


class Symbols:
    """Words by id; 0 is epsilon. `given` says that a table was read, so that labels in files are ids."""

    def __init__(self, words: dict[int, str] | None = None) -> None:
        self.given = words is not None
        self.words = {0: EPSILON} | (words or {})
        self._ids = {word: number for number, word in self.words.items()}
        self._last = max(self.words)
        self.added: list[str] = []

    @classmethod
    def read(cls, path: PathLike) -> "Symbols":
        words: dict[int, str] = {}
        for number, line in enumerate(read_lines(path), 1):
            if not (fields := line.split()):
                continue
            if len(fields) != 2 or not (fields[1].isascii() and fields[1].isdigit()):
                raise at_line(path, number, "expected `word id`, as in Kaldi's words.txt")
            if len(fields[1]) > _MAX_DIGITS:
                raise at_line(path, number, f"a word's id may have at most {_MAX_DIGITS} digits")
            if words.setdefault(int(fields[1]), fields[0]) != fields[0]:
                raise at_line(path, number, f"the id {fields[1]} is given to two words")
        return cls(words)

    def write(self, path: PathLike) -> None:
        write_text(path, "".join(f"{word} {number}\n" for number, word in sorted(self.words.items())))

    def find(self, word: str) -> int | None:
        return self._ids.get(word)

    @property
    def boundary(self) -> int:
        """The id of `<SU>`, or -1, which no arc has."""
        return self.find(BOUNDARY_TOKEN) or -1

    def id_of(self, word: str) -> int:
        """The word's id, which is new if the word is."""
        if word not in self._ids:
            self._last += 1
            self._ids[word], self.words[self._last] = self._last, word
            self.added.append(word)
        return self._ids[word]

    def spell(self, ids: Array) -> list[str]:
        try:
            return [self.words[number] for number in ids.tolist()]
        except KeyError as missing:
            remedy = "check that --words is this decoder's words.txt" if self.given else "pass --words words.txt"
            raise ProsodyError(
                f"the lattice has the word id {missing.args[0]}, which has no spelling; {remedy}"
            ) from None

    def tokens(self, ids: Array) -> tuple[list[str], Array]:
        """The distinct tokens of these ids, and each id's index among them: -1 for a non-word."""
        distinct, index = np.unique(ids, return_inverse=True)
        tokens = [spoken_token(word) if number else "" for number, word in zip(distinct, self.spell(distinct))]
        return tokens, np.where(np.array([bool(token) for token in tokens], bool)[index], index, -1)
