"""Reading users' files, and writing ours whole or not at all."""

import gzip
import io
import os
import shutil
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from prosody.errors import ProsodyError

PathLike = str | os.PathLike[str]


@contextmanager
def open_bytes(path: PathLike) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`, unpacking gzip."""
    try:
        with ExitStack() as stack:
            raw: Any = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            if raw.peek(2)[:2] == b"\x1f\x8b":
                raw = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=raw)))
            yield raw
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ProsodyError(f"cannot read {error.filename}: {error.strerror}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ProsodyError(f"{path} is a damaged or truncated gzip file; make it again") from None
    except UnicodeDecodeError:
        raise not_utf8(path) from None


def not_utf8(path: PathLike) -> ProsodyError:
    return ProsodyError(f"{path} is not UTF-8 text; convert it, for example with iconv -t UTF-8")


def read_bytes(path: PathLike) -> bytes:
    with open_bytes(path) as stream:
        return stream.read()


def read_lines(path: PathLike) -> Iterator[str]:
    """Lines as they arrive, so that pipes and large files work."""
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig")
        try:
            for line in text:  # noqa: UP028 (yield from would close standard input with the generator)
                yield line
        finally:
            if not stream.closed:
                text.detach()


def read_text(path: PathLike) -> str:
    return "".join(read_lines(path))


def _beside(path: Path, purpose: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{purpose}")


@contextmanager
def write_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file, or standard output for `-`. A name that ends in .gz is compressed."""
    if str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not stat.S_ISREG(os.stat(path).st_mode):
        with open(path, "wb") as device:  # a pipe or /dev/null must not be replaced by a file
            yield device
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = _beside(target, "partial")
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(open(partial, "wb"))
            if str(path).endswith(".gz"):
                stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
            yield stream
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with write_bytes(path) as stream:
        stream.write(text.encode())


@contextmanager
def write_folder(path: PathLike) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path` once it is complete."""
    target = Path(path).resolve()
    partial, previous = _beside(target, "partial"), _beside(target, "previous")
    partial.mkdir(parents=True)
    try:
        yield partial
        if target.exists():
            target.rename(previous)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        if target.exists():
            shutil.rmtree(previous, ignore_errors=True)
