"""A classifier with one hidden layer, stored as arrays and applied with NumPy alone."""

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

    def log_odds(self, inputs: Array) -> Array:
        activations = np.maximum(inputs.astype(np.float32, copy=False) @ self.hidden + self.hidden_bias, 0)
        return activations @ self.output + self.output_bias

    def save(self, path: Path) -> None:
        np.savez(path, **{field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "SmallNetwork":
        with np.load(path) as stored:
            return cls(**stored)
