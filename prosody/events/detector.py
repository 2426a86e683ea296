"""A trained detector of one kind of event."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosody.events.inputs import Samples, Settings
from prosody.plumbing.arrays import Array
from prosody.plumbing.onnx_session import open_network

DEFAULTS: Settings = {
    "target": "accent",  # the annotation to learn; one with more than two values gives event types
    "unit": "word",  # the transcript's own units, or pseudo-syllable, or utterance
    "network": "cnn",  # or lstm, feedforward, bilstm, or none for durations alone
    "cascade": None,  # for utterances: a detector of syllables, whose outputs are the input
    "frames": 150,
    "set": "B",
    "duration": False,
    "prominence": False,
    "embeddings": False,
    "size": 100,
    "dropout": 0.5,
    "epochs": 15,
    "learning_rate": 0.003,
    "schedule": False,
    "tune_threshold": False,
}
_BATCH = 512


class Verdicts(NamedTuple):
    probability: Array  # of any event
    type: Array  # the likeliest event, from 1
    hidden: Array
    encoded: Array


class Detector:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.settings: Settings = {"threshold": 0.5, **DEFAULTS, **settings}
        self._session = open_network(path)
        self._inputs = [entry.name for entry in self._session.get_inputs()]

    def __call__(self, samples: Samples) -> Verdicts:
        batches = (
            samples.take(slice(first, first + _BATCH))._asdict() for first in range(0, len(samples.tokens), _BATCH)
        )
        results = [
            self._session.run(None, {name: np.ascontiguousarray(batch[name]) for name in self._inputs})
            for batch in batches
        ]
        logits, hidden, encoded = map(np.concatenate, zip(*results))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return Verdicts(1 - odds[:, 0] / odds.sum(axis=1), 1 + logits[:, 1:].argmax(axis=1), hidden, encoded)
