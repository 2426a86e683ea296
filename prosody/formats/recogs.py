"""icefall's recogs-*.txt: lines such as `id:<TAB>hyp=['WE', 'LEFT']`. Each id is a recording."""

import ast
import re
import warnings
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from prosody.formats.pieces import text_words
from prosody.formats.rows import Channel, Passage, Source, Word
from prosody.plumbing.errors import at_line

LINE = re.compile(r"(?P<id>\S.*?):\s+(?P<field>(?:timestamp_)?(?:ref|hyp))=(?P<value>.*)")
_TIME = re.compile(r"\(([^(),]*),([^(),]*)\)|([^\s(),\[\]]+)")  # a start and an end, or a start


def _lines(source: Source) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in enumerate(source.lines, 1):
        if match := LINE.fullmatch(line.strip()):
            yield number, match
        elif line.strip():
            raise at_line(source.name, number, "expected `id: ref=[...]` or `id: hyp=[...]`, as icefall writes them")


def _words(source: Source, number: int, value: str) -> list[Word]:
    if not value.startswith("["):
        return text_words(value)
    try:
        with warnings.catch_warnings(action="ignore"):  # about odd escapes
            words: Any = ast.literal_eval(value)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        words = None
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise at_line(source.name, number, "expected a list of words such as ['WE', 'LEFT']; was the line cut short?")
    return [Word(word) for word in words]


def _timed(source: Source, number: int, words: list[Word], value: str) -> list[Word]:
    times = _TIME.findall(value)
    if times and len(times) != len(words):
        raise at_line(source.name, number, f"{len(words)} words have {len(times)} times; decode again")
    timed = [
        Word(
            word.word, source.number(number, start or lone, "start"), source.number(number, end, "end") if end else None
        )
        for word, (start, end, lone) in zip(words, times)
    ]
    return timed or words


def passages(source: Source) -> Iterator[Passage]:
    for recording, lines in groupby(_lines(source), lambda line: line[1]["id"]):
        words: list[Word] = []
        latest: list[Word] = []
        for number, line in lines:
            if line["field"] == "hyp":
                words += latest
                latest = _words(source, number, line["value"])
            elif line["field"] == "timestamp_hyp":
                latest = _timed(source, number, latest, line["value"])
        yield Passage(Channel(recording), [word for word in words + latest if word.word.strip()])
