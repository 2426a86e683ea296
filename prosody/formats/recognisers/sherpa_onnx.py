"""sherpa-onnx: subword `tokens` beside their `timestamps`. A streaming model repeats a segment as it grows."""

import math
import re
from collections.abc import Iterable, Iterator

from prosody.formats.pieces import WORD_START, decode_bytes, is_byte, join_pieces, text_words
from prosody.formats.recognisers.fields import (
    Draft,
    Entry,
    Unreadable,
    as_number,
    items,
    label,
    last_drafts,
    later,
    number,
    string,
)
from prosody.formats.recognisers.own import channel_of
from prosody.formats.respelling import as_in_text, resembles
from prosody.formats.rows import Passage, Source, Word
from prosody.transcripts.spacing import has_unspaced, is_unspaced

_GOES_ON = "@@"  # Paraformer's mark on a token that the next one continues


def recognises(result: Entry) -> bool:
    return "tokens" in result and isinstance(result.get("timestamps"), list | str)


def _numbers(result: Entry, key: str) -> list[float | None]:
    listed = result.get(key)  # early versions wrote the list as a string
    values = re.findall(r"[^\s,\[\]]+", listed) if isinstance(listed, str) else items(result, key)
    return [as_number(key, value) for value in values]


def _spellings(tokens: list[str]) -> Iterator[str]:
    """Each token as a piece, with a space before it if it starts a word."""
    marks_starts = any(token.startswith((WORD_START, " ")) for token in tokens)
    goes_on = False
    for token, text in zip(tokens, decode_bytes(tokens)):
        starts_word = not (marks_starts or goes_on or is_byte(token) or is_unspaced(text[:1]))
        goes_on = text.endswith(_GOES_ON)
        text = text.removesuffix(_GOES_ON).replace(WORD_START, " ")
        yield f" {text}" if starts_word else text


def _pieces(result: Entry) -> Iterator[Word]:
    tokens, stamps = items(result, "tokens", str, "text"), _numbers(result, "timestamps")
    # More timestamps than tokens are fine: an <unk> is dropped from the tokens alone.
    if 0 < len(stamps) < len(tokens):
        raise Unreadable(f"{len(tokens)} tokens have only {len(stamps)} timestamps; save the result unchanged")
    unknown: list[float | None] = [None] * len(tokens)
    durations, scores = (_numbers(result, key) + unknown for key in ("durations", "ys_probs"))
    offset = number(result, "start_time")
    for spelling, stamp, duration, score in zip(_spellings(tokens), stamps or unknown, durations, scores):
        start = later(stamp, offset) if offset else stamp
        yield Word(spelling, start, later(start, duration), None if score is None else math.exp(min(score, 0)))


def _words(result: Entry) -> list[Word]:
    words, text = list(join_pieces(_pieces(result))), string(result, "text")
    if not words:
        return text_words(text)
    is_byte_coded = has_unspaced(text) and not any(has_unspaced(word.word) for word in words)
    return as_in_text(words, text) if is_byte_coded or resembles(words, text) else words


def _draft(result: Entry, source: Source) -> Draft:
    channel = channel_of(result, source).in_language((label(result, "lang") or "").strip("<|>"))
    stretch = label(result, "segment"), number(result, "start_time")
    return Draft(stretch, bool(result.get("is_final", True)), Passage(channel, _words(result)))


def passages(results: Iterable[Entry], source: Source) -> Iterator[Passage]:
    return last_drafts(_draft(result, source) for result in results)
