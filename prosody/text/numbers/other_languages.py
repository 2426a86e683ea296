"""Finding numbers with text2num: whole numbers, decimals and percentages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from text_to_num import find_numbers

from prosody.languages import Language, Numerals
from prosody.text.numbers.found import Found

_SMALLEST_IN_DIGITS = 10
_OFTEN_VAGUE = (100, 1000)  # as one word: "ein paar hundert", "mille mercis"


class _Token(NamedTuple):
    """As text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: "_Token") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _percent_signs(words: Sequence[str], numerals: Numerals) -> dict[int, int]:
    """Where each spoken one starts, and stops."""
    phrases = [phrase.split() for phrase in numerals.percent]
    return {
        at: at + len(phrase)
        for phrase in phrases
        for at, word in enumerate(words)
        if word == phrase[0] and list(words[at : at + len(phrase)]) == phrase
    }


def find(words: Sequence[str], rules: Language) -> Iterator[Found]:
    numerals = rules.numerals
    signs = _percent_signs(words, numerals)
    # text2num would read the hundred in `pour cent`, and gets decimals before `millions` wrong.
    hidden = {at for first, stop in signs.items() for at in range(first, stop)}
    tokens = [_Token("_" if at in hidden or word in numerals.large else word) for at, word in enumerate(words)]
    numbers = find_numbers(tokens, rules.code, 0)
    starts, stops = {number.start for number in numbers}, {number.end for number in numbers}
    for number in numbers:
        first, stop = number.start, number.end
        before, after = words[first - 1] if first else "", words[stop] if stop < len(words) else ""
        may_be_two = before in numerals.between and numerals.link in words[first:stop] and after != numerals.link
        is_scaled_decimal = "," in number.text and words[stop - 1].endswith(tuple(numerals.thousand))
        if number.is_ordinal or may_be_two or is_scaled_decimal or first in stops or stop in starts:
            yield Found(first, stop)
        elif stop in signs:
            yield Found(first, signs[stop], number.text + numerals.percent_sign)
        else:
            is_small = number.value < _SMALLEST_IN_DIGITS and "," not in number.text
            is_vague = stop == first + 1 and number.value in _OFTEN_VAGUE
            yield Found(first, stop, None if is_small or is_vague else number.text)
