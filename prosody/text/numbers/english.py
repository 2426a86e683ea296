"""Finding the numbers among English words."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from prosody.text.numbers import amounts, codes, dates
from prosody.text.numbers.cardinals import DECADES, DIGITS, NUMBER_WORDS, ORDINALS, Tokens
from prosody.text.numbers.found import Found

# The first that fits counts, so the more particular ones come first.
_READERS = (
    codes.web_address,
    codes.fixed,
    dates.day,
    dates.time_of_day,
    codes.letter_and_number,
    codes.spelled,
    codes.digits,
    dates.year,
    dates.nth,
    amounts.amount,
)
NUMERALS = NUMBER_WORDS | ORDINALS.keys() | DECADES.keys()
_OPENERS = NUMERALS | DIGITS.keys() | codes.LETTERS | codes.FIXED_OPENERS | {"point", "double", "triple", "fy"}


def _parts(word: str) -> list[str]:
    """`twenty-five` is read as two words."""
    if "-" not in word or not NUMERALS.issuperset(parts := word.split("-")):
        return [word]
    return parts


def _found(words: Sequence[str]) -> Iterator[Found]:
    tokens, done = Tokens(words), 0
    for at, (word, following) in enumerate(zip(words, [*words[1:], ""])):
        if at < done or not (word in _OPENERS or following == "dot" or word[0].isdigit()):
            continue
        if found := next(filter(None, (reader(tokens, at) for reader in _READERS)), None):
            done = found.stop
            yield found


def find(words: Sequence[str]) -> Iterator[Found]:
    """The numbers among lower-case words that no mark parts."""
    parts = list(map(_parts, words))
    word_at = {part: word for word, part in enumerate(accumulate(map(len, parts), initial=0))}
    for first, stop, text in _found([part for word in parts for part in word]):
        if first in word_at and stop in word_at:
            yield Found(word_at[first], word_at[stop], text)
