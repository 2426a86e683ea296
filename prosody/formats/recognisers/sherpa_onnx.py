"""sherpa-onnx: subword `tokens` beside their `timestamps`. A streaming model repeats a segment as it grows."""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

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
_MOST_DROPPED = 100  # <unk> tokens in a result
_UNKNOWN_IN_A_WORD, _BARE_SPACE = 0.2, 10.0  # costs, in seconds within words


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


def _stamp_places(spellings: list[str], stamps: list[float | None]) -> list[int]:
    """Which timestamp is each token's, where <unk> tokens were dropped and their timestamps kept.

    A word's tokens follow each other closely, and a space that starts no word stood before an <unk>. So this takes
    the places that leave the least time within words and no such space, and of equal ones the earliest.
    """
    choices = len(stamps) - len(spellings) + 1
    steps = np.nan_to_num(np.diff(np.array(stamps, float), prepend=np.nan))
    costs = [np.zeros(choices)]  # for each token, by the number of <unk> before it
    penalties = []  # for having no <unk>, and for having one, between a token and the next
    for at, (before, spelling) in enumerate(pairwise(spellings), 1):
        goes_on = not (spelling[:1].isspace() or is_unspaced(spelling[:1]))
        without, with_one = _BARE_SPACE * (before.isspace() and not goes_on), _UNKNOWN_IN_A_WORD * goes_on
        fewer = np.append(np.inf, np.minimum.accumulate(costs[-1])[:-1])
        costs.append((np.minimum(costs[-1] + without, fewer + with_one) + goes_on * steps[at : at + choices]).round(6))
        penalties.append((without, with_one))
    dropped = [int(costs.pop().argmin())]
    for cost, (without, with_one) in zip(reversed(costs), reversed(penalties)):
        dropped.append(int(np.append(cost[: dropped[-1]] + with_one, cost[dropped[-1]] + without).argmin()))
    return [at + count for at, count in enumerate(reversed(dropped))]


def _dropped_tokens(result: Entry) -> int:
    tokens, stamps = len(items(result, "tokens")), len(_numbers(result, "timestamps"))
    if tokens and stamps and not 0 <= stamps - tokens <= _MOST_DROPPED:
        raise Unreadable(f"{tokens} tokens have {stamps} timestamps; save the result unchanged")
    return stamps - tokens if tokens and stamps else 0


def _pieces(result: Entry) -> Iterator[Word]:
    spellings = list(_spellings(items(result, "tokens", str, "text")))
    stamps, durations, scores = (_numbers(result, key) for key in ("timestamps", "durations", "ys_probs"))
    places = _stamp_places(spellings, stamps) if _dropped_tokens(result) else range(len(spellings))
    offset = number(result, "start_time")
    for spelling, place in zip(spellings, places):
        stamp, duration, score = (
            listed[place] if place < len(listed) else None for listed in (stamps, durations, scores)
        )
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
    def drafts() -> Iterator[Draft]:
        has_warned = False
        for result in results:
            if not has_warned and (has_warned := _dropped_tokens(result) > 0):
                problem = "has dropped an <unk> and kept its time, so the words near it may start a token early or late"
                logging.getLogger("prosody").warning(f"{source.name}: sherpa-onnx {problem}")
            yield _draft(result, source)

    return last_drafts(drafts())
