"""What a user can ask of segmenting, checked once for files and for streams."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from prosody.applying.input_marks import MODES
from prosody.languages.identify import is_language, language_code
from prosody.listener.loading import Listener
from prosody.plumbing.arguments import COUNT, FLAG, NUMBER, STRING, check_types
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.text.glossary import Glossary
from prosody.text.limits import check_limits

InputMarks = Literal["use", "keep", "ignore"]
Terms = PathLike | Iterable[str] | Glossary


@dataclass(frozen=True)
class Options:
    threshold: float
    max_seconds: float | None = None
    max_chars: int | None = None
    language: str | None = None
    input_marks: str = "use"
    glossary: Glossary = field(default_factory=Glossary)
    listener: Listener | None = None
    numbers: bool = False
    clean: bool = False

    def __post_init__(self) -> None:
        check_types(NUMBER, max_seconds=self.max_seconds)
        check_types(COUNT, max_chars=self.max_chars)
        check_types(STRING, language=self.language)
        check_types(FLAG, numbers=self.numbers, clean=self.clean)
        check_limits(self.max_seconds, self.max_chars)
        if self.input_marks not in MODES:
            raise ProsodyError(f"input_marks is one of {', '.join(MODES)}, not {self.input_marks}")
        if self.listener and self.input_marks == "keep":
            raise ProsodyError("listening cannot change marks that are kept; leave out one of the two options")
        if (code := language_code(self.language)) and not is_language(code):
            raise ProsodyError(f"{self.language} names no language; give a code such as en or de")
