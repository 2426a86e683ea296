"""CTM: `file channel start duration word [confidence]`.

We write the words unchanged, and after each sentence a comment `;; SU type text`, which we read back.
"""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from prosody.formats.output import decimal, field, in_input_order
from prosody.formats.rows import Channel, Passage, Rows, Source, Word, in_time_order
from prosody.formats.segments import Segment, read_segments
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import read_lines
from prosody.transcripts.transcript import UNIT_NAMES, Transcript

_UNKNOWN = ("*", "NA", "<NA>")
_ALTERNATIVE_TAGS = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
_NO_WORD = "@"  # as an alternative
_WORD_FIELD = 4
_MOST_FIELDS = 8  # SCTK allows a type and a speaker after the confidence
_Key = tuple[str, str]  # a recording and a channel


def _word(source: Source, number: int, fields: list[str]) -> Word:
    if not _WORD_FIELD < len(fields) <= _MOST_FIELDS:
        raise at_line(source.name, number, "expected `file channel start duration word [confidence]`")
    _, _, start_text, duration_text, word, *further = fields
    start = source.number(number, start_text, "start", _UNKNOWN)
    end = round(start + source.number(number, duration_text, "duration", _UNKNOWN), 6)
    confidence = None
    if further and further[0] not in ("nan", "-nan"):  # Kaldi writes these for very long words
        confidence = source.number(number, further[0], "confidence", _UNKNOWN)
    return Word(word, start, end, confidence)


def _placed(channel: str, word: Word, segment: Segment) -> tuple[_Key, Word]:
    start, end = (None if time is None else round(time + segment.start, 6) for time in (word.start, word.end))
    return (segment.recording, segment.channel or channel), word._replace(start=start, end=end)


def _first_alternatives(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The numbered lines, split. Of SCTK's alternatives, only the first is left."""
    skipping: list[bool] = []  # for each open <ALT_BEGIN>, whether its first alternative is over
    number = 0
    for number, line in enumerate(source.lines, 1):
        if not (fields := line.lstrip("\ufeff").split()):
            continue
        word = fields[_WORD_FIELD] if len(fields) > _WORD_FIELD and not fields[0].startswith(";;") else ""
        if not word.startswith("<") or (tag := word.upper()) not in _ALTERNATIVE_TAGS:
            if not skipping or not (any(skipping) or word == _NO_WORD):
                yield number, fields
        elif tag == "<ALT_BEGIN>":
            skipping.append(False)
        elif not skipping:
            raise at_line(source.name, number, f"{tag} has no <ALT_BEGIN> before it; add one, or remove the line")
        elif tag == "<ALT>":
            skipping[-1] = True
        else:
            skipping.pop()
    if skipping:
        raise at_line(source.name, number, "an <ALT_BEGIN> has no <ALT_END>; was the file cut short?")


def _words(source: Source) -> Iterator[tuple[_Key, Word] | int]:
    """Each word in its recording, and the unit of each of our comments. A `segments` file beside the CTM is used
    if it has the first word's id as an utterance."""
    beside = Path(source.path).with_name("segments") if source.has_neighbours else None
    path = source.segments or (beside if beside and beside.is_file() else None)
    segments, begun = read_segments(path) if path else {}, False
    for number, fields in _first_alternatives(source):
        if fields[0].startswith(";;"):
            match fields:
                case [";;", "SU", unit, *_] if begun and unit in UNIT_NAMES:
                    yield UNIT_NAMES.index(unit)
            continue
        word = _word(source, number, fields)
        recording, channel = fields[:2]
        if not begun and not source.segments and recording not in segments:
            segments = {}
        if segments and recording not in segments:
            raise at_line(source.name, number, f"the utterance {recording} is not in {path}")
        begun = True
        yield _placed(channel, word, segments[recording]) if segments else ((recording, channel), word)


def _last_words(source: Source) -> dict[str, int]:
    """How many words the file has up to the end of each recording. This also finds any bad line."""
    words = (entry for entry in _words(source._replace(lines=read_lines(source.path))) if not isinstance(entry, int))
    return {recording: count for count, ((recording, _), _) in enumerate(words, 1)}


def read_parts(source: Source, part_size: float = math.inf) -> Iterator[list[Transcript]]:
    """Whole recordings, a part of at least `part_size` words at a time. For parts, the file is read twice."""
    last_words = _last_words(source) if part_size < math.inf else {}
    rows, key = Rows(), ("", "")
    count, needed = 0, part_size  # the words so far, and those after which the part may end
    for entry in _words(source):
        if isinstance(entry, int):
            rows.end_unit(key, entry)
            continue
        if count >= needed:
            yield list(map(in_time_order, rows.transcripts()))
            rows, needed = Rows(), count + part_size
        key, word = entry
        recording, _ = key
        count += 1
        needed = max(needed, last_words.get(recording, 0))
        rows.append(key, word)
    yield list(map(in_time_order, rows.transcripts()))


def read(source: Source) -> list[Transcript]:
    return next(read_parts(source))


def passages(source: Source) -> Iterator[Passage]:
    for entry in _words(source):
        if not isinstance(entry, int):
            key, word = entry
            yield Passage(Channel(*key, audio_channel=None), [word])


def word_lines(transcript: Transcript) -> list[str]:
    prefix = f"{field(transcript.recording)} {field(transcript.channel)}"
    scores = [math.nan] * len(transcript) if transcript.confidence is None else transcript.confidence.tolist()
    columns = zip(transcript.words, transcript.start.tolist(), transcript.end.tolist(), scores)
    return [
        f"{prefix} {decimal(start, '*')} {decimal(end - start, '*')} {field(word)} {decimal(score)}".rstrip() + "\n"
        for word, start, end, score in columns
    ]


def write(transcripts: Sequence[Transcript]) -> Iterator[str]:
    lines = [word_lines(transcript) for transcript in transcripts]
    for transcript, channel in zip(transcripts, lines):
        for first, stop in transcript.spans():
            for last in transcript.units[first:stop].nonzero()[0] + first:
                text = transcript.joined(first, stop)
                channel[last] += f";; SU {UNIT_NAMES[transcript.units[last]]} {text}\n"
    return in_input_order(transcripts, lines)
