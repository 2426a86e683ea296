"""Reading and writing sets of lattices, one lattice at a time, in any of the formats."""

import io
import logging
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count, takewhile
from pathlib import Path
from typing import IO
from urllib.parse import quote

import numpy as np

from prosody.formats.segments import Segment
from prosody.lattice import k2_format, kaldi_binary, kaldi_text, slf
from prosody.lattice.chains import join_chains, split_chains, with_frames
from prosody.lattice.graph import Lattice, build
from prosody.lattice.k2_format import LOST_WORDS
from prosody.lattice.surroundings import AudioLengths, Surroundings
from prosody.lattice.symbols import Symbols
from prosody.lattice.timing import Timing, take_sample, work_out
from prosody.lattice.word_arcs import with_word_arcs
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, not_utf8, open_bytes, read_lines, write_bytes

_SUFFIXES = {"slf": ".slf", "k2": ".pt", "k2-text": ".fsa.txt"}
_SPECIFIER = re.compile(r"(ark|scp)((?:,\w+)*):(.*)", re.DOTALL)
_LATTICE_FILE = re.compile(r".*\.(slf|lat|htk|pt|fsa|fsa\.txt|ark)(\.gz)?|lat(\.\d+)?(\.txt)?(\.gz)?")
_KEYLESS_KALDI = re.compile(rb"\s*\d+[ \t]+\d+[ \t]+\S")
_MAX_LINE = 1 << 24
_CHUNK = 1 << 20


class _Buffer:
    """A byte stream with any amount of look-ahead."""

    def __init__(self, name: PathLike, stream: IO[bytes]) -> None:
        self._name, self._stream, self._data, self._at = name, stream, b"", 0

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
                raise ProsodyError(f"{self._name} has a line that is over the limit of {_MAX_LINE >> 20} MB")
        end = end if end >= 0 else self._data.find(b"\n", self._at)
        line = self._data[self._at : end + 1 if end >= 0 else len(self._data)]
        self._at += len(line)
        if b"\r" in line and b"\r" in line.strip():
            raise ProsodyError(f"{self._name} has lines that end in a carriage return alone; convert it with mac2unix")
        return line.decode()


