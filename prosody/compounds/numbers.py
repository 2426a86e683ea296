"""German number words, which are compounds by rule."""

import re

_PART = re.compile(
    r"(?:zwanzig|dreissig|dreißig|vierzig|fünfzig|sechzig|siebzig|achtzig|neunzig|hundert|tausend)(?:ste[nmrsl]?$|er[n]?$)?"
    r"|(?:(?:drei|vier|fünf|sech|sieb|acht|neun)?zehn|elf|zwölf)(?:te[nmrs]?$)?"
    r"|(?:ers|drit|sieb|ach)te[nmrs]?$|(?:zwei|vier|fünf|sechs|neun)(?:te[nmrs]?$)?|eins$|ein|drei|sieben|acht|und"
)
_SMALL = r"(?:ein|zwei|drei|vier|fünf|sechs|sieben|acht|neun)"
_UP_TO_99 = rf"(?:{_SMALL}und)?\w{{3,4}}(?:z|ß|ss)ig|\w{{0,4}}zehn|elf|zwölf|{_SMALL}|eins|ers|drit|sieb|ach"
_UP_TO_999 = rf"(?:(?:{_SMALL}?hundert)?(?:{_UP_TO_99})?)"
# Written as one word only in these shapes: "zwei drei" is two numbers.
_SHAPE = re.compile(
    rf"(?:{_UP_TO_999}?tausend(?:und)?)?(?:(?:{_SMALL}|\w*zehn|elf|zwölf)?hundert(?:und)?)?(?:{_UP_TO_99})?(?:s?te[nmrsl]?|ern?)?"
)


def number_parts(word: str) -> list[str] | None:
    """The parts of a number word of several parts, such as vier und zwanzigsten."""
    if not _SHAPE.fullmatch(word):
        return None
    parts = _PART.findall(word)
    return parts if len(parts) > 1 and "".join(parts) == word and "und" not in (parts[0], parts[-1]) else None
