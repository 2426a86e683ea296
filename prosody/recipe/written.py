"""Edited text as a reference: its marks are the labels, and places that they leave in doubt are not scored."""

import re
from collections.abc import Iterable

import numpy as np

from prosody import languages
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import labelled_by_marks, split_marks, token_of

_LOOSE_MARK = re.compile(r"\s+(?=[?!:;,.»](?!\w|\.))")
_LOOSE_DASH = re.compile(r"(?<=\w) (?:--?|–|—)(?=\s|$)|(?<=\w)—")
_BREAKS_OFF = ("..", "…", "--")


def _is_doubtful(word: str, following: str | None, openers: frozenset[str]) -> bool:
    """Whether the speaker trails off here, a line ends without a mark, or a heading runs into the next sentence."""
    if marks := split_marks(word)[1]:
        return "?" not in marks and any(mark in marks for mark in _BREAKS_OFF)
    return following is None or (len(following) > 1 and following.istitle() and following.lower() in openers)


def written_text(name: str, lines: Iterable[str], language: str, dash: str = ",") -> Transcript:
    """A line is a sentence, a paragraph or a turn. A dash between words counts as the mark `dash`."""
    words, scored, openers = [], [], languages.language(language).openers
    for line in lines:
        line = _LOOSE_DASH.sub(f"{dash} ", _LOOSE_MARK.sub("", line))
        own = list(filter(token_of, line.split()))
        words += own
        scored += [not _is_doubtful(word, following, openers) for word, following in zip(own, [*own[1:], None])]
    text = Transcript.from_words(words, recording=name, language=language, scored=np.array(scored, bool))
    return labelled_by_marks(text)
