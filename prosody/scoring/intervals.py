"""How sure the figures are.

For boundaries, the shares of hits, misses, false alarms and plain words are drawn from their Dirichlet posterior.
Neighbouring errors are not independent, so the counts are first shrunk by the design effect that stretches of the text
show (Korn and Graubard 1998). Unlike a bootstrap over stretches, this holds for a few dozen boundaries and for no
errors at all. Figures on separate clips take the bootstrap.
"""

from collections.abc import Callable

import numpy as np

from prosody.plumbing.arrays import Array

_DRAWS = 4000
_STRETCHES = (40, 300)  # words; errors cluster in a sentence or two, and in a speaker or a topic
_FEWEST_STRETCHES, _MOST_STRETCHES = 5, 1000
_PRIOR = 0.5  # Jeffreys'
_NORMAL = 1.96
_PERCENTILES = (2.5, 97.5)

# A figure is errors over a weighted sum of hits, misses, false alarms and other words. F is 1 less its ratio.
_ERRORS = np.array([0, 1, 1, 0])
_WHOLES = {"ber": np.array([1, 1, 1, 1]), "nist": np.array([1, 1, 0, 0]), "f": np.array([2, 1, 1, 0])}


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t, by its series."""
    return _NORMAL + 2.372 / freedom + 2.82 / freedom**2


def _design_effect(stretches: Array, whole: Array) -> float:
    """How much more the ratio varies between stretches than it would if words were independent."""
    counts = stretches.sum(axis=0)
    residual = _ERRORS - whole * (counts @ _ERRORS) / max(counts @ whole, 1)
    independent, size = counts @ residual**2, len(stretches)
    if size < 2 or not independent:
        return 1.0
    between = ((stretches @ residual) ** 2).sum() * size / (size - 1)
    return max(1.0, between / independent * (_student(size - 1) / _NORMAL) ** 2)


def _in_stretches(outcomes: Array, length: int) -> Array:
    count = min(np.clip(len(outcomes) // length, _FEWEST_STRETCHES, _MOST_STRETCHES), len(outcomes))
    return np.add.reduceat(outcomes, np.arange(count) * len(outcomes) // count, dtype=float)


def intervals(truth: Array, said: Array) -> dict[str, tuple[float, float]]:
    """95% intervals of BER, NIST error and F, in percent, from each word's yes or no."""
    if not len(truth):
        return {}
    outcomes = np.column_stack([truth & said, truth & ~said, ~truth & said, ~truth & ~said])
    groupings = [_in_stretches(outcomes, length) for length in _STRETCHES]
    counts, bounds = outcomes.sum(axis=0), {}
    for name, whole in _WHOLES.items():
        effect = max(_design_effect(stretches, whole) for stretches in groupings)
        drawn = np.random.default_rng(0).dirichlet(counts / effect + _PRIOR, _DRAWS)
        low, high = 100 * np.percentile((drawn @ _ERRORS) / (drawn @ whole), _PERCENTILES)
        measured = 100 * (counts @ _ERRORS) / max(counts @ whole, 1)
        low, high = min(low, measured), max(high, measured)
        low, high = (100 - high, 100 - low) if name == "f" else (low, high)
        bounds[name] = round(float(low), 2), round(float(high), 2)
    return bounds


def bootstrap(figure: Callable[[Array], float], groups: Array, draws: int) -> tuple[float, float]:
    """The 95% interval of a figure that is computed from row numbers. `groups` has each row's group, such as its
    clip, and whole groups are drawn."""
    _, sizes = np.unique(groups, return_counts=True)
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(sizes)[:-1])
    random, figures = np.random.default_rng(0), []
    for _ in range(draws):
        drawn = random.integers(len(members), size=len(members))
        figures.append(figure(np.concatenate([members[group] for group in drawn])))
    low, high = np.percentile(figures, _PERCENTILES)
    return float(low), float(high)
