"""Taking values out of a recogniser's JSON. A missing one is None or empty; one of another type is an error."""

import json
import math
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from prosody.formats.rows import LARGEST_NUMBER, Passage

Entry = dict[str, Any]
_MAX_CHANNELS = 10_000


class Unreadable(Exception):
    """What is wrong with a result. The caller adds the file and the line."""


def wrong(key: str, value: Any, expected: str) -> Unreadable:
    if isinstance(value, dict | list):
        shown = "an object" if isinstance(value, dict) else "a list"
    else:
        shown = json.dumps(value)[:40]
    return Unreadable(f"`{key}` is {shown}, where {expected} belongs; save the recogniser's result unchanged")


def as_number(key: str, value: Any) -> float | None:
    if type(value) is float and -LARGEST_NUMBER < value < LARGEST_NUMBER:
        return value
    if value is None:
        return None
    try:
        result = float(value)  # some services quote their numbers
    except (TypeError, ValueError, OverflowError):
        raise wrong(key, value, "a number") from None
    if math.isnan(result):  # as WhisperX writes an unknown time
        return None
    if isinstance(value, bool):
        raise wrong(key, value, "a number")
    if abs(result) >= LARGEST_NUMBER:
        raise wrong(key, value, f"a number within the limit of {LARGEST_NUMBER:,.0f}")
    return result


def number(entry: Entry, key: str) -> float | None:
    return as_number(key, entry.get(key))


def seconds(entry: Entry, key: str, per_second: int) -> float | None:
    """A time that is given in a smaller unit."""
    value: Any = entry.get(key)
    if type(value) in (int, float) and abs(value) < LARGEST_NUMBER * per_second:
        return round(value / per_second, 6)
    count = as_number(key, value)
    return None if count is None else round(count / per_second, 6)


def later(time: float | None, by: float | None) -> float | None:
    return None if time is None or by is None else round(time + by, 6)


def channel_index(key: str, value: Any, first: int = 0) -> int | None:
    """A channel's number counted from 0, where the recogniser counts from `first`."""
    index = as_number(key, value)
    if index is None:
        return None
    if not first <= index < _MAX_CHANNELS:
        raise wrong(key, value, f"a channel's number from {first} to {_MAX_CHANNELS - 1}")
    return int(index) - first


def string(entry: Entry, key: str, required: bool = False) -> str:
    value = entry.get(key)
    if isinstance(value, str):
        return value
    if value is not None:
        raise wrong(key, value, "text")
    if required:
        raise Unreadable(f"an entry has no `{key}`; save the recogniser's result unchanged")
    return ""


def label(entry: Entry, key: str) -> str | None:
    """A name, which may be a number."""
    value = entry.get(key)
    if isinstance(value, dict | list):
        raise wrong(key, value, "a name")
    if isinstance(value, float):  # pandas makes floats of a column of numbers that has gaps
        return None if math.isnan(value) else str(value).removesuffix(".0")
    return None if value is None or value == "" else str(value)


def section(entry: Entry, key: str) -> Entry:
    value = entry.get(key)
    if value is not None and not isinstance(value, dict):
        raise wrong(key, value, "an object")
    return value or {}


def items(entry: Entry, key: str, kind: Any = object, expected: str = "") -> list[Any]:
    values = entry.get(key)
    if values is not None and not isinstance(values, list):
        raise wrong(key, values, "a list")
    for value in values or []:
        if not isinstance(value, kind):
            raise wrong(f"{key}[]", value, expected)
    return values or []


def entries(entry: Entry, key: str) -> list[Entry]:
    return items(entry, key, dict, "an object")


def best(entry: Entry, key: str = "alternatives") -> Entry:
    return next(iter(entries(entry, key)), {})


@lru_cache(maxsize=1024)
def _folded_key(key: str) -> str:
    return key.replace("_", "").lower()


def folded(entry: Entry) -> Entry:
    """With `startTime`, `StartTime` and `start_time` all as `starttime`: each client library has its own style."""
    return {_folded_key(key): value for key, value in entry.items()}


def has_any(value: object, folded_keys: set[str]) -> bool:
    return isinstance(value, dict) and not folded_keys.isdisjoint(map(_folded_key, value))


class FileNames(dict[str, str]):
    """Recordings are named as their audio files. A later file of the same name, from another folder, keeps its path."""

    def recording(self, path: str) -> str:
        stem = PurePosixPath(path).stem
        return stem if self.setdefault(stem, path) == path else path


def failed(reason: Any) -> Unreadable:
    return Unreadable(f"this is no finished transcript, but the report `{str(reason)[:200]}`; run the recogniser again")


class Draft(NamedTuple):
    """A result that a later one about the same stretch of speech replaces, unless it is final."""

    stretch: Hashable
    is_final: bool
    passage: Passage


def last_drafts(drafts: Iterable[Draft]) -> Iterator[Passage]:
    held = None
    for draft in drafts:
        if held and held.stretch != draft.stretch:
            yield held.passage
        held = None if draft.is_final else draft
        if draft.is_final:
            yield draft.passage
    if held:
        yield held.passage
