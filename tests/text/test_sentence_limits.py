"""Cutting long sentences."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from prosody.text.limits import best_cuts


@given(st.lists(st.tuples(st.floats(0.01, 0.5), st.integers(1, 9)), min_size=1, max_size=25), st.integers(5, 30))
def test_cuts_keep_the_limit_and_are_needed(rows, limit):
    words, unknown = ["x" * size for _, size in rows], np.full(len(rows), np.nan)
    cuts = best_cuts(np.array([p for p, _ in rows]), words, (unknown, unknown), None, limit)
    assert all(b - a == 1 or len(" ".join(words[a:b])) <= limit for a, b in itertools.pairwise([0, *cuts, len(words)]))
    assert bool(cuts) == (len(words) > 1 and len(" ".join(words)) > limit)


def test_a_sentence_within_generous_limits_is_not_cut():
    unknown = np.full(3000, np.nan)
    assert best_cuts(np.full(3000, 0.1), ["word"] * 3000, (unknown, unknown), 60, 20_000) == []
    assert best_cuts(np.full(3000, 0.1), ["word"] * 3000, (unknown, unknown), None, 5000) == [1000, 2000]
