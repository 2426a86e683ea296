"""From a word as written to the token that models see, and to the boundary that its marks stand for."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from functools import lru_cache

import numpy as np

from prosody.languages import Language, language
from prosody.languages.identify import language_code
from prosody.transcripts.transcript import Transcript, Unit

OPENERS = "\"'“”„‘’‚«»‹›([{¿¡*「『（【《〈"
CLOSERS = "\"'“”‘’«»‹›)]}*」』）】》〉"
QUESTION_MARKS = "?？؟፧⁇⁈⁉\u037e"
STOPS = "!！‼。｡．।॥۔։።။។"  # all but the dot, which has other uses too
PAUSE_MARKS = ",;:…—–，、；：،؛"
NO_BREAK_SPACE = "\u00a0"
_BEFORE_MARKS = NO_BREAK_SPACE + "\u202f"  # in French
MARKS = "." + QUESTION_MARKS + STOPS + PAUSE_MARKS
# `#0` is a grammar's back-off symbol, while `#1` is how recognisers write "number one".
_NON_WORD = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\+\+.*\+\+|!(sil|null|sent_start|sent_end)|#0", re.IGNORECASE)
_PRONUNCIATION = re.compile(r"^([^()]*[^\d()])\(\d+\)$")
_INITIALISM = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")
_ORDINAL = re.compile(r"\d{1,3}|\d{1,2}\.\d{1,2}")


class Dot(Enum):
    """What the dot after a word is."""

    STOP = 0
    NEVER_ENDS = 1  # the word's own, as in `Mr.`
    MAY_END = 2  # the word's own, and perhaps the sentence's too, as in `U.S.`


def without_pronunciation(word: str) -> str:
    """`the(2)` is `the`, but `501(c)(3)` is itself."""
    return _PRONUNCIATION.sub(r"\1", word) if word.endswith(")") else word


@lru_cache(maxsize=1 << 16)
def split_marks(word: str) -> tuple[str, str]:
    """The word without its punctuation, and the marks after it. Non-words have an empty first part."""
    unmarked = word.strip().rstrip(MARKS)
    if _NON_WORD.fullmatch(unmarked):
        return "", word.strip()[len(unmarked) :]
    word = without_pronunciation(word.strip())
    bare = word
    while bare != (shorter := re.sub(r"-{2,}$", "", bare.rstrip(MARKS + CLOSERS + _BEFORE_MARKS))):
        bare = shorter
    marks = word[len(bare) :]
    bare = bare.lstrip(OPENERS + "…—–,;:?!")
    bare = re.sub(r"^(?:\.(?!\d)|-(?!\d))+", "", bare)
    return bare, marks


@lru_cache(maxsize=1 << 16)
def token_of(word: str) -> str:
    """What a model sees of a word: no case, no punctuation. Empty for a non-word such as `<unk>`."""
    bare = unicodedata.normalize("NFC", split_marks(word)[0]).casefold().replace("’", "'")
    return "_".join(bare.split())


def token_line(words: Sequence[str]) -> str:
    """The real words' tokens as one string, which is what jiwer compares."""
    return " ".join(filter(None, map(token_of, words)))


def _is_initial(word: str) -> bool:
    bare, marks = split_marks(word)
    return len(bare) == 1 and bare.isupper() and marks[:1] == "."


def dot_after(word: str, following: str | None, rules: Language) -> Dot:
    bare, after = split_marks(word)[0], split_marks(following or "")[0]
    lower = bare.lower()
    if lower in rules.titles or lower in rules.leading:
        return Dot.NEVER_ENDS
    if lower in rules.before_numbers and after[:1].isdigit():
        return Dot.MAY_END if lower in rules.openers else Dot.NEVER_ENDS  # "No. 5", but "No. 5 is enough."
    if _is_initial(word) and _is_initial(following or ""):
        return Dot.NEVER_ENDS
    is_word = bare in rules.spellings.values()  # "So do I."
    is_initial = _is_initial(word) and not is_word and len(after) > 1 and after[0].isupper()
    is_ordinal = rules.ordinal_dots and _ORDINAL.fullmatch(bare)
    if is_initial or is_ordinal or lower in rules.abbreviations or _INITIALISM.fullmatch(bare):
        return Dot.MAY_END
    return Dot.STOP


def _opens_sentence(word: str, rules: Language) -> bool:
    bare = split_marks(word)[0]
    return bare == bare.capitalize() and token_of(word) in rules.openers


def unit_of(word: str, following: str | None, rules: Language | None = None) -> Unit:
    """The unit that a punctuated word ends. A semicolon, an ellipsis or an abbreviation's dot ends none."""
    rules, marks = rules or language(), split_marks(word)[1]
    if any(mark in QUESTION_MARKS + rules.question_marks for mark in marks):
        return Unit.QUESTION
    if any(mark in STOPS for mark in marks):
        return Unit.STATEMENT
    if marks.count(".") != 1 or any(mark in ",;:" for mark in marks):
        return Unit.NONE
    if following is None or marks != ".":
        return Unit.STATEMENT
    dot = dot_after(word, following, rules)
    ends = dot == Dot.STOP or (dot == Dot.MAY_END and _opens_sentence(following, rules))
    return Unit.STATEMENT if ends else Unit.NONE


def units_from_marks(words: Sequence[str], language_name: str | None = None) -> np.ndarray:
    """Units for punctuated words. A mark that stands alone, or on a non-word, goes to the word before."""
    units, rules = np.zeros(len(words), np.int8), language(language_code(language_name))
    last_word = None
    for index, word in enumerate(words):
        bare, marks = split_marks(word)
        last_word = index if bare else last_word
        if marks and last_word is not None:
            following = words[index + 1] if index + 1 < len(words) else None
            units[last_word] = unit_of(word, following, rules) or units[last_word]
    return units


def labelled_by_marks(transcript: Transcript) -> Transcript:
    """Make a reference of punctuated words. A transcript that has its units already stays as it is."""
    if transcript.su is not None:
        return transcript
    return replace(transcript, su=units_from_marks(transcript.display, transcript.language), text=transcript.display)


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
