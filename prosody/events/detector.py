"""A trained detector of one kind of event."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosody.events.inputs import Samples
from prosody.events.settings import DetectorSettings, Learned
from prosody.plumbing.arrays import Array
from prosody.plumbing.onnx_session import open_network

NO_EVENT = 0  # the class before the types of event
_BATCH = 512


class Verdicts(NamedTuple):
    probability: Array  # of any event
    type: Array  # the likeliest event, from 1
    hidden: Array
    encoded: Array


class Detector:
    def __init__(self, network: Path, settings: DetectorSettings, learned: Learned) -> None:
        self.settings, self.learned = settings, learned
        self._session = open_network(network)
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def _run(self, batch: Samples) -> list[Array]:
        return self._session.run(None, {name: np.ascontiguousarray(getattr(batch, name)) for name in self._inputs})

    def __call__(self, samples: Samples) -> Verdicts:
        starts = range(0, samples.size, _BATCH)
        results = [self._run(samples.take(slice(first, first + _BATCH))) for first in starts]
        logits, hidden, encoded = map(np.concatenate, zip(*results))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        first_type = NO_EVENT + 1
        return Verdicts(
            probability=1 - odds[:, NO_EVENT] / odds.sum(axis=1),
            type=first_type + logits[:, first_type:].argmax(axis=1),
            hidden=hidden,
            encoded=encoded,
        )
