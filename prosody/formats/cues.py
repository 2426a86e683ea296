"""Reading SRT and WebVTT, a cue at a time. pysubs2 needs a whole file, and drops voices and the times of words."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from prosody.formats.clock import CLOCK, clock_seconds
from prosody.formats.pieces import as_one_word, join_pieces, text_pieces, text_words
from prosody.formats.respelling import as_in_text
from prosody.formats.rows import Channel, Passage, Source, Word
from prosody.plumbing.errors import at_line
from prosody.transcripts.spacing import join_words

TIMING = re.compile(rf"({CLOCK})\s*-->\s*({CLOCK})(?:\s.*)?")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_LANGUAGE = re.compile(r"Language:\s*(\S+)")
_VOICE_OR_TIME = re.compile(rf"<v(?:\.[^\s<>]*)?(?:\s+(?P<voice>[^<>]*))?>|(?P<silent></v>)|<(?P<time>{CLOCK})>")
_PAUSE = re.compile(rf"<({CLOCK})> <{CLOCK}>")
_MARKUP = re.compile(
    r"<rt>[^<]*(?:</rt>)?|</?(?:[bcisu]|em|font|lang|ruby|span|strong)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}|[\u2060\u200e\u200f]",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s*/?>|\\N", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_SPEAKER = re.compile(r"\s*(?:\[(SPEAKER_\d+)\]:|\(speaker (\S+)\))")  # as WhisperX and whisper.cpp write them
_TURN = re.compile(r"(?:\s|\{\\[^{}]*\}|<[bi]>)*(?:-|>>|&gt;&gt;)\s+(?=\S)")
_HIGHLIGHT = re.compile(r"<(?:u|font color=[^<>]*)>([^<>]*)</(?:u|font)>")
_BLEEP = "[\u00a0__\u00a0]"  # YouTube's
_CUT_WORD = re.compile(r"\d\n(?:[.,:]\d|%)|\w\n-[a-z]")
_ROLL = 0.01  # seconds for which YouTube shows a finished line alone


class Cue(NamedTuple):
    start: float | None
    end: float | None
    lines: list[str]
    has_blank_above: bool = False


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
            elif not line and cue and not cue.lines:
                cue = cue._replace(has_blank_above=True)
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
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text)).replace(_BLEEP, "[__]")


def _shown(line: str) -> list[str]:
    return _plain(_VOICE_OR_TIME.sub("", line)).split()


def _letters(text: str) -> str:
    return "".join(_shown(text))


def _unrolled(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Rolling captions show each line again, above the next one. Other repeats were said twice."""
    last_line: list[str] = []
    last_end, is_rolling = None, False
    for cue in cues:
        lines = [_shown(line) for line in cue.lines]
        shows_again = lines[0] == last_line and not cue.has_blank_above
        if shows_again and cue.start is not None and cue.end is not None and last_end is not None:
            is_rolling = is_rolling or (len(lines) == 1 and round(cue.end - cue.start, 3) == _ROLL)
            follows_on = len(lines) > 1 and lines[1] != lines[0] and cue.start <= last_end
            is_repeat = (is_rolling or follows_on) and not re.search(f"<{CLOCK}>", cue.lines[0])
            yield cue._replace(lines=cue.lines[1:]) if is_repeat else cue
        else:
            yield cue
        last_line, last_end = lines[-1], cue.end


def _pieces(text: str, start: float | None, speaker: str | None) -> Iterator[Word]:
    """A time is the next word's start. stable-ts writes a pause as two times, of which the first is a word's end."""
    done = 0
    for tag in [*_VOICE_OR_TIME.finditer(text), None]:
        spoken = _plain(text[done : tag.start() if tag else None])
        pause = tag and _PAUSE.match(text, tag.start())
        yield from text_pieces(Word(spoken, start, clock_seconds(pause[1]) if pause else None, speaker=speaker))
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
    """Whisper's --highlight_words repeats a cue for each word, with that word underlined. stable-ts colours it."""
    words = _words(cues[0])
    if len(cues) == 1 or not words:
        return words
    timed = [
        word
        for cue in cues
        for text in _HIGHLIGHT.findall(" ".join(cue.lines))
        for word in text_words(_plain(text), cue.start, cue.end, speaker=words[0].speaker)
    ]
    return as_in_text(timed, join_words([word.word for word in words], [word.attached for word in words])) or words


def _all_words(cues: Iterable[Cue]) -> Iterator[Word]:
    repeats: list[Cue] = []
    letters, reached = "", 0  # the repeats' text, and how much of it has been highlighted
    for cue in cues:
        text = " ".join(cue.lines)
        highlight = _HIGHLIGHT.search(text)
        if repeats and (
            _letters(text) != letters or (highlight and len(_letters(text[: highlight.start()])) < reached)
        ):
            yield from _highlighted(repeats)
            repeats = []
        if highlight:
            letters, reached = _letters(text), len(_letters(text[: highlight.end()]))
        if not (repeats or highlight):
            yield from _words(cue)
        elif reached < len(letters):
            repeats.append(cue)
        else:
            yield from _highlighted([*repeats, cue])
            repeats = []
    if repeats:
        yield from _highlighted(repeats)


def _rejoined(words: Iterable[Word], is_live: bool) -> Iterator[Word]:
    """Whisper ends a line or a cue after any piece, as before `,400` or `-known`. A stream waits only after digits."""
    held = None
    for word in words:
        if held and word.attached is None and _CUT_WORD.match(f"{held.word[-1]}\n{word.word}"):
            word = as_one_word(held, word)
        elif held:
            yield held
        held = word if not is_live or word.word[-1].isdigit() else None
        if not held:
            yield word
    if held:
        yield held


def passages(source: Source) -> Iterator[Passage]:
    blocks = _blocks(source)
    opening = list(islice(blocks, 1))
    header = [line for _, block in opening if block[0].startswith("WEBVTT") for line in block]
    language = next((found[1] for line in header if (found := _LANGUAGE.match(line))), None)
    cues = _unrolled(_cues(source, chain(opening, blocks)))
    yield Passage(Channel(source.stem, language=language), _rejoined(_all_words(cues), source.live))
