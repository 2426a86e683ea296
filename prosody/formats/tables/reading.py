"""Reading tables by their header: ours, Whisper's, whisper.cpp's, MFA's, Rev's .nlp, and any with the usual names."""

import csv
import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np

from prosody.formats.checks import are_milliseconds
from prosody.formats.clock import CLOCK, clock_seconds
from prosody.formats.pieces import join_pieces, text_pieces, text_words
from prosody.formats.rows import Channel, Passage, Source, Word, stated_channel, transcripts_of
from prosody.formats.tables.header import TIMES, Header, parse_header
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.transcripts.labels import COLUMNS
from prosody.transcripts.transcript import ALL_CHANNELS, Transcript

MAX_TITLE_LINES = 20
AUDACITY_LABEL = re.compile(r"\d+[.,]\d+\t\d+[.,]\d+\t[^\t]*$")
_SAMPLE_ROWS, _LIVE_SAMPLE_ROWS = 200, 3
_STRAY_SPACES = 5  # under one row in so many
_UNKNOWN = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", ".", "*", "<na>"}
_CLOCK = re.compile(CLOCK)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,. \u00a0\u202f']\d{3})+")
_THOUSANDS_POINT = re.compile(r"(?<!\S)\d{3} (\d{1,2}\.\d{3})(?!\S)")  # as in 800, then 1.100
_POINT_IN_THOUSANDS, _PLAIN_MILLISECONDS = re.compile(r"[1-9]\d{0,2}\.\d{3}"), re.compile(r"\d{4}|^0\.")
_TOTAL = re.compile(r"(?:(?:Grand |Sub)?[Tt]otal|TOTAL|Sum|SUM|Summe|Gesamt|Ergebnis):?")
_NUMERIC = re.compile(r"\d[\d.,:]*")
_TIME_NAME = re.compile(r"start|begin|end|time|onset|offset", re.IGNORECASE)
_BACKSLASHED = re.compile(r'\d+,\d+,(?:[^,"]*,)?"(?:[^"\\]|\\["\\])*"\s*')  # as older whisper.cpp quotes


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by role
    everything: list[str]


def _find_header(source: Source, lines: Iterator[tuple[int, str]]) -> tuple[Header, Iterator[tuple[int, str]]] | None:
    """The header, below any title, and the lines after it. An empty file has none."""
    passed: list[tuple[int, str]] = []
    for number, line in lines:
        line = line.lstrip("\ufeff")
        if not passed and AUDACITY_LABEL.match(line) and (labels := parse_header("begin\tend\tlabel")):
            return labels, chain([(number, line)], lines)
        if (header := parse_header(line)) and (len(header.columns) > 1 or not passed):
            return header, lines
        passed += [(number, line)] if line.strip() else []
        if len(passed) > MAX_TITLE_LINES:
            break
    if passed:
        problem = "this table has no header that names a column of words; begin it with one such as `word,start,end`"
        raise at_line(source.name, passed[0][0], problem)
    return None


