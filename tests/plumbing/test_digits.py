"""The kernels' numbers against Python's own."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from prosody.plumbing.digits import LONGEST_NUMBER, float_in, put_fixed, put_general

quickly = settings(max_examples=500, deadline=None, derandomize=True, database=None)


def written(put, *arguments):
    out = np.zeros(LONGEST_NUMBER, np.uint8)
    return out[: put(out, 0, *arguments)].tobytes().decode()


def parsed(text):
    value, is_number = float_in(np.frombuffer(text.encode(), np.uint8), 0, len(text))
    return value if is_number else None


@quickly
@given(st.floats(width=32))
@example(float(np.float32(1e-4)))
@example(1e9)
@example(999999999.9)
def test_a_float_is_written_as_python_does_and_reads_back(value):
    text = written(put_general, value)
    assert text == f"{value + 0:.9g}"
    assert math.isnan(value) or np.float32(parsed(text)) == np.float32(value)


@quickly
@given(st.floats(-100, 100, width=32))
def test_fixed_decimals_are_pythons(value):
    assert written(put_fixed, value, 6) == f"{value + 0:.6f}"


@quickly
@given(st.text("0123456789.eE+-", max_size=8) | st.floats(1e-200, 1e200).map(repr))
@example("-Infinity")
@example("infinit")
@example("1" * 30 + ".5")
@example("0e999")
def test_what_python_reads_as_a_float_is_read_and_nothing_else(text):
    try:
        expected = pytest.approx(float(text), rel=1e-15, abs=1e-290)
    except ValueError:
        expected = None
    assert parsed(text) == expected
