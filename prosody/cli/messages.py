"""What the command says on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from prosody.plumbing.progress import erase_progress


def complain(problem: object) -> None:
    erase_progress()
    print(f"prosody: error: {problem}", file=sys.stderr)


@contextmanager
def notes_on_standard_error() -> Iterator[None]:
    logger, handler = logging.getLogger("prosody"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("prosody: %(message)s"))
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        """Some commands listen to a recording twice, and find the same each time."""
        is_repeat = record.getMessage() in said
        said.add(record.getMessage())
        erase_progress()
        return not is_repeat

    handler.addFilter(is_new)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
