"""Other words for the same speech: numbers spelled out, compounds in parts, and words that were missed or misheard."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from num2words import CONVERTER_CLASSES, num2words

from prosody import languages
from prosody.plumbing.arrays import Array
from prosody.training.guises import Random
from prosody.transcripts.labels import CASE, COMMA, JOINS, UNLABELLED
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import token_of

_ENGLISH_NUMBER = re.compile(r"(\$?)(\d{1,3}(?:,\d{3}){0,3}|\d{1,9})(\.\d{1,3})?(%?)", re.ASCII)
_PLAIN_NUMBER = re.compile(r"\d{1,6}", re.ASCII)
_DELETIONS = 1 / 4  # of the errors


def _in_english(token: str) -> list[str]:
    if not (number := _ENGLISH_NUMBER.fullmatch(token)):
        return [token]
    dollars, whole, fraction, percent = number.groups()
    is_year = re.fullmatch(r"(19|20)\d\d", token)
    text = num2words(int(whole.replace(",", "")), to="year" if is_year else "cardinal").replace(" and", "")
    if fraction:
        text += " point " + " ".join(num2words(int(digit)) for digit in fraction.removeprefix("."))
    if percent:
        text += " percent"
    if dollars and not fraction:
        text += " dollars"
    return re.findall(r"[a-z]+", text)


@cache
def _spoken(token: str, language: str) -> list[str]:
    if language == languages.DEFAULT:
        return _in_english(token)
    if language not in CONVERTER_CLASSES or not _PLAIN_NUMBER.fullmatch(token):
        return [token]
    is_in_hundreds = language == "de" and re.fullmatch(r"1[1-9]\d\d", token)
    return list(
        map(token_of, num2words(int(token), lang=language, to="year" if is_in_hundreds else "cardinal").split())
    )


def _in_parts(channel: Transcript, parts: Sequence[Sequence[str]]) -> tuple[Transcript, Array]:
    """With several words in place of some, which share its time. Also returns which new words end an old one."""
    counts = np.fromiter(map(len, parts), int, len(parts))
    source = np.repeat(np.arange(len(channel)), counts)
    place = np.arange(len(source)) - np.repeat(np.cumsum(counts) - counts, counts)
    longer, is_last = replace(channel, phones=None).take(source), place == counts[source] - 1
    step = (longer.end - longer.start) / counts[source]
    start = np.where(place == 0, longer.start, longer.start + step * place)
    end = np.where(is_last, longer.end, longer.start + step * (place + 1))
    labels = dict(longer.annotations or {})
    labels[COMMA.name] = np.where(is_last, labels[COMMA.name], 0)
    labels[CASE.name] = np.where(place == 0, labels[CASE.name], UNLABELLED)
    words, su = [word for own in parts for word in own], np.where(is_last, longer.units, np.int8(Unit.NONE))
    return replace(longer, words=words, start=start, end=end, su=su, annotations=labels), is_last


def numbers_spelled_out(channel: Transcript) -> Transcript:
    language = channel.language or languages.DEFAULT
    return _in_parts(channel, [[word] if word.isalpha() else _spoken(word, language) for word in channel.words])[0]


def german_compounds(words: Iterable[str]) -> dict[str, list[str]]:
    """The parts of those lower-case words that have any, as tokens."""
    from prosody.compounds.model import load_compounds
    from prosody.compounds.splitter import SURE

    distinct = sorted(filter(str.isalpha, set(words)))
    splits = zip(distinct, load_compounds().splitter.split(distinct, SURE))
    return {token_of(word): list(map(token_of, parts)) for word, parts in splits if len(parts) > 1}


def compounds_in_parts(channel: Transcript, splits: Mapping[str, list[str]], random: Random) -> Transcript:
    """A recogniser knows some compounds whole, so a share of them is split. Each part but the last `joins`."""
    from prosody.compounds.numbers import may_hold_number, number_parts

    def parts_of(word: str) -> list[str]:
        return splits.get(word) or (may_hold_number(word) and number_parts(word)) or [word]

    is_split = (random.random(len(channel)) < random.random() ** 0.5).tolist()
    longer, is_last = _in_parts(channel, [parts_of(w) if split else [w] for w, split in zip(channel.words, is_split)])
    return replace(longer, annotations={**(longer.annotations or {}), JOINS.name: ~is_last})


def without_some_words(
    channel: Transcript, random: Random, error_rate: float, fillers: Collection[str] | None
) -> Transcript:
    dropped = random.random(len(channel)) < error_rate * _DELETIONS
    if fillers is not None:  # repeats go too
        following = [*channel.words[1:], None]
        dropped |= [word in fillers or word == then for word, then in zip(channel.words, following)]
    dropped[0] = False
    rows = np.flatnonzero(~dropped)
    shorter, is_before_gap = channel.take(rows), np.append(dropped[1:], False)[rows]
    labels = dict(shorter.annotations or {})
    for name in labels.keys() - {CASE.name}:  # they may have held only because of the word that is gone
        labels[name] = np.where(is_before_gap, UNLABELLED, labels[name])
    return replace(shorter, su=np.maximum.reduceat(channel.units, rows), annotations=labels)


def misheard(tokens: Sequence[str], rate: float, random: Random) -> tuple[list[str], Array]:
    """The tokens with some replaced by others of them, and where."""
    heard, wrong = list(tokens), np.flatnonzero(random.random(len(tokens)) < rate)
    for at, source in zip(wrong.tolist(), random.integers(len(tokens), size=len(wrong)).tolist()):
        heard[at] = tokens[source]
    return heard, wrong
