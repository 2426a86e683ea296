"""Reading and writing sets of lattices, one lattice at a time, in any of the formats."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, takewhile
from pathlib import Path
from typing import IO
from urllib.parse import quote

import numpy as np

from prosody.errors import ProsodyError, at_line
from prosody.files import PathLike, open_bytes, read_lines, write_bytes
from prosody.lattice import k2_format, kaldi_binary, kaldi_text, slf
from prosody.lattice.chains import join_chains, split_chains, with_frames
from prosody.lattice.graph import Lattice, build
from prosody.lattice.symbols import Symbols

_SUFFIXES = {"slf": ".slf", "k2": ".pt", "k2-text": ".fsa.txt"}
_SPECIFIER = re.compile(r"(ark|scp)((?:,\w+)*):(.*)", re.DOTALL)
_LATTICE_FILE = re.compile(r".*\.(slf|lat|htk|pt|fsa|fsa\.txt|ark)(\.gz)?|lat(\.\d+)?(\.txt)?(\.gz)?")
_MAX_LINE = 1 << 24
_CHUNK = 1 << 20


class _Buffer:
    """A byte stream with any amount of look-ahead."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._data, self._at = stream, b"", 0

    def peek(self, size: int) -> memoryview:
        if (missing := self._at + size - len(self._data)) > 0 and (more := self._stream.read(max(missing, _CHUNK))):
            self._data, self._at = self._data[self._at :] + more, 0
        return memoryview(self._data)[self._at : self._at + size]

    def skip(self, size: int) -> None:
        self._at += size

    def rest(self) -> bytes:
        return self._data[self._at :] + self._stream.read()

    def line(self) -> str:
        size = 1024
        while (end := self._data.find(b"\n", self._at)) < 0 and len(self.peek(size)) == size:
            if (size := 4 * size) > _MAX_LINE:
                raise ValueError("a line is over 16 MB long")
        end = end if end >= 0 else self._data.find(b"\n", self._at)
        line = self._data[self._at : end + 1 if end >= 0 else len(self._data)]
        self._at += len(line)
        return line.decode()


