"""From a word as written to the token that models see, and to the boundary that its marks stand for."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from prosody.transcript import Transcript, Unit

_OPENERS = "\"'“”„‘’‚«»‹›([{¿¡*"
_CLOSERS = "\"'“”‘’«»‹›)]}*"
_MARKS = ".,?!;:…—–。，？！"
_NON_WORD = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\+\+.*\+\+|!(sil|null|sent_start|sent_end)|#\d+", re.IGNORECASE)
_PRONUNCIATION = re.compile(r"(?<=\D)\(\d+\)$")
_INITIALISM = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")
_TITLES = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e", "cf", "z.b", "bzw", "ca", "nr"])
_ABBREVIATIONS = frozenset(["etc", "inc", "ltd", "co", "corp", "jr", "sr", "usw"])
_SENTENCE_OPENERS = frozenset(
    "A And But He How I If In It It's Now Our She So That That's "
    "The Then There These They This We What When Why You".split()
)


@lru_cache(maxsize=1 << 16)
def split_marks(word: str) -> tuple[str, str]:
    """The word without its punctuation, and the marks after it. Non-words have an empty first part."""
    unmarked = word.strip().rstrip(_MARKS)
    if _NON_WORD.fullmatch(unmarked):
        return "", word.strip()[len(unmarked) :]
    word = _PRONUNCIATION.sub("", word.strip())
    bare = word
    while bare != (shorter := re.sub(r"-{2,}$", "", bare.rstrip(_MARKS + _CLOSERS))):
        bare = shorter
    marks = word[len(bare) :]
    bare = bare.lstrip(_OPENERS + "…—–,;:?!")
    bare = re.sub(r"^(?:\.(?!\d)|-(?!\d))+", "", bare)
    return bare, marks


@lru_cache(maxsize=1 << 16)
def token_of(word: str) -> str:
    """What a model sees of a word: no case, no punctuation. Empty for a non-word such as `<unk>`."""
    bare = unicodedata.normalize("NFC", split_marks(word)[0]).casefold().replace("’", "'")
    return "_".join(bare.split())


def is_abbreviation(bare: str) -> bool:
    return bare.lower() in _TITLES or bare.lower() in _ABBREVIATIONS or bool(_INITIALISM.fullmatch(bare))


def unit_of(word: str, following: str | None) -> Unit:
    """The unit that a punctuated word ends. A semicolon, an ellipsis or an abbreviation's dot ends none."""
    bare, marks = split_marks(word)
    if "?" in marks or "？" in marks:
        return Unit.QUESTION
    if "!" in marks or "！" in marks or "。" in marks:
        return Unit.STATEMENT
    if marks.count(".") != 1 or "," in marks:
        return Unit.NONE
    if following is not None and marks == "." and is_abbreviation(bare):
        ends = bare.lower() not in _TITLES and split_marks(following)[0] in _SENTENCE_OPENERS
        return Unit.STATEMENT if ends else Unit.NONE
    return Unit.STATEMENT


def units_from_marks(words: Sequence[str]) -> np.ndarray:
    """Units for punctuated words. A mark that stands alone, or on a non-word, goes to the word before."""
    units = np.zeros(len(words), np.int8)
    last_word = None
    for index, word in enumerate(words):
        bare, marks = split_marks(word)
        last_word = index if bare else last_word
        if marks and last_word is not None:
            following = words[index + 1] if index + 1 < len(words) else None
            units[last_word] = unit_of(word, following) or units[last_word]
    return units


def labelled_by_marks(transcript: Transcript) -> Transcript:
    """Make a reference of punctuated words. A transcript that has its units already stays as it is."""
    if transcript.su is not None:
        return transcript
    return replace(transcript, su=units_from_marks(transcript.display), text=transcript.display)


def spoken_rows(words: Sequence[str]) -> np.ndarray:
    """The indices of the real words."""
    return np.flatnonzero(np.array([bool(token_of(word)) for word in words], bool))


def without_non_words(transcript: Transcript) -> Transcript:
    """Drop non-words. A boundary on one moves to the word before it."""
    rows = spoken_rows(transcript.words)
    if len(rows) == len(transcript):
        return transcript
    spoken = transcript.take(rows)
    if transcript.su is None or not len(rows):
        return spoken
    return replace(spoken, su=np.maximum.reduceat(transcript.su, rows))
