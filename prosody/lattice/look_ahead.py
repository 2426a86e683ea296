"""A byte stream with any amount of look-ahead, since an archive may mix lines of text with binary lattices."""

import re
from typing import IO

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike

_USUAL_LINE, _MAX_LINE = 1 << 10, 1 << 24  # bytes
_CHUNK = 1 << 20
BLANK_LINE = re.compile(rb"(?P<blank>[ \t\r\f\v]*(?:\n|\Z))")
_LATER_BLANK_LINE = re.compile(rb"\n" + BLANK_LINE.pattern)
_LONE_RETURN = re.compile(rb"\r(?![ \t\r]*(?:\n|\Z))")


class LookAhead:
    def __init__(self, name: PathLike, stream: IO[bytes]) -> None:
        self._name, self._stream = name, stream
        self._data, self._at = b"", 0

    def peek(self, size: int) -> memoryview:
        if (missing := self._at + size - len(self._data)) > 0 and (more := self._stream.read(max(missing, _CHUNK))):
            self._data, self._at = self._data[self._at :] + more, 0
        return memoryview(self._data)[self._at : self._at + size]

    def skip(self, size: int) -> None:
        self._at += size

    def rest(self) -> bytes:
        return self._data[self._at :] + self._stream.read()

    def line(self) -> str:
        size = _USUAL_LINE
        while (end := self._data.find(b"\n", self._at)) < 0 and len(self.peek(size)) == size:
            if (size := 4 * size) > _MAX_LINE:
                raise self._too_long()
        end = end if end >= 0 else self._data.find(b"\n", self._at)
        line = self._data[self._at : end + 1 if end >= 0 else len(self._data)]
        self._at += len(line)
        return self._checked(line).decode()

    def paragraph(self) -> bytes:
        """The lines up to the next blank one, which is skipped."""
        size = _CHUNK
        while True:
            view = self.peek(size)
            if size > _MAX_LINE and max(map(len, bytes(view).split(b"\n"))) > _MAX_LINE:
                raise self._too_long()
            blank = BLANK_LINE.match(view) or _LATER_BLANK_LINE.search(view)
            if len(view) < size or (blank and blank.end() < size):  # else there may be more of the line
                self.skip(blank.end() if blank else len(view))
                return self._checked(bytes(view[: blank.start("blank")] if blank else view))
            size *= 4

    def _too_long(self) -> ProsodyError:
        return ProsodyError(f"{self._name} has a line that is over the limit of {_MAX_LINE >> 20} MB")

    def _checked(self, text: bytes) -> bytes:
        if b"\r" in text and _LONE_RETURN.search(text.lstrip()):
            raise ProsodyError(f"{self._name} has lines that end in a carriage return alone; convert it with mac2unix")
        return text