@dataclass
class Archive:
    """What is known of a set of lattices. Reading fills in what was not given, and writing follows it."""

    symbols: Symbols = field(default_factory=Symbols)
    frame_shift: float | None = None
    acoustic_scale: float | None = None
    format: str | None = None
    compact: bool = True
    spelled: bool = False
    wrote_ids: bool = False

    def shift(self, format: str | None) -> float:
        return self.frame_shift or (k2_format.FRAME_SHIFT if str(format).startswith("k2") else 0.01)

    def read(self, specifier: PathLike) -> Iterator[Lattice]:
        """From a file, a folder of files, `-`, `ark:FILE` or `scp:FILE`."""
        kind, _, path = _parts(specifier)
        if kind == "scp":
            lattices = self._from_scp(path)
        elif Path(path).is_dir():
            if not (
                paths := sorted((p for p in Path(path).iterdir() if _LATTICE_FILE.fullmatch(p.name)), key=_natural)
            ):
                raise ProsodyError(f"{path} has no lattice files (lat.N.gz, .ark, .slf, .lat, .pt or .fsa.txt)")
            lattices = chain.from_iterable(map(self._from_file, paths))
        else:
            lattices = self._from_file(path)
        for lattice in lattices:
            yield (lattice if self.acoustic_scale is None else replace(lattice, acoustic_scale=self.acoustic_scale))

    def _from_file(self, path: PathLike, key: str | None = None, offset: int = 0) -> Iterator[Lattice]:
        with open_bytes(path) as stream:
            if offset:
                stream.seek(offset)
            buffer = _Buffer(stream)
            buffer.skip(3 * (buffer.peek(3) == b"\xef\xbb\xbf"))
            format = "kaldi" if offset else _recognise(bytes(buffer.peek(4096)))
            stem = re.sub(r"(\.fsa)?\.\w+$", "", Path(path).name.removesuffix(".gz")) if str(path) != "-" else "stdin"
            lines = enumerate(iter(buffer.line, ""), 1)
            try:
                if format == "kaldi":
                    yield from self._from_kaldi(path, buffer, key, has_keys=not offset, stem=stem)
                    return
                self.format, key = self.format or format, key or stem
                if format == "slf":
                    self.spelled = not self.symbols.given
                    yield slf.parse(path, key, lines, self.symbols)
                elif format == "k2-text":
                    yield k2_format.parse_text(path, key, lines, self.symbols, self.shift(format))
                else:
                    yield from k2_format.parse_saved(path, key, buffer.rest(), self.symbols, self.shift(format))
            except UnicodeDecodeError:
                raise
            except ValueError as error:
                raise ProsodyError(f"cannot read the lattice in {path}: {error}") from None

    def _from_kaldi(
        self, path: PathLike, buffer: _Buffer, key: str | None, has_keys: bool, stem: str
    ) -> Iterator[Lattice]:
        numbers = count(1)
        lines = ((next(numbers), line) for line in iter(buffer.line, ""))
        while head := bytes(buffer.peek(1024)):
            binary = re.match(rb"\s*?(?:(\S+) )??(?:\0B)?(?=" + re.escape(kaldi_binary.MAGIC) + b")", head)
            if binary:
                buffer.skip(binary.end())
                name = binary[1].decode() if binary[1] else stem
                parsed, size = kaldi_binary.parse(buffer.peek)
                buffer.skip(size)
            else:
                number, line = next(lines)
                if has_keys and not line.strip():
                    continue
                if has_keys and re.fullmatch(r"\d+(\s+\S+)+", line.strip()):
                    raise at_line(path, number, "expected a lattice's key, not an arc; is a blank line out of place?")
                name = "_".join(line.split())
                parsed = kaldi_text.parse(path, takewhile(lambda entry: entry[1].strip(), lines), self.symbols)
            self.format = self.format or ("kaldi" if binary else "kaldi-text")
            self.compact, self.spelled = self.compact and parsed.compact, self.spelled or parsed.spelled
            lattice = build(key or name, parsed.arcs, parsed.start, parsed.frames, self.shift("kaldi"))
            yield lattice if parsed.compact else join_chains(lattice)
            if not has_keys:
                return

    def _from_scp(self, path: str) -> Iterator[Lattice]:
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            if not (entry := re.fullmatch(r"(\S+)\s+(.*?[^|])(?::(\d{1,18}))?", line.strip())):
                raise at_line(path, number, "expected `key file[:offset]`; commands are not run")
            yield from self._from_file(entry[2], entry[1], int(entry[3] or 0))

    def write(self, lattices: Iterable[Lattice], specifier: PathLike, format: str | None = None) -> int:
        """Write in the given format, or that of the name, or that of what was read. Returns the count."""
        kind, flags, path = _parts(specifier)
        if kind == "scp" or "scp" in flags:
            raise ProsodyError("lattices are written to ark:FILE; make an scp of it with lattice-copy")
        remaining = iter(lattices)
        first = next(remaining, None)  # reading it tells the input's format
        named = next((name for name, suffix in _SUFFIXES.items() if path.removesuffix(".gz").endswith(suffix)), None)
        format = (
            format or (kind and ("kaldi-text" if "t" in flags else "kaldi")) or named or self.format or "kaldi-text"
        )
        lattices = chain([first] if first is not None else [], remaining)
        if format in _SUFFIXES and (path.endswith("/") or Path(path).is_dir()):
            names = (
                self.write([each], Path(path, quote(each.key, safe="") + _SUFFIXES[format]), format)
                for each in lattices
            )
            return sum(names)
        written = 0
        with write_bytes(path) as stream:
            if format == "k2":
                self.wrote_ids = True
                return self._save(list(lattices), stream)
            for written, lattice in enumerate(lattices, 1):
                if written > 1 and format in _SUFFIXES:
                    raise ProsodyError(f"a file of the format {format} holds one lattice; name a folder, as in out/")
                stream.write(self._render(lattice, format))
        return written

    def _save(self, lattices: list[Lattice], stream: IO[bytes]) -> int:
        saved = {lattice.key: k2_format.to_dict(lattice, self.symbols, self.shift("k2")) for lattice in lattices}
        import torch

        content = io.BytesIO()
        torch.save(saved[lattices[0].key] if len(lattices) == 1 else saved, content)
        stream.write(content.getvalue())
        return len(lattices)

    def _render(self, lattice: Lattice, format: str) -> bytes:
        if format == "slf":
            return slf.render(lattice, self.symbols)
        self.wrote_ids = format != "kaldi-text" or not self.spelled
        if format == "k2-text":
            return k2_format.render_text(lattice, self.symbols, self.shift(format))
        shift = self.shift(self.format)
        lattice = _single_finals(replace(with_frames(lattice, shift), key="_".join(lattice.key.split())))
        lattice = lattice if self.compact else split_chains(lattice, shift)
        if format == "kaldi":
            return kaldi_binary.render(lattice, self.compact)
        return kaldi_text.render(lattice, self.compact, self.symbols if self.spelled else None)


def _single_finals(lattice: Lattice) -> Lattice:
    """Kaldi gives a state one final weight. Where there are more, they all become arcs to a new state."""
    sources = lattice.src[lattice.dst == lattice.states - 1]
    if len(np.unique(sources)) == len(sources):
        return lattice
    src, dst = np.append(lattice.src, lattice.states - 1), np.append(lattice.dst, lattice.states)
    return lattice.arcs(
        np.append(np.arange(len(lattice)), -1), src=src, dst=dst, time=np.append(lattice.time, lattice.time[-1])
    )


def _natural(path: Path) -> list[object]:
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]


def _parts(specifier: PathLike) -> tuple[str, list[str], str]:
    match = _SPECIFIER.fullmatch(str(specifier))
    kind, flags, path = (match[1], match[2].split(","), match[3]) if match else ("", [], str(specifier))
    if path.strip().endswith("|") or path.strip().startswith("|"):
        raise ProsodyError(f"commands such as `{path}` are not run; gzip needs none, and ark:- takes a pipe")
    return kind, flags, path


def _recognise(head: bytes) -> str:
    if head.startswith(b"PK\x03\x04"):
        return "k2"
    if re.match(rb"\s*(#|[A-Za-z]+\s*=)", head) and kaldi_binary.MAGIC not in head:
        return "slf"
    return "k2-text" if re.match(rb"\s*\d+[ \t]+\d+[ \t]+-?\d+[ \t]", head) else "kaldi"
