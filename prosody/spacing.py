"""Where running text has spaces, also in scripts that are written without them."""

import re
from collections.abc import Iterable, Sequence

_UNSPACED = re.compile(
    "["
    "\u0e00-\u0eff"  # Thai and Lao
    "\u0f00-\u109f"  # Tibetan and Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u3001-\u312f"  # CJK marks, kana and bopomofo
    "\u31f0-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
    "\uff01-\uff9f"  # full-width forms and half-width kana
    "]"
)
# Up to and with the marks that end a phrase in those scripts, and the quotes that close after them.
_PHRASE = re.compile(r".+?(?:(?:[。｡？！，、；：။។།]|(?<=[\u3041-\u9fff])[?!,])[。？！?!」』”’）】》〉]*|$)")


def is_unspaced(character: str) -> bool:
    """Whether it belongs to a script that is written without spaces."""
    return bool(_UNSPACED.match(character))


def split_words(text: str) -> list[tuple[str, bool]]:
    """The words of running text, each with whether it is attached to the one before.

    Text without spaces is split after its marks, so that its sentences can be told apart.
    """
    if text.isascii():
        return [(word, False) for word in text.split()]
    return [(phrase, at > 0) for word in text.split() for at, phrase in enumerate(_PHRASE.findall(word))]


def join_words(words: Sequence[str], attached: Iterable[bool] | None = None) -> str:
    """Running text on one line. Without `attached`, only two characters of unspaced scripts have no space between."""
    if attached is None and (text := " ".join(words)).isascii():
        return " ".join(text.split())
    pieces: list[str] = []
    for word, is_attached in zip(words, [None] * len(words) if attached is None else attached):
        if not (word := " ".join(word.split())):
            continue
        if pieces and is_attached is None:
            is_attached = is_unspaced(pieces[-1][-1]) and is_unspaced(word[0])
        pieces.append(word if is_attached or not pieces else f" {word}")
    return "".join(pieces)
