import numpy as np
import pytest

from prosody.scoring.intervals import bootstrap


def test_the_interval_of_a_mean_is_near_the_normal_one():
    values = np.random.default_rng(1).normal(size=400)
    margin = 1.96 * values.std() / np.sqrt(len(values))
    bounds = bootstrap(lambda rows: values[rows].mean(), np.arange(len(values)), 2000)
    assert bounds == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.01)


def test_copies_within_a_group_do_not_narrow_it():
    values = np.random.default_rng(1).normal(size=50)
    groups, copied = np.arange(len(values)), np.tile(values, 10)
    once = bootstrap(lambda rows: values[rows].mean(), groups, 200)
    assert bootstrap(lambda rows: copied[rows].mean(), np.tile(groups, 10), 200) == pytest.approx(once)
