"""A byte stream with any amount of look-ahead, since an archive may mix lines of text with binary lattices."""

from typing import IO

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike

_USUAL_LINE, _MAX_LINE = 1 << 10, 1 << 24  # bytes
_CHUNK = 1 << 20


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
                raise ProsodyError(f"{self._name} has a line that is over the limit of {_MAX_LINE >> 20} MB")
        end = end if end >= 0 else self._data.find(b"\n", self._at)
        line = self._data[self._at : end + 1 if end >= 0 else len(self._data)]
        self._at += len(line)
        if b"\r" in line and b"\r" in line.strip():
            raise ProsodyError(f"{self._name} has lines that end in a carriage return alone; convert it with mac2unix")
        return line.decode()
