"""Where running text has spaces, also in scripts that are written without them."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

UNSPACED = (  # the inside of a character class
    "\u0e00-\u0eff"  # Thai and Lao
    "\u0f00-\u109f"  # Tibetan and Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u3001-\u312f"  # CJK marks, kana and bopomofo
    "\u31f0-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
    "\uff01-\uff9f"  # full-width forms and half-width kana
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PHRASE_MARK = r"[。｡？！，、；：။។།]|(?<=[\u3041-\u9fff])(?:[?!,]|[.．](?![a-z\d]))"
# Up to and with the marks that end a phrase in those scripts, and the quotes that close after them.
_PHRASE = re.compile(rf".+?(?:(?:{_PHRASE_MARK})[。？！?!.」』”’）】》〉]*|$)")
_LONGEST_PHRASE = 200
_STRETCH = re.compile(rf".{{{_LONGEST_PHRASE}}}.*?(?=\w)(?=[{UNSPACED}])|.+")


def is_unspaced(character: str) -> bool:
    """Whether it belongs to a script that is written without spaces."""
    return bool(_UNSPACED.match(character))


def has_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_UNSPACED.search(text))


def _phrases(text: str) -> list[str]:
    if not has_unspaced(text):
        return [text]
    return [stretch for phrase in _PHRASE.findall(text) for stretch in _STRETCH.findall(phrase)]


def split_words(text: str) -> list[tuple[str, bool]]:
    """The words of running text, each with whether it is attached to the one before.

    Text without spaces is split after its marks, so that its sentences can be told apart. Where it has none,
    it is split now and then, so that no word is too long.
    """
    if text.isascii():
        return [(word, False) for word in text.split()]
    return [(phrase, at > 0) for word in text.split() for at, phrase in enumerate(_phrases(word))]


def attached_by_script(before: str, word: str) -> bool:
    """Where nothing else tells, only two characters of unspaced scripts have no space between them."""
    return is_unspaced(before[-1:]) and is_unspaced(word[:1])


def attached_words(words: Sequence[str], given: Sequence[bool | None]) -> NDArray[np.bool_] | None:
    """None where every word follows a space, or the file says nothing about it."""
    if given.count(None) == len(given) or not (any(given) or has_unspaced("".join(words))):
        return None
    pairs = zip(words, words[1:], given[1:])
    return np.array([False, *(attached_by_script(a, b) if known is None else known for a, b, known in pairs)])


def join_words(words: Sequence[str], attached: Iterable[bool | None] | None = None) -> str:
    """Running text on one line. Without `attached`, the words' script tells where the spaces are."""
    if attached is None and (text := " ".join(words)).isascii():
        return " ".join(text.split())
    pieces: list[str] = []
    for word, is_attached in zip(words, [None] * len(words) if attached is None else attached):
        if not (word := " ".join(word.split())):
            continue
        if pieces and is_attached is None:
            is_attached = attached_by_script(pieces[-1], word)
        pieces.append(word if is_attached or not pieces else f" {word}")
    return "".join(pieces)
