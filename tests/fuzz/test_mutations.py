import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsers import NAMES, check, sample

AWKWARD = [
    b"",
    b"-",
    b"\n",
    b" ",
    b"0",
    b"\xff",
    b"\0",
    b"nan",
    b"inf",
    b"1e300",
    b"99999999999",
    b"null",
    b"[]",
    b'"',
    b"_",
]


@pytest.mark.parametrize("name", NAMES)
def test_damaged_files_are_read_or_refused(name, tmp_path):
    whole = sample(name)

    @settings(max_examples=250)
    @given(st.lists(st.tuples(st.integers(0, len(whole)), st.integers(0, 4), st.sampled_from(AWKWARD)), max_size=3))
    def mutate(edits):
        content = whole
        for at, size, replacement in edits:
            content = content[:at] + replacement + content[at + size :]
        check(name, content, tmp_path)

    mutate()
