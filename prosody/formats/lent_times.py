"""Giving a text the times of the same words in a CTM, however the two are spaced, cased and punctuated."""

import unicodedata
from dataclasses import replace
from functools import lru_cache

import numpy as np

from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, token_of


@lru_cache(maxsize=1 << 16)
def _letters(word: str) -> tuple[str, tuple[int, ...]]:
    """What is spoken of a word, without case or accents, and the place in it of each letter."""
    bare = split_marks(word)[0]
    found = [
        (letter, place)
        for place, character in enumerate(bare, max(word.find(bare), 0))
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if letter != "_" and token_of(letter) and unicodedata.category(letter)[0] not in "CM"
    ]
    return "".join(letter for letter, _ in found), tuple(place for _, place in found)


def _is_loose_mark(word: str) -> bool:
    return split_marks(word) == ("", word)


def spelling(transcript: Transcript) -> str:
    """Equal for two transcripts if one can lend the other its times."""
    return "".join(_letters(word)[0] for word in transcript.words)


def with_times(written: Transcript, timed: Transcript) -> Transcript:
    """The timed words, shown as they are written and with the written ones' speakers and units."""
    letters = [(row, place) for row, word in enumerate(written.words) for place in _letters(word)[1]]
    text, attached, speakers = list(timed.words), np.zeros(len(timed), bool), [""] * len(timed)
    su, done = np.zeros(len(timed), np.int8), 0
    for at, word in enumerate(timed.words):
        if not (count := len(_letters(word)[0])):
            continue
        (first_row, first_place), (last_row, _) = letters[done], letters[done + count - 1]
        attached[at] = done > 0 and letters[done - 1][0] == first_row
        done += count
        next_row, next_place = letters[done] if done < len(letters) else (len(written), 0)
        shown = written.words[first_row : last_row + 1]
        if next_row == last_row:
            shown[-1] = shown[-1][:next_place]
        if attached[at]:
            shown[0] = shown[0][first_place:]
        if at + 1 == len(timed) or _letters(timed.words[at + 1])[0]:
            shown += filter(_is_loose_mark, written.words[last_row + 1 : next_row])
        text[at] = " ".join(shown)
        speakers[at] = written.speakers[first_row] if written.speakers else ""
        if written.su is not None:
            su[at] = written.su[last_row:next_row].max(initial=0)
    return replace(
        written,
        words=timed.words,
        start=timed.start,
        end=timed.end,
        confidence=timed.confidence,
        text=text,
        speakers=speakers if any(speakers) else None,
        attached=attached if attached.any() else None,
        su=su if timed.su is None and written.su is not None else timed.su,
    )
