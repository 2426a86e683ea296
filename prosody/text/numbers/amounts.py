"""English quantities: counts, decimals, percentages and sums of money."""

from typing import NamedTuple

from prosody.text.numbers.cardinals import (
    LARGE,
    LITERAL,
    ORDINALS,
    SCALES,
    Tokens,
    below_100,
    cardinal,
    decimals,
    two_digits,
)
from prosody.text.numbers.found import Found

_CURRENCIES = {"dollar": "$", "dollars": "$"}  # transcribers leave euros and pounds in words
# Before these, even a number under ten is written in digits.
_MEASURES = frozenset("euro euros cents cent basis percentage degrees".split())
UNITS = frozenset([*_CURRENCIES, *_MEASURES, *SCALES, "hundred", "percent", "pounds"])
_LABELS = frozenset("slide slides page pages chapter figure section exhibit".split())
_VAGUE = frozenset("few several couple many some".split())
_FRACTIONS = ("half", "half of", "quarter", "quarter of", "third of", "thirds of", "quarters of", "tenth of")
_RANGE_WORDS = ("to", "or", "and", "through")
_LENGTHS = frozenset("year month week day hour minute inch foot mile ounce".split())
_SMALLEST_IN_DIGITS = 10
_WIDEST_RANGE = 2.5  # its high end over its low one


class _Amount(NamedTuple):
    digits: str
    stop: int
    scale: str = ""  # `million` or such
    sign: str = ""  # % or that of a currency
    whole: int | None = None  # its value, if it is a whole number in words

    @property
    def text(self) -> str:
        number = f"{self.digits} {self.scale}".rstrip()
        return number + self.sign if self.sign == "%" else self.sign + number


def _is_unit(tokens: Tokens, at: int) -> bool:
    return tokens[at] in UNITS or tokens.have(at, "per cent")


def _number(tokens: Tokens, at: int) -> _Amount | None:
    if LITERAL.fullmatch(tokens[at]):
        return _Amount(tokens[at], at + 1)
    if fraction := decimals(tokens, at):  # without a unit, it may be "at this point two of them"
        has_unit = _is_unit(tokens, fraction.stop) and tokens[at - 1] not in ("this", "that", "some", "which")
        return _Amount(f"0.{fraction.text}", fraction.stop) if has_unit else None
    if not (number := cardinal(tokens, at)):
        return None
    value, stop = number
    if value < 10 and (rest := two_digits(tokens, stop)) and tokens[rest.stop] in (*LARGE, "basis"):
        value, stop = 100 * value + rest.value, rest.stop  # "one fifty million"
    if fraction := decimals(tokens, stop):
        return _Amount(f"{value:,}.{fraction.text}", fraction.stop)
    if tokens.have(stop, "and a half") and (value >= _SMALLEST_IN_DIGITS or _is_unit(tokens, stop + 3)):
        return _Amount(f"{value:,}.5", stop + 3)
    is_like_a_year = 1900 < value < 2100 and tokens[at + 1] == "thousand" and tokens[stop] not in UNITS
    is_a_count = value == 2000 and tokens[at - 1] not in ("in", "since", "year", "until", *ORDINALS)
    return _Amount(str(value) if is_like_a_year and not is_a_count else f"{value:,}", stop, whole=value)


def _with_cents(tokens: Tokens, dollars: _Amount) -> _Amount:
    after_and = tokens[dollars.stop] == "and"
    cents = below_100(tokens, dollars.stop + after_and)
    if not cents or dollars.whole is None or dollars.scale:
        return dollars
    is_named = tokens[cents.stop] in ("cent", "cents")
    ends_the_price = tokens[cents.stop] in ("", "a", "per", "each", "to", "and", "in", "for") and not _is_unit(
        tokens, cents.stop
    )
    if is_named or (not after_and and cents.value >= 10 and ends_the_price):
        return dollars._replace(digits=f"{dollars.digits}.{cents.value:02}", stop=cents.stop + is_named)
    return dollars


def _amount(tokens: Tokens, at: int) -> _Amount | None:
    if tokens.have(at, "a dollar"):
        one = _Amount("1", at + 2, sign="$", whole=1)
        return None if (price := _with_cents(tokens, one)) == one else price
    if not (amount := _number(tokens, at)):
        return None
    if tokens[amount.stop] in SCALES:
        amount = amount._replace(scale=tokens[amount.stop], stop=amount.stop + 1)
    unit, stop = tokens[amount.stop], amount.stop + 1
    if unit == "percent" or tokens.have(amount.stop, "per cent"):
        return amount._replace(sign="%", stop=stop + (unit == "per"))
    if unit in _CURRENCIES:
        return _with_cents(tokens, amount._replace(sign=_CURRENCIES[unit], stop=stop))
    return amount


