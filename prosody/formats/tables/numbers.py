"""Printing large tables of numbers, which Python's own formatting would make the slowest part of a job."""

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_LARGEST = 1e12
_WIDEST = 16  # characters of a field beside its decimals: a sign, thirteen digits, a point and a tab


@kernel
def _print_rows(table: Array, decimals: Array, trim: bool) -> Array:
    text, at = np.empty(table.size * (_WIDEST + decimals.max()), np.uint8), 0
    for row in range(table.shape[0]):
        for column in range(table.shape[1]):
            if abs(table[row, column]) < _LARGEST:
                places = decimals[column]
                digits = np.int64(abs(np.float64(table[row, column])) * 10.0**places + 0.5)
                while trim and places and digits % 10 == 0:
                    digits, places = digits // 10, places - 1
                if table[row, column] < 0 and digits:
                    text[at] = ord("-")
                    at += 1
                first, written = at, 0  # the digits are written backwards, and then turned round
                while digits or written <= places:
                    if written == places and places:
                        text[at] = ord(".")
                        at += 1
                    text[at] = ord("0") + digits % 10
                    digits //= 10
                    at += 1
                    written += 1
                for swap in range((at - first) // 2):
                    text[first + swap], text[at - 1 - swap] = text[at - 1 - swap], text[first + swap]
            text[at] = ord("\t") if column < table.shape[1] - 1 else ord("\n")
            at += 1
    return text[:at]


def tab_separated(table: Array, decimals: list[int], trim: bool = False) -> bytes:
    """A line for each row, with up to six decimals. NaN is an empty field. `trim` drops trailing zeros."""
    return _print_rows(np.ascontiguousarray(table, np.float64), np.array(decimals), trim).tobytes()
