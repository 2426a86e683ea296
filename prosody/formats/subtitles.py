"""Writing SRT and WebVTT. `cues` reads them."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from prosody import languages
from prosody.formats.clock import clock_text
from prosody.formats.output import filled_times, language_of, one_recording
from prosody.text.shown import Voice, shown_words, voice_name
from prosody.text.subtitling.cues import CueMaker, Line, TimedCue
from prosody.text.subtitling.rules import CueRules
from prosody.transcripts.transcript import Transcript

_PURPOSE = "a subtitle file"
_JOINER = "\u2060"  # invisible


def _as_text(line: str, format: str) -> str:
    """Keep players from reading words as markup. SRT has no escapes, so tags are broken up."""
    line = re.sub(r"\\", "\\\\" + _JOINER, line)
    if format == "vtt":
        return html.escape(line, quote=False).replace("{", "&#123;").replace("}", "&#125;")
    return line.replace("<", "<" + _JOINER).replace("-->", f"--{_JOINER}>").replace("{", "｛").replace("}", "｝")


class Writer:
    """Takes one recording's transcripts, whole or a sentence at a time, and gives the text that is final."""

    def __init__(self, format: str, language: str | None = None, **rules: Any) -> None:
        self._format, self._given_language = format, language
        self._maker = CueMaker(CueRules.of(**rules), dashes=format == "srt")
        self._language, self._voices, self._count = languages.language(), set[Voice](), 0
        self._header = "WEBVTT\n\n" if format == "vtt" else ""

    def add(self, transcripts: Sequence[Transcript]) -> str:
        channels = [shown_words(own, *filled_times(own, _PURPOSE)) for own in transcripts]
        self._voices |= {word.voice for words in channels for word in words}
        self._language = languages.language(language_of(transcripts, self._given_language) or self._language.code)
        return self._written(self._maker.add(channels, self._language))

    def finish(self) -> str:
        return self._written(self._maker.finish(self._language))

    def _line(self, line: Line) -> str:
        text = _as_text(line.text, self._format)
        name = " ".join(voice_name(line.voice, self._voices).split()) if self._format == "vtt" else ""
        return f"<v {_as_text(name, 'vtt')}>{text}</v>" if name else text

    def _written(self, cues: Iterable[TimedCue]) -> str:
        blocks, self._header = [self._header], ""
        point = "." if self._format == "vtt" else ","
        for start, end, lines in cues:
            self._count += 1
            times = " --> ".join(f"{clock_text(time // 1000)}{point}{time % 1000:03}" for time in (start, end))
            blocks.append("\n".join([str(self._count), times, *map(self._line, lines)]) + "\n\n")
        return "".join(blocks)


def write(transcripts: Sequence[Transcript], format: str, **options: Any) -> Iterator[str]:
    one_recording(transcripts, _PURPOSE)
    writer = Writer(format, **options)
    yield writer.add(transcripts) + writer.finish()
