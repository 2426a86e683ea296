"""RTTM: LEXEME lines are the words, SU, FILLER and EDIT lines span some, and SPEAKER lines are a diariser's turns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from prosody import languages
from prosody.formats.disfluencies import interruptions, labelled, regions
from prosody.formats.output import decimal, field, filled_times, language_of
from prosody.formats.rows import Rows, Source, in_time_order
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError, at_line
from prosody.plumbing.files import PathLike, read_lines
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import UNIT_NAMES, Transcript, Unit, by_recording

_NA = "<NA>"
_INSIDE = 0.002  # seconds; the validator wants an interruption point before the end of its unit
_TYPES = set(
    "SEGMENT NOSCORE NO_RT_METADATA LEXEME NON-LEX NON-SPEECH FILLER EDIT IP SU CB A/P SPEAKER SPKR-INFO".split()
)
_Key = tuple[str, str]  # a recording and a channel


class Turn(NamedTuple):
    speaker: str
    start: float
    end: float


class _Object(NamedTuple):
    """A line's fields, as they are written."""

    type: str
    recording: str
    channel: str
    start: str
    duration: str
    word: str
    subtype: str
    speaker: str
    confidence: str = _NA
    look_ahead: str = _NA


def _objects(source: Source, types: tuple[str, ...]) -> Iterator[tuple[int, _Object, Turn]]:
    """The lines of these types, each with its number, and its speaker and times."""
    for number, (kind, *rest) in source.fields():
        try:
            found = _Object(kind.upper(), *rest)
        except TypeError:
            problem = "expected `type file channel start duration word subtype speaker confidence`"
            raise at_line(source.name, number, problem) from None
        if found.type not in _TYPES:
            raise at_line(source.name, number, f"{kind!r} is no RTTM type; expected LEXEME, SU, SPEAKER or such")
        if found.type in types:
            start = source.number(number, found.start.rstrip("*"), "start")
            end = round(start + source.number(number, found.duration.rstrip("*"), "duration"), 6)
            yield number, found, Turn(found.speaker, start, end)


def read_turns(path: PathLike) -> dict[str, dict[str, list[Turn]]]:
    """By recording and channel."""
    turns: dict[str, dict[str, list[Turn]]] = {}
    for _, found, turn in _objects(Source(path, read_lines(path)), ("SPEAKER",)):
        turns.setdefault(found.recording, {}).setdefault(found.channel, []).append(turn)
    return turns


def _words_in(transcript: Transcript, middle: Array, spans: list[Turn]) -> Iterator[Array]:
    """As in md-eval, a word belongs to the span of its speaker that holds its middle."""
    order = np.argsort(middle, kind="stable")
    in_order, speakers = middle[order], np.array(transcript.speakers or [_NA] * len(transcript))
    for speaker, start, end in spans:
        inside = order[np.searchsorted(in_order, start - 1e-7) : np.searchsorted(in_order, end + 1e-7)]
        own = inside[speakers[inside] == speaker]
        yield own if len(own) else inside


def _with_units(transcript: Transcript, middle: Array, units: list[tuple[Turn, int]]) -> Transcript:
    su = np.zeros(len(transcript), np.int8)
    for rows, (_, unit) in zip(_words_in(transcript, middle, [span for span, _ in units]), units):
        if len(rows):
            su[rows.max()] = unit
    return replace(transcript, su=su)


def _with_labels(transcript: Transcript, middle: Array, spans: dict[str, dict[_Key, list[Turn]]]) -> Transcript:
    annotations = {label: np.zeros(len(transcript), bool) for label in spans}
    for label, channels in spans.items():
        for rows in _words_in(transcript, middle, channels.get(transcript.key, [])):
            annotations[label][rows] = True
    return replace(transcript, annotations=annotations or None)


