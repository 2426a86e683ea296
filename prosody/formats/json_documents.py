"""The JSON values in a file or a stream, which may hold many, one after another."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from prosody.formats.rows import Source
from prosody.plumbing.errors import at_line

MAX_LIVE_CHARACTERS = 1 << 24
_LOOK_BACK = 80  # characters before an error in which its cause is looked for
_VALUE_START = re.compile(r"[^\s\ufeff]")
_STRING = re.compile(r'"(?:[^"\\]+|\\.)*+"')
_PYTHON_DICT = re.compile(r"\{\s*'")


def _problem(text: str, error: json.JSONDecodeError) -> str:
    rest = text[error.pos :].strip()
    if not rest or (rest.startswith('"') and not _STRING.match(rest) and "\n" not in rest):
        return "not valid JSON: it stops in the middle; was the file cut short?"
    if _PYTHON_DICT.search(text, max(error.pos - _LOOK_BACK, 0), error.pos + 1):
        return "not valid JSON, but a printed Python dict; save the result with json.dump"
    return f"not valid JSON at `{rest.splitlines()[0][:30]}`; save the recogniser's result again, with nothing else"


def documents(source: Source, lines: Iterable[str], first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line. A list at the top gives its items."""
    text, decoder = "".join(lines), json.JSONDecoder()
    at, line = 0, first_line
    while found := _VALUE_START.search(text, at):
        start = found.start()
        line += text.count("\n", at, start)
        try:
            value, at = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise at_line(source.name, error.lineno + first_line - 1, _problem(text, error)) from None
        except (RecursionError, ValueError):
            raise at_line(source.name, line, "this JSON is nested too deeply, or has an absurd number") from None
        yield from ((line, item) for item in (value if isinstance(value, list) else [value]))
        line += text.count("\n", start, at)


def live_documents(source: Source) -> Iterator[tuple[int, Any]]:
    """As `documents`, but each value comes as soon as its last line has."""
    held: list[str] = []
    first_line = 1
    size = depth = 0
    for number, line in enumerate(source.lines, 1):
        held.append(line)
        size += len(line)
        if size > MAX_LIVE_CHARACTERS:
            problem = f"a JSON result in a stream is limited to {MAX_LIVE_CHARACTERS:,} characters"
            raise at_line(source.name, first_line, f"{problem}; read this one without --stream")
        syntax = _STRING.sub("", line)
        depth += syntax.count("{") + syntax.count("[") - syntax.count("}") - syntax.count("]")
        if depth <= 0 or '"' in syntax:  # a string never goes on in the next line
            yield from documents(source, held, first_line)
            held, first_line = [], number + 1
            size = depth = 0
    yield from documents(source, held, first_line)
