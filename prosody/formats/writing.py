"""Writing transcripts: choosing the format, and where its files go."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prosody.errors import ProsodyError
from prosody.files import PathLike, write_bytes
from prosody.transcript import Transcript, by_recording

_MODULES = {
    "lhotse": "supervisions",
    "kaldi": "kaldi_dir",
    "json": "json_words",
    "srt": "subtitles",
    "vtt": "subtitles",
}
WRITABLE = ("ctm", "json", "kaldi", "lhotse", "mde", "rttm", "srt", "text", "textgrid", "tsv", "vtt")
_SUFFIXES = {name: name for name in ("ctm", "json", "mde", "rttm", "srt", "stm", "textgrid", "tsv", "vtt")}
_SUFFIXES |= {"txt": "text", "jsonl": "lhotse"}
_LINE_BY_LINE = ("ctm", "lhotse", "mde", "rttm", "text", "tsv")


def _module(name: str) -> Any:
    return import_module(f"prosody.formats.{_MODULES.get(name, name)}")


def _by_suffix(path: PathLike) -> str | None:
    return _SUFFIXES.get(Path(str(path).lower().removesuffix(".gz")).suffix[1:])


def _checked(name: str, known: Sequence[str], verb: str) -> str:
    if name not in known:
        raise ProsodyError(f"cannot {verb} the format {name}; choose from {', '.join(known)}")
    return name


def output_format(path: PathLike, format: str | None, default: str = "text") -> str:
    name = format or _by_suffix(path)
    if name is None and Path(path).suffix and not Path(path).is_dir():
        raise ProsodyError(f"cannot tell the format of {path}; pass --format with one of {', '.join(WRITABLE)}")
    return _checked(name or default, WRITABLE, "write")


def write(transcripts: Sequence[Transcript], path: PathLike = "-", format: str | None = None, **options: Any) -> None:
    """Write to a file or standard output, whole or not at all. A folder gets one file per recording.

    Subtitles take the options `max_seconds` and `max_chars`.
    """
    write_parts([[transcripts] if isinstance(transcripts, Transcript) else transcripts], path, format, **options)


def write_parts(parts: Iterable[Sequence[Transcript]], path: PathLike, format: str | None, **options: Any) -> None:
    """As `write`, for groups of whole recordings. Where the format allows, only one group is held at a time."""
    name = output_format(path, format)
    if name == "kaldi":
        _module(name).write_folder(list(chain.from_iterable(parts)), path)
    elif str(path).endswith("/") or Path(path).is_dir():
        suffix = {"text": "txt", "lhotse": "jsonl", "textgrid": "TextGrid"}.get(name, name)
        for recording, channels in chain.from_iterable(by_recording(part).items() for part in parts):
            write(channels, Path(path) / f"{quote(recording, safe=' ')}.{suffix}", name, **options)
    else:
        options = {**options, "format": name} if _MODULES.get(name) == "subtitles" else {}
        groups = parts if name in _LINE_BY_LINE else [list(chain.from_iterable(parts))]
        with write_bytes(path) as stream:
            for number, group in enumerate(groups):
                lines = islice(
                    _module(name).write(group, **options), bool(number and name == "tsv"), None
                )  # one header
                stream.write("".join(["\n" * bool(number and name == "text"), *lines]).encode())
