"""English years, dates, times of day and ordinals."""

from prosody.text.numbers.amounts import UNITS
from prosody.text.numbers.cardinals import (
    DECADES,
    ORDINALS,
    SMALL,
    TENS,
    Tokens,
    Value,
    below_100,
    ordinal,
    two_digits,
    with_suffix,
)
from prosody.text.numbers.found import Found

MONTHS = frozenset("january february march april may june july august september october november december".split())
_ALSO_VERBS = ("may", "march")
_BEFORE_A_DATE = frozenset(
    "in on of by since until till from to through before after year fiscal early late mid for between and ended ending "
    "effective dated monday tuesday wednesday thursday friday saturday sunday".split()
)
_COUNTED = frozenset(
    "years months weeks days hours minutes seconds people times miles feet meters metres points per".split()
)
_PERIODS = ("quarter", "half", "quarters")
_AFTER_A_TIME = frozenset("eastern central pacific mountain local tomorrow today tonight yesterday gmt utc cet".split())
_PARTS_OF_THE_DAY = [f"{link} {part}" for link in ("in the", "this") for part in ("morning", "afternoon", "evening")]
_HALVES_OF_THE_DAY = {
    **dict.fromkeys(("a m", "a.m", "am"), "a.m."),
    **dict.fromkeys(("p m", "p.m", "pm"), "p.m."),
}
_LAST_PLAIN_YEAR = 2039  # later ones need a word such as `by` before them


def _year(tokens: Tokens, at: int) -> Value | None:
    """One that is said in two halves."""
    century = SMALL.get(tokens[at]) or TENS.get(tokens[at], 0)
    rest = Value(0, at + 2) if tokens[at + 1] == "hundred" else two_digits(tokens, at + 1)
    if not rest or not 14 <= century <= 20 or tokens[rest.stop] in UNITS or tokens[rest.stop] in _COUNTED:
        return None
    value = 100 * century + rest.value
    if not rest.value:
        is_round = not below_100(tokens, rest.stop + (tokens[rest.stop] == "and"))
        return Value(value, rest.stop) if is_round and tokens[at - 1] in ("in", "since", "year") else None
    if tokens[rest.stop] == "point" and below_100(tokens, rest.stop + 1):
        return None
    is_plain = 1900 < value <= _LAST_PLAIN_YEAR and value not in (1920, 2030)  # those may be two numbers
    is_announced = tokens[at - 1] in MONTHS or tokens[at - 1] in (
        ("in", "since", "year") if century < 19 else _BEFORE_A_DATE
    )
    return Value(value, rest.stop) if is_plain or is_announced else None


def year(tokens: Tokens, at: int) -> Found | None:
    century = SMALL.get(tokens[at]) or TENS.get(tokens[at], 0)
    if 14 <= century <= 20 and (tokens[at + 1] in DECADES or tokens[at + 1] == "hundreds"):
        return Found(at, at + 2, f"{century}{DECADES.get(tokens[at + 1], 0):02}s")
    if tokens[at] in DECADES:
        return Found(at, at + 1, f"{DECADES[tokens[at]]}s")
    found = _year(tokens, at)
    return Found(at, found.stop, str(found.value)) if found else None


def _starts_a_year(tokens: Tokens, at: int) -> bool:
    return bool(_year(tokens, at)) or tokens.have(at, "two thousand")


def day(tokens: Tokens, at: int) -> Found | None:
    """The day after a month's name, with a comma if the year follows."""
    month_at = at - 1 - (tokens[at - 1] == "the")
    if tokens[month_at] not in MONTHS:
        return None
    nth = ordinal(tokens, at)
    number = nth or (below_100(tokens, at) if month_at == at - 1 else None)
    if not number or not 1 <= number.value <= 31 or tokens[number.stop] in (*UNITS, *_COUNTED, *_PERIODS, "point"):
        return None
    has_year = _starts_a_year(tokens, number.stop)
    may_be_a_verb = tokens[month_at] in _ALSO_VERBS and tokens[month_at - 1] not in _BEFORE_A_DATE
    is_doubtful = (may_be_a_verb and number.value < 10) or (not nth and (number.value < 10 or _year(tokens, at)))
    if is_doubtful and not has_year:
        return None
    return Found(at, number.stop, (with_suffix(number.value) if nth else str(number.value)) + "," * has_year)


def nth(tokens: Tokens, at: int) -> Found | None:
    if not (number := ordinal(tokens, at)):
        return None
    value, stop = number
    if stop > at + 1 and tokens[stop] in _PERIODS:  # "two thousand twenty first quarter"
        return None
    if tokens[stop - 1] == "second" and stop > at + 1 and tokens[at - 1] not in ("the", "his", "her", "our", "its"):
        return Found(at, stop)  # "a thirty second delay"
    is_a_day = value <= 31 and tokens[stop] == "of" and tokens[stop + 1] in MONTHS
    is_a_fraction = tokens[at] in ORDINALS and (tokens[at - 1] in ("a", "an", "one") or tokens.have(stop, "of a"))
    return Found(at, stop, with_suffix(value) if is_a_day or (value >= 10 and not is_a_fraction) else None)


def time_of_day(tokens: Tokens, at: int) -> Found | None:
    if not 1 <= (hour := SMALL.get(tokens[at], 0)) <= 12:
        return None
    minutes = two_digits(tokens, at + 1)
    if minutes and minutes.value > 59:
        return None
    text, stop = (f"{hour}:{minutes.value:02}", minutes.stop) if minutes else (str(hour), at + 1)
    for spoken, written in _HALVES_OF_THE_DAY.items():
        if tokens.have(stop, spoken) and not tokens.have(stop, "am i"):
            return Found(at, stop + len(spoken.split()), f"{text} {written}")
    if not minutes:
        return Found(at, stop, text) if tokens[stop] == "o'clock" else None
    is_named = tokens[stop] in _AFTER_A_TIME or any(tokens.have(stop, part) for part in _PARTS_OF_THE_DAY)
    is_a_price = tokens[stop] in (*UNITS, "a", "an", "per", "each", "point")
    is_usual = tokens[at - 1] in ("at", "until", "till") and minutes.value % 15 == 0 and not is_a_price
    return Found(at, stop, text) if is_named or is_usual else None
