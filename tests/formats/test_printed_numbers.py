"""The compiled printer of tables."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosody.formats.tables.numbers import tab_separated


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=5), st.booleans())
def test_printed_numbers_read_back(values, trim):
    *fields, unknown = tab_separated(np.array([[*values, np.nan]]), [4] * (len(values) + 1), trim).decode().split("\t")
    assert (list(map(float, fields)), unknown) == (pytest.approx(values, abs=5.1e-5), "\n")
