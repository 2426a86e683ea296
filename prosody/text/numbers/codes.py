"""English strings of letters and digits: `Q3`, `10-K`, `U.S.`, phone numbers and web addresses."""

from string import ascii_lowercase

from prosody.languages import language
from prosody.text.numbers.amounts import UNITS
from prosody.text.numbers.cardinals import NUMBER_WORDS, SMALL, ZEROS, Digits, Tokens, below_100, digit_string
from prosody.text.numbers.found import Found

LETTERS = frozenset(ascii_lowercase)
_ALSO_WORDS = ("a", "i")
_FIXED = {
    "covid nineteen": "COVID-19",
    "ten k": "10-K",
    "ten q": "10-Q",
    "eight k": "8-K",
    "twenty f": "20-F",
    "four oh one k": "401(k)",
    "four o one k": "401(k)",
    "twenty four seven": "24/7",
    "nine one one": "911",
    "c o two": "CO2",
    "co two": "CO2",
    "h two o": "H2O",
    "b two b": "B2B",
    "b two c": "B2C",
    **{f"{pair[0]} and {pair[1]}": "&".join(pair.upper()) for pair in "rd ma qa pl sp".split()},
    "s g and a": "SG&A",
    "g and a": "G&A",
    "a t and t": "AT&T",
}
FIXED_OPENERS = frozenset(spoken.split()[0] for spoken in _FIXED)
_NOT_A_FORM = frozenset("run race a per dollars each".split())  # after `ten k`
_DOTTED = {"us": "U.S.", "uk": "U.K.", "un": "U.N.", "eg": "e.g.", "ie": "i.e.", "phd": "PhD"}
# An `a` or `i` at the edge of spelled letters may be a word, so these are told by name.
_WITH_A_OR_I = frozenset(
    "api atm aws abc amd asap ibm ipo ip irs ifrs iot iq id usa nba fda faa epa cia dna rna mba nasa fbi mri roi kpi "
    "cpi ui ebitda".split()
)
_AFTER_A_DIGIT = {"q": 4, "h": 2, "g": 6, "d": 4, "x": 99, "k": 99}  # with the highest number that they follow
_DOMAINS = frozenset("com org net gov edu io ai co uk de fr ca au eu info".split())
_BEFORE_DIGITS = frozenset("code extension room flight number id pin passcode zip route suite dial".split())
_SHORTEST_BARE_STRING = 5  # digits; fewer may be counting, or a stutter
_PHONE_GROUPS = {7: (3, 4), 10: (3, 3, 4), 11: (1, 3, 3, 4)}
_COUNTING = "0123456789 9876543210"


def fixed(tokens: Tokens, at: int) -> Found | None:
    for spoken, written in _FIXED.items() if tokens[at] in FIXED_OPENERS else ():
        stop = at + len(spoken.split())
        if tokens.have(at, spoken) and tokens[stop] not in UNITS and tokens[stop] not in SMALL:
            return None if spoken.endswith(" k") and tokens[stop] in _NOT_A_FORM else Found(at, stop, written)
    return None


def letter_and_number(tokens: Tokens, at: int) -> Found | None:
    """`Q3`, `FY21`, and the other way round `3Q` and `5G`."""
    letters = "fy" if tokens.have(at, "f y") else tokens[at]
    if letters == "fy" or (letters in LETTERS and letters not in (*_ALSO_WORDS, "o")):
        number = below_100(tokens, at + 1 + tokens.have(at, "f y"))
        if not number:
            return None
        is_period = letters in ("q", "h") and 1 <= number.value <= _AFTER_A_DIGIT[letters]
        goes_on = tokens[number.stop] in (*UNITS, "point") or tokens[number.stop] in NUMBER_WORDS
        is_sure = not goes_on or (is_period and tokens[number.stop] not in (*UNITS, "point"))
        return Found(at, number.stop, f"{letters.upper()}{number.value}") if is_sure else None
    number = below_100(tokens, at)
    if not number or not 1 <= number.value <= _AFTER_A_DIGIT.get(letter := tokens[number.stop], 0):
        return None
    after = tokens[number.stop + 1]
    if after in LETTERS - set(_ALSO_WORDS) or (letter in "qh" and 1 <= SMALL.get(after, 0) <= 4):  # "q one q two"
        return None
    return Found(at, number.stop + 1, f"{number.value}{letter if letter == 'x' else letter.upper()}")