@dataclass
class Archive:
    """What is known of a set of lattices. Reading fills in what was not given, and writing follows it.

    `segments` and `audio` are the user's, and help to tell the frame shift. `timing` is what was worked out.
    """

    symbols: Symbols = field(default_factory=Symbols)
    frame_shift: float | None = None
    acoustic_scale: float | None = None
    format: str | None = None
    compact: bool = True
    spelled: bool = False
    wrote_ids: bool = False
    segments: Mapping[str, Segment] | None = None
    audio: AudioLengths | None = None
    timing: Timing = field(default_factory=Timing)
    _files: list[PathLike] = field(default_factory=list, init=False)
    _said: set[str] = field(default_factory=set, init=False)

    def _shift(self, format: str | None) -> float:
        return self.frame_shift or (k2_format.FRAME_SHIFT if _family(format) == "k2" else kaldi_text.FRAME_SHIFT)

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            logging.getLogger("prosody").warning(message)
            self._said.add(message)

    def read(self, specifier: PathLike) -> Iterator[Lattice]:
        """From a file, a folder of files, `-`, `ark:FILE` or `scp:FILE`. The first few are read at once."""
        self._files = []
        lattices = self._from_specifier(specifier)
        sample, family = take_sample(lattices), _family(self.format)
        around = Surroundings(self._files)
        self.timing = timing = work_out(
            sample, self.symbols, family, around, self.frame_shift, self.segments, self.audio
        )
        # All are read with the shift that the sample had, and then put right.
        stretch = 1.0 if family == "slf" or not timing.frame_shift else timing.frame_shift / self._shift(family)

        def settled(lattice: Lattice) -> Lattice:
            scale = lattice.acoustic_scale if self.acoustic_scale is None else self.acoustic_scale
            if not lattice.frames.length.any():
                return replace(lattice, acoustic_scale=scale)
            return replace(
                lattice,
                acoustic_scale=scale,
                time=lattice.time * stretch,
                is_aligned=timing.is_aligned,
                knows_seconds=timing.frame_shift is not None,
            )

        return map(settled, chain(sample, lattices))

    def _from_specifier(self, specifier: PathLike) -> Iterator[Lattice]:
        kind, _, path = _parts(specifier)
        if kind == "scp" or (not kind and path.endswith(".scp")):
            return self._from_scp(path)
        if not Path(path).is_dir():
            return self._from_file(path)
        if not (paths := sorted((p for p in Path(path).iterdir() if _LATTICE_FILE.fullmatch(p.name)), key=_natural)):
            raise ProsodyError(f"{path} has no lattice files (lat.N.gz, .ark, .slf, .lat, .pt or .fsa.txt)")
        return chain.from_iterable(map(self._from_file, paths))

    def _from_file(self, path: PathLike, key: str | None = None, offset: int = 0) -> Iterator[Lattice]:
        """With a `key`, the file is an scp's entry, which holds one lattice and need not name it."""
        self._files.append(path)
        with open_bytes(path) as stream:
            if offset:
                stream.seek(offset)
            buffer = _Buffer(path, stream)
            if buffer.peek(len(BOM_UTF8)) == BOM_UTF8:
                buffer.skip(len(BOM_UTF8))
            head = bytes(buffer.peek(4096))
            format = "kaldi" if offset else _recognise(path, head)
            stem = re.sub(r"(\.fsa)?\.\w+$", "", Path(path).name.removesuffix(".gz")) if str(path) != "-" else "stdin"
            if format == "kaldi":
                has_keys = not offset and not _KEYLESS_KALDI.match(head)
                yield from self._from_kaldi(path, buffer, key, has_keys, stem)
                return
            self.format, key = self.format or format, key or stem
            lines = enumerate(iter(buffer.line, ""), 1)
            if format == "slf":
                self.spelled = not self.symbols.given
                yield slf.parse(path, key, lines, self.symbols)
            elif format == "k2-text":
                lattice = k2_format.parse_text(path, key, lines, self.symbols, self._shift(format))
                if lattice.blank is None and len(lattice):
                    self._say_once(
                        f"the lattices have no aux_labels, so their labels are taken for words; {LOST_WORDS}"
                    )
                yield lattice
            else:
                yield from k2_format.parse_saved(path, key, buffer.rest(), self.symbols, self._shift(format))

    def _from_kaldi(
        self, path: PathLike, buffer: _Buffer, key: str | None, has_keys: bool, stem: str
    ) -> Iterator[Lattice]:
        numbers = count(1)
        lines: Iterator[tuple[int, str]] = ((next(numbers), line) for line in iter(buffer.line, ""))
        while head := bytes(buffer.peek(1024)):
            binary = re.match(rb"\s*?(?:(\S+) )??(?:\0B)?(?=" + re.escape(kaldi_binary.MAGIC) + b")", head)
            if binary:
                buffer.skip(binary.end())
                name = binary[1].decode() if binary[1] else stem
                parsed, size = kaldi_binary.parse(path, buffer.peek)
                buffer.skip(size)
            else:
                number, line = next(lines)
                if has_keys and not line.strip():
                    continue
                if not has_keys and line.strip():  # Kaldi leaves the rest of the key's line empty; others may not
                    lines, line = chain([(number, line)], lines), ""
                if has_keys and re.fullmatch(r"\d+(\s+\S+)+", line.strip()):
                    raise at_line(path, number, "expected a lattice's key, not an arc; is a blank line out of place?")
                name = "_".join(line.split()) or stem
                parsed = kaldi_text.parse(path, takewhile(lambda entry: entry[1].strip(), lines), self.symbols)
            self.format = self.format or ("kaldi" if binary else "kaldi-text")
            self.compact, self.spelled = self.compact and parsed.compact, self.spelled or parsed.spelled
            lattice = build(key or name, parsed.arcs, parsed.start, parsed.frames, self._shift("kaldi"))
            yield lattice if parsed.compact else join_chains(lattice)
            if not has_keys:
                if key is None and buffer.rest().strip():
                    raise ProsodyError(f"{path} has several lattices, and the first lacks its key")
                return

    def _from_scp(self, path: str) -> Iterator[Lattice]:
        self._files.append(path)
        for number, line in enumerate(read_lines(path), 1):
            if not line.strip():
                continue
            if not (entry := re.fullmatch(r"(\S+)\s+(.*?[^|])(?::(\d{1,18}))?", line.strip())):
                raise at_line(path, number, "expected `key file[:offset]`; commands are not run")
            key, file, offset = entry.groups()
            # Kaldi looks from the working directory; a folder that was moved has its files beside the list.
            beside = Path(path).parent / file
            yield from self._from_file(
                beside if beside.exists() and not Path(file).exists() else file, key, int(offset or 0)
            )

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
        if first is not None:
            self._say_what_is_lost(first, format)
        if format in _SUFFIXES and (path.endswith("/") or Path(path).is_dir()):
            return sum(
                self._write_file([each], Path(path, quote(each.key, safe="") + _SUFFIXES[format]), format)
                for each in lattices
            )
        if path.endswith("/"):
            raise ProsodyError(f"Kaldi's lattices go into one archive; name a file, as in {path}lat.1.gz")
        return self._write_file(lattices, path, format)

    def _say_what_is_lost(self, lattice: Lattice, format: str) -> None:
        if _family(format) == _family(self.format) or not lattice.frames.length.any():
            return
        if problem := lattice.time_problem():
            if format == "slf" or not lattice.is_aligned:
                self._say_once(f"{problem}, so the output has no times")
        elif format != "slf" and self.timing.frame_shift:
            self._say_once(f"the output's frames last {self.timing.frame_shift:g} s; give that to whatever reads it")

    def _write_file(self, lattices: Iterable[Lattice], path: PathLike, format: str) -> int:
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

    def _written_shift(self, lattice: Lattice, format: str) -> float:
        """Frames are kept one for one. Only a lattice without any gets those of the format."""
        own = self.timing.frame_shift if lattice.frames.length.any() else None
        return own or self._shift(format)

    def _save(self, lattices: list[Lattice], stream: IO[bytes]) -> int:
        saved = {
            lattice.key: k2_format.to_dict(lattice, self.symbols, self._written_shift(lattice, "k2"))
            for lattice in lattices
        }
        import torch

        content = io.BytesIO()
        torch.save(saved[lattices[0].key] if len(lattices) == 1 else saved, content)
        stream.write(content.getvalue())
        return len(lattices)

    def _render(self, lattice: Lattice, format: str) -> bytes:
        if format != "k2-text":
            lattice = with_word_arcs(lattice, self.symbols.boundary)
        if format == "slf":
            return slf.render(lattice, self.symbols)
        self.wrote_ids = format != "kaldi-text" or not self.spelled
        if format == "k2-text":
            return k2_format.render_text(lattice, self.symbols, self._written_shift(lattice, format))
        shift = self._written_shift(lattice, format)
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


