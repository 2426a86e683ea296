"""Words as they are shown: with case, and with the marks that the model chose in place of any they had."""

import re
from collections.abc import Sequence

from prosody.segmenters.base import Marks
from prosody.transcript import Array, Unit
from prosody.words import is_abbreviation, split_marks

_SILENCE = re.compile(
    r"[<\[!]/?(s|sil|silence|sp|eps|blk|blank|null|su|sent_start|sent_end)[>\]]?|#\d+|\W*", re.IGNORECASE
)
_REPLACED = re.compile(r"[.,?!;:…—–。，？！¿¡]|-{2,}|\(\d+\)$")
_ENGLISH_I = re.compile(r"i(['’](m|d|ll|ve))?")


def shown_non_word(word: str) -> str:
    """Silence and loose punctuation vanish. `<unk>` and `[noise]` stay, since something was there."""
    return "" if _SILENCE.fullmatch(word.strip()) else word.strip().rstrip(".,?!;:")


def _capitalised(word: str) -> str:
    return word[:1].upper() + word[1:] if word.islower() else word


def _spelling(bare: str, keeps_case: bool, suggested: str | None, language: str) -> str:
    if keeps_case:
        return bare
    lower = bare.lower()
    if suggested and suggested.lower() == lower.replace("’", "'"):
        return suggested.replace("'", "’") if "’" in bare else suggested
    return _capitalised(lower) if language == "en" and _ENGLISH_I.fullmatch(lower) else lower


def display_forms(
    words: Sequence[str], units: Array, marks: Marks | None, language: str, opens_sentence: bool = True
) -> list[str]:
    """`words` holds no non-words. Capitals in mixed-case input are kept, unless they opened a sentence."""
    joined = "".join(words)
    is_cased = joined != joined.lower() and sum(map(str.isupper, words)) < 0.8 * len(words)
    commas = marks.commas.tolist() if marks and marks.commas is not None else [False] * len(words)
    suggestions = marks.spellings if marks and marks.spellings else [None] * len(words)
    forms, opened_in_input = [], True
    for word, unit, comma, suggested in zip(words, units.tolist(), commas, suggestions):
        bare, after = split_marks(word)
        keeps_case = is_cased and not bare.islower() and not (opened_in_input and bare[1:].islower())
        form = _spelling(bare, keeps_case, suggested, language)
        form = _capitalised(form) if opens_sentence else form
        mark = "?" if unit == Unit.QUESTION else "." if unit else "," if comma else ""
        abbreviated = after[:1] == "." and is_abbreviation(bare)
        if len(word) != len(bare):
            quotes = _REPLACED.sub("", word.strip().partition(bare)[0]), _REPLACED.sub("", after)
            form = quotes[0] + form + "." * (abbreviated and mark != ".") + quotes[1]
        forms.append(form + mark)
        opens_sentence, opened_in_input = bool(unit), bool(after) and not abbreviated and after[0] in ".?!"
    return forms
