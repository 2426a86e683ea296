"""A classifier with one hidden layer: fitted by scikit-learn, stored as arrays, applied with NumPy alone."""

import warnings
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from prosody.plumbing.arrays import Array


@dataclass(frozen=True)
class SmallNetwork:
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @classmethod
    def fit(
        cls, inputs: Array, truth: Array, size: int = 32, penalty: float = 1e-3, epochs: int = 40, members: int = 1
    ) -> "SmallNetwork":
        """Several members, trained from different seeds, are averaged into one wider network."""
        from sklearn.neural_network import MLPClassifier

        mean, deviation = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
        settings = {
            "alpha": penalty,
            "max_iter": epochs,
            "batch_size": min(256, len(truth)),
            "learning_rate_init": 0.003,
        }
        with warnings.catch_warnings(action="ignore"):  # it need not converge to the last digit
            fitted = [
                MLPClassifier((size,), random_state=seed, **settings).fit((inputs - mean) / deviation, truth)
                for seed in range(members)
            ]
        hidden = np.hstack([member.coefs_[0] for member in fitted]) / deviation[:, None]
        bias = np.concatenate([member.intercepts_[0] for member in fitted]) - mean @ hidden
        output = np.concatenate([member.coefs_[1][:, 0] for member in fitted]) / members
        arrays = hidden, bias, output, np.mean([member.intercepts_[1] for member in fitted])
        return cls(*(np.asarray(array, np.float32) for array in arrays))

    def log_odds(self, inputs: Array) -> Array:
        return (
            np.maximum(inputs.astype(np.float32, copy=False) @ self.hidden + self.hidden_bias, 0) @ self.output
            + self.output_bias
        )

    def save(self, path: Path) -> None:
        np.savez(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "SmallNetwork":
        with np.load(path) as stored:
            return cls(**stored)
