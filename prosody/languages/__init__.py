"""What belongs to a language, as data: a file CODE.yaml beside this one. Other languages have empty lists."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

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
    wh_words: frozenset[str] = frozenset()
    name_prefixes: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)  # by their lower case
    adds_title_dots: bool = False  # `mr` is shown as `Mr.`
    ordinal_dots: bool = False  # as in "am 3. Mai"
    tagger: str | None = None  # HanTa's model
    question_marks: str = ""  # beside those of every language
    compounds: CompoundRules = field(default_factory=CompoundRules)
    number_words: NumberWords = field(default_factory=NumberWords)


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
    return Language(code, **facts)
