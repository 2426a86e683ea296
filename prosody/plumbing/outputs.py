"""The one check on all that is written: no output replaces an input or another output, and none is left half done.

Outputs are written under hidden names. They get their own when the outermost `all_or_nothing` ends well, by when
every input is known.
"""

import os
import shutil
import stat
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from prosody.plumbing.errors import ProsodyError

PathLike = str | os.PathLike[str]
Identity = tuple[int, int]  # device and inode, which links to a file share
_HIDDEN_NAME = 40  # characters of the target's name; the whole must stay within a file system's limit
_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def _identity(file: PathLike | IO[bytes]) -> Identity | None:
    """None unless it is a plain file that exists."""
    try:
        status = os.stat(file if isinstance(file, str | os.PathLike) else file.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _hidden(target: Path, purpose: str) -> Path:
    return target.with_name(f".{target.name[:_HIDDEN_NAME]}.{uuid.uuid4().hex[:12]}.{purpose}")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _replace_folder(partial: Path, target: Path) -> None:
    previous = _hidden(target, "previous")
    try:
        if target.exists():
            target.rename(previous)
        partial.rename(target)
    finally:
        if target.exists():
            _remove(previous)
        elif previous.exists():
            previous.rename(target)


class Outputs:
    def __init__(self) -> None:
        self._inputs: set[Identity] = set()
        self._claimed: dict[Path, PathLike] = {}  # with the name that the user knows each by
        self._partial: dict[Path, Path] = {}
        self._new_folders: list[Path] = []

    def note_input(self, path: PathLike) -> None:
        if identity := _identity(sys.stdin.buffer if str(path) == "-" else path):
            self._inputs.add(identity)

    def check(self, path: PathLike) -> None:
        """Refuse a target that is read-only, or that is or holds an input."""
        target = Path(path)
        if not target.exists():
            return
        for file in target.rglob("*") if target.is_dir() else [target]:
            if _identity(file) in self._inputs:
                raise ProsodyError(f"{file} is also an input; name another output")
            # The mode is looked at too, since root may write anything.
            if file.is_file() and not (os.access(file, os.W_OK) and file.stat().st_mode & _ANY_WRITE):
                raise ProsodyError(f"{file} is read-only; name another output, or allow writing to it")

    def check_stream(self, stream: IO[bytes]) -> None:
        if _identity(stream) in self._inputs:
            raise ProsodyError("the output is redirected into an input; name another output")

    def claim(self, path: PathLike, is_folder: bool = False) -> Path:
        """Check a target, and make the folders that lead to it."""
        target = Path(os.path.realpath(path))
        if target.exists() and target.is_dir() != is_folder:
            raise ProsodyError(f"cannot write {path}: it is {'not ' if is_folder else ''}a folder")
        if target in self._claimed or any(parent in self._claimed for parent in target.parents):
            raise ProsodyError(f"two outputs would be written to {path}; give each a name of its own")
        self.check(path)
        missing = [parent for parent in target.parents if not parent.exists()]
        home = target.parents[len(missing)]
        if not home.is_dir():
            raise ProsodyError(f"cannot write {path}: {home} is not a folder")
        if not os.access(home, os.W_OK) or not home.stat().st_mode & _ANY_WRITE:
            raise ProsodyError(f"cannot write {path}: the folder {home} is read-only")
        self._new_folders += reversed(missing)
        target.parent.mkdir(parents=True, exist_ok=True)
        self._claimed[target] = path
        return target

    @contextmanager
    def staged(self, path: PathLike, is_folder: bool = False) -> Iterator[Path]:
        """Yield the hidden name to write a file or folder under."""
        target = self.claim(path, is_folder)
        self._partial[target] = _hidden(target, "partial")
        try:
            yield self._partial[target]
        except BaseException:
            del self._claimed[target]
            _remove(self._partial.pop(target))
            raise

    def finish(self) -> None:
        for target in self._partial:
            self.check(self._claimed[target])
        written: set[Identity | None] = set()
        for target, partial in self._partial.items():
            if partial.is_dir():
                _replace_folder(partial, target)
                continue
            if target.exists():
                if _identity(target) in written:
                    raise ProsodyError(f"two outputs would be written to {target}, as this file system ignores case")
                shutil.copymode(target, partial)
            written.add(_identity(partial))
            partial.replace(target)
        self._partial, self._new_folders = {}, []

    def discard(self) -> None:
        for partial in self._partial.values():
            _remove(partial)
        for folder in reversed(self._new_folders):
            with suppress(OSError):  # it holds something else by now
                folder.rmdir()


_command: ContextVar[Outputs | None] = ContextVar("outputs", default=None)


def note_input(path: PathLike) -> None:
    """Keep the running command from writing over this file."""
    if outputs := _command.get():
        outputs.note_input(path)


@contextmanager
def all_or_nothing(gather: bool = False) -> Iterator[Outputs]:
    """With `gather`, all that is read and written inside is checked together, and appears at the end."""
    if outer := _command.get():
        yield outer
        return
    outputs = Outputs()
    token = _command.set(outputs if gather else None)
    try:
        yield outputs
        outputs.finish()
    finally:
        _command.reset(token)
        outputs.discard()
