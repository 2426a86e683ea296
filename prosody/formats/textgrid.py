"""Praat TextGrids, through praatio. A tier `words`, or `speaker - words`, is a channel."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from praatio import textgrid
from praatio.utilities.errors import PraatioException

from prosody.formats.lhotse.alignments import phones_in_words
from prosody.formats.output import filled_times, one_recording
from prosody.formats.rows import Source
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import not_utf8, read_bytes
from prosody.transcripts.transcript import UNIT_NAMES, Transcript

_TIER = re.compile(r"(?:(?P<speaker>.*?)\s+-\s+)?(words?|ort(?:-mau)?|text)", re.IGNORECASE)
_SHORTEST = 0.001


def open_grid(path: Any, content: bytes | None = None) -> Any:
    with tempfile.TemporaryDirectory() as folder:  # praatio reads only plain files
        copy = Path(folder) / "copy.TextGrid"
        copy.write_bytes(read_bytes(path) if content is None else content)
        try:
            return textgrid.openTextgrid(str(copy), False, "silence", "rename")
        except UnicodeError:
            raise not_utf8(path) from None
        except (PraatioException, ValueError, IndexError, KeyError, AttributeError, TypeError):
            raise ProsodyError(f"{path} is not a whole TextGrid; save it again from Praat") from None


def _channel(grid: Any, name: str, speaker: str | None, recording: str) -> Transcript:
    words: list[str] = []
    start: list[float | None] = []
    end: list[float | None] = []
    for interval in grid.getTier(name).entries:
        if spoken := interval.label.split():
            # An interval of several words gives only the first one's start and the last one's end.
            unknown = [None] * (len(spoken) - 1)
            words += spoken
            start += [interval.start, *unknown]
            end += [*unknown, interval.end]
    transcript = Transcript.from_words(words, start, end, recording, speaker)
    tiers = {tier.name.lower(): tier for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)}
    prefix = f"{speaker} - ".lower() if speaker else ""
    if words and (phones := tiers.get(f"{prefix}phones")):
        items = [[entry.label, entry.start, entry.end - entry.start] for entry in phones.entries]
        transcript = replace(transcript, phones=phones_in_words(items, transcript.start, transcript.end))
    if words and (units := tiers.get(f"{prefix}units")):
        type_at = {entry.end: UNIT_NAMES.index(entry.label) for entry in units.entries if entry.label in UNIT_NAMES}
        transcript = replace(transcript, su=np.array([type_at.get(time, 0) for time in end], np.int8))
    return transcript


def from_grid(grid: Any, recording: str) -> list[Transcript]:
    names = [tier.name for tier in grid.tiers if isinstance(tier, textgrid.IntervalTier)]
    found: dict[str | None, str] = {}
    # Of the tiers that are named as if they had words, the one with the most different labels has them.
    variety = {name: len({entry.label for entry in grid.getTier(name).entries}) for name in names}
    for match in filter(None, map(_TIER.fullmatch, sorted(names, key=lambda name: -variety[name]))):
        found.setdefault(match["speaker"], match.string)
    if not found and len(names) != 1:
        raise ProsodyError(f"{recording} has the tiers {', '.join(names)}; name the one with the words `words`")
    chosen = sorted((found or {None: names[0]}).items(), key=lambda item: names.index(item[1]))
    return [_channel(grid, name, speaker, recording) for speaker, name in chosen]


def read(source: Source) -> list[Transcript]:
    is_file = source.on_disk and Path(source.path).is_file()
    piped = None if is_file else "".join(source.lines).encode()  # a pipe cannot be read again
    return from_grid(open_grid(source.path, piped), source.stem)


def _separate(start: Array, end: Array) -> tuple[Array, Array]:
    """Intervals must last and must not overlap. Only words that break this are moved, by as little as can be."""
    steps = np.arange(len(start)) * _SHORTEST
    moved = np.maximum.accumulate(np.maximum(start, 0) - steps) + steps
    start = np.where(moved - start > 1e-9, moved.round(6), start)
    return start, np.minimum(np.where(end > start, end, start + _SHORTEST), np.append(start[1:], np.inf))


def _tiers(transcript: Transcript) -> Iterator[tuple[str, list[tuple[float, float, str]]]]:
    start, end = (times.tolist() for times in _separate(*filled_times(transcript, "a TextGrid")))
    yield "words", list(zip(start, end, transcript.words))
    spans = list(zip(transcript.spans(), transcript.sentences()))
    yield "sentences", [(start[first], end[stop - 1], sentence.text) for (first, stop), sentence in spans]
    ends = np.flatnonzero(transcript.units).tolist()
    firsts = [0, *(last + 1 for last in ends)]
    yield "units", [(start[first], end[last], UNIT_NAMES[transcript.units[last]]) for first, last in zip(firsts, ends)]
    for name, values in (transcript.annotations or {}).items():
        if values.dtype.kind == "b":
            yield name, [(start[at], end[at], name) for at in np.flatnonzero(values).tolist()]


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    one_recording(transcripts, "a TextGrid")
    tiers = [
        (f"{transcript.channel} - {name}" if len(transcripts) > 1 else name, entries)
        for transcript in transcripts
        for name, entries in _tiers(transcript)
    ] or [("words", [])]
    length = max((entries[-1][1] for _, entries in tiers if entries), default=1.0)
    grid = textgrid.Textgrid(0, length)
    for name, entries in tiers:
        grid.addTier(textgrid.IntervalTier(name, entries, 0, length))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "out.TextGrid"
        grid.save(str(path), "long_textgrid", includeBlankSpaces=True, minimumIntervalLength=None)
        yield path.read_text("utf-8")
