"""Number words, which are compounds by rule."""

import re
from string import Template

from prosody.compounds import GERMAN

_RULES = GERMAN.number_words


def _word_pattern(shapes: dict[str, str]) -> str:
    written_out: dict[str, str] = {}
    for name, shape in shapes.items():
        written_out[name] = f"(?:{Template(shape).substitute(written_out)})"
    return written_out["word"]


_PART = re.compile("|".join(_RULES.parts), re.VERBOSE)
_WORD = re.compile(_word_pattern(_RULES.shapes), re.VERBOSE)
_HINT = re.compile("|".join(_RULES.hints))


def may_hold_number(text: str) -> bool:
    """A quick test, which spares most words the slow one of `number_parts`."""
    return _HINT.search(text) is not None


def number_parts(word: str) -> list[str] | None:
    """The parts of a number word of several parts, such as vier und zwanzigsten."""
    if not _WORD.fullmatch(word):
        return None
    parts = _PART.findall(word)
    if len(parts) < 2 or "".join(parts) != word:
        return None
    return None if parts[0] in _RULES.links or parts[-1] in _RULES.links else parts
