"""Writing transcripts: choosing the format, and where its files go."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypedDict, Unpack, overload
from urllib.parse import quote

from prosody.formats.in_memory import name_of
from prosody.formats.output import field
from prosody.formats.utterances import ClipLimits
from prosody.plumbing.arguments import COUNT, NUMBER, STRING, check_types, wrong_type
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, note_input, write_bytes
from prosody.plumbing.outputs import all_or_nothing
from prosody.text.subtitling.rules import CueRules
from prosody.transcripts.given import Transcripts, listed
from prosody.transcripts.transcript import Transcript, by_recording

Writable = PathLike | IO[str] | IO[bytes]
_MODULES = {
    "lhotse": "lhotse.output",
    "kaldi": "kaldi.output",
    "tsv": "tables.tsv",
    "json": "json_words",
    "md": "markdown",
    "srt": "subtitles",
    "vtt": "subtitles",
}
WRITABLE = ("ctm", "json", "kaldi", "lhotse", "md", "mde", "rttm", "srt", "text", "textgrid", "tsv", "vtt")
_SUFFIXES = {name: name for name in ("ctm", "json", "md", "mde", "rttm", "srt", "stm", "textgrid", "tsv", "vtt")}
_SUFFIXES |= {"txt": "text", "jsonl": "lhotse"}
_LINE_BY_LINE = ("ctm", "mde", "rttm", "text", "tsv")
SUBTITLES, CLIPS = ("srt", "vtt"), ("kaldi", "lhotse")
_FORMATS_BY_OPTION = {"min_seconds": SUBTITLES + CLIPS} | dict.fromkeys(
    ("line_width", "lines", "reading_speed"), SUBTITLES
)
_LONGEST_STEM = 200  # file systems allow 255 bytes, and a suffix follows
_HASH_DIGITS = 12

_log = logging.getLogger(__name__)


def _module(name: str) -> Any:
    return import_module(f"prosody.formats.{_MODULES.get(name, name)}")


def _by_suffix(path: PathLike) -> str | None:
    return _SUFFIXES.get(Path(str(path).lower().removesuffix(".gz")).suffix[1:])


def output_format(path: PathLike, format: str | None, default: str = "text") -> str:
    name = format or _by_suffix(path)
    if name is None and Path(path).suffix and not _is_folder(path):
        raise ProsodyError(f"cannot tell the format of {path}; pass --format with one of {', '.join(WRITABLE)}")
    if (name := name or default) not in WRITABLE:
        raise ProsodyError(f"cannot write the format {name}; choose from {', '.join(WRITABLE)}")
    return name


def check_options(name: str, options: dict[str, Any]) -> None:
    """Those of `write`, for the format of this name."""
    for option, names in _FORMATS_BY_OPTION.items():
        if options.get(option) is not None and name not in names:
            raise ProsodyError(f"--{option.replace('_', '-')} is for the formats {', '.join(names)}, not for {name}")
    CueRules.of(**{option: value for option, value in options.items() if option != "language"})


def _clip_limits(options: dict[str, Any]) -> ClipLimits:
    return ClipLimits(*map(options.get, ClipLimits._fields))


def _is_folder(path: PathLike) -> bool:
    return str(path).endswith("/") or Path(path).is_dir()


def _with_distinct_keys(transcripts: Sequence[Transcript]) -> Sequence[Transcript]:
    """Number the recordings of transcripts that a reader would take for one, as those of a batch with default ids."""
    keys = [(field(transcript.recording), field(transcript.channel)) for transcript in transcripts]
    if len(set(keys)) == len(keys):
        return transcripts
    taken, seen, distinct = {recording for recording, _ in keys}, Counter[tuple[str, str]](), []
    for transcript, key in zip(transcripts, keys):
        seen[key] += 1
        if seen[key] > 1:
            while field(renamed := f"{transcript.recording}-{seen[key]}") in taken:
                seen[key] += 1
            transcript = replace(transcript, recording=renamed)
        distinct.append(transcript)
    (recording, channel), _ = seen.most_common(1)[0]
    _log.warning(f"several transcripts are {recording}, channel {channel}; the later ones' recordings are numbered")
    return distinct


def _file_stem(recording: str, taken: set[str]) -> str:
    """An id that is too long for a file's name, or equal to another but for case, ends in a hash of itself."""
    stem = quote(recording, safe=" ")
    if not stem or len(stem) > _LONGEST_STEM or stem.lower() in taken:
        stem = f"{stem[:_LONGEST_STEM]}~{hashlib.sha256(recording.encode()).hexdigest()[:_HASH_DIGITS]}"
    taken.add(stem.lower())
    return stem


def _with_audio_noted(parts: Iterable[Sequence[Transcript]], name: str) -> Iterator[Sequence[Transcript]]:
    for part in parts:
        for audio in {transcript.audio for transcript in part if transcript.audio}:
            if audio.samples and name in CLIPS:
                raise ProsodyError(
                    f"the format {name} names audio files, and this audio is in memory; give it as a file"
                )
            note_input(audio.path)
        yield part


