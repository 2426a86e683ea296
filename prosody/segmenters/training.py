"""What the parts of a model are trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import Observation
from prosody.features.table import Columns
from prosody.lm import BOUNDARY
from prosody.transcript import Array, Transcript


def with_boundaries(tokens: Sequence[str], boundaries: Array) -> list[str]:
    line: list[str] = []
    for token, ends in zip(tokens, boundaries.tolist()):
        line += (token, BOUNDARY) if ends else (token,)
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
        stop = len(tokens) - (not self.reference.is_scored[-1])
        return with_boundaries(tokens[:stop], self.reference.boundaries[:stop])


@dataclass(frozen=True)
class TrainingData:
    """`scratch` is a folder for by-products, such as ARPA files, that are no part of the model."""

    train: Sequence[Example]
    dev: Sequence[Example]
    norms: Norms
    scratch: Path
    seed: int = 0
    language: str = "en"


def gather(examples: Sequence[Example], values: Callable[[Example], Any]) -> Array:
    """Per-word values of all the usable words."""
    return np.concatenate([values(example)[example.usable] for example in examples])


def labels(examples: Sequence[Example]) -> Array:
    return gather(examples, lambda example: example.reference.boundaries)


def recording_folds(examples: Sequence[Example], count: int) -> list[int]:
    """A fold for each example. All channels and conditions of a recording share one."""
    number = {name: n for n, name in enumerate(sorted({e.reference.recording for e in examples}))}
    return [number[example.reference.recording] % count for example in examples]
