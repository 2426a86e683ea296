"""What every reader's words must pass, in files and in streams."""

from collections.abc import Sequence

import numpy as np

from prosody.formats.rows import Source
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import LOOSE_BYTES, not_utf8

MAX_WORD_LENGTH = 1000
_LONGEST_WORD = 30  # seconds: a whole window of Whisper's


def check_spelling(source: Source, words: Sequence[str], names: Sequence[str] = ()) -> None:
    """`names` are those of the recording, the channel and the speakers."""
    if len(longest := max(words, key=len, default="")) > MAX_WORD_LENGTH:
        problem = f"the word `{longest[:20]}...` is over the limit of {MAX_WORD_LENGTH:,} characters"
        raise ProsodyError(f"{source.name}: {problem}; is it a transcript?")
    if not (everything := "".join([*names, *words])).isascii():
        if LOOSE_BYTES.search(everything):
            raise not_utf8(source.name)
        try:
            everything.encode()
        except UnicodeError:  # JSON can hold half of a surrogate pair
            raise ProsodyError(f"{source.name} has a broken Unicode escape; save the result again") from None
    if "\0" in everything:
        raise ProsodyError(f"{source.name} has NUL bytes; save it as UTF-8 text")


def are_milliseconds(start: Array, end: Array) -> bool:
    """Whether the times are whole numbers by which, as seconds, most words would last longer than any can."""
    times = np.concatenate([start, end])
    if not np.allclose(times, times.round(), rtol=0, atol=1e-6, equal_nan=True):
        return False
    started, ended = np.flatnonzero(~np.isnan(start)), np.flatnonzero(~np.isnan(end))
    if not len(started):
        return False
    if len(ended):
        first = started[np.maximum(np.searchsorted(started, ended, "right") - 1, 0)]
        lengths = (end[ended] - start[first]) / (abs(ended - first) + 1)
    else:
        lengths = np.diff(start[started]) / np.diff(started)
    lengths = lengths[lengths > 0]
    return bool(len(lengths) and np.median(lengths) > _LONGEST_WORD)


def check_seconds(source: Source, start: Array, end: Array) -> None:
    if are_milliseconds(start, end):
        raise ProsodyError(
            f"{source.name}: the times seem to be milliseconds, since most words would last over {_LONGEST_WORD} s; "
            "give seconds, the recogniser's whole result, or a table with the columns start_ms and end_ms"
        )
