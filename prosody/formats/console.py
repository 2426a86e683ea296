"""What Whisper, whisper.cpp and faster-whisper's examples print: `[00:01.000 --> 00:04.000]  text`."""

import re
from collections.abc import Iterator

from prosody.formats.clock import CLOCK, clock_seconds
from prosody.formats.pieces import text_words
from prosody.formats.rows import Channel, Passage, Source
from prosody.plumbing.errors import at_line

_TIME = rf"({CLOCK}|\d{{1,9}}(?:\.\d+)?)s?"
LINE = re.compile(rf"\[{_TIME} +--?> +{_TIME}\](.*)")
_LANGUAGE = re.compile(r"Detected language:? '?(\w+)")
BANNER = re.compile(r"Detect(?:ing|ed) language")


def passages(source: Source) -> Iterator[Passage]:
    channel = Channel(source.stem)
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if segment := LINE.fullmatch(line):
            start, end, text = segment.groups()
            yield Passage(channel, text_words(text, clock_seconds(start), clock_seconds(end)))
        elif language := _LANGUAGE.match(line):
            channel = channel.in_language(language[1])
        elif line and not BANNER.match(line):
            raise at_line(source.name, number, "expected `[start --> end] text`; keep other messages out of the file")
