"""Long audio is compared with its words in blocks, which must change nothing."""

import numpy as np
import pytest

from prosody.acoustics import activity
from prosody.acoustics.activity import Agreement, Changes, WordSpans
from prosody.acoustics.fourier import convolution


@pytest.mark.parametrize("sizes", [(1, 1), (5, 40), (40, 5), (32, 33), (17, 17)])
@pytest.mark.parametrize("block", [1, 7, 16, 100])
def test_a_convolution_in_blocks_is_the_whole_one(sizes, block):
    first, second = (np.random.default_rng(size).normal(size=size) for size in sizes)
    assert np.concatenate(list(convolution(first, second, block, 2))) == pytest.approx(np.convolve(first, second**2))


def test_blocks_find_the_same_offset_and_scores(monkeypatch):
    start, end = np.cumsum(np.random.default_rng(0).uniform(0.05, 0.4, 400)).round(2).reshape(-1, 2).T
    time = np.arange(10_000)[:, None] / 100 - 7
    heard, spans = ((start <= time) & (time < end)).any(axis=1).astype(np.float32), WordSpans(start, end, end - start)
    whole = Agreement(spans, Changes.of(heard))
    monkeypatch.setattr(activity, "_LEAST_BLOCK", 1)
    in_blocks = Agreement(spans, Changes.of(heard))
    assert whole.best().offset == 700
    for within in (None, 0, 25, activity.NEAR):
        assert in_blocks.best(within) == pytest.approx(whole.best(within), rel=1e-3)