def spelled(tokens: Tokens, at: int) -> Found | None:
    stop = at
    while tokens[stop] in LETTERS:
        stop += 1
    ending = "'s" if stop > at and tokens[stop][1:] == "'s" and tokens[stop][0] in LETTERS else ""
    letters = "".join(tokens[place][0] for place in range(at, stop + bool(ending)))
    if letters[-1:] in ("q", "h") and tokens[stop] in SMALL:  # the last belongs to `Q3`
        letters = letters[:-1]
    while letters not in _WITH_A_OR_I and letters.endswith(_ALSO_WORDS):
        letters, ending = letters[:-1], ""
    is_doubtful = letters.startswith(_ALSO_WORDS) and letters not in _WITH_A_OR_I
    if len(set(letters)) < 2 or is_doubtful:  # one letter again and again is a stutter
        return None
    return Found(at, at + len(letters), _DOTTED.get(letters, letters.upper()) + ending)


def _dialled(tokens: Tokens, at: int) -> Digits:
    """As `digit_string`, with the `eight hundred` of free numbers."""
    digits = digit_string(tokens, at)
    if digits.text in ("8", "18") and tokens[digits.stop] == "hundred":
        rest = digit_string(tokens, digits.stop + 1)
        return Digits(f"{digits.text}00{rest.text}", rest.stop) if len(rest.text) == 7 else digits
    return digits


def digits(tokens: Tokens, at: int) -> Found | None:
    text, stop = _dialled(tokens, at)
    if len(text) < 3 or tokens[stop] in ("point", "hundred", "thousand"):
        return None
    is_announced = tokens[at - 1] in _BEFORE_DIGITS or (tokens[at - 1] == "is" and tokens[at - 2] in _BEFORE_DIGITS)
    if tokens[at] in ZEROS[1:] and len(text) < _SHORTEST_BARE_STRING and not is_announced:  # "oh, one or two"
        return None
    groups = _PHONE_GROUPS.get(len(text))
    if groups and text[0] != "0" and (len(text) < 11 or text[0] == "1") and text not in _COUNTING:
        edges = [sum(groups[:count]) for count in range(len(groups) + 1)]
        return Found(at, stop, "-".join(text[low:high] for low, high in zip(edges, edges[1:])))
    is_a_string = len(text) >= _SHORTEST_BARE_STRING or "0" in text[1:]
    is_sure = is_announced or (is_a_string and text not in _COUNTING and len(set(text)) > 1)
    return Found(at, stop, text if is_sure and tokens[stop] not in UNITS else None)


def web_address(tokens: Tokens, at: int) -> Found | None:
    parts, stop = (["www"], at + 3) if tokens.have(at, "w w w") else ([tokens[at]], at + 1)
    rules = language("en")
    if any(parts[0] in words for words in (rules.binding, rules.leaning, rules.openers)):  # "the dot com bubble"
        return None
    longest = None
    while tokens[stop] == "dot" and tokens[stop + 1].replace("-", "").isalnum():
        parts, stop = [*parts, tokens[stop + 1]], stop + 2
        if parts[-1] in _DOMAINS:
            longest = Found(at, stop, ".".join(parts))
    while longest and tokens[longest.stop] == "slash" and tokens[longest.stop + 1]:
        longest = Found(at, longest.stop + 2, f"{longest.text}/{tokens[longest.stop + 1]}")
    return longest
