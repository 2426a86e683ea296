import itertools
import math
import subprocess

import numpy as np
import pytest
from conftest import ROOT, needs
from hypothesis import given
from hypothesis import strategies as st

from prosody.lm.arpa import read_arpa, write_arpa
from prosody.lm.hidden_event import event_scores, forward_backward
from prosody.lm.kenlm_model import KenlmModel
from prosody.plumbing.errors import ProsodyError
from prosody.training import estimate as estimation
from prosody.training.classes import induce_classes
from prosody.training.estimate import estimate

SMOOTHINGS = st.sampled_from(["kneser-ney", "witten-bell"])
LINES = st.lists(st.lists(st.sampled_from(["a", "b", "c", "<SU>"]), min_size=1, max_size=12), min_size=1, max_size=8)
SCRIPT = [
    line.lower().split()
    for line in (ROOT / "egs/demo/corpus/script.txt").read_text().replace(". ", "\n").splitlines()
    if line
]


def log_prob(table, tokens):
    """Of each token after the first."""
    ids = np.append([-1] * (table.order - 1), table.encode(tokens)).astype(int)
    return table.score(np.lib.stride_tricks.sliding_window_view(ids, table.order))[1:]


@given(LINES, st.integers(1, 4), SMOOTHINGS, st.integers(1, 2), st.sampled_from([4, 1000]))
def test_probabilities_sum_to_one_after_any_history(lines, order, smoothing, min_count, limit):
    table = estimate(lines, order, smoothing, min_count, max_ngrams=limit)
    words = range(len(table.vocabulary))
    for history in itertools.product(words, repeat=order - 1):
        assert np.exp(table.score(np.array([(*history, word) for word in words]))).sum() == pytest.approx(1, abs=1e-5)


@given(
    LINES,
    st.integers(2, 4),
    SMOOTHINGS,
    st.lists(st.tuples(st.sampled_from("abcx"), st.floats(-3, 3)), min_size=1, max_size=6),
)
def test_posteriors_equal_brute_force(lines, order, smoothing, observed):
    table, (words, evidence) = estimate([*lines, ["<SU>"]], order, smoothing), zip(*observed)
    patterns = np.array(list(itertools.product([0, 1], repeat=len(words))))
    texts = (
        ["<SU>", *(t for word, event in zip(words, events) for t in [word] + ["<SU>"] * event)] for events in patterns
    )
    weights = np.exp([log_prob(table, text).sum() for text in texts] + patterns @ evidence)
    found = forward_backward(event_scores(table, words, "<SU>"), np.array(evidence))
    assert found == pytest.approx(weights @ patterns / weights.sum(), abs=1e-5)


def test_witten_bell_by_hand():
    table = estimate([["a", "b", "a", "b", "a", "c"]], 2, "witten-bell")
    unigram = (2 + 4 / 5) / (7 + 4)  # seven tokens of four types, over five words with <unk>
    assert math.exp(log_prob(table, ["a", "b"])[0]) == pytest.approx((2 + 2 * unigram) / (3 + 2))


def test_counting_in_blocks_changes_nothing(monkeypatch):
    whole = estimate(SCRIPT)
    monkeypatch.setattr(estimation, "_BLOCK", 50)
    assert np.array_equal(estimate(SCRIPT).log_prob, whole.log_prob)


@pytest.mark.parametrize("order", [2, 3, 4])
def test_kenlm_reads_our_arpa_and_scores_alike(tmp_path, order):
    kenlm = pytest.importorskip("kenlm")
    table = estimate(SCRIPT[:150], order)
    write_arpa(table, path := tmp_path / "lm.arpa")
    theirs, again = kenlm.Model(str(path)), read_arpa(path)
    for line in SCRIPT[140:170]:
        ours = log_prob(table, ["<s>", *line, "</s>"]).sum()
        assert ours / math.log(10) == pytest.approx(theirs.score(" ".join(line)), abs=1e-3)
        assert log_prob(again, ["<s>", *line, "</s>"]).sum() == pytest.approx(ours, abs=1e-3)
    assert event_scores(KenlmModel(path), SCRIPT[160], "</s>") == pytest.approx(
        event_scores(table, SCRIPT[160], "</s>"), abs=1e-4
    )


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


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\\data\\\n\\1-grams:\n-1 a\n", "no .end"),
        ("\\data\\\n\\1-grams:\nx a\n", "line 3"),
        ("\\1-grams:\n-1 a\n\\2-grams:\n-1 b a\n", "history"),
    ],
)
def test_bad_arpa_files_are_refused(tmp_path, content, message):
    (tmp_path / "lm.arpa").write_text(content)
    with pytest.raises(ProsodyError, match=message):
        read_arpa(tmp_path / "lm.arpa")


def test_induced_classes_group_words_that_are_used_alike():
    random, groups = (
        np.random.default_rng(0),
        [["the", "a", "my"], ["cat", "dog", "bird", "fox"], ["runs", "sleeps", "eats"]],
    )
    line = [token for _ in range(300) for token in [*(random.choice(group) for group in groups), "<SU>"]]
    classes = induce_classes([line], 3)
    assert sorted({classes[word] for word in group}.pop() for group in groups) == [2, 3, 4]
    assert all(len({classes[word] for word in group}) == 1 for group in groups)
