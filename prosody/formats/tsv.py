"""Our table: a header, and a row for each word. We never quote fields; R and spreadsheets may."""

import csv
import re
from collections.abc import Iterator, Sequence

import numpy as np

from prosody.errors import at_line
from prosody.formats.output import decimal, in_input_order
from prosody.formats.rows import Rows, Source
from prosody.transcript import UNIT_NAMES, Array, Transcript

COLUMNS = ("recording", "channel", "start", "end", "word", "su_prob", "su", "text")
_BREAKS = re.compile(r"[\t\n\r]")


def read(source: Source) -> list[Transcript]:
    rows, header, quoted = Rows(), None, False
    for number, line in enumerate(source.lines, 1):
        if not line.strip():
            continue
        quoted |= header is None and line.startswith('"')
        try:
            cells = next(csv.reader([line], "excel-tab", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE))
        except csv.Error as error:
            raise at_line(source.name, number, f"expected tab-separated fields ({error})") from None
        if header is None:
            header = [cell.strip().lower() for cell in cells]
            if "word" not in header:
                raise at_line(source.name, number, f"expected a tab-separated header such as `{' '.join(COLUMNS)}`")
            continue
        if len(cells) <= header.index("word") or any(cell.strip() for cell in cells[len(header) :]):
            raise at_line(source.name, number, f"expected {len(header)} tab-separated fields, as in the header")
        row = dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells)))
        numbers = {
            name: source.number(number, row[name], name)
            for name in ("start", "end", "confidence", "su_prob")
            if row.get(name)
        }
        rows.add(
            (row.get("recording", source.stem), row.get("channel", "1")),
            row["word"],
            speaker=row.get("speaker") or None,
            su=source.unit(number, row["su"] or "-") if "su" in row else None,
            text=row.get("text"),
            **numbers,
        )
    return rows.transcripts()


def cells(texts: Sequence[str]) -> Sequence[str]:
    return [_BREAKS.sub(" ", text) for text in texts] if _BREAKS.search("".join(texts)) else texts


def numbers(values: Array) -> list[str]:
    if values.dtype.kind != "f":
        return list(map(str, values.astype(int).tolist()))
    return ["" if value != value else f"{value:.4f}" for value in values.tolist()]


def word_columns(transcript: Transcript) -> list[Sequence[str]]:
    """Recording, channel, start, end and word."""
    ids = [[name] * len(transcript) for name in cells(transcript.key)]
    times = [list(map(decimal, column.tolist())) for column in (transcript.start, transcript.end)]
    return [*ids, *times, cells(transcript.words)]


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    has_speakers = any(transcript.speakers for transcript in transcripts)
    extra = list(dict.fromkeys(name for transcript in transcripts for name in transcript.annotations or {}))
    lines = []
    for transcript in transcripts:
        unknown = np.full(len(transcript), np.nan)
        columns = [
            *word_columns(transcript),
            numbers(unknown if transcript.su_prob is None else transcript.su_prob),
            [UNIT_NAMES[unit] for unit in transcript.units.tolist()],
            cells(transcript.display),
            *[cells(transcript.speakers or [""] * len(transcript))] * has_speakers,
            *(numbers((transcript.annotations or {}).get(name, unknown)) for name in extra),
        ]
        lines.append(["\t".join(row) + "\n" for row in zip(*columns)])
    yield "\t".join([*COLUMNS, *["speaker"] * has_speakers, *extra]) + "\n"
    yield from in_input_order(transcripts, lines)
