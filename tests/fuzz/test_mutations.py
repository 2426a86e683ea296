import copy
import json
import os
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parsers import NAMES, SAMPLES, check, sample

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


@pytest.fixture
def scratch():
    """In memory where that can be had: on a disk, replacing thousands of files takes most of the time."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        yield folder


@pytest.mark.parametrize("name", NAMES)
def test_damaged_files_are_read_or_refused(name, scratch):
    whole = sample(name)

    @settings(max_examples=40 if name in SAMPLES else 250)
    @given(st.lists(st.tuples(st.integers(0, len(whole)), st.integers(0, 4), st.sampled_from(AWKWARD)), max_size=3))
    def mutate(edits):
        content = whole
        for at, size, replacement in edits:
            content = content[:at] + replacement + content[at + size :]
        check(name, content, scratch)

    mutate()


def places(value):
    """Each container in a JSON value, with each of its keys. Of a list, the first item stands for all."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 1)):
            yield value, key
            yield from places(value[key])


@pytest.mark.parametrize("name", [name for name in SAMPLES if ".json" in name])
def test_json_with_any_value_in_any_place_is_read_or_refused(name, scratch):
    results = [json.loads(line) for line in sample(name).splitlines()]
    for container, key in [place for result in results for place in places(result)]:
        original = container[key]
        for odd in (None, True, -1, 10**400, "", "x", [], [1], [{}], {"a": []}):
            container[key] = copy.deepcopy(odd)
            check(name, "\n".join(map(json.dumps, results)).encode(), scratch)
        container[key] = original
