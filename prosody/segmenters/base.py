"""The contract that all parts of a model share."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from prosody.features.observation import Observation
from prosody.segmenters.training import TrainingData
from prosody.transcript import Array

Settings = dict[str, Any]
_TINY = 1e-6


def logit(probability: Array) -> Array:
    clipped = np.clip(probability, _TINY, 1 - _TINY)
    return np.log(clipped) - np.log1p(-clipped)


def sigmoid(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * np.asarray(log_odds, float))


def log_loss(probability: Array, truth: Array) -> float:
    return float(np.logaddexp(0, np.where(truth, -1, 1) * logit(probability)).mean())


@dataclass(frozen=True)
class Marks:
    """What a model says of each word beyond the boundary: the `Unit` that would end there, whether a comma
    would follow, and its spelling with case (empty to keep the input's)."""

    types: Array
    commas: Array | None = None
    spellings: list[str] | None = None
    question_odds: Array | None = None  # of a question against a statement


class Part:
    """A segmenter or a token stream. `settings` go into model.yaml, with what training tuned.

    The settings named in `links` hold the name of another part, or a list of names.
    """

    defaults: ClassVar[Settings] = {}
    links: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: Settings, parts: Mapping[str, Any]) -> None:
        self.settings = {**self.defaults, **settings}
        self.parts = {name: parts[name] for name in self.linked(self.settings)}

    @classmethod
    def linked(cls, settings: Settings) -> list[str]:
        values = [{**cls.defaults, **settings}[link] for link in cls.links]
        return [name for value in values for name in ([value] if isinstance(value, str) else value or [])]

    def train(self, data: TrainingData, folder: Path) -> None:
        """Learn, and leave in `folder` the files that `load` needs."""

    def load(self, folder: Path) -> Self:
        return self


class Segmenter(Part):
    def posteriors(self, observation: Observation) -> Array:
        """The probability of a boundary after each word. Parts that share this one compute it once."""
        if self not in observation.memo:
            observation.memo[self] = self.predict(observation) if len(observation) else np.zeros(0)
        return observation.memo[self]

    def predict(self, observation: Observation) -> Array:
        raise NotImplementedError

    def marks(self, observation: Observation) -> Marks | None:
        linked = (part.marks(observation) for part in self.parts.values() if isinstance(part, Segmenter))
        return next(filter(None, linked), None)


def fit_calibration(log_odds: Array, truth: Array) -> list[float]:
    """Platt's slope and offset, with a weak pull towards no change."""
    change = fit_offsets(np.column_stack([log_odds, np.ones(len(truth))]), log_odds, truth, 0.2)
    return (change + [1, 0]).round(4).tolist()


def calibrated(log_odds: Array, calibration: list[float]) -> Array:
    return sigmoid(calibration[0] * log_odds + calibration[1])


def fit_offsets(matrix: Any, base: Array, truth: Array, variance: float | Array) -> Array:
    """The weights of a logistic regression on top of the log-odds `base`."""
    from scipy.optimize import minimize

    def loss(weights: Array) -> tuple[float, Array]:
        odds = base + matrix @ weights
        value = np.logaddexp(0, np.where(truth, -odds, odds)).sum() + (weights**2 / variance).sum() / 2
        return value, matrix.T @ (sigmoid(odds) - truth) + weights / variance

    return minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 100}).x
