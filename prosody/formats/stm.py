"""STM: `file channel speaker start end [<labels>] words`. The words have no times of their own."""

import re

from prosody.formats.rows import Source, join_segments
from prosody.plumbing.errors import at_line
from prosody.transcripts.transcript import Transcript

_ALTERNATIVES = re.compile(r"\{([^{}/]*)/[^{}]*\}")
_MAX_NESTING = 10


def spoken(text: str) -> list[str]:
    """Of `{ a / b / @ }` the first is taken, and an optional `(word)` counts as said."""
    for _ in range(_MAX_NESTING):
        text = _ALTERNATIVES.sub(r" \1 ", text) if "{" in text else text
    words = [re.sub(r"^\((.+)\)$", r"\1", word) for word in text.split()]
    if {"{", "}"} & set(words):
        raise ValueError
    return [word for word in words if word != "@" and word.upper() != "IGNORE_TIME_SEGMENT_IN_SCORING"]


def read(source: Source) -> list[Transcript]:
    segments = []
    for number, fields in source.fields():
        if len(fields) < 5:
            raise at_line(source.name, number, "expected `file channel speaker start end [<labels>] words`")
        start, _ = source.number(number, fields[3], "start"), source.number(number, fields[4], "end")
        has_labels = len(fields) > 5 and re.fullmatch(r"<.*>", fields[5]) and fields[5].lower() != "<unk>"
        try:
            words = spoken(" ".join(fields[6 if has_labels else 5 :]))
        except ValueError:
            raise at_line(source.name, number, "the braces do not pair up as in `{ a / b / @ }`") from None
        if words:
            segments.append(
                (start, Transcript.from_words(words, None, None, *fields[:2], speakers=[fields[2]] * len(words)))
            )
    return join_segments(segments)
