"""Training MaxEnt, with the prior's variance chosen on development data."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from prosody.features.templates import frequent_keys, indicator_matrix
from prosody.plumbing.logistic import log_loss
from prosody.segmenters.maxent import THRESHOLDS, MaxEnt, MaxEntLearned, probabilities
from prosody.segmenters.settings import MaxEntSettings
from prosody.training.data import TrainingData, labels, observed
from prosody.training.held_out import held_out_posteriors


def train(settings: MaxEntSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> MaxEnt:
    model = MaxEnt(settings, parts)
    keys, truth = observed(data.train, model.keys), labels(data.train)
    model.known_keys = frequent_keys(keys, settings.min_count)
    width = len(model.known_keys) + len(THRESHOLDS) * len(settings.posteriors)
    matrix = indicator_matrix(model.columns(keys, held_out_posteriors(settings.posteriors, parts, data)), width)
    dev, best = model.columns(observed(data.dev, model.keys), observed(data.dev, model.inputs)), np.inf
    for variance in settings.variances:
        regression = LogisticRegression(
            C=variance, solver="liblinear", dual=True, tol=0.1, max_iter=30, random_state=data.seed
        )
        with warnings.catch_warnings(action="ignore"):  # it need not converge to the last digit
            regression.fit(matrix, truth)
        weights, bias = np.append(regression.coef_[0], 0).astype(np.float16), float(regression.intercept_[0])
        if (loss := log_loss(probabilities(dev, weights, bias), labels(data.dev))) >= best:
            break
        best, model.weights, model.learned = loss, weights, MaxEntLearned(variance, bias)
    np.savez(folder / "weights.npz", keys=model.known_keys, weights=model.weights)
    return model
