"""A transcript's numbers: where they are, and their written forms in its display."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from prosody.languages import DEFAULT, Language
from prosody.plumbing.arrays import Array
from prosody.text.glossary import Glossary
from prosody.text.numbers import english, other_languages
from prosody.text.numbers.found import Found
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, token_of

MERGED = "merged"  # the annotation of words whose text is part of an earlier word's


def covers(rules: Language) -> bool:
    return rules.code == DEFAULT or bool(rules.numerals.percent)


def _in_phrase(tokens: Sequence[str], rules: Language) -> Iterator[Found]:
    return english.find(tokens) if rules.code == DEFAULT else other_languages.find(tokens, rules)


def _around_filled_pauses(tokens: Sequence[str], rules: Language) -> list[Found]:
    """`three point uh nine` is one number, which cannot be written while the `uh` stays."""
    places = [at for at, token in enumerate(tokens) if token not in rules.fillers]
    if len(places) == len(tokens):
        return list(_in_phrase(tokens, rules))
    found = []
    for first, stop, text in _in_phrase([tokens[at] for at in places], rules):
        is_unbroken = places[stop - 1] - places[first] == stop - 1 - first
        found.append(Found(places[first], places[stop - 1] + 1, text if is_unbroken else None))
    return found


def find_numbers(words: Sequence[str], rules: Language, ends: Sequence[bool] | None = None) -> Iterator[Found]:
    """The numbers among written words. None runs past one of the `ends`, a non-word, or a mark of the words' own."""
    if not covers(rules):
        return
    tokens = [token_of(word) or "_" for word in words]
    is_last = [bool(split_marks(word)[1]) for word in words]
    stops = np.flatnonzero(is_last if ends is None else np.logical_or(is_last, ends)) + 1
    for low, high in pairwise([0, *stops.tolist(), len(words)]):
        for first, stop, text in _around_filled_pauses(tokens[low:high], rules):
            yield Found(low + first, low + stop, text)


def is_number(words: Sequence[str], rules: Language) -> bool:
    return [(first, stop) for first, stop, _ in find_numbers(words, rules)] == [(0, len(words))]


def _with_marks(text: str, first: str, last: str) -> str:
    """Between the marks that open the first word and those that close the last."""
    opening, closing = first.partition(split_marks(first)[0])[0], split_marks(last)[1]
    if closing:
        text = text.removesuffix(",")
    return opening + text + (closing.removeprefix(".") if text.endswith(".") else closing)


def _in_names(result: Transcript, glossary: Glossary) -> Array:
    """The words of a glossary's terms, and numerals with a capital of the input's, as in `Twenty One Pilots`."""
    goes_on, opens = glossary.goes_on(result.words), np.append(True, result.boundaries[:-1])
    has_capital = np.array([word.istitle() and token_of(word) in english.NUMERALS for word in result.words], bool)
    return goes_on | np.roll(goes_on, 1) | (has_capital & ~opens)


def with_numbers(result: Transcript, rules: Language, glossary: Glossary | None = None) -> Transcript:
    """A segmented transcript with each number as the text of its first word. Its other words are MERGED."""
    text, merged = list(result.display), np.zeros(len(result), bool)
    rows = [row for row, shown in enumerate(text) if shown]
    sentences = np.cumsum(result.boundaries) - result.boundaries
    places = [(sentences[row], result.speakers and result.speakers[row]) for row in rows]
    ends = [own != following for own, following in zip(places, [*places[1:], None])]
    in_name = _in_names(result, glossary or Glossary())
    for first, stop, written in find_numbers([result.words[row] for row in rows], rules, ends):
        head, last = rows[first], rows[stop - 1]
        is_written_so = head == last and written == token_of(text[head])
        if written and not is_written_so and not in_name[head : last + 1].any():
            text[head : last + 1] = [_with_marks(written, text[head], text[last]), *[""] * (last - head)]
            merged[rows[first + 1 : stop]] = True
    return replace(result, text=text, annotations={**(result.annotations or {}), MERGED: merged})
