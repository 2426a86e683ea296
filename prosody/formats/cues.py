"""Reading SRT and WebVTT, a cue at a time. pysubs2 needs a whole file, and drops voices and the times of words."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from prosody.formats.clock import CLOCK, clock_seconds
from prosody.formats.pieces import join_pieces, text_pieces, text_words
from prosody.formats.respelling import as_in_text
from prosody.formats.rows import Channel, Passage, Source, Word
from prosody.plumbing.errors import at_line
from prosody.transcripts.spacing import join_words

TIMING = re.compile(rf"({CLOCK})\s*-->\s*({CLOCK})(?:\s.*)?")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_LANGUAGE = re.compile(r"Language:\s*(\S+)")
_VOICE_OR_TIME = re.compile(rf"<v(?:\.[^\s<>]*)?(?:\s+(?P<voice>[^<>]*))?>|(?P<silent></v>)|<(?P<time>{CLOCK})>")
_MARKUP = re.compile(
    r"<rt>[^<]*(?:</rt>)?|</?(?:[bcisu]|em|font|lang|ruby|span|strong)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}|[\u2060\u200e\u200f]",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s*/?>|\\N", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_SPEAKER = re.compile(r"\s*(?:\[(SPEAKER_\d+)\]:|\(speaker (\S+)\))")  # as WhisperX and whisper.cpp write them
_TURN = re.compile(r"(?:\s|\{\\[^{}]*\}|<[bi]>)*(?:-|>>|&gt;&gt;)\s+(?=\S)")
_UNDERLINED = re.compile(r"<u>([^<>]*)</u>")
_ROLL = 0.01  # seconds for which YouTube shows a finished line alone


class Cue(NamedTuple):
    start: float | None
    end: float | None
    lines: list[str]


def _blocks(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Runs of lines with the number of the first. A line of spaces ends none, since YouTube has them in its cues."""
    block: list[str] = []
    number = 0
    for number, line in enumerate(source.lines, 1):
        if line := line.lstrip("\ufeff").rstrip("\r\n"):
            block.append(line.strip())
        elif block:
            yield number - len(block), block
            block = []
    if block:
        yield number + 1 - len(block), block


def _cues(source: Source, blocks: Iterable[tuple[int, list[str]]]) -> Iterator[Cue]:
    cue, is_vtt = None, False  # the cue that is being read; it stays open while it has no text
    for first, block in blocks:
        is_vtt = is_vtt or block[0].startswith("WEBVTT")
        is_comment = is_vtt and bool(_NO_CUE.match(block[0]))
        for at, (line, following) in enumerate(zip(block, [*block[1:], ""])):
            is_identifier = line.isdigit() or (is_vtt and at == 0)
            if timing := TIMING.fullmatch(line):
                if cue and cue.lines:
                    yield cue
                cue, is_comment = Cue(clock_seconds(timing[1]), clock_seconds(timing[2]), []), False
            elif is_comment or not line or (is_identifier and "-->" in following):
                continue
            elif cue is None or ("-->" in line and line[0].isdigit()):
                raise at_line(source.name, first + at, "expected a cue's times, as in `00:00:01,000 --> 00:00:02,500`")
            else:
                cue.lines.extend(_BREAK.split(line))
        if cue and cue.lines:
            yield cue
            cue = Cue(None, None, [])  # for text after a stray blank line


def _plain(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text))


def _shown(line: str) -> list[str]:
    return _plain(_VOICE_OR_TIME.sub("", line)).split()


def _unrolled(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Rolling captions show each line again, above the next one. Other repeats were said twice."""
    last_line: list[str] = []
    last_end, is_rolling = None, False
    for cue in cues:
        lines = [_shown(line) for line in cue.lines]
        if cue.start is not None and cue.end is not None and last_end is not None and lines[0] == last_line:
            is_rolling = is_rolling or (len(lines) == 1 and round(cue.end - cue.start, 3) == _ROLL)
            follows_on = len(lines) > 1 and lines[1] != lines[0] and cue.start <= last_end
            is_repeat = (is_rolling or follows_on) and not re.search(f"<{CLOCK}>", cue.lines[0])
            yield cue._replace(lines=cue.lines[1:]) if is_repeat else cue
        else:
            yield cue
        last_line, last_end = lines[-1], cue.end


def _pieces(text: str, start: float | None, speaker: str | None) -> Iterator[Word]:
    done = 0
    for tag in [*_VOICE_OR_TIME.finditer(text), None]:
        spoken = _plain(text[done : tag.start() if tag else None])
        yield from text_pieces(Word(spoken, start, speaker=speaker))
        start = None if spoken.strip() else start
        if tag:
            done = tag.end()
            if tag["time"]:
                start = clock_seconds(tag["time"])
            else:
                speaker = _plain(tag["voice"] or "").strip() or None


def _words(cue: Cue) -> list[Word]:
    words: list[Word] = []
    speaker = None
    for line in cue.lines:
        if named := _SPEAKER.match(line):
            speaker, line = named[1] or named[2], line[named.end() :]
        if turn := _TURN.match(line):
            line = line[turn.end() :]
        words += join_pieces(_pieces(line, None if words else cue.start, speaker))
        speaker = words[-1].speaker if words and "</v>" not in line else None
    return [*words[:-1], words[-1]._replace(end=cue.end)] if words else []


def _highlighted(cues: list[Cue]) -> list[Word]:
    """Whisper's --highlight_words repeats a cue for each word, with that word underlined."""
    words = _words(cues[0])
    if len(cues) == 1 or not words:
        return words
    timed = [
        word
        for cue in cues
        for text in _UNDERLINED.findall(" ".join(cue.lines))
        for word in text_words(_plain(text), cue.start, cue.end, speaker=words[0].speaker)
    ]
    return as_in_text(timed, join_words([word.word for word in words], [word.attached for word in words])) or words


def _all_words(cues: Iterable[Cue]) -> Iterator[Word]:
    repeats: list[Cue] = []
    for cue in cues:
        if repeats and _shown(" ".join(cue.lines)) != _shown(" ".join(repeats[0].lines)):
            yield from _highlighted(repeats)
            repeats = []
        if repeats or any("<u>" in line for line in cue.lines):
            repeats.append(cue)
        else:
            yield from _words(cue)
    if repeats:
        yield from _highlighted(repeats)


def passages(source: Source) -> Iterator[Passage]:
    blocks = _blocks(source)
    opening = list(islice(blocks, 1))
    header = [line for _, block in opening if block[0].startswith("WEBVTT") for line in block]
    language = next((found[1] for line in header if (found := _LANGUAGE.match(line))), None)
    cues = _unrolled(_cues(source, chain(opening, blocks)))
    yield Passage(Channel(source.stem, language=language), _all_words(cues))
