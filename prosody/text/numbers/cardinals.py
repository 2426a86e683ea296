"""The values of English number words. Each reader takes the tokens and a place, and gives what starts there."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_UP_TO_19 = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_ORDINALS_UP_TO_19 = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
SMALL = {word: value for value, word in enumerate(_UP_TO_19.split())}
TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10)))
ORDINALS = {word: value for value, word in enumerate(_ORDINALS_UP_TO_19.split(), 1)}
ORDINALS |= {word[:-1] + "ieth": value for word, value in TENS.items()}
DECADES = {word[:-1] + "ies": value for word, value in TENS.items()}
ZEROS = ("zero", "oh", "o")
DIGITS = {word: str(value) for word, value in SMALL.items() if value < 10} | dict.fromkeys(ZEROS, "0")
LARGE = {"million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALES = {"thousand": 1000, **LARGE}
NUMBER_WORDS = frozenset([*SMALL, *TENS, *SCALES, "hundred"])
LITERAL = re.compile(r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?", re.ASCII)
_REPEATS = {"double": 2, "triple": 3}


class Tokens:
    """Lower-case words. A place outside them has the empty string, so that rules can look around freely."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words

    def __getitem__(self, at: int) -> str:
        return self._words[at] if 0 <= at < len(self._words) else ""

    def have(self, at: int, phrase: str) -> bool:
        return all(self[place] == word for place, word in enumerate(phrase.split(), at))


class Value(NamedTuple):
    value: int
    stop: int


class Digits(NamedTuple):
    text: str
    stop: int


def below_100(tokens: Tokens, at: int) -> Value | None:
    if tokens[at] in SMALL:
        return Value(SMALL[tokens[at]], at + 1)
    if tokens[at] not in TENS:
        return None
    ones = SMALL.get(tokens[at + 1], 0)
    return Value(TENS[tokens[at]] + ones, at + 2) if 0 < ones < 10 else Value(TENS[tokens[at]], at + 1)


def two_digits(tokens: Tokens, at: int) -> Value | None:
    """The second half of a year or a time: `oh five`, or ten to ninety-nine."""
    if tokens[at] in ZEROS and 0 < SMALL.get(tokens[at + 1], 0) < 10:
        return Value(SMALL[tokens[at + 1]], at + 2)
    number = below_100(tokens, at)
    return number if number and number.value >= 10 else None


def _past_and(tokens: Tokens, at: int) -> int:
    return at + (tokens[at] == "and")


def _group(tokens: Tokens, at: int) -> Value | None:
    """What a scale word can follow, and also `fifteen hundred`."""
    if tokens[at] == "hundred":
        head: Value | None = Value(1, at)
    elif tokens[at] == "a" and tokens[at + 1] in ("hundred", *SCALES):
        head = Value(1, at + 1)
    else:
        head = below_100(tokens, at)
    if not head or not head.value or tokens[head.stop] != "hundred":
        return head
    rest = below_100(tokens, _past_and(tokens, head.stop + 1))
    if rest and rest.value and tokens[rest.stop] != "hundred":  # not in "two hundred and three hundred"
        return Value(100 * head.value + rest.value, rest.stop)
    return Value(100 * head.value, head.stop + 1)


def _is_another_decimal(tokens: Tokens, at: int, rest: Value) -> bool:
    """As in `nine thousand and four point seven million`."""
    fraction = decimals(tokens, rest.stop)
    return bool(fraction and (tokens[at] == "and" or tokens[fraction.stop] in SCALES))


def cardinal(tokens: Tokens, at: int) -> Value | None:
    """A whole number. A last `million` or such is left unread, since it stays a word."""
    if not (first := _group(tokens, at)):
        return None
    total, last_scale, stop, group = 0, 0, at, first
    while scale := SCALES.get(tokens[group.stop]):
        if last_scale and scale >= last_scale:
            is_second_number = tokens[stop] == "and" or scale == last_scale  # "five thousand and six thousand"
            return _ended(tokens, first, total, stop) if is_second_number else Value(total + group.value, group.stop)
        total, last_scale, stop = total + group.value * scale, scale, group.stop + 1
        rest = _group(tokens, _past_and(tokens, stop))
        if not rest or not 0 < rest.value < 1000 or _is_another_decimal(tokens, stop, rest):
            return _ended(tokens, first, total, stop)
        group = rest
    if last_scale in LARGE.values():  # in "five million twenty twenty", another number follows
        return _ended(tokens, first, total, stop)
    return Value(total + group.value, group.stop)


def _ended(tokens: Tokens, first: Value, total: int, stop: int) -> Value:
    return first if stop == first.stop + 1 and tokens[first.stop] in LARGE else Value(total, stop)


def ordinal(tokens: Tokens, at: int) -> Value | None:
    if tokens[at] in ORDINALS:
        return Value(ORDINALS[tokens[at]], at + 1)
    head = cardinal(tokens, at)
    if not head or head.value % 10 or head.value < 20:
        return None
    last = _past_and(tokens, head.stop) if head.value % 100 == 0 else head.stop
    ones = ORDINALS.get(tokens[last], 0)
    return Value(head.value + ones, last + 1) if 0 < ones < (10 if head.value % 100 else 100) else None


def digit_string(tokens: Tokens, at: int) -> Digits:
    """Digits said one by one, with `double five`. It may be empty."""
    text = ""
    while True:
        is_repeated = tokens[at] in _REPEATS
        if not (digit := DIGITS.get(tokens[at + is_repeated])):
            return Digits(text, at)
        text, at = text + digit * _REPEATS.get(tokens[at], 1), at + 1 + is_repeated


def decimals(tokens: Tokens, at: int) -> Digits | None:
    """`point` and what follows it: `point two five`, or `point twenty five`."""
    if tokens[at] != "point":
        return None
    if (digits := digit_string(tokens, at + 1)).text:
        return digits
    number = below_100(tokens, at + 1)
    return Digits(str(number.value), number.stop) if number else None


def with_suffix(value: int) -> str:
    suffix = "th" if value % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(value % 10, "th")
    return f"{value:,}{suffix}"
