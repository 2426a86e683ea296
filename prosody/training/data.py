"""What the parts of a model are trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import Observation
from prosody.features.table import Columns
from prosody.lm import BOUNDARY_TOKEN
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript


def with_boundaries(tokens: Sequence[str], boundaries: Array) -> list[str]:
    line: list[str] = []
    for token, ends in zip(tokens, boundaries.tolist()):
        line += (token, BOUNDARY_TOKEN) if ends else (token,)
    return line


@dataclass(frozen=True)
class Example:
    """A labelled channel, and what a model may see of it."""

    dataset: str
    reference: Transcript
    observation: Observation
    heard: Columns = field(default_factory=dict)

    @property
    def usable(self) -> Array:
        """The words to learn from. A channel's last word is a boundary by rule, so it teaches nothing."""
        usable = self.reference.is_scored.copy()
        usable[-1:] = False
        return usable

    def line(self, tokens: list[str]) -> list[str]:
        """The tokens with boundary tokens between them, for a language model. An unscored last word is left out."""
        stop = len(tokens) if self.reference.is_scored[-1] else len(tokens) - 1
        return with_boundaries(tokens[:stop], self.reference.boundaries[:stop])


@dataclass(frozen=True)
class TrainingData:
    """`by_products` is a folder for files, such as ARPA, that are no part of the model. `checkpoints` outlasts a
    crash. `examples_of` finds the training examples of named data sets, or None if it does not have them all.
    `models` has the folders of the recipe's own models that training may start from."""

    train: Sequence[Example]
    dev: Sequence[Example]
    norms: Norms
    by_products: Path
    seed: int = 0
    language: str = "en"
    checkpoints: Path | None = None
    examples_of: Callable[[Sequence[str]], Sequence[Example] | None] = lambda names: None
    models: Mapping[str, Path] = field(default_factory=dict)


def gather(examples: Sequence[Example], values: Callable[[Example], Any]) -> Array:
    """Per-word values of all the usable words."""
    return np.concatenate([values(example)[example.usable] for example in examples])


def observed(examples: Sequence[Example], values: Callable[[Observation], Any]) -> Array:
    """As `gather`, for values that come from the observation."""
    return gather(examples, lambda example: values(example.observation))


def labels(examples: Sequence[Example]) -> Array:
    return gather(examples, lambda example: example.reference.boundaries)
