"""What the tests of n-gram models share."""

import numpy as np
from conftest import ROOT
from hypothesis import strategies as st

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


def with_boundaries(words, events):
    """The words, with <SU> after each whose event is true."""
    return [token for word, event in zip(words, events) for token in ([word, "<SU>"] if event else [word])]