def _checked(
    parts: Iterable[Sequence[Transcript]], name: str, options: dict[str, Any], to_folder: bool
) -> Iterator[Sequence[Transcript]]:
    check_options(name, options)
    noted = _with_audio_noted(parts, name)
    return map(_with_distinct_keys, noted) if name != "text" or to_folder else noted  # one text file shows no ids


def _texts(parts: Iterable[Sequence[Transcript]], name: str, options: dict[str, Any]) -> Iterator[str]:
    options = {**options, "format": name} if name in SUBTITLES else {}
    groups = parts if name in _LINE_BY_LINE else [list(chain.from_iterable(parts))]
    has_begun = False
    for group in groups:
        lines = _module(name).write(group, **options)
        if has_begun and name == "tsv":
            lines = islice(lines, 1, None)  # the header is there already
        elif has_begun and group and name == "text":
            lines = chain(["\n"], lines)
        yield (text := "".join(lines))
        has_begun |= bool(text)


def _write_file(parts: Iterable[Sequence[Transcript]], path: PathLike, name: str, options: dict[str, Any]) -> None:
    if name == "lhotse":
        _module(name).write_manifests(parts, path, _clip_limits(options))
        return
    with write_bytes(path) as stream:
        for text in _texts(parts, name, options):
            stream.write(text.encode())
            if str(path) == "-":
                stream.flush()  # or a progress bar would be drawn over half a line


def _as_text(transcripts: Sequence[Transcript], name: str, options: dict[str, Any]) -> str:
    if name == "kaldi":
        raise ProsodyError("a Kaldi data dir is a folder; give its path")
    (checked,) = _checked([transcripts], name, options, to_folder=False)
    if name == "lhotse":
        return _module(name).supervisions_text(checked, _clip_limits(options))
    return "".join(_texts([checked], name, options))


def _send(text: str, file: Any) -> None:
    try:
        file.write(text)
    except TypeError:  # nothing else tells, for every kind of file, that it takes bytes
        file.write(text.encode())


class Layout(TypedDict, total=False):
    min_seconds: float | None
    max_seconds: float | None
    max_chars: int | None
    line_width: int | None
    lines: int | None
    reading_speed: float | None
    language: str | None


@overload
def write(transcripts: Transcripts, path: None = None, format: str | None = None, **options: Unpack[Layout]) -> str: ...
@overload
def write(transcripts: Transcripts, path: Writable, format: str | None = None, **options: Unpack[Layout]) -> None: ...
def write(
    transcripts: Transcripts,
    path: Writable | None = None,
    format: str | None = None,
    *,
    min_seconds: float | None = None,
    max_seconds: float | None = None,
    max_chars: int | None = None,
    line_width: int | None = None,
    lines: int | None = None,
    reading_speed: float | None = None,
    language: str | None = None,
) -> str | None:
    """Write to a path, an open file or standard output (`-`), whole or not at all; or else return the text.
    A folder gets one file per recording.

    Subtitles take all the options. Kaldi and Lhotse merge sentences under `min_seconds`, up to `max_seconds` and
    `max_chars`.
    """
    durations = {"min_seconds": min_seconds, "max_seconds": max_seconds, "reading_speed": reading_speed}
    counts = {"max_chars": max_chars, "line_width": line_width, "lines": lines}
    check_types(NUMBER, **durations)
    check_types(COUNT, **counts)
    check_types(STRING, format=format, language=language)
    options: dict[str, Any] = {**durations, **counts, "language": language}
    transcripts = listed(transcripts)
    if isinstance(path, str | os.PathLike):
        write_parts([transcripts], path, format, **options)
        return None
    if path is not None and not hasattr(path, "write"):
        raise wrong_type("path", "a path or an open file", path)
    text = _as_text(transcripts, output_format(name_of(path), format), options)
    if path is None:
        return text
    _send(text, path)
    return None


def write_parts(parts: Iterable[Sequence[Transcript]], path: PathLike, format: str | None, **options: Any) -> None:
    """As `write`, for groups of whole recordings. Where the format allows, only one group is held at a time."""
    name = output_format(path, format)
    parts = _checked(parts, name, options, _is_folder(path))
    with all_or_nothing(gather=True):
        if name == "kaldi":
            _module(name).write_data_dir(list(chain.from_iterable(parts)), path, _clip_limits(options))
        elif _is_folder(path):
            suffix = {"text": "txt", "lhotse": "jsonl", "textgrid": "TextGrid"}.get(name, name)
            taken: set[str] = set()
            for recording, channels in chain.from_iterable(by_recording(part).items() for part in parts):
                _write_file([channels], Path(path) / f"{_file_stem(recording, taken)}.{suffix}", name, options)
        else:
            _write_file(parts, path, name, options)
