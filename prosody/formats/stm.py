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
        try:
            recording, channel, speaker, start_text, end_text, *text = fields
        except ValueError:
            raise at_line(source.name, number, "expected `file channel speaker start end [<labels>] words`") from None
        start, _ = source.number(number, start_text, "start"), source.number(number, end_text, "end")
        if text and re.fullmatch(r"<.*>", text[0]) and text[0].lower() != "<unk>":
            del text[0]  # the labels
        try:
            words = spoken(" ".join(text))
        except ValueError:
            raise at_line(source.name, number, "the braces do not pair up as in `{ a / b / @ }`") from None
        if words:
            segment = Transcript.from_words(words, None, None, recording, channel, speakers=[speaker] * len(words))
            segments.append((start, segment))
    return join_segments(segments)
