"""Where lattices lie and in which format: Kaldi's specifiers, scp lists, files' names and their first bytes."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from pathlib import Path

from prosody.lattice import kaldi_binary
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, listed_path, not_utf8, read_lines

SUFFIXES = {"slf": ".slf", "k2": ".pt", "k2-text": ".fsa.txt"}  # of the formats that are no archives
_SPECIFIER = re.compile(r"(?P<kind>ark|scp)(?P<flags>(?:,\w+)*):(?P<path>.*)", re.DOTALL)
_LATTICE_FILE = re.compile(r".*\.(slf|lat|htk|pt|fsa|fsa\.txt|ark)(\.gz)?|lat(\.\d+)?(\.txt)?(\.gz)?")
_ZIP = b"PK\x03\x04"  # as torch.save writes


def family_of(format: str | None) -> str:
    return (format or "kaldi").removesuffix("-text")


def _natural(path: Path) -> list[object]:
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", path.name)]


def parse_specifier(specifier: PathLike) -> tuple[str, list[str], str]:
    match = _SPECIFIER.fullmatch(str(specifier))
    kind, flags, path = (match["kind"], match["flags"].split(","), match["path"]) if match else ("", [], str(specifier))
    if path.strip().endswith("|") or path.strip().startswith("|"):
        raise ProsodyError(f"commands such as `{path}` are not run; gzip needs none, and ark:- takes a pipe")
    return kind, flags, path


def recognise_format(path: PathLike, head: bytes) -> str:
    if head.startswith(_ZIP):
        return "k2"
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise not_utf8(path)
    if re.match(rb"\s*(#|[A-Za-z]+\s*=)", head) and kaldi_binary.MAGIC not in head:
        return "slf"
    # Kaldi's weights have a comma, and it starts a lattice without a key by an empty line. k2's last arcs have -1.
    is_kaldi = b"," in head or (re.match(rb"[ \t\r]*\n", head) and not re.search(rb"\s-1\s|\d\.\d", head))
    return "k2-text" if re.match(rb"\s*\d+[ \t]+\d+[ \t]+-?\d+[ \t]", head) and not is_kaldi else "kaldi"


def named_format(specifier: PathLike) -> str | None:
    """The format that an output's name asks for."""
    kind, flags, path = parse_specifier(specifier)
    if kind:
        return "kaldi-text" if "t" in flags else "kaldi"
    return next((name for name, suffix in SUFFIXES.items() if path.removesuffix(".gz").endswith(suffix)), None)


def stem_of(path: PathLike) -> str:
    """The key of a lattice that has none."""
    return "stdin" if str(path) == "-" else re.sub(r"(\.fsa)?\.\w+$", "", Path(path).name.removesuffix(".gz"))


def lattice_files(folder: str) -> list[Path]:
    paths = sorted((path for path in Path(folder).iterdir() if _LATTICE_FILE.fullmatch(path.name)), key=_natural)
    if not paths:
        raise ProsodyError(f"{folder} has no lattice files (lat.N.gz, .ark, .slf, .lat, .pt or .fsa.txt)")
    return paths


def scp_entries(path: str) -> Iterator[tuple[str, PathLike, int]]:
    """Each key, with its file and the offset in it."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if not (entry := re.fullmatch(r"(\S+)\s+(.*?[^|])(?::(\d{1,18}))?", line.strip())):
            raise at_line(path, number, "expected `key file[:offset]`; commands are not run")
        key, file, offset = entry.groups()
        yield key, listed_path(file, Path(path).parent), int(offset or 0)
