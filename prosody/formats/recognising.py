"""Telling a transcript's format from its name or its first lines."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from prosody.acoustics.sources import AUDIO_SUFFIXES
from prosody.formats import console, cues, recogs
from prosody.formats.clock import CLOCK
from prosody.formats.rows import Source
from prosody.formats.tables.header import parse_header
from prosody.formats.tables.reading import AUDACITY_LABEL, MAX_TITLE_LINES
from prosody.plumbing.errors import ProsodyError, at_line

_SUFFIXES = {
    name: name for name in ("csv", "ctm", "json", "mde", "nlp", "rttm", "srt", "stm", "textgrid", "tsv", "vtt")
}
_SUFFIXES |= {"jsonl": "json", "ndjson": "json"}  # the JSON reader knows Lhotse's records too
_HEAD_LINES = 50
_LINE_LENGTH = 2000  # no more of a line is looked at
_NUMBER = r"(?:[-+]?[.,]?\d[\d.,]*(?:e[-+]?\d+)?)"
_FIRST_LINES = {
    "textgrid": r'File type = "ooTextFile',
    "json": r'\{\s*("|\'\w+\':|\}|$)|\[\s*(\{|\]|$)',
    "vtt": r"WEBVTT(\s|$)",
    "recogs": recogs.LINE.pattern,
    "console": f"{console.LINE.pattern}|{console.BANNER.pattern}(:| using| ')",
    "rttm": r"(SPKR-INFO|SPEAKER|LEXEME|SEGMENT|SU|NOSCORE|NON-LEX|NON-SPEECH)\s+\S+\s+\S+\s+(<NA>|[\d.]+)",
    "tsv": AUDACITY_LABEL.pattern,
    "ctm": rf"\S+\s+\S+\s+({_NUMBER}|\*)\s+({_NUMBER}|\*)\s+\S+(\s+({_NUMBER}|-?nan|NA)(\s+\S+){{0,2}})?$",
    "stm": r"\S+\s+\S+\s+\S+\s+\d+\.\d+\s+\d+\.\d+(\s|$)",
}
_OTHER_FORMATS = {
    "XML": r"<\?xml|<tt[\s>]|<!DOCTYPE|<html",
    "a SubStation subtitle file": r"\[Script Info\]",
    "an HTK label file": r"#!MLF!#",
    "an HTK lattice": r"VERSION=\d",
    "a JSON list of something else than results": r'\[\s*("[^"]*"\s*[,\]]|\[\s*["\d])',
}
_TIME = rf"(?:{CLOCK}|\d+\.\d+)"
_TABLE_ROWS = {
    "a number between tabs or bars": r"(?:^|[\t|]) *\d+(?:[.,]\d+)? *[\t|]|[\t|] *\d+(?:[.,]\d+)?$",
    "a number between semicolons": r"(?:^|;)\d+(?:[.,]\d+)?;\S|;\d+(?:[.,]\d+)?$",
    "two numbers between commas": r'(?:^(?!\d{1,3}(?:,\d{3})+\S? )|(?<!\d),)"?\d[\d.]*"?,"?\d[\d.]*"?(?:,|$)',
    "a time beside a comma": r"[^\W\d],\d+\.\d+(?:,|$)|^\d+\.\d+,\S",
    "a start and an end, early on": rf"^(?:\S+\s+)?[\[(]?{_TIME}s?(?:,\s*|\s*-+>?\s*){_TIME}s?(?:[\s,\]):]|$)",
    "two times between spaces": rf"^(?:\S+\s+){{0,3}}{_TIME}\s+{_TIME}(?:\s|$)",
    "an arc of a lattice": r"^\d+\s+\d+\s+-?\d+\s[-\d\s\[\]]*\d\.\d+$",
    "a word and two counts": r"^\d+\s+\d+\s+\S+$|^\S+\s+\d+\s+\d+$",
    "a time before the text": rf"^[\[(]{CLOCK}[\])]|^{CLOCK}$|^\d+:\d\d:\d\d\S*\s",
}
_TABLE_ROW = re.compile("|".join(_TABLE_ROWS.values()))
_UTTERANCE_ID = re.compile(r"[A-Za-z][\w.+-]*\d[\w+-]*|\d+[_-][\w-]*[_-]\w+|\d+_\w+")
_FIELDS = re.compile(r"[\t|]|\w[,;]\w")


def _head(lines: Iterator[str], live: bool) -> list[str]:
    """A stream is told by its first line that is no comment and no cue number, so that it is not held up."""
    head: list[str] = []
    telling = 0
    for line in lines:
        head.append(line)
        text = line.strip()
        if text and not text.startswith(";;") and not (live and text.isdigit() and len(head) < _HEAD_LINES):
            telling += 1
        if telling >= (1 if live else _HEAD_LINES):
            break
    return head


def _is_header(line: str, is_first: bool) -> bool:
    """Below a title, it takes a column of times to tell a header from prose."""
    header = parse_header(line)
    return header is not None and ("start" in header.columns or (is_first and len(header.columns) > 1))


def _has_utterance_ids(source: Source, lines: list[str]) -> bool:
    ids = [line.split()[0] for line in lines]
    is_telling = len(ids) > 1 or Path(source.path).name == "text"
    return is_telling and len(set(ids)) == len(ids) and all(map(_UTTERANCE_ID.fullmatch, ids))


def _by_content(source: Source, head: list[str]) -> str:
    numbered = [(at, line.lstrip("\ufeff").strip()[:_LINE_LENGTH]) for at, line in enumerate(head, 1)]
    numbered = [(at, line) for at, line in numbered if line and not line.startswith(";;")]
    if not numbered:
        return "ctm"
    (number, first), lines = numbered[0], [line for _, line in numbered]
    if name := next((name for name, pattern in _FIRST_LINES.items() if re.match(pattern, first)), None):
        return name
    if any(cues.TIMING.fullmatch(line) for line in lines):
        return "srt"
    if any(_is_header(line, line is first) for line in lines[:MAX_TITLE_LINES]):
        return "tsv"
    for name, own_line in (("console", console.LINE), ("recogs", recogs.LINE)):
        if any(own_line.fullmatch(line) for line in lines):
            return name
    remedy = "convert it to CTM, SRT or a table with the header `word,start,end`"
    for kind, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, first):
            raise at_line(source.name, number, f"this is {kind}, which is not read as a transcript; {remedy}")
    if _has_utterance_ids(source, lines):
        problem = "these lines start with utterance ids, as in Kaldi's `text`"
        raise at_line(source.name, number, f"{problem}; name the data dir, or pass --input-format text if it is prose")
    rows = [at for at, line in numbered if _TABLE_ROW.search(line)]
    if 3 * len(rows) > len(lines):  # over a third
        problem = "this looks like a table or timed text, in a layout that is not known"
        raise at_line(source.name, rows[0], f"{problem}; {remedy}, or pass --input-format text if it is prose")
    return "text"


def identify_format(source: Source) -> tuple[str, Source]:
    """The format's name, and the source with all its lines still to be read."""
    if source.on_disk and Path(source.path).is_dir():
        return "kaldi", source
    suffix = Path(str(source.path).lower().removesuffix(".gz")).suffix
    if suffix in AUDIO_SUFFIXES:
        raise ProsodyError(f"{source.name} is audio; give a recogniser's transcript of it, and pass it with --audio")
    if name := _SUFFIXES.get(suffix[1:]):
        return name, source
    lines = iter(source.lines)
    head = _head(lines, source.live)
    if source.live and _by_content(source, head) == "text" and _FIELDS.search(head[-1]):
        head += _head(lines, source.live)  # it may be the header of a table
    return _by_content(source, head), source._replace(lines=chain(head, lines))
