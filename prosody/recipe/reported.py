"""A test set's results as a condition of the HTML report, with a transcript for each model."""

from dataclasses import replace

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.recipe.results import FINAL, Results
from prosody.report.contents import Condition, System, threshold_of
from prosody.scoring.compare import Comparison
from prosody.transcripts.transcript import Unit


def _without_given_labels(comparison: Comparison) -> Comparison:
    """A label without a probability came with the reference's words, and is not the model's."""
    given = comparison.hypothesis.annotations or {}
    own = {name: values for name, values in given.items() if f"{name}_prob" in given}
    return replace(comparison, hypothesis=replace(comparison.hypothesis, annotations=own))


def _redecided(comparison: Comparison, said: Array, posteriors: Array) -> Comparison:
    """With another model's decisions, which are known for the scored words. The types stay the final model's."""
    final, scored = comparison.hypothesis, comparison.truth.is_scored
    units, probability = final.units.copy(), np.full(len(final), np.nan)
    units[scored] = np.where(said, np.maximum(units[scored], Unit.STATEMENT), Unit.NONE)
    probability[scored] = posteriors
    return replace(comparison, hypothesis=replace(final, su=units, su_prob=probability))


def _system(name: str, comparisons: list[Comparison], text_of: System | None = None) -> System:
    channels = [comparison.hypothesis for comparison in comparisons]
    return System(name, "", channels, comparisons, threshold_of(channels), text_of)


def condition_of(dataset: str, results: Results) -> Condition:
    comparisons = list(map(_without_given_labels, results.comparisons))
    final = _system(FINAL, comparisons)
    cuts = np.cumsum([comparison.truth.is_scored.sum() for comparison in comparisons])[:-1]

    def other(name: str) -> System:
        said, posteriors = np.split(results.said[name], cuts), np.split(results.posteriors[name], cuts)
        return _system(name, list(map(_redecided, comparisons, said, posteriors)), final)

    return Condition(dataset, [final if name == FINAL else other(name) for name in results.said], FINAL)
