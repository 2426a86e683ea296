"""Reading users' files, and writing ours whole or not at all."""

import gzip
import io
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.outputs import PathLike, all_or_nothing, note_input

__all__ = [
    "LOOSE_BYTES", "PathLike", "listed_path", "not_utf8", "note_input", "open_bytes", "read_bytes", "read_lines",
    "read_text", "write_bytes", "write_folder", "write_live", "write_text",
]  # fmt: skip

LOOSE_BYTES = re.compile("[\udc80-\udcff]+")  # what is not UTF-8, as errors="surrogateescape" gives it
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/(\d+)")


@contextmanager
def open_bytes(path: PathLike, content: bytes | None = None) -> Iterator[io.BufferedReader]:
    """Open a file, or standard input for `-`, unpacking gzip. `content` is that of a file that has been read."""
    note_input(path)
    try:
        with ExitStack() as stack:
            if content is not None:
                raw: Any = io.BufferedReader(io.BytesIO(content))
            else:
                raw = sys.stdin.buffer if str(path) == "-" else stack.enter_context(open(path, "rb"))
            if raw.peek(2)[:2] == b"\x1f\x8b":
                raw = io.BufferedReader(cast(Any, gzip.GzipFile(fileobj=raw)))
            yield raw
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise ProsodyError(f"cannot read {error.filename}: {error.strerror}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise ProsodyError(f"{path} is a damaged or truncated gzip file; make it again") from None
    except UnicodeDecodeError:
        raise not_utf8(path) from None


def listed_path(location: str, folder: Path) -> str:
    """A file that a list in `folder` names: from the working directory, as Kaldi and Lhotse do, or else from there."""
    beside = str(folder / location)
    return beside if os.path.exists(beside) and not os.path.exists(location) else location


def not_utf8(path: PathLike) -> ProsodyError:
    return ProsodyError(f"{path} is not UTF-8 text; convert it, for example with iconv -t UTF-8")


def read_bytes(path: PathLike) -> bytes:
    with open_bytes(path) as stream:
        return stream.read()


def read_lines(path: PathLike, errors: str = "strict", content: bytes | None = None) -> Iterator[str]:
    """Lines as they arrive, so that pipes and large files work."""
    with open_bytes(path, content) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors=errors)
        try:
            for line in text:  # noqa: UP028 (yield from would close standard input with the generator)
                yield line
        finally:
            if not stream.closed:
                text.detach()


def read_text(path: PathLike) -> str:
    return "".join(read_lines(path))


@contextmanager
def _open_stream(path: PathLike) -> Iterator[IO[bytes] | None]:
    """Standard output, an open descriptor, a pipe or a device; None for a plain file.

    A descriptor is not opened anew by its name, which would empty the file that it appends to.
    """
    name = str(path) if str(path) == "-" else os.path.abspath(path)
    if name in ("-", "/dev/stdout", "/dev/stderr"):
        stream = sys.stderr.buffer if name == "/dev/stderr" else sys.stdout.buffer
        yield stream
        stream.flush()
    elif descriptor := _DESCRIPTOR.fullmatch(name):
        with open(int(descriptor[1]), "wb", closefd=False) as inherited:
            yield inherited
    elif os.path.exists(name) and not stat.S_ISREG(os.stat(name).st_mode) and not os.path.isdir(name):
        with open(name, "wb") as device:
            yield device
    else:
        yield None


def _packed(stream: IO[bytes], path: PathLike, stack: ExitStack) -> Any:
    return stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0)) if str(path).endswith(".gz") else stream


@contextmanager
def write_bytes(path: PathLike) -> Iterator[IO[bytes]]:
    """Write a file, or standard output for `-`. A name that ends in .gz is compressed."""
    with all_or_nothing() as outputs, ExitStack() as stack:
        if stream := stack.enter_context(_open_stream(path)):
            outputs.check_stream(stream)
        else:
            stream = stack.enter_context(open(stack.enter_context(outputs.staged(path)), "wb"))
        yield _packed(stream, path, stack)


@contextmanager
def write_live(path: PathLike) -> Iterator[IO[bytes]]:
    """As `write_bytes`, but the file grows under its own name, for others to follow."""
    with all_or_nothing() as outputs, ExitStack() as stack:
        if stream := stack.enter_context(_open_stream(path)):
            outputs.check_stream(stream)
        else:
            stream = stack.enter_context(open(outputs.claim(path), "wb"))
        yield _packed(stream, path, stack)


def write_text(path: PathLike, text: str) -> None:
    with write_bytes(path) as stream:
        stream.write(text.encode())


@contextmanager
def write_folder(path: PathLike) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `path` once it is complete."""
    with all_or_nothing() as outputs, outputs.staged(path, is_folder=True) as partial:
        partial.mkdir()
        yield partial
