"""N-gram estimation, by hand and against lmplz."""

import itertools
import math
import subprocess

import numpy as np
import pytest
from conftest import needs
from hypothesis import given
from hypothesis import strategies as st
from ngram_texts import LINES, SCRIPT, SMOOTHINGS, log_prob

from prosody.lm.kenlm_model import KenlmModel
from prosody.training import estimate as estimation
from prosody.training.estimate import estimate


@given(LINES, st.integers(1, 4), SMOOTHINGS, st.integers(1, 2), st.sampled_from([4, 1000]))
def test_probabilities_sum_to_one_after_any_history(lines, order, smoothing, min_count, limit):
    table = estimate(lines, order, smoothing, min_count, max_ngrams=limit)
    words = range(len(table.vocabulary))
    for history in itertools.product(words, repeat=order - 1):
        assert np.exp(table.score(np.array([(*history, word) for word in words]))).sum() == pytest.approx(1, abs=1e-5)


def test_witten_bell_by_hand():
    table = estimate([["a", "b", "a", "b", "a", "c"]], 2, "witten-bell")
    unigram = (2 + 4 / 5) / (7 + 4)  # seven tokens of four types, over five words with <unk>
    assert math.exp(log_prob(table, ["a", "b"])[0]) == pytest.approx((2 + 2 * unigram) / (3 + 2))


def test_counting_in_blocks_changes_nothing(monkeypatch):
    whole = estimate(SCRIPT)
    monkeypatch.setattr(estimation, "_BLOCK", 50)
    assert np.array_equal(estimate(SCRIPT).log_prob, whole.log_prob)


@needs("lmplz")
@pytest.mark.parametrize("order", [2, 3])
def test_perplexity_is_that_of_lmplz(tmp_path, order):
    text, test = "".join(" ".join(line) + "\n" for line in SCRIPT[:-40]), SCRIPT[-40:]
    command = ["lmplz", "-o", str(order), "-S", "100M", "--discount_fallback", "--arpa", tmp_path / "lm.arpa"]
    subprocess.run(command, input=text.encode(), check=True, capture_output=True)
    subprocess.run(["build_binary", tmp_path / "lm.arpa", tmp_path / "lm.bin"], check=True, capture_output=True)
    ours, theirs = (
        math.exp(-np.concatenate([log_prob(model, ["<s>", *line, "</s>"]) for line in test]).mean())
        for model in (estimate(SCRIPT[:-40], order), KenlmModel(tmp_path / "lm.bin"))
    )
    assert ours == pytest.approx(theirs, rel=0.005)
