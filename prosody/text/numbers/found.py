"""What each language's reader gives."""

from typing import NamedTuple


class Found(NamedTuple):
    """The tokens from `first` up to `stop` are one number. Without a `text`, it stays in words."""

    first: int
    stop: int
    text: str | None = None
