"""Reading and writing sets of lattices, one lattice at a time, in any of the formats."""

import io
import logging
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import IO
from urllib.parse import quote

from prosody.formats.segments import Segment
from prosody.lattice import k2_format, kaldi_archive, kaldi_binary, kaldi_text, slf
from prosody.lattice.chains import join_chains, split_chains, with_frames
from prosody.lattice.graph import Lattice, build
from prosody.lattice.k2_format import LOST_WORDS
from prosody.lattice.kaldi_archive import with_single_finals
from prosody.lattice.look_ahead import LookAhead
from prosody.lattice.specifiers import (
    SUFFIXES,
    family_of,
    lattice_files,
    named_format,
    parse_specifier,
    recognise_format,
    scp_entries,
    stem_of,
)
from prosody.lattice.surroundings import AudioLengths, Surroundings
from prosody.lattice.symbols import Symbols
from prosody.lattice.timing import Timing, take_sample, work_out
from prosody.lattice.word_arcs import with_word_arcs
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, open_bytes, write_bytes

_HEAD = 4096  # bytes that tell a file's format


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
        return self.frame_shift or (k2_format.FRAME_SHIFT if family_of(format) == "k2" else kaldi_text.FRAME_SHIFT)

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            logging.getLogger("prosody").warning(message)
            self._said.add(message)

    def read(self, specifier: PathLike) -> Iterator[Lattice]:
        """From a file, a folder of files, `-`, `ark:FILE` or `scp:FILE`. The first few are read at once."""
        self._files = []
        lattices = self._from_specifier(specifier)
        sample, family = take_sample(lattices), family_of(self.format)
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
        kind, _, path = parse_specifier(specifier)
        if kind == "scp" or (not kind and path.endswith(".scp")):
            return self._from_scp(path)
        if not Path(path).is_dir():
            return self._from_file(path)
        return chain.from_iterable(map(self._from_file, lattice_files(path)))

    def _from_file(self, path: PathLike, key: str | None = None, offset: int = 0) -> Iterator[Lattice]:
        """With a `key`, the file is an scp's entry, which holds one lattice and need not name it."""
        self._files.append(path)
        with open_bytes(path) as stream:
            if offset:
                stream.seek(offset)
            buffer = LookAhead(path, stream)
            if buffer.peek(len(BOM_UTF8)) == BOM_UTF8:
                buffer.skip(len(BOM_UTF8))
            head = bytes(buffer.peek(_HEAD))
            format = "kaldi" if offset else recognise_format(path, head)
            stem = stem_of(path)
            if format == "kaldi":
                has_keys = not offset and kaldi_archive.starts_with_key(head)
                yield from self._from_kaldi(path, buffer, key, has_keys, stem)
                return
            self.format = self.format or format
            key = key or stem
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
        self, path: PathLike, buffer: LookAhead, key: str | None, has_keys: bool, stem: str
    ) -> Iterator[Lattice]:
        for name, parsed, format in kaldi_archive.keyed_lattices(path, buffer, has_keys, self.symbols):
            self.format = self.format or format
            self.compact &= parsed.compact
            self.spelled |= parsed.spelled
            lattice = build(key or name or stem, parsed.arcs, parsed.start, parsed.frames, self._shift("kaldi"))
            yield lattice if parsed.compact else join_chains(lattice)
        if not has_keys and key is None and buffer.rest().strip():
            raise ProsodyError(f"{path} has several lattices, and the first lacks its key")

    def _from_scp(self, path: str) -> Iterator[Lattice]:
        self._files.append(path)
        for key, file, offset in scp_entries(path):
            yield from self._from_file(file, key, offset)

    def write(self, lattices: Iterable[Lattice], specifier: PathLike, format: str | None = None) -> int:
        """Write in the given format, or that of the name, or that of what was read. Returns the count."""
        kind, flags, path = parse_specifier(specifier)
        if kind == "scp" or "scp" in flags:
            raise ProsodyError("lattices are written to ark:FILE; make an scp of it with lattice-copy")
        remaining = iter(lattices)
        first = next(remaining, None)  # reading it tells the input's format
        format = format or named_format(specifier) or self.format or "kaldi-text"
        lattices = chain([first] if first is not None else [], remaining)
        if first is not None:
            self._say_what_is_lost(first, format)
        if format in SUFFIXES and (path.endswith("/") or Path(path).is_dir()):
            return sum(
                self._write_file([each], Path(path, quote(each.key, safe="") + SUFFIXES[format]), format)
                for each in lattices
            )
        if path.endswith("/"):
            raise ProsodyError(f"Kaldi's lattices go into one archive; name a file, as in {path}lat.1.gz")
        return self._write_file(lattices, path, format)

    def _say_what_is_lost(self, lattice: Lattice, format: str) -> None:
        if family_of(format) == family_of(self.format) or not lattice.frames.length.any():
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
                if written > 1 and format in SUFFIXES:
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
        lattice = with_single_finals(replace(with_frames(lattice, shift), key="_".join(lattice.key.split())))
        lattice = lattice if self.compact else split_chains(lattice, shift)
        if format == "kaldi":
            return kaldi_binary.render(lattice, self.compact)
        return kaldi_text.render(lattice, self.compact, self.symbols if self.spelled else None)
