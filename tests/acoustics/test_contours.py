"""Octave correction, median filtering and stylisation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from prosody.acoustics.octaves import TiedMixture
from prosody.acoustics.stylise import median_filter, stylise


def test_the_tied_mixture_undoes_octave_errors():
    random = np.random.default_rng(0)
    true = np.exp(random.normal(np.log(180), 0.1, 5000))
    mixture = TiedMixture.fit(measured := true * random.choice([0.5, 1, 2], 5000, p=[0.1, 0.85, 0.05]))
    assert mixture.weights == pytest.approx([0.1, 0.85, 0.05], abs=0.02)
    assert np.mean(np.isclose(mixture.correct(measured), true)) > 0.995
    assert mixture.baseline == pytest.approx(180 * 2**-0.5 * np.exp(np.log(0.1 / 0.85) * 0.01 / np.log(2)), rel=0.02)


@given(st.lists(st.floats(60, 500, width=32), min_size=5, max_size=30))
def test_the_median_filter_is_a_median(values):
    f0 = np.array(values, np.float32)
    assert np.array_equal(median_filter(f0)[2:-2], np.median(np.lib.stride_tricks.sliding_window_view(f0, 5), axis=1))


def test_stylisation_finds_the_lines_under_microprosody():
    shape = np.interp(np.arange(60), [0, 30, 60], [100, 160, 115])
    f0 = np.concatenate([np.zeros(5), shape + np.random.default_rng(0).normal(0, 1, 60), np.zeros(5)]).astype(
        np.float32
    )
    contour, slope = stylise(f0)
    assert contour[5:-5] == pytest.approx(shape, abs=2)
    assert (len(set(slope[5:-5])), slope[10], slope[55], contour[0]) == (
        2,
        pytest.approx(2, abs=0.15),
        pytest.approx(-1.5, abs=0.15),
        0,
    )
