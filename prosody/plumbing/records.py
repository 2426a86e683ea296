"""Typed records, which are checked as they are read from YAML."""

import difflib
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import yaml

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import read_text
from prosody.plumbing.yaml_text import from_yaml, to_yaml

Count = Annotated[int, msgspec.Meta(ge=0)]
Positive = Annotated[int, msgspec.Meta(ge=1)]
Amount = Annotated[float, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
changed = msgspec.structs.replace


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


AnyRecord = TypeVar("AnyRecord", bound=Record)


def field_names(kind: type[Record]) -> tuple[str, ...]:
    return kind.__struct_fields__


def check_names(given: Collection[Any], known: Collection[str], where: object) -> None:
    for name in given:
        if name not in known:
            close = difflib.get_close_matches(str(name), known, 1)
            hint = f"did you mean {close[0]}?" if close else f"the settings are {', '.join(known)}"
            raise ProsodyError(f"{where}: unknown setting {name}; {hint}")


def checked(given: Any, kind: type[AnyRecord], where: object) -> AnyRecord:
    """`where` names the place in messages."""
    if not isinstance(given, Mapping):
        raise ProsodyError(f"{where} must hold `name: value` settings")
    check_names(given, field_names(kind), where)
    try:
        return msgspec.convert(given, kind, strict=False)  # YAML takes 2e-4 for a string
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at ")
        name = re.sub(r"[`$]|^`\$\.", "", place).lstrip(".")
        raise ProsodyError(f"{where}: {name or 'a setting'} is wrong: {problem[0].lower()}{problem[1:]}") from None


def plain(record: Any) -> Any:
    """As the dicts and lists that YAML and JSON hold."""
    return msgspec.json.decode(msgspec.json.encode(record))


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = from_yaml(read_text(path)) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise ProsodyError(f"{place}: not valid YAML ({getattr(error, 'problem', 'a bad character')})") from None
    if not isinstance(content, dict):
        raise ProsodyError(f"{path} must hold `name: value` settings")
    return content


def read_record(path: Path, kind: type[AnyRecord]) -> AnyRecord:
    return checked(read_yaml(path), kind, path)


def write_record(path: Path, record: Record) -> None:
    path.write_text(to_yaml(plain(record)), "utf-8")
