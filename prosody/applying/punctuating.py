"""From words to punctuated text in one call."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from prosody.applying.model import Model, load_model
from prosody.applying.options import InputMarks, Terms
from prosody.formats import text
from prosody.formats.in_memory import NAMELESS
from prosody.formats.rows import Source
from prosody.plumbing.arguments import wrong_type
from prosody.plumbing.files import PathLike

_loaded = lru_cache(maxsize=4)(load_model)


def punctuate(
    words: str | Sequence[str],
    model: Model | PathLike = "en",
    *,
    threshold: float | None = None,
    language: str | None = None,
    input_marks: InputMarks = "use",
    glossary: Terms | None = None,
    numbers: bool = False,
    clean: bool = False,
) -> str:
    """The words as one line with punctuation and casing. The options are those of `Model.segment`.

    A model that is given by its name or folder is loaded once.
    """
    pieces = [words] if isinstance(words, str) or not isinstance(words, Iterable) else list(words)
    if strays := [piece for piece in pieces if not isinstance(piece, str)]:
        raise wrong_type("words", "a string or strings", strays[0])
    transcripts = text.read(Source(NAMELESS, pieces, on_disk=False))
    results = (
        model if isinstance(model, Model) else _loaded(model if isinstance(model, str) else Path(model))
    ).segment(
        transcripts,
        threshold=threshold,
        language=language,
        input_marks=input_marks,
        glossary=glossary,
        numbers=numbers,
        clean=clean,
    )
    return "".join(result.joined() for result in results)
