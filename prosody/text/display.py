"""Words as they are shown: with case, and with the marks that the model chose in place of any they had."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from prosody import languages
from prosody.languages import Language
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Unit
from prosody.transcripts.words import MARKS, Dot, dot_after, split_marks, unit_of, without_pronunciation

_SILENCE = re.compile(
    r"[<\[!]/?(s|sil|silence|sp|eps|blk|blank|null|su|sent_start|sent_end)[>\]]?|#0|\W*", re.IGNORECASE
)
_REPLACED = re.compile(rf"[{re.escape(MARKS)}¿¡]|-{{2,}}")
_SPELLED_OUT = re.compile(r"[A-Z](?:[./&][a-z])+")  # a capital on the first letter stands for all
_SHOUTED = 0.8  # the share of upper-case words above which case says nothing
_ENDINGS = {"'s": 3, "s": 4}  # with the letters that a stem needs: "it's" is not of "IT", nor "is" of "I"


def shown_non_word(word: str) -> str:
    """Silence and loose punctuation vanish. `<unk>` and `[noise]` stay, since something was there."""
    return "" if _SILENCE.fullmatch(word.strip()) else word.strip().rstrip(MARKS)


def is_cased(words: Sequence[str]) -> bool:
    """Whether the words have capitals of their own: neither none, nor nearly all."""
    joined = "".join(words)
    if joined == joined.lower():
        return False
    upper, lower = sum(map(str.isupper, words)), sum(word != word.upper() for word in words)
    return upper < _SHOUTED * (upper + lower)


def capitalised(word: str) -> str:
    first = word[:1].title()
    return first + word[1:] if word.islower() and len(first) == 1 else word


def stems_of(lower: str) -> Iterator[tuple[str, str]]:
    """The word as it is, and then as a name with an ending."""
    yield lower, ""
    for ending, shortest_stem in _ENDINGS.items():
        if lower.endswith(ending) and len(lower) - len(ending) >= shortest_stem:
            yield lower.removesuffix(ending), ending


def _fixed_spelling(lower: str, rules: Language) -> str | None:
    for stem, ending in stems_of(lower):
        if stem in rules.spellings:
            return rules.spellings[stem] + ending
    return None


def _in_the_case_of(lower: str, suggested: str) -> str:
    """A model suggests the spelling of a token, which is folded: `Strasse` for `straße`. Only its case is taken."""
    if len(suggested) == len(lower) and suggested.lower() == lower.replace("’", "'"):
        return suggested.replace("'", "’") if "’" in lower else suggested
    if suggested.isupper() and len(unicodedata.normalize("NFC", lower)) > 1 and len(lower.upper()) == len(lower):
        return lower.upper()
    return capitalised(lower) if suggested[:1].isupper() else lower


def _spelling(bare: str, suggested: str, rules: Language) -> str:
    lower = bare.lower()
    if len(lower) != len(bare):  # İ has no lower case that gives it back
        return bare
    plain = lower.replace("’", "'")
    spelling = _fixed_spelling(plain, rules) or suggested
    if not spelling or spelling == lower:
        return lower
    if _SPELLED_OUT.fullmatch(spelling):
        spelling = spelling.upper()
    elif spelling[1:].islower():
        for prefix in rules.name_prefixes:
            if spelling.startswith(prefix) and len(name := spelling[len(prefix) :]) > 2:
                spelling = prefix + capitalised(name)
    return _in_the_case_of(lower, spelling)


def _own_dot(word: str, following: str | None, rules: Language) -> str:
    has_one = split_marks(word)[1][:1] == "." and dot_after(word, following, rules) != Dot.STOP
    return "." if has_one else ""


def _remarked(word: str, form: str, mark: str, dot: str) -> str:
    """The form with the word's quotes, brackets and own dots, and with `mark` in place of its other marks."""
    bare, after = split_marks(word)
    before = word.strip().partition(bare)[0]
    leading_dot = "." if before.endswith(".") and not before.endswith("..") else ""  # as in .NET
    closers = _REPLACED.sub("", after)
    if mark == "." and dot:
        mark = ""
    return _REPLACED.sub("", before) + leading_dot + form + dot + closers + mark


def mark_of(unit: int, has_comma: bool) -> str:
    if unit:
        return "?" if unit == Unit.QUESTION else "."
    return "," if has_comma else ""


def display_forms(
    words: Sequence[str],
    units: Array,
    language: str,
    commas: Array | None = None,
    spellings: Sequence[str] = (),
    own_units: Array | None = None,
    trusted: Array | None = None,
) -> list[str]:
    """`words` holds no non-words. Capitals in mixed-case input are kept, unless they only opened a sentence.

    With its `own_units`, the input's marks stay wherever those agree with `units`. Where it is `trusted`, its case
    stays too, and it gets no commas.
    """
    rules, cased = languages.language(language), is_cased(words)
    has_comma = [False] * len(words) if commas is None else commas.tolist()
    suggestions = spellings or [""] * len(words)
    is_trusted = [False] * len(words) if trusted is None else trusted.tolist()
    forms, opens, opened_in_input = [], True, True
    for at, (word, unit, following) in enumerate(zip(words, units.tolist(), [*words[1:], None])):
        bare, after = split_marks(word)
        only_opened = opened_in_input and (len(bare) == 1 or bare[1:].islower())
        if is_trusted[at]:
            keeps_case = cased and (opens or not only_opened) and bare not in rules.spellings
        else:
            is_stray_capital = bare.istitle() and bare.lower() in rules.openers
            keeps_case = cased and not (bare.islower() or only_opened or is_stray_capital)
        form = bare if keeps_case else _spelling(bare, suggestions[at], rules)
        form = capitalised(form) if opens else form
        if own_units is not None:
            ends_in_input = bool(own_units[at])
        else:
            ends_in_input = bool(after) and bool(unit_of(word, following, rules))
        mark = mark_of(unit, has_comma[at])
        has_own_marks = own_units is not None and any(own in MARKS for own in after)
        if (is_trusted[at] or has_own_marks) and bool(unit) == ends_in_input:
            forms.append(without_pronunciation(word.strip()).replace(bare, form, 1))
        elif rules.adds_title_dots and bare.lower() in rules.titles:
            forms.append(_remarked(word, form, mark, "."))
        elif len(word) == len(bare):
            forms.append(form + mark)
        else:
            forms.append(_remarked(word, form, mark, _own_dot(word, following, rules)))
        opens, opened_in_input = bool(unit), ends_in_input
    return forms
