"""How numba kernels are compiled: once, into a cache, and free of the interpreter lock."""

from collections.abc import Callable
from typing import Any

import numba

# Reordering sums lets loops vectorise. The no-NaN and no-infinity flags are left out: we rely on both.
_VECTOR_MATH = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Callable[..., Any]) -> Any:
    options = {"nogil": True, "fastmath": _VECTOR_MATH, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache folder can be written
        return numba.njit(**options)(function)
