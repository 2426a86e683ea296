"""Progress bars on standard error. Only the command turns them on, and only for a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
QUIET_SECONDS = 1.0  # shorter work shows nothing
_ERASE_LINE = "\r\x1b[K"
_is_shown = ContextVar("progress", default=False)


@contextmanager
def showing_progress(is_shown: bool) -> Iterator[None]:
    token = _is_shown.set(is_shown)
    try:
        yield
    finally:
        erase_progress()
        _is_shown.reset(token)


@contextmanager
def counting(unit: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Yield a function that adds to what is done."""
    if not _is_shown.get():
        yield lambda done: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", leave=False, delay=QUIET_SECONDS, dynamic_ncols=True) as bar:
        yield bar.update


def counted(items: Iterable[Item], unit: str, total: int | None = None) -> Iterator[Item]:
    with counting(unit, total) as advance:
        for item in items:
            yield item
            advance(1)


def erase_progress() -> None:
    """Before anything else is printed. The bar comes back at its next step."""
    if _is_shown.get():
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


def make_room_for_results() -> None:
    if _is_shown.get() and sys.stdout.isatty():
        erase_progress()
