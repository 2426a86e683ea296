"""Words with `word` or `text`, and `start` and `end` in seconds: a list of its own, or inside Whisper's results."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import Any

from prosody.formats.pieces import join_pieces, text_pieces
from prosody.formats.recognisers.fields import Entry, Unreadable, as_number, items, label, number, string, wrong
from prosody.formats.recognisers.own import channel_of
from prosody.formats.rows import Passage, Source, Word

_TIME_KEY = re.compile(r"start|begin|offset|time|^(from|ts|t0|s)$", re.IGNORECASE)
_CONFIDENCE_KEYS = ("probability", "score", "confidence", "conf")
_TUPLE_FIELDS = ("start", "end", "word", "probability")  # as older versions of faster-whisper are dumped
_HESITATION = "[*]"  # whisper-timestamped's; it is not in the text


def recognises(result: Entry) -> bool:
    return "word" in result


def times(entry: Entry) -> tuple[float | None, float | None]:
    if "start" in entry:
        start, end = number(entry, "start"), number(entry, "end")
        if end is None and start is not None and (duration := number(entry, "duration")) is not None:
            end = round(start + duration, 6)
        return start, end
    if isinstance(pair := entry.get("timestamp"), list):  # the transformers pipeline
        if len(pair) != 2:
            raise wrong("timestamp", pair, "a start and an end")
        return as_number("timestamp", pair[0]), as_number("timestamp", pair[1])
    if unknown := [key for key, value in entry.items() if _TIME_KEY.search(key) and value not in (None, [])]:
        raise Unreadable(f"the unit of `{unknown[0][:40]}` is not known; give `start` and `end`, in seconds")
    return None, number(entry, "end")


def piece(entry: Entry, speaker: str | None = None) -> Word:
    start, end = times(entry)
    confidence = None
    for key in _CONFIDENCE_KEYS:
        if key in entry:
            confidence = number(entry, key)
            break
    if "speaker" in entry or "speaker_id" in entry:
        speaker = label(entry, "speaker") or label(entry, "speaker_id") or speaker
    spelling = string(entry, "text" if "text" in entry and "word" not in entry else "word", required=True)
    return Word(spelling, start, end, confidence, speaker)


def listed_pieces(result: Entry, key: str, speaker: str | None = None) -> list[Word]:
    listed: list[Any] = items(result, key, dict | list, "an object")
    pieces = (piece(dict(zip(_TUPLE_FIELDS, item)) if isinstance(item, list) else item, speaker) for item in listed)
    return [found for found in pieces if found.word != _HESITATION]


def keeps_spaces(pieces: Iterable[Word]) -> bool:
    """Whisper keeps the space before each word. WhisperX and others strip it, so that each entry is a word."""
    return any(piece.word[:1].isspace() for piece in pieces)


def stripped(pieces: Iterable[Word]) -> list[Word]:
    return [
        piece if bare == piece.word else piece._replace(word=bare) for piece in pieces if (bare := piece.word.strip())
    ]


def words_of(pieces: Iterable[Word]) -> Iterator[Word]:
    """Entries are whole words until one shows that the spaces were kept."""
    pieces = iter(pieces)
    for first in pieces:
        if keeps_spaces([first]):
            yield from join_pieces(part for piece in chain([first], pieces) for part in text_pieces(piece))
        else:
            yield from stripped([first])


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    for channel, group in groupby(results, lambda result: channel_of(result, source)):
        for word in words_of(map(piece, group)):
            yield Passage(channel, [word])
