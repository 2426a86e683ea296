"""Writing transcripts: choosing the format, and where its files go."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from prosody.formats.output import field
from prosody.formats.utterances import ClipLimits
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, note_input, write_bytes
from prosody.plumbing.outputs import all_or_nothing
from prosody.text.subtitling.rules import CueRules
from prosody.transcripts.transcript import Transcript, by_recording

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


def _with_audio_noted(parts: Iterable[Sequence[Transcript]]) -> Iterator[Sequence[Transcript]]:
    for part in parts:
        for path in {transcript.audio.path for transcript in part if transcript.audio}:
            note_input(path)
        yield part


def _write_file(parts: Iterable[Sequence[Transcript]], path: PathLike, name: str, options: dict[str, Any]) -> None:
    if name == "lhotse":
        _module(name).write_manifests(parts, path, _clip_limits(options))
        return
    options = {**options, "format": name} if name in SUBTITLES else {}
    groups = parts if name in _LINE_BY_LINE else [list(chain.from_iterable(parts))]
    with write_bytes(path) as stream:
        for number, group in enumerate(groups):
            lines = _module(name).write(group, **options)
            if number and name == "tsv":
                lines = islice(lines, 1, None)  # the header is there already
            elif number and name == "text":
                lines = chain(["\n"], lines)
            stream.write("".join(lines).encode())


def write(transcripts: Sequence[Transcript], path: PathLike = "-", format: str | None = None, **options: Any) -> None:
    """Write to a file or standard output, whole or not at all. A folder gets one file per recording.

    Subtitles take the options `min_seconds`, `max_seconds`, `max_chars`, `line_width`, `lines`, `reading_speed` and
    `language`. Kaldi and Lhotse merge sentences under `min_seconds`, up to `max_seconds` and `max_chars`.
    """
    write_parts([[transcripts] if isinstance(transcripts, Transcript) else transcripts], path, format, **options)


def write_parts(parts: Iterable[Sequence[Transcript]], path: PathLike, format: str | None, **options: Any) -> None:
    """As `write`, for groups of whole recordings. Where the format allows, only one group is held at a time."""
    name, parts = output_format(path, format), _with_audio_noted(parts)
    check_options(name, options)
    if name != "text" or _is_folder(path):  # one text file shows no ids
        parts = map(_with_distinct_keys, parts)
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
