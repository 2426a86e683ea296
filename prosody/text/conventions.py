"""Marks as the readers of a language expect them: Spanish opens a question, and French has a space before its mark."""

import re
from collections.abc import Sequence
from dataclasses import replace

from prosody.languages import Language
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import NO_BREAK_SPACE, split_marks, token_of

_OPENING_MARKS = {"?": "¿", "!": "¡"}


def _question_start(words: Sequence[str], rules: Language) -> int:
    """At a question word that opens a clause, or at a closing tag such as ", no?", or else at the first word."""
    clauses = [0, *(at + 1 for at, word in enumerate(words[:-1]) if split_marks(word)[1] in (",", ":", ";"))]
    if clauses[-1] == len(words) - 1 and token_of(words[-1]) in rules.question_tags:
        return clauses[-1]
    for at in clauses:
        first, second = (token_of(word) for word in [*words[at : at + 2], ""][:2])
        if first in rules.wh_words or (first in rules.binding and second in rules.wh_words):
            return at
    return 0


def _opened(words: list[str], rules: Language) -> list[str]:
    """One sentence's words, none of which is empty."""
    for closing, opening in _OPENING_MARKS.items():
        if not any(closing in word for word in words):
            words = [word.replace(opening, "") or word for word in words]
        elif closing in split_marks(words[-1])[1] and not any(opening in word for word in words):
            at = _question_start(words, rules) if closing == "?" else 0
            words[at] = opening + words[at]
    return words


def by_convention(result: Transcript, rules: Language) -> Transcript:
    text = list(result.display)
    for first, stop in result.spans() if rules.opens_questions else ():
        rows = [row for row in range(first, stop) if text[row]]
        for row, shown in zip(rows, _opened([text[row] for row in rows], rules)):
            text[row] = shown
    if rules.spaced_marks:
        before_mark = re.compile(rf"(?<=[\w%)»])(?=[{re.escape(rules.spaced_marks)}]+\W*$)")
        text = [before_mark.sub(NO_BREAK_SPACE, shown, 1) for shown in text]
    return replace(result, text=text) if rules.opens_questions or rules.spaced_marks else result
