"""What `read` takes beside paths, as the content of a file: open files, and what recognisers return."""

import dataclasses
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, Protocol

from prosody.plumbing.arguments import wrong_type
from prosody.plumbing.files import PathLike

NAMELESS = "recording"
_JSON_OBJECTS = re.compile(r'\s*(\[\s*)?\{\s*("|\}\s*$)')


class HasToDict(Protocol):
    def to_dict(self) -> Any: ...


Readable = PathLike | IO[str] | IO[bytes] | bytes | Mapping[str, Any] | HasToDict | Iterable[Any]


def is_path(given: object) -> bool:
    """Vosk returns its results as strings of JSON."""
    return isinstance(given, os.PathLike) or (isinstance(given, str) and not _JSON_OBJECTS.match(given))


def name_of(file: object) -> str:
    """An open file's name, which tells its format and its recording. Those of pipes are numbers, or like <stdin>."""
    name = getattr(file, "name", None)
    return os.fspath(name) if isinstance(name, str | os.PathLike) and not str(name).startswith("<") else NAMELESS


def _plain(value: Any) -> Any:
    """One step from an object towards what JSON has. Anything else, such as audio in a cut, says nothing of words."""
    for method in ("to_dict", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or [field.name for field in dataclasses.fields(value)]
        return {name: getattr(value, name) for name in names}
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterator) else None


def _json_line(result: Any) -> str:
    if isinstance(result, str) and _JSON_OBJECTS.match(result):
        return result + "\n"
    if not isinstance(plain := _plain(result), dict):
        raise wrong_type("each result", "a recogniser's (for bare words, use Transcript.from_words)", result)
    return json.dumps(plain, default=_plain, skipkeys=True) + "\n"


def _results(given: Any) -> Iterable[Any]:
    if isinstance(given, tuple) and len(given) == 2 and hasattr(given[1], "language_probability"):
        segments, info = given  # from faster-whisper's `transcribe`
        return [{"segments": list(map(_plain, segments)), "language": info.language, "text": ""}]
    if isinstance(given, str | Mapping) or hasattr(given, "to_dict") or dataclasses.is_dataclass(given):
        return [given]
    if not isinstance(given, Iterable):
        raise wrong_type("what is read", "a path, an open file or a recogniser's result", given)
    return given


def content_of(given: Any) -> tuple[bytes, str | None]:
    """The bytes, and their format if it is known."""
    if isinstance(given, bytes):
        return given, None
    if hasattr(given, "read"):
        content = given.read()
        return content.encode(errors="surrogateescape") if isinstance(content, str) else content, None
    return "".join(map(_json_line, _results(given))).encode(errors="surrogatepass"), "json"
