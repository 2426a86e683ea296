"""The parts that only tune a few weights on development data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import fit_offsets, log_loss
from prosody.scoring.metrics import best_threshold
from prosody.segmenters.combination import Interpolation, LogOddsSum, Voting, Weights
from prosody.segmenters.hmm import Hmm, HmmLearned
from prosody.segmenters.pause import PauseLearned, PauseThreshold, pauses
from prosody.segmenters.settings import CombinationSettings, HmmSettings, PauseSettings
from prosody.training.data import TrainingData, labels, observed

Parts = Mapping[str, Any]
_PRIOR = 10  # words credited to each member, which keeps the weights from a small development set near even
_EM_STEPS = 300
_WEIGHT_VARIANCE = 0.1


def tune_pause(settings: PauseSettings, parts: Parts, data: TrainingData, folder: Path) -> PauseThreshold:
    seconds = best_threshold(observed(data.dev, pauses).round(3), labels(data.dev), settings.criterion)
    return PauseThreshold(settings, parts, PauseLearned(seconds))


def tune_hmm(settings: HmmSettings, parts: Parts, data: TrainingData, folder: Path) -> Hmm:
    from scipy.optimize import minimize

    if not hasattr(parts[settings.text], "decode") or not hasattr(parts[settings.prosody], "evidence"):
        raise ProsodyError("an hmm's `text` must be n-gram models, and its `prosody` trees")
    truth = labels(data.dev)

    def loss(values: Array) -> float:
        return log_loss(observed(data.dev, Hmm(settings, parts, HmmLearned(*values)).predict), truth)

    best = minimize(loss, [1.0, 0.0], method="L-BFGS-B", bounds=[(0, 3), (-3, 3)], options={"eps": 1e-4, "ftol": 1e-5})
    return Hmm(settings, parts, HmmLearned(*best.x.round(3).tolist()))


def em_weights(posteriors: Array, truth: Array) -> Array:
    """The mixture weights, one for each column, under which the labels are likeliest."""
    likelihood = np.where(truth[:, None], posteriors, 1 - posteriors) + 1e-9
    weights = np.full(posteriors.shape[1], 1 / posteriors.shape[1])
    for _ in range(_EM_STEPS):
        explained = weights * ((1 / (likelihood @ weights)) @ likelihood)
        weights = (explained + _PRIOR) / (len(truth) + _PRIOR * len(weights))
    return weights


def _rounded(weights: Array) -> Weights:
    return Weights(tuple(weights.round(4).tolist()))


def tune_interpolation(settings: CombinationSettings, parts: Parts, data: TrainingData, folder: Path) -> Interpolation:
    posteriors = observed(data.dev, Interpolation(settings, parts).columns)
    return Interpolation(settings, parts, _rounded(em_weights(posteriors, labels(data.dev))))


def tune_log_odds_sum(settings: CombinationSettings, parts: Parts, data: TrainingData, folder: Path) -> LogOddsSum:
    design = observed(data.dev, LogOddsSum(settings, parts).design)
    even = np.append(np.full(len(settings.members), 1 / len(settings.members)), 0)
    change = fit_offsets(design, design @ even, labels(data.dev), _WEIGHT_VARIANCE)
    return LogOddsSum(settings, parts, _rounded(even + change))


def make_voting(settings: CombinationSettings, parts: Parts, data: TrainingData, folder: Path) -> Voting:
    return Voting(settings, parts)
