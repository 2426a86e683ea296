"""Running the network through ONNX Runtime, in overlapping windows."""

import math
from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import UNCALIBRATED, calibrated, logit, sigmoid
from prosody.plumbing.onnx_session import open_network
from prosody.plumbing.records import Record
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.neural.casing import SPELLINGS_FILE, Spellings
from prosody.segmenters.neural.inputs import OWN_STYLE, PieceEncoder, Pieces, scaled_features
from prosody.segmenters.settings import NeuralSettings
from prosody.transcripts.labels import BOUNDARY, CASE, COMMA, LABELS, TYPE, TYPES, Label, Marks, output_places
from prosody.transcripts.transcript import Unit

ALWAYS_LEARNED = tuple(label.name for label in (BOUNDARY, TYPE, COMMA, CASE))
NETWORK_FILE, TOKENIZER_FILE = "network.onnx", "tokenizer.json"
_BATCH_PLACES = 512
_COMMA_THRESHOLD = 0.45


class Shape(Record, frozen=True):
    """A network's sizes. With `slots`, a word takes one place, which holds up to so many of its pieces."""

    pieces: int
    places: int
    width: int
    layers: int
    heads: int
    head_size: int
    inner: int
    features: int
    outputs: int
    slots: int = 0


class NeuralLearned(Learned, frozen=True):
    features: dict[str, float]  # each with its scale
    types: tuple[int, ...]  # the units that the training data has
    has_marks: bool  # whether it had commas and case
    labels: tuple[str, ...] = ALWAYS_LEARNED  # in the order of the network's outputs
    calibration: tuple[float, float] = UNCALIBRATED
    shape: Shape | None = None  # format 1 has none


def lay_windows(size: int, length: int, margin: int) -> tuple[Array, Array]:
    """The starts of equally long windows over `size` pieces, and the first piece that each one decides."""
    count = max(1, math.ceil((size - 2 * margin) / (length - 2 * margin)))
    starts = np.linspace(0, max(size - length, 0), count).astype(int)
    return starts, np.append(0, (starts[:-1] + length + starts[1:]) // 2)


class Neural(Segmenter):
    settings: NeuralSettings
    learned: NeuralLearned

    def load(self, folder: Path) -> Self:
        from tokenizers import Tokenizer

        self._session = open_network(folder / NETWORK_FILE)
        slots = self.learned.shape.slots if self.learned.shape else 0
        self._encode = PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER_FILE)), slots)
        self._spellings = Spellings.read(folder / SPELLINGS_FILE)
        self._places = output_places(self.learned.labels)
        return self

    def _all_outputs(self, observation: Observation) -> Array:
        pieces, window, margin = self._encode(observation.tokens), self.settings.window, self.settings.margin
        margins = np.linspace(margin, max(margin, window // 4), self.settings.passes).astype(int).tolist()
        return np.mean([self._run(observation, pieces, own_margin) for own_margin in margins], axis=0)

    def _run(self, observation: Observation, pieces: Pieces, margin: int) -> Array:
        scales, length = self.learned.features, min(self.settings.window, len(pieces.ids))
        starts, decided = lay_windows(len(pieces.ids), self.settings.window, margin)
        window_of, outputs = np.searchsorted(decided, pieces.last, "right") - 1, []
        step = max(1, _BATCH_PLACES // length)
        for number in range(0, len(starts), step):
            batch = starts[number : number + step]
            first, stop = np.searchsorted(pieces.last, [batch[0], batch[-1] + length])
            features = np.full((batch[-1] + length - batch[0], len(scales) + 1), np.nan, np.float32)
            features[pieces.last[first:stop] - batch[0], :-1] = scaled_features(observation, scales, first, stop)
            features[pieces.last[first:stop] - batch[0], -1] = OWN_STYLE
            places = batch[:, None] + np.arange(length)
            result = self._session.run(None, {"ids": pieces.ids[places], "features": features[places - batch[0]]})[0]
            words = slice(*np.searchsorted(window_of, [number, number + step]))
            outputs.append(result[window_of[words] - number, pieces.last[words] - starts[window_of[words]]])
        return np.concatenate(outputs)

    def outputs(self, observation: Observation, label: Label) -> Array:
        """Each word's log-odds for a yes-or-no label, and else its score for each class."""
        scores = observation.cached(self._all_outputs)[:, self._places[label.name]]
        return scores[:, 0] if label.outputs == 1 else scores

    def predict(self, observation: Observation) -> Array:
        return calibrated(self.outputs(observation, BOUNDARY), self.learned.calibration)

    def marks(self, observation: Observation) -> Marks:
        scores, known = dict(zip(TYPES, self.outputs(observation, TYPE).T)), self.learned.types
        types = np.array(known)[np.argmax([scores[Unit(unit)] for unit in known], axis=0)]
        question_odds = scores[Unit.QUESTION] - scores[Unit.STATEMENT] if Unit.QUESTION in known else None
        labels = (LABELS[name] for name in self.learned.labels)
        columns = {label.name: sigmoid(self.outputs(observation, label)) for label in labels if label.is_column}
        if not self.learned.has_marks:
            return Marks(types, question_odds=question_odds, columns=columns)
        spellings = self._spellings.spelled(observation.tokens, self.outputs(observation, CASE))
        comma_odds = self.outputs(observation, COMMA) - logit(np.array(_COMMA_THRESHOLD))
        return Marks(types, comma_odds, spellings, question_odds, columns)