def _family(format: str | None) -> str:
    return (format or "kaldi").removesuffix("-text")


def _natural(path: Path) -> list[object]:
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]


def _parts(specifier: PathLike) -> tuple[str, list[str], str]:
    match = _SPECIFIER.fullmatch(str(specifier))
    kind, flags, path = (match[1], match[2].split(","), match[3]) if match else ("", [], str(specifier))
    if path.strip().endswith("|") or path.strip().startswith("|"):
        raise ProsodyError(f"commands such as `{path}` are not run; gzip needs none, and ark:- takes a pipe")
    return kind, flags, path


def _recognise(path: PathLike, head: bytes) -> str:
    if head.startswith(b"PK\x03\x04"):
        return "k2"
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise not_utf8(path)
    if re.match(rb"\s*(#|[A-Za-z]+\s*=)", head) and kaldi_binary.MAGIC not in head:
        return "slf"
    # Kaldi's weights have a comma, and it starts a lattice without a key by an empty line. k2's last arcs have -1.
    is_kaldi = b"," in head or (re.match(rb"[ \t\r]*\n", head) and not re.search(rb"\s-1\s|\d\.\d", head))
    return "k2-text" if re.match(rb"\s*\d+[ \t]+\d+[ \t]+-?\d+[ \t]", head) and not is_kaldi else "kaldi"
