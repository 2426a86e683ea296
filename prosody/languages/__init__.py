"""What belongs to a language, as data: a file CODE.yaml beside this one. Other languages have empty lists."""

from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path

import yaml

DEFAULT = "en"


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
    name_prefixes: frozenset[str] = frozenset()
    spellings: dict[str, str] = field(default_factory=dict)  # by their lower case
    adds_title_dots: bool = False  # `mr` is shown as `Mr.`
    ordinal_dots: bool = False  # as in "am 3. Mai"
    tagger: str | None = None  # HanTa's model
    question_marks: str = ""  # beside those of every language


@cache
def language(code: str | None = None) -> Language:
    code = code or DEFAULT
    path = Path(__file__).with_name(f"{code if code.isalpha() else 'none'}.yaml")
    if not path.is_file():
        return Language(code)
    facts = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    word_lists = {own.name for own in fields(Language) if isinstance(own.default, frozenset)}
    facts |= {name: frozenset(facts[name]) for name in word_lists & set(facts)}
    facts["spellings"] = {spelling.lower(): spelling for spelling in facts.get("spellings", [])}
    return Language(code, **facts)
