"""What a step's folder was made from and what it held, so that a later run can tell if it is stale, or a user's."""

import hashlib
import json
from collections.abc import Iterable
from enum import Enum
from pathlib import Path
from typing import Any

from prosody import __version__
from prosody.plumbing.records import plain

_STAMP = ".stamp.json"


class State(Enum):
    MISSING = "missing"
    CURRENT = "up to date"
    STALE = "stale"
    USERS = "made or edited by hand, and is used as it is"


def _files(path: Path) -> dict[str, Path]:
    """A file, or the files below a folder that are not hidden."""
    if not path.is_dir():
        return {"": path}
    names = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    return {name.as_posix(): path / name for name in names if not any(part.startswith(".") for part in name.parts)}


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def content(path: Path) -> dict[str, str]:
    return {name: _digest(file) for name, file in _files(path).items()}


def sizes_and_times(paths: Iterable[Path]) -> list[list[Any]]:
    """Stands for the content of files and folders that are too large to read at every run."""
    found = ((name, file.stat()) for path in paths if path.exists() for name, file in _files(path).items())
    return [[name, status.st_size, status.st_mtime_ns] for name, status in found]


def fingerprint(settings: Any, read: Iterable[Path], watched: Iterable[Path]) -> str:
    facts = [__version__, plain(settings), list(map(content, read)), sizes_and_times(watched)]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def write_stamp(folder: Path, made_from: str, by_hand: bool, found_later: Iterable[Path]) -> None:
    """`found_later` are inputs that only the work itself came upon, such as the audio that a corpus names."""
    later = {str(path): sizes_and_times([path]) for path in found_later}
    stamp = {"inputs": made_from, "by_hand": by_hand, "later": later, "content": content(folder)}
    (folder / _STAMP).write_text(json.dumps(stamp))


def _stamp(folder: Path) -> dict[str, Any]:
    try:
        return json.loads((folder / _STAMP).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def is_from_a_run(folder: Path) -> bool:
    stamp = _stamp(folder)
    return bool(stamp) and not stamp.get("by_hand")


def is_untouched(folder: Path) -> bool:
    """Whether nothing would be lost with the folder: it holds only what a step wrote."""
    return content(folder).items() <= _stamp(folder).get("content", {}).items()


def state_of(folder: Path, made_from: str) -> State:
    if not folder.is_dir() or not (found := content(folder)):
        return State.MISSING
    stamp = _stamp(folder)
    if not stamp and any(folder.glob(f"*/{_STAMP}")):  # steps once made it batch by batch
        return State.STALE
    if not is_from_a_run(folder) or any(found.get(name, known) != known for name, known in stamp["content"].items()):
        return State.USERS
    is_whole = stamp["content"].keys() <= found.keys()
    same_later = all(sizes_and_times([Path(path)]) == known for path, known in stamp.get("later", {}).items())
    return State.CURRENT if is_whole and same_later and stamp["inputs"] == made_from else State.STALE
