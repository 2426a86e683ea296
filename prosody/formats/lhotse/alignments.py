"""Lhotse's alignment items: `[symbol, start, duration, score]`, as words, word pieces or phones."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from prosody.formats.pieces import WORD_START, decode_bytes, join_pieces
from prosody.formats.rows import LARGEST_NUMBER, Word
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Phones

_FIELDS = ("symbol", "start", "duration", "score")


class MalformedError(ProsodyError):
    """What is wrong with a record. Its reader adds the file and the line."""


class Items(NamedTuple):
    symbols: list[str]
    start: Array
    end: Array
    scores: Array


def items_of(symbols: Sequence[str], start: Array, end: Array, scores: Array | None = None) -> list[list[Any]]:
    """Lhotse has no unknown times, so such an item starts with the one before it, and has no duration."""
    known = np.nan_to_num(start)
    start = np.where(np.isnan(start), np.maximum.accumulate(known), known)
    duration = np.nan_to_num(end - start)
    confidence = [None] * len(symbols) if scores is None else [None if x != x else x for x in scores.tolist()]
    return list(map(list, zip(symbols, start.round(6).tolist(), duration.round(6).tolist(), confidence)))


def _row(item: Any) -> list[Any]:
    row = [item.get(name) for name in _FIELDS] if isinstance(item, dict) else item
    if not isinstance(row, list | tuple) or len(row) not in (3, 4) or not isinstance(row[0], str | int):
        raise MalformedError("an alignment item is not [symbol, start, duration] with an optional score")
    return [*row, None][: len(_FIELDS)]


def read_items(items: Any) -> Items:
    if not isinstance(items, list):
        raise MalformedError("an alignment is not a list of items")
    rows = [_row(item) for item in items]
    try:
        start, duration, scores = np.array([numbers for _, *numbers in rows], float).reshape(len(rows), 3).T
    except (ValueError, TypeError, OverflowError):
        raise MalformedError("an alignment item's start, duration or score is not a number") from None
    if (np.abs([start, duration]) >= LARGEST_NUMBER).any():
        raise MalformedError("an alignment item's time is absurdly large; times are in seconds")
    return Items([str(symbol) for symbol, *_ in rows], start.copy(), (start + duration).round(6), scores)


def joined_pieces(pieces: Items) -> Items:
    """Words from SentencePiece's pieces. If none has the mark of a word's start, they are words already.

    icefall's scores are no confidences, so they are left out.
    """
    before = "" if any(WORD_START in symbol for symbol in pieces.symbols) else " "
    spellings = (before + symbol.replace(WORD_START, " ") for symbol in decode_bytes(pieces.symbols))
    words = list(join_pieces(map(Word, spellings, pieces.start.tolist(), pieces.end.tolist())))
    start, end = np.array([word.start for word in words], float), np.array([word.end for word in words], float)
    return Items([word.word for word in words], start, end, np.full(len(words), np.nan))


def phones_in_words(items: list[Any], start: Array, end: Array) -> Phones:
    symbols, phone_start, phone_end, _ = read_items(items)
    middle = (phone_start + phone_end) / 2
    word = np.searchsorted(start, middle) - 1
    kept = np.flatnonzero((word >= 0) & (middle <= end[word]))
    return Phones([symbols[row] for row in kept], word[kept], phone_start[kept], phone_end[kept])
