"""Lists of strings as arrays, and finding the rows that strings have in a table."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from prosody.plumbing.arrays import Array

UNKNOWN_ROW = -1  # a table gets one more row at its end, for the strings that it lacks


def pack(strings: Iterable[str]) -> Array:
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack(array: Array) -> list[str]:
    return array.tobytes().decode().split("\n")


class RowIndex:
    def __init__(self, strings: list[str]) -> None:
        self._rows = dict(zip(strings, range(len(strings))))

    def rows_of(self, strings: Iterable[str]) -> Array:
        return np.fromiter(map(self._rows.get, strings, repeat(UNKNOWN_ROW)), np.int64)
