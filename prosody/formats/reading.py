"""Reading transcripts: telling a file's format, and handing it to its reader."""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from prosody.errors import ProsodyError
from prosody.files import PathLike, read_lines
from prosody.formats.rows import Source, check_words
from prosody.transcript import Transcript

_MODULES = {
    "lhotse": "supervisions",
    "kaldi": "kaldi_dir",
    "json": "json_words",
    "srt": "subtitles",
    "vtt": "subtitles",
}
READABLE = ("ctm", "json", "kaldi", "lhotse", "mde", "rttm", "stm", "text", "textgrid", "tsv")
_SUFFIXES = {name: name for name in ("ctm", "json", "mde", "rttm", "srt", "stm", "textgrid", "tsv", "vtt")}
_SUFFIXES |= {"txt": "text", "jsonl": "lhotse"}
_PART_WORDS = 20_000
_NUMBER = r"[-+]?[\d.,]+(?:e[-+]?\d+)?"
_FIRST_LINES = {
    "textgrid": r'File type = "ooTextFile',
    "json": r'\{\s*("|$)|\[\s*(\{|\]|$)',
    "tsv": r"recording\tchannel\t",
    "rttm": r"(SPKR-INFO|SPEAKER|LEXEME|SEGMENT|SU|NOSCORE|NON-LEX|NON-SPEECH)\s+\S+\s+\S+\s+(<NA>|[\d.]+)",
    "ctm": rf"\S+\s+\S+\s+{_NUMBER}\s+{_NUMBER}\s+\S+(\s+{_NUMBER})?$",
    "stm": r"\S+\s+\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+(\s|$)",
}


def _module(name: str) -> Any:
    return import_module(f"prosody.formats.{_MODULES.get(name, name)}")


def _by_suffix(path: PathLike) -> str | None:
    return _SUFFIXES.get(Path(str(path).lower().removesuffix(".gz")).suffix[1:])


def _by_content(lines: list[str]) -> str:
    first = next((line.strip() for line in lines if line.strip() and not line.startswith(";;")), ";;")
    if first == ";;":
        return "ctm"
    return next((name for name, pattern in _FIRST_LINES.items() if re.match(pattern, first[:2000])), "text")


def _checked(name: str, known: Sequence[str], verb: str) -> str:
    if name not in known:
        raise ProsodyError(f"cannot {verb} the format {name}; choose from {', '.join(known)}")
    return name


def read(
    path: PathLike,
    format: str | None = None,
    segments: PathLike | None = None,
    allow_pipes: bool = False,
    boundaries: Sequence[str] | None = None,
) -> list[Transcript]:
    """Read a file, a Kaldi data dir, or standard input (`-`), into one transcript per recording and channel.

    The format is recognised from the name or the content. `segments` places a CTM's utterances in their
    recordings. Commands in a wav.scp or a Lhotse recording are run only with `allow_pipes`. `boundaries`
    lists the symbols of MDE markup that end a unit.
    """
    name, source = _recognised(Source(path, read_lines(path), segments, allow_pipes, boundaries), format)
    return check_words(_module(name).read(source), source)


def _recognised(source: Source, format: str | None) -> tuple[str, Source]:
    name = format or ("kaldi" if Path(source.path).is_dir() else _by_suffix(source.path))
    if not format and name in (None, "text"):
        head = list(islice(source.lines, 200))
        name, source = _by_content(head), source._replace(lines=chain(head, source.lines))
    elif not format and name == "lhotse":
        name = "json"  # .jsonl is also how people save Vosk's results; the JSON reader knows both
    return _checked(str(name), READABLE, "read"), source


def read_parts(
    path: PathLike, format: str | None = None, segments: PathLike | None = None, allow_pipes: bool = False
) -> Iterator[list[Transcript]]:
    """As `read`, but a large CTM file comes a few whole recordings at a time."""
    name, source = _recognised(Source(path, read_lines(path), segments, allow_pipes), format)
    in_parts = name == "ctm" and Path(path).is_file() and Path(path).stat().st_size > _PART_WORDS * 20
    parts = _module(name).read_parts(source, _PART_WORDS) if in_parts else [_module(name).read(source)]
    return (check_words(part, source) for part in parts)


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


def read_live(path: PathLike, format: str | None = None) -> Iterator[LiveWord]:
    """The words of a file or a pipe, each as soon as it is final."""
    for transcript in read(path, format):
        for word, start, end in zip(transcript.words, transcript.start.tolist(), transcript.end.tolist()):
            yield LiveWord(*transcript.key, word, start, end, None, None, None, None)
