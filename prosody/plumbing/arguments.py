"""Errors that name the argument, for callers of the API who have no type checker."""

import os
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np


class Expected(NamedTuple):
    description: str
    types: tuple[Any, ...]


NUMBER = Expected("a number", (Real,))
COUNT = Expected("a whole number", (Integral,))
STRING = Expected("a string", (str,))
FLAG = Expected("True or False", (bool, np.bool_))
PATH = Expected("a path", (str, os.PathLike))


def wrong_type(name: str, description: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {description}, not {type(value).__name__}")


def check_types(expected: Expected, **arguments: object) -> None:
    """None always passes. True is no number."""
    for name, value in arguments.items():
        is_misplaced_flag = isinstance(value, bool) and bool not in expected.types
        if value is not None and (is_misplaced_flag or not isinstance(value, expected.types)):
            raise wrong_type(name, expected.description, value)
