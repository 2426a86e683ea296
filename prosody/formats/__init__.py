"""Reading and writing transcripts. Each format has a module with `read(source)`, `write(transcripts)` or both."""

import re
from collections.abc import Sequence
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prosody.errors import ProsodyError
from prosody.files import PathLike, read_lines, write_bytes
from prosody.formats.rows import Source, check_words
from prosody.transcript import Transcript, by_recording

_MODULES = {"lhotse": "supervisions", "kaldi": "kaldi_dir", "json": "json_words", "srt": "subtitles", "vtt": "subtitles"}
READABLE = ("ctm", "json", "kaldi", "lhotse", "mde", "rttm", "stm", "text", "textgrid", "tsv")
WRITABLE = ("ctm", "json", "kaldi", "lhotse", "mde", "rttm", "srt", "text", "textgrid", "tsv", "vtt")
_SUFFIXES = {name: name for name in ("ctm", "json", "mde", "rttm", "srt", "stm", "textgrid", "tsv", "vtt")}
_SUFFIXES |= {"txt": "text", "jsonl": "lhotse"}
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
    source = Source(path, read_lines(path), segments, allow_pipes, boundaries)
    name = format or ("kaldi" if Path(path).is_dir() else _by_suffix(path))
    if not format and name in (None, "text"):
        head = list(islice(source.lines, 200))
        name, source = _by_content(head), source._replace(lines=chain(head, source.lines))
    elif not format and name == "lhotse":
        name = "json"  # .jsonl is also how people save Vosk's results; the JSON reader knows both
    transcripts = _module(_checked(str(name), READABLE, "read")).read(source)
    check_words(transcripts, source)
    return transcripts


def output_format(path: PathLike, format: str | None) -> str:
    name = format or _by_suffix(path)
    if name is None and Path(path).suffix and not Path(path).is_dir():
        raise ProsodyError(f"cannot tell the format of {path}; pass --format with one of {', '.join(WRITABLE)}")
    return _checked(name or "text", WRITABLE, "write")


def write(transcripts: Sequence[Transcript], path: PathLike = "-", format: str | None = None, **options: Any) -> None:
    """Write to a file or standard output, whole or not at all. A folder gets one file per recording.

    Subtitles take the options `max_seconds` and `max_chars`.
    """
    name = output_format(path, format)
    if name == "kaldi":
        _module(name).write_folder(transcripts, path)
    elif str(path).endswith("/") or Path(path).is_dir():
        suffix = {"text": "txt", "lhotse": "jsonl", "textgrid": "TextGrid"}.get(name, name)
        for recording, channels in by_recording(transcripts).items():
            write(channels, Path(path) / f"{quote(recording, safe=' ')}.{suffix}", name, **options)
    else:
        options = {**options, "format": name} if _MODULES.get(name) == "subtitles" else {}
        content = "".join(_module(name).write(transcripts, **options)).encode()
        with write_bytes(path) as stream:
            stream.write(content)
