"""Which language some words are in, and what it is called."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from prosody.languages import DEFAULT, language

_NO_LANGUAGE = ("", "auto", "multi", "mul", "und", "unknown", "none", "null", "zxx", "nospeech")
_ENGLISH_SHARE = 0.15  # of the words; English speech has about twice as many of its `common` ones
_SURE = 0.8
_MIN_WORDS = 3  # in the Latin script; fewer could be a name
_SAMPLE = 300  # words, taken in stretches from all over the input
_STRETCH = 30
_LAST_LATIN = "\u024f"


def _entry(name: str) -> Any:
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    for spelling in (name, name.title()):
        try:
            return Lang(spelling)
        except (InvalidLanguageValue, DeprecatedLanguageValue):
            continue
    return None


@cache
def language_code(given: str | None) -> str | None:
    """`en` for `English`, `en-US`, `eng` or `<|en|>`. None if it names no language; an unknown name stays."""
    name = re.split(r"[-_]", (given or "").strip(" <|>").lower())[0]
    if name in _NO_LANGUAGE:
        return None
    if len(name) == 2:
        return name
    entry = _entry(name)
    return (entry.pt1 or entry.pt3 or name) if entry else name


def is_language(code: str) -> bool:
    return code == DEFAULT or _entry(code) is not None


def language_name(code: str) -> str:
    entry = _entry(code)
    return f"{entry.name} ({code})" if entry else code


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _sample(tokens: Sequence[str]) -> Sequence[str]:
    if len(tokens) <= _SAMPLE:
        return tokens
    starts = range(0, len(tokens), len(tokens) * _STRETCH // _SAMPLE)
    return [token for start in starts for token in tokens[start : start + _STRETCH]]


def is_plainly_english(tokens: Sequence[str]) -> bool:
    common = language(DEFAULT).common
    return sum(token in common for token in tokens) >= _ENGLISH_SHARE * len(tokens)


def detect_language(tokens: Sequence[str]) -> str | None:
    """The language of lower-case words, or None if they do not tell it, as names and numbers do not."""
    words = [token for token in _sample(tokens) if any(map(str.isalpha, token))]
    if not words:
        return None
    if is_plainly_english(words):  # loading the detector takes longer than a short transcript does
        return DEFAULT
    letters = [letter for word in words for letter in word if letter.isalpha()]
    is_latin = sum(letter <= _LAST_LATIN for letter in letters) > len(letters) / 2
    if is_latin and len(words) < _MIN_WORDS:
        return None
    ranked = _detector().rank(" ".join(words))
    english = dict(ranked)[DEFAULT]
    code, probability = ranked[0]
    # Close relatives share the probability, and a longer text need only be surely not English.
    is_foreign = not is_latin or (len(words) >= _STRETCH / 2 and english < 1e-4)
    return language_code(code) if probability >= _SURE or is_foreign else None