def _rows(source: Source, header: Header, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    number = 0

    def texts() -> Iterator[str]:
        nonlocal number
        for number, line in lines:  # noqa: B007 (the number is for the row that is being read)
            yield line.replace('\\"', '""') if '\\"' in line and _BACKSLASHED.fullmatch(line) else line

    reader = csv.reader(
        texts(),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if header.is_quoted else csv.QUOTE_NONE,
        skipinitialspace=header.is_padded,
        strict=not header.is_padded,
    )
    width, spoken = len(header.names), header.columns[header.spoken]
    try:
        for cells in reader:
            if not "".join(cells).strip() or cells == header.names:  # files that were joined repeat their header
                continue
            if len(cells) <= spoken or "".join(cells[width:]).strip():
                problem = f"expected {width} fields, as in the header; quote a field that holds {header.delimiter!r}"
                raise at_line(source.name, number, problem)
            if not cells[spoken] and not any(map(str.isdigit, "".join(cells))):  # units, or a note
                continue
            cells += [""] * (width - len(cells))
            yield Row(number, {role: cells[place] for role, place in header.columns.items()}, cells)
    except csv.Error:
        limit = f"{csv.field_size_limit():,}"
        problem = f"a quote is not closed, or a field is over the limit of {limit} characters; save the table again"
        raise at_line(source.name, number, problem) from None


def _number(source: Source, row: Row, role: str, in_milliseconds: bool = False) -> float | None:
    if not (cell := row.cells.get(role)):
        return None
    if not in_milliseconds and cell.replace(".", "", 1).isdecimal():
        return source.number(row.line, cell, role)
    if (cell := cell.strip()).lower() in _UNKNOWN:
        return None
    if role in TIMES and _CLOCK.fullmatch(cell):
        return clock_seconds(cell)
    if role == "confidence" and cell.endswith("%"):
        return source.number(row.line, cell[:-1].replace(",", "."), role) / 100
    in_milliseconds, cell = in_milliseconds or cell.endswith("ms"), cell.removesuffix("ms").removesuffix("s")
    if in_milliseconds and _GROUPED.fullmatch(cell) and not re.fullmatch(r"\d+\.\d+", cell):
        cell = re.sub(r"\D", "", cell)
    value = source.number(row.line, cell.replace(",", ".") if cell.count(",") == 1 and "." not in cell else cell, role)
    return round(value / 1000, 6) if in_milliseconds else value


def _is_true(cell: str) -> bool:
    return cell.strip().lower() in ("1", "true")


def _word(source: Source, header: Header, row: Row) -> Word:
    cells = row.cells
    start, end, duration = (_number(source, row, role, role in header.in_milliseconds) for role in TIMES)
    if end is None and start is not None and duration is not None:
        end = round(start + duration, 6)
    spelling = cells[header.spoken]
    shown = cells["text"].strip() if "word" in cells and "text" in cells else None
    if marks := cells.get("marks_after", "").strip():
        spelling = spelling.rstrip().removesuffix(marks) + marks
    if marks := cells.get("marks_before", "").strip():
        spelling = marks + spelling.lstrip()
    if "su" not in cells and (not shown or " " in shown):  # that is the whole sentence, and no display form
        shown = None
    return Word(
        spelling,
        start,
        end,
        _number(source, row, "confidence"),
        cells.get("speaker", "").strip() or None,
        _is_true(cells["attached"]) if cells.get("attached") else None,
        source.unit(row.line, cells["su"].strip() or "-") if "su" in cells else None,
        _number(source, row, "su_prob"),
        shown,
        {name: _is_true(cells[name]) for name in COLUMNS if name in cells} or None,
    )


def _channel(source: Source, row: Row) -> Channel:
    def number(heard: str) -> int:
        return abs(int(source.number(row.line, heard, "audio_channel")))

    return stated_channel(source, lambda role: row.cells.get(role, "").strip() or None, number)


def _check_times_are_found(source: Source, header: Header, row: Row) -> None:
    if "start" in header.columns:
        return
    unread = [at for at, cell in enumerate(row.everything[: len(header.names)]) if _NUMERIC.fullmatch(cell.strip())]
    unread = [at for at in unread if at not in header.columns.values()]
    for at in unread:
        if _TIME_NAME.search(header.names[at]) or at + 1 in unread:
            problem = f"the column {header.names[at][:40]!r} seems to hold times"
            raise ProsodyError(f"{source.name}: {problem}; name the times `start` and `end`, or remove them")


def _unclear_point(source: Source, time: str) -> ProsodyError:
    problem = f"the point in the time {time} may mark decimals or thousands"
    return ProsodyError(f"{source.name}: {problem}; save the table without thousands separators")


def _check_named_milliseconds(source: Source, header: Header, sample: list[Row]) -> None:
    times = [row.cells[role].strip() for row in sample for role in sorted(header.in_milliseconds)]
    unclear = next(filter(_POINT_IN_THOUSANDS.fullmatch, times), None)
    if unclear and not source.live and not any(map(_PLAIN_MILLISECONDS.search, times)):
        raise _unclear_point(source, unclear)


def _without_totals(source: Source, header: Header, rows: Iterable[Row]) -> Iterator[Row]:
    """A spreadsheet's row `Total` has the sum of the starts, or sums only in other columns. The word has neither."""
    starts, count = 0.0, 0
    for row in rows:
        start = _number(source, row, "start", "start" in header.in_milliseconds)
        if count > 1 and _TOTAL.fullmatch(row.everything[0].strip()):
            has_numbers = any(_NUMERIC.fullmatch(cell.strip()) for cell in row.everything)
            if (has_numbers and start is None) or (start and math.isclose(start, starts, rel_tol=1e-4)):
                logging.getLogger("prosody").warning(f"{source.name}, line {row.line}: a row of sums is left out")
                continue
        if start is not None:
            starts, count = starts + start, count + 1
        yield row


def _with_units(source: Source, header: Header, sample: list[Row]) -> Header:
    """Whisper's `start end text` are milliseconds. People write seconds under the same header."""
    if not header.is_whispers or any(":" in row.cells["start"] for row in sample):
        return header
    times = " ".join(row.cells[role] for row in sample for role in ("start", "end"))
    if mixed := _THOUSANDS_POINT.search(times):
        raise _unclear_point(source, mixed[1])
    counted = header._replace(in_milliseconds={"start", "end"})
    words = [word for row in sample for word in text_pieces(_word(source, counted, row)) if word.word.strip()]
    edges = np.array([(word.start, word.end) for word in words], float).reshape(-1, 2) * 1000
    return counted if are_milliseconds(*edges.T) else header


def _has_pieces(header: Header, sample: list[Row]) -> bool:
    """Whisper's pieces begin with a space, unless they continue a word. A few stray spaces mean nothing."""
    spaced = [cell[0].isspace() for row in sample if (cell := row.cells[header.spoken]).strip()]
    if "su" in header.columns or not any(spaced) or sum(spaced) * _STRAY_SPACES < len(spaced):
        return False
    return sum(spaced) > 1 or (header.is_whispers and spaced[0])


def _words(source: Source, header: Header, rows: Iterable[Row]) -> Iterator[Word]:
    for row in rows:
        word = _word(source, header, row)
        if header.spoken == "text" and word.su is None:
            yield from text_words(word.word, word.start, word.end, word.confidence, word.speaker)
        elif (bare := word.word.strip()) or word.su is not None:
            yield word if bare == word.word else word._replace(word=bare)


def _aligned_words(source: Source, header: Header, rows: Iterator[Row]) -> Iterator[Row]:
    """MFA lists phones below the words, and one speaker after the other."""
    words = (row for row in rows if not row.cells["tier"].strip().lower().endswith(("phones", "phone")))
    if source.live or "speaker" not in header.columns or "recording" in header.columns:
        return words
    listed = list(words)
    starts = [_number(source, row, "start") for row in listed]
    if None in starts:
        return iter(listed)
    return (row for _, row in sorted(zip(starts, listed), key=lambda pair: pair[0] or 0.0))


def _heard_whole(transcript: Transcript) -> Transcript:
    """We write the channel 1 for a transcript that names none, so a recording's only channel 1 hears all."""
    is_unnamed = transcript.channel == "1" and transcript.audio_channel is None
    return replace(transcript, audio_channel=ALL_CHANNELS) if is_unnamed else transcript


def read(source: Source) -> list[Transcript]:
    transcripts = transcripts_of(passages(source))
    channels = Counter(transcript.recording for transcript in transcripts)
    return [_heard_whole(one) if channels[one.recording] == 1 else one for one in transcripts]


def passages(source: Source) -> Iterator[Passage]:
    if not (found := _find_header(source, enumerate(source.lines, 1))):
        return
    header, lines = found
    rows = _rows(source, header, lines)
    if "tier" in header.columns:
        rows = _aligned_words(source, header, rows)
    if not (sample := list(islice(rows, 1))):
        return
    _check_times_are_found(source, header, sample[0])
    if not source.live or header.is_whispers or sample[0].cells[header.spoken][:1].isspace():
        sample += islice(rows, (_LIVE_SAMPLE_ROWS if source.live else _SAMPLE_ROWS) - 1)
    _check_named_milliseconds(source, header, sample)
    header = _with_units(source, header, sample)
    has_pieces = _has_pieces(header, sample)
    for channel, group in groupby(
        _without_totals(source, header, chain(sample, rows)), lambda row: _channel(source, row)
    ):
        if has_pieces:
            yield Passage(
                channel, join_pieces(part for row in group for part in text_pieces(_word(source, header, row)))
            )
        else:
            yield Passage(channel, _words(source, header, group))
