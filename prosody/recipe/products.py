"""Folders that stages make. Each is stamped with what it was made from, so it is remade when that changes."""

import hashlib
import json
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from prosody import __version__
from prosody.errors import ProsodyError
from prosody.files import write_folder

STAGES = (
    "prepare",
    "decode",
    "align",
    "features",
    "language models",
    "trees",
    "MaxEnt and boosting",
    "neural",
    "combine",
    "recompose compounds",
    "apply",
    "score and report",
)
STAMP = ".stamp.json"


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps([__version__, value], sort_keys=True, default=str).encode()).hexdigest()


def _stamp(folder: Path) -> dict[str, Any]:
    return json.loads((folder / STAMP).read_text()) if (folder / STAMP).exists() else {}


def _content(folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            with path.open("rb") as stream:
                digests[str(path.relative_to(folder))] = hashlib.file_digest(stream, "sha256").hexdigest()
    return digests


def require(folder: Path, stage: str, file: str | None = None) -> str:
    """A digest of a finished folder's content, or of one file in it."""
    if not (stamp := _stamp(folder)) or (file and file not in stamp["content"]):
        number = STAGES.index(stage)
        raise ProsodyError(
            f"{folder / (file or '')} is missing; stage {number} ({stage}) makes it: run with --stage {number}"
        )
    return stamp["content"][file] if file else _digest(stamp["content"])


def file_states(paths: Iterable[Path]) -> list[Any]:
    """Stands for the content of files, and of folders, that are too large to read at every run."""
    files = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [(file.name, file.stat().st_size, int(file.stat().st_mtime)) for file in files if file.is_file()]


@dataclass(frozen=True)
class Product:
    """`inputs` returns the settings and digests that the folder depends on, and `make` fills it."""

    folder: Path
    inputs: Callable[[], Any]
    make: Callable[[Path], None]

    def is_current(self) -> bool:
        return _stamp(self.folder).get("inputs") == _digest(self.inputs())

    def build(self, wait: bool = True) -> None:
        """Make the folder unless it is current. Without `wait`, raise Timeout if another job is at it."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder.with_name(f".{self.folder.name}.lock"), timeout=-1 if wait else 0):
            inputs = _digest(self.inputs())
            if _stamp(self.folder).get("inputs") == inputs:
                return
            for left_by_a_killed_job in self.folder.parent.glob(f".{self.folder.name}.????????????.p*"):
                shutil.rmtree(left_by_a_killed_job)
            print(f"making {self.folder}", file=sys.stderr, flush=True)
            with write_folder(self.folder) as partial:
                self.make(partial)
                (partial / STAMP).write_text(json.dumps({"inputs": inputs, "content": _content(partial)}))
