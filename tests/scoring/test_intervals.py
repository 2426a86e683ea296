"""The 95% intervals, against simulated systems whose true figures are known."""

import numpy as np
import pytest

from prosody.scoring.intervals import intervals

RATE = 0.1  # of boundaries


def simulated(random, boundaries, missed, false, stretch):
    """With a `stretch`, runs of about that many words are in turn hard and easy. The mean rates stay."""
    words = int(boundaries / RATE)
    hardness = np.ones(words)
    if stretch:
        run = np.cumsum(random.random(words) < 1 / stretch)
        hardness = random.choice([0.3, 1.7], run[-1] + 1)[run]
    truth = random.random(words) < RATE
    return truth, truth ^ (random.random(words) < hardness * np.where(truth, missed, false * RATE / (1 - RATE)))


def coverage(boundaries, missed, false, stretch, runs):
    random, errors = np.random.default_rng(0), missed + false
    true = {"ber": 100 * RATE * errors, "nist": 100 * errors, "f": 100 - 100 * errors / (2 - 2 * missed + errors)}
    found = [intervals(*simulated(random, boundaries, missed, false, stretch)) for _ in range(runs)]
    return {
        name: np.mean([low <= value <= high for low, high in (f[name] for f in found)]) for name, value in true.items()
    }


@pytest.mark.parametrize("stretch", [0, 30])
@pytest.mark.parametrize(("missed", "false"), [(0.03, 0.02), (0.3, 0.2)])
@pytest.mark.parametrize("boundaries", [30, 300])
def test_the_intervals_cover_the_truth(boundaries, missed, false, stretch):
    # 0.91 is 2.6 standard errors of 200 runs under 0.95.
    assert min(coverage(boundaries, missed, false, stretch, 200).values()) >= 0.91


def test_few_boundaries_give_a_wide_interval_even_without_errors():
    truth = np.arange(190) % 5 == 4
    low, high = intervals(truth, truth & (np.arange(190) % 10 == 4))["nist"]
    assert low < 37 and high > 63
    low, high = intervals(truth, truth)["nist"]
    assert low == 0 and high > 5


def test_many_boundaries_give_the_binomial_width():
    random = np.random.default_rng(0)
    truth = random.random(40000) < 0.2
    low, high = intervals(truth, truth ^ (random.random(40000) < 0.1))["ber"]
    assert high - low == pytest.approx(100 * 2 * 1.96 * (0.1 * 0.9 / 40000) ** 0.5, rel=0.2)
