"""What belongs to a language, as data: a file CODE.yaml beside this one. Other languages have empty lists."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from prosody.plumbing.yaml_text import from_yaml

DEFAULT = "en"


@dataclass(frozen=True)
class CompoundRules:
    """de.yaml explains the lists."""

    linkers: Sequence[str] = ()
    dropped_endings: Sequence[str] = ()
    first_part_endings: Sequence[str] = ()
    suffixes: Sequence[str] = ()
    suffix_chains: Sequence[str] = ()
    inflections: Sequence[str] = ()
    not_suffixes: Sequence[str] = ()
    short_parts: Sequence[str] = ()


@dataclass(frozen=True)
class NumberWords:
    """How numbers are written as one word. de.yaml explains the fields."""

    parts: Sequence[str] = ()
    shapes: dict[str, str] = field(default_factory=dict)
    links: Sequence[str] = ()
    hints: Sequence[str] = ()


@dataclass(frozen=True)
class Numerals:
    """What `--numbers` needs beside text2num. de.yaml explains the fields."""

    percent: Sequence[str] = ()
    percent_sign: str = "%"
    thousand: Sequence[str] = ()
    large: Sequence[str] = ()
    between: Sequence[str] = ()
    link: str = ""


class SetPhrase(NamedTuple):
    """Some words, and the place of the one among them that is no filler there."""

    words: tuple[str, ...]
    place: int


@dataclass(frozen=True)
class Meaningful:
    """What `--clean` keeps, whatever a model says. en.yaml explains the lists."""

    negations: Sequence[str] = ()
    answers: Sequence[str] = ()
    emphatic: Sequence[str] = ()
    doubled: Sequence[str] = ()
    phrases: dict[str, list[SetPhrase]] = field(default_factory=dict)  # by that word


def _set_phrases(patterns: Sequence[str]) -> dict[str, list[SetPhrase]]:
    """In a pattern, `|` parts alternatives, and capitals show the words that are kept."""
    phrases: dict[str, list[SetPhrase]] = {}
    for pattern in patterns:
        for words in product(*(choices.split("|") for choices in pattern.split())):
            for place in (place for place, word in enumerate(words) if word.isupper()):
                phrases.setdefault(words[place].lower(), []).append(SetPhrase(tuple(map(str.lower, words)), place))
    return phrases


@dataclass(frozen=True, eq=False)
class Language:
    """en.yaml explains the lists. They hold lower-case words without their last dot."""

    code: str
    titles: frozenset[str] = frozenset()
    leading: frozenset[str] = frozenset()
    before_numbers: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()
    openers: frozenset[str] = frozenset()
    common: frozenset[str] = frozenset()
    fillers: frozenset[str] = frozenset()
    binding: frozenset[str] = frozenset()
    leaning: frozenset[str] = frozenset()
    unstressed: frozenset[str] = frozenset()
    clause_openers: frozenset[str] = frozenset()
    set_off: frozenset[str] = frozenset()
    wh_words: frozenset[str] = frozenset()
    question_tags: frozenset[str] = frozenset()
    name_prefixes: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)  # by their lower case
    adds_title_dots: bool = False  # `mr` is shown as `Mr.`
    ordinal_dots: bool = False  # as in "am 3. Mai"
    tagger: str | None = None  # HanTa's model
    question_marks: str = ""  # beside those of every language
    opens_questions: bool = False  # with ¿, and exclamations with ¡
    spaced_marks: str = ""  # a space goes before these
    compounds: CompoundRules = field(default_factory=CompoundRules)
    number_words: NumberWords = field(default_factory=NumberWords)
    numerals: Numerals = field(default_factory=Numerals)
    meaningful: Meaningful = field(default_factory=Meaningful)


@cache
def language(code: str | None = None) -> Language:
    code = code or DEFAULT
    path = Path(__file__).with_name(f"{code if code.isalpha() else 'none'}.yaml")
    if not path.is_file():
        return Language(code)
    facts = from_yaml(path.read_bytes())
    word_lists = {own.name for own in fields(Language) if isinstance(own.default, frozenset)}
    facts |= {name: frozenset(facts[name]) for name in word_lists & set(facts)}
    facts["spellings"] = {spelling.lower(): spelling for spelling in facts.get("spellings", [])}
    facts["compounds"] = CompoundRules(**facts.get("compounds", {}))
    facts["number_words"] = NumberWords(**facts.get("number_words", {}))
    facts["numerals"] = Numerals(**facts.get("numerals", {}))
    meaningful = facts.get("meaningful", {})
    facts["meaningful"] = Meaningful(**meaningful | {"phrases": _set_phrases(meaningful.get("phrases", []))})
    return Language(code, **facts)
