"""Kaldi's `segments`: where in its recording each utterance lies."""

import math
from typing import NamedTuple

from prosody.formats.rows import Source
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike, read_lines
from prosody.transcripts.channels import channel_letter

_TO_THE_END = -1
_CHANNEL_DIGITS = 3


class Segment(NamedTuple):
    """`channel` is a name (A is left), or None if the file gives none. `end` is NaN where it is unknown."""

    recording: str
    start: float
    channel: str | None
    end: float = math.nan


def _channel(source: Source, line: int, text: str) -> str:
    """Kaldi counts from 0 here, and from 1 in its CTMs. A letter cannot be taken for either."""
    if text.isascii() and text.isdigit() and len(text) <= _CHANNEL_DIGITS:
        return channel_letter(int(text))
    if text.isalpha():
        return text
    raise at_line(source.name, line, f"the channel {text[:40]!r} is no number; 0 is left and 1 is right")


def read_segments(path: PathLike) -> dict[str, Segment]:
    """Lines of `utterance recording start end [channel]`."""
    source, segments = Source(path, read_lines(path)), {}
    for line, fields in source.fields():
        if len(fields) not in (4, 5):
            raise at_line(path, line, "expected `utterance recording start end`")
        utterance, recording, start_text, end_text, *channel = fields
        if utterance in segments:
            raise at_line(path, line, f"the utterance {utterance} is listed twice")
        start, end = source.number(line, start_text, "start"), source.number(line, end_text, "end")
        name = _channel(source, line, channel[0]) if channel else None
        segments[utterance] = Segment(recording, start, name, math.nan if end == _TO_THE_END else end)
    return segments
