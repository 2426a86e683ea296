"""The hidden-event decoder against a sum over all segmentations."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ngram_texts import LINES, SMOOTHINGS, log_prob, with_boundaries

from prosody.lm.hidden_event import event_scores, forward_backward
from prosody.training.estimate import estimate


@given(
    LINES,
    st.integers(2, 4),
    SMOOTHINGS,
    st.lists(st.tuples(st.sampled_from("abcx"), st.floats(-3, 3)), min_size=1, max_size=6),
)
def test_posteriors_equal_brute_force(lines, order, smoothing, observed):
    table, (words, evidence) = estimate([*lines, ["<SU>"]], order, smoothing), zip(*observed)
    patterns = np.array(list(itertools.product([0, 1], repeat=len(words))))
    texts = (["<SU>", *with_boundaries(words, events)] for events in patterns)
    weights = np.exp([log_prob(table, text).sum() for text in texts] + patterns @ evidence)
    found = forward_backward(event_scores(table, words, "<SU>"), np.array(evidence))
    assert found == pytest.approx(weights @ patterns / weights.sum(), abs=1e-5)
