"""Reading transcripts, whole or as a stream: handing a file to its format's reader, and checking what comes back.

A reader's module has `passages(source)`, which also serves streams, or `read(source)`, or both.
"""

import math
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from prosody.formats.checks import check_seconds, check_spelling
from prosody.formats.in_memory import Readable, content_of, is_path, name_of
from prosody.formats.recognising import identify_format
from prosody.formats.rows import Source, transcripts_of
from prosody.plumbing.arguments import FLAG, PATH, STRING, check_types
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import LOOSE_BYTES, PathLike, not_utf8, read_lines
from prosody.transcripts.transcript import Transcript

_MODULES = {
    "console": "console",
    "csv": "tables.reading",
    "ctm": "ctm",
    "json": "recognisers",
    "kaldi": "kaldi.data_dir",
    "lhotse": "lhotse.supervisions",
    "mde": "mde",
    "nlp": "tables.reading",
    "recogs": "recogs",
    "rttm": "rttm",
    "srt": "cues",
    "stm": "stm",
    "text": "text",
    "textgrid": "textgrid",
    "tsv": "tables.reading",
    "vtt": "cues",
}
READABLE = tuple(_MODULES)
_UNIT_UNSAID = ("csv", "ctm", "json", "nlp", "tsv")  # the formats in which people also write milliseconds
_PART_WORDS = 20_000
_SHORT_LINE = 20  # bytes
_LIVE_UNIT_CHECKS = (3, 10, 30, 100)  # after so many words of a stream


class LiveWord(NamedTuple):
    """A word of a stream. What the input does not say is None."""

    recording: str
    channel: str
    word: str
    start: float | None
    end: float | None
    confidence: float | None
    speaker: str | None
    attached: bool | None
    language: str | None


def _reader(name: str) -> Any:
    if name not in _MODULES:
        raise ProsodyError(f"cannot read the format {name}; choose from {', '.join(READABLE)}")
    return import_module(f"prosody.formats.{_MODULES[name]}")


def _lines_with_cut_characters(path: PathLike, content: bytes | None) -> Iterator[str]:
    """whisper.cpp's JSON is UTF-8 but for the texts of its tokens."""
    from prosody.formats.recognisers.whisper_cpp import TEXT_LINE

    for line in read_lines(path, "surrogateescape", content):
        if not line.isascii() and LOOSE_BYTES.search(line) and not TEXT_LINE.match(line):
            raise not_utf8(path)
        yield line


def _lines(path: PathLike, format: str | None, content: bytes | None = None) -> Iterator[str]:
    is_json = format == "json" or str(path).lower().endswith((".json", ".json.gz"))
    return _lines_with_cut_characters(path, content) if is_json else read_lines(path, content=content)


def _recognised(source: Source, format: str | None) -> tuple[str, Source]:
    return (format, source) if format else identify_format(source)


def _checked(transcripts: list[Transcript], name: str, source: Source) -> list[Transcript]:
    for transcript in transcripts:
        names = [*transcript.key, transcript.language or "", *set(transcript.speakers or ()), *(transcript.text or ())]
        check_spelling(source, transcript.words, names)
    if transcripts and name in _UNIT_UNSAID:
        start, end = np.concatenate([t.start for t in transcripts]), np.concatenate([t.end for t in transcripts])
        check_seconds(source, start, end)
    return transcripts


def _whole(name: str, source: Source) -> list[Transcript]:
    reader = _reader(name)
    return _checked(
        reader.read(source) if hasattr(reader, "read") else transcripts_of(reader.passages(source)), name, source
    )


def read(
    path: Readable,
    format: str | None = None,
    segments: PathLike | None = None,
    allow_pipes: bool = False,
    boundaries: Sequence[str] | None = None,
) -> list[Transcript]:
    """Read words into one transcript per recording and channel.

    They come from a file, a Kaldi data dir, standard input (`-`), an open file or its bytes; or from what Whisper,
    faster-whisper, Vosk or Lhotse returns, be it one result or several in a row.

    The format is recognised from the name or the content. `segments` places a CTM's utterances in their
    recordings. Commands in a wav.scp or a Lhotse recording are run only with `allow_pipes`. `boundaries`
    lists the symbols of MDE markup that end a unit.
    """
    check_types(STRING, format=format)
    check_types(PATH, segments=segments)
    check_types(FLAG, allow_pipes=allow_pipes)
    if is_path(path):
        name, content = cast(PathLike, path), None
    else:
        name, (content, own_format) = name_of(path), content_of(path)
        if (format := format or own_format) == "kaldi":
            raise ProsodyError("a Kaldi data dir is a folder; give its path")
    source = Source(name, _lines(name, format, content), segments, allow_pipes, boundaries, on_disk=content is None)
    return _whole(*_recognised(source, format))


def read_parts(
    path: PathLike, format: str | None = None, segments: PathLike | None = None, allow_pipes: bool = False
) -> Iterator[list[Transcript]]:
    """As `read`, but a large CTM file comes a few whole recordings at a time."""
    name, source = _recognised(Source(path, _lines(path, format), segments, allow_pipes), format)
    if name == "ctm" and Path(path).is_file() and Path(path).stat().st_size > _PART_WORDS * _SHORT_LINE:
        return (_checked(part, name, source) for part in _reader(name).read_parts(source, _PART_WORDS))
    return iter([_whole(name, source)])


def _known(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value


def _live_words(name: str, source: Source) -> Iterator[LiveWord]:
    reader = _reader(name)
    if not hasattr(reader, "passages"):
        raise ProsodyError(f"{source.name} is in the format {name}, which cannot be streamed; leave out --stream")
    for (recording, channel, _, language), words in reader.passages(source):
        for word in words:
            check_spelling(source, [word.word], [recording, channel, language or "", word.speaker or ""])
            start, end, confidence = _known(word.start), _known(word.end), _known(word.confidence)
            yield LiveWord(recording, channel, word.word, start, end, confidence, word.speaker, word.attached, language)


def read_live(path: PathLike, format: str | None = None) -> Iterator[LiveWord]:
    """The words of a file or a pipe, each as soon as it is final."""
    name, source = _recognised(Source(path, _lines(path, format), live=True), format)
    first_times: list[tuple[float | None, float | None]] = []
    for word in _live_words(name, source):
        if name in _UNIT_UNSAID and len(first_times) < max(_LIVE_UNIT_CHECKS):
            first_times.append((word.start, word.end))
            if len(first_times) in _LIVE_UNIT_CHECKS:
                check_seconds(source, *np.array(first_times, float).T)
        yield word
    if first_times:
        check_seconds(source, *np.array(first_times, float).T)