def read(source: Source) -> list[Transcript]:
    """A time marked `*` is a guess, and is read as unknown."""
    rows, has_turns = Rows(), False
    labels: dict[str, dict[_Key, list[Turn]]] = {}
    units: dict[_Key, list[tuple[Turn, int]]] = defaultdict(list)
    middles: list[float] = []
    for number, found, turn in _objects(source, ("LEXEME", "SU", "SPEAKER", "FILLER", "EDIT")):
        key = found.recording, found.channel
        if found.type == "SU":
            subtype = found.subtype.lower()
            units[key].append((turn, UNIT_NAMES.index(subtype) if subtype in UNIT_NAMES else Unit.UNTYPED))
        elif found.type in ("FILLER", "EDIT"):
            labels.setdefault(found.type.lower(), {}).setdefault(key, []).append(turn)
        elif found.type == "LEXEME":
            start = None if "*" in found.start else turn.start
            end = None if "*" in found.duration else turn.end
            score = None if found.confidence == _NA else source.number(number, found.confidence, "confidence")
            rows.add(key, found.word, start, end, score, None if found.speaker == _NA else found.speaker)
            middles.append((turn.start + turn.end) / 2)
        else:
            has_turns = True
    if not middles and (has_turns or units):
        raise ProsodyError(f"{source.name} has no LEXEME lines, so no words; pass a diariser's RTTM as --speakers")
    transcripts, middle = [in_time_order(t) for t in rows.transcripts()], np.array(middles)
    transcripts = [_with_labels(t, middle[t.position], labels) for t in transcripts]
    return [_with_units(t, middle[t.position], units[t.key]) for t in transcripts] if units else transcripts


def _orderly(start: Array, end: Array) -> tuple[Array, Array]:
    """RTTM forbids a speaker's words to overlap, so a word that runs into the next one is cut short."""
    start = np.maximum.accumulate(np.maximum(start, 0))
    return start, np.clip(end, start, np.append(start[1:], np.inf))


def _lines(transcript: Transcript, channel: int, own_name: str) -> Iterator[tuple[float, str]]:
    start, end = _orderly(*filled_times(transcript, "RTTM"))
    speakers = [field(name or own_name) for name in transcript.speakers or [""] * len(transcript)]
    start_marks, end_marks = np.where(np.isnan([transcript.start, transcript.end]), "*", "").tolist()
    scores = np.full(len(transcript), np.nan) if transcript.confidence is None else transcript.confidence
    ends_in_edit = transcript.boundaries & labelled(transcript, "edit")
    end = np.where(ends_in_edit, np.clip(np.append(start[1:], np.inf) - _INSIDE, start, end), end)
    unit_end = end + _INSIDE * ends_in_edit
    rules = languages.language(language_of([transcript]) if labelled(transcript, "filler").any() else None)

    def line(kind: str, first: int, last: int, *rest: str) -> tuple[float, str]:
        until = (unit_end if kind in ("SU", "SPEAKER") else end)[last]
        start_mark, end_mark = (start_marks[first], end_marks[last]) if kind == "LEXEME" else ("", "")
        times = decimal(start[first]) + start_mark, decimal(until - start[first]) + end_mark
        return start[first], " ".join([kind, field(transcript.recording), str(channel), *times, *rest]) + "\n"

    for speaker in dict.fromkeys(speakers):
        yield (-1, f"SPKR-INFO {field(transcript.recording)} {channel} {_NA} {_NA} {_NA} unknown {speaker} {_NA}\n")
    for (first, stop), found in zip(transcript.spans(), regions(transcript, rules)):
        # A unit has one speaker in RTTM: the one who says most of it.
        speaker, *_ = max((list(run) for _, run in groupby(speakers[first:stop])), key=len)
        yield line("SPEAKER", first, stop - 1, _NA, _NA, speaker, _NA)
        if len(ends := np.flatnonzero(transcript.units[first:stop])):
            last = first + int(ends[0])
            probability = np.nan if transcript.su_prob is None else round(float(transcript.su_prob[last]), 4)
            yield line("SU", first, last, _NA, UNIT_NAMES[transcript.units[last]], speaker, decimal(probability, _NA))
        for region in found:
            yield line(region.type, region.first, region.last, _NA, region.subtype, speaker, _NA)
        for time, subtype in interruptions(found, start, end).items():
            yield (
                time,
                f"IP {field(transcript.recording)} {channel} {decimal(time)} {_NA} {_NA} {subtype} {speaker} {_NA}\n",
            )
        for at in range(first, stop):
            score = decimal(scores[at]) if 0 <= scores[at] <= 1 else _NA
            yield line("LEXEME", at, at, field(transcript.words[at]), "lex", speaker, score)


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    """Channels are numbered, as RTTM demands. Without speaker labels, the channel's name is the speaker's."""
    for channels in by_recording(transcripts).values():
        heard = [number for number in audio_channels(channels) if number is not None]
        numbers = heard if len(set(heard)) == len(channels) else range(len(channels))
        for transcript, number in zip(channels, numbers):
            lines = _lines(transcript, number + 1, f"{transcript.recording}_{transcript.channel}")
            yield from (text for _, text in sorted(lines, key=lambda pair: pair[0]))