def _is_vague(tokens: Tokens, at: int, amount: _Amount) -> bool:
    """As `a few hundred`, `half a million dollars` and `a thousand thanks` are."""
    if tokens[at] == "hundred":
        return tokens[at - 1] in _VAGUE or tokens.have(at - 2, "couple of") or amount.stop == at + 1
    if tokens[at] != "a":
        return False
    is_a_part = any(tokens.have(at - len(fraction.split()), fraction) for fraction in _FRACTIONS)
    return is_a_part or (amount.stop == at + 2 and tokens[at + 1] != "hundred" and tokens[at + 2] not in UNITS)


def _needs_digits(tokens: Tokens, amount: _Amount) -> bool:
    is_small = amount.whole is not None and amount.whole < _SMALLEST_IN_DIGITS
    return not is_small or bool(amount.sign or amount.scale) or tokens[amount.stop] in _MEASURES


def _end_of_range(tokens: Tokens, at: int, low: _Amount) -> _Amount | None:
    link = tokens[low.stop]
    is_a_pronoun = low.whole == 1 and tokens[at - 1] in ("this", "that", "the", "no", "which")
    if link not in _RANGE_WORDS or (link == "and" and tokens[at - 1] != "between") or is_a_pronoun:
        return None
    return _amount(tokens, low.stop + 1)


def _may_share_scale(low: _Amount, high: _Amount) -> bool:
    """`four or five thousand` is not 4 or 5,000."""
    if not low.whole or not high.whole or low.text != low.digits:
        return False
    return any(high.whole % scale == 0 and low.whole < high.whole // scale for scale in (100, 1000))


def _is_money_too(low: _Amount, high: _Amount) -> bool:
    """In `five to eight million dollars`, but not in `sales of model three to ninety million dollars`."""
    bounds = [float(amount.digits.replace(",", "")) for amount in (low, high)]
    is_near = bounds[0] < bounds[1] <= _WIDEST_RANGE * bounds[0] and low.scale in ("", high.scale)
    return high.sign in _CURRENCIES.values() and not low.sign and is_near


def _end_of_unclear_run(tokens: Tokens, amount: _Amount) -> int | None:
    """`three twenty five` may be 325, 3.25 or 3:25, while `twenty thirty percent` is two numbers."""
    stop = amount.stop
    if amount.whole is None or amount.sign or amount.scale or amount.whole >= 100:
        return None
    if not (following := two_digits(tokens, stop)) or two_digits(tokens, following.stop):  # or else a year follows
        return None
    if tokens[following.stop] in UNITS and amount.whole >= 10 and following.value >= amount.whole:
        return None
    return rest.stop if (rest := _amount(tokens, stop)) else following.stop


def _measures_a_noun(tokens: Tokens, at: int) -> bool:
    """As in `a twelve month period`, but not in `up twelve year over year`."""
    return tokens[at] in _LENGTHS and tokens[at + 1] not in ("", "over", "on", "to", "after", "ago", "end", "and")


def amount(tokens: Tokens, at: int) -> Found | None:
    if not (found := _amount(tokens, at)):
        return None
    if stop := _end_of_unclear_run(tokens, found):
        return Found(at, stop)
    is_a_moment = tokens.have(at - 1, "at one point") and not (found.sign or found.scale or tokens[found.stop] in UNITS)
    if is_a_moment or _is_vague(tokens, at, found):
        return Found(at, found.stop)
    if 10 <= (found.whole or 0) <= 100 and found.text == found.digits and _measures_a_noun(tokens, found.stop):
        return Found(at, found.stop + 1, f"{found.digits}-{tokens[found.stop]}")
    high = _end_of_range(tokens, at, found)
    if (following := high or _amount(tokens, found.stop)) and _may_share_scale(found, following):
        return Found(at, following.stop)
    if high and _is_money_too(found, high):
        found = found._replace(sign=high.sign)
    in_digits = _needs_digits(tokens, found) or tokens[at - 1] in _LABELS or (high and _needs_digits(tokens, high))
    return Found(at, found.stop, found.text if in_digits else None)
