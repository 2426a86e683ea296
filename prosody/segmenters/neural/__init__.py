"""The neural segmenter: a small text encoder that also gets each word's timing and prosody.

It is trained with torch (fit.py) and applied through ONNX Runtime (here).
"""

import json
from pathlib import Path
from typing import Self

import numpy as np

from prosody.features.observation import Observation
from prosody.onnx_session import open_network
from prosody.segmenters.base import Marks, Segmenter, calibrated, fit_calibration, sigmoid
from prosody.segmenters.neural.inputs import Pieces, Splitter, scaled_features
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array, Unit

# The network's outputs for a word.
BOUNDARY, TYPE, COMMA, CASE, OUTPUTS = 0, slice(1, 5), 5, slice(6, 9), 9
LOWER, TITLE, SPECIAL = range(3)
_BATCH = 2


def windows(size: int, length: int, margin: int) -> tuple[Array, Array]:
    """The starts of equally long windows over `size` pieces, and the first piece that each one decides."""
    count = max(1, -((2 * margin - size) // (length - 2 * margin)))
    starts = np.linspace(0, max(size - length, 0), count).astype(int)
    return starts, np.append(0, (starts[:-1] + length + starts[1:]) // 2)


class Neural(Segmenter):
    defaults = {
        "encoder": "sentence-transformers/all-MiniLM-L6-v2",  # a BERT-like model; null starts from scratch
        "layers": 6,
        "keep_layers": None,  # fewer than `layers`: the whole encoder teaches its lower layers, which are kept
        "window": 128,
        "margin": 12,
        "passes": 1,  # more are slower: each lays its windows elsewhere, and their outputs are averaged
        "epochs": 4,
        "learning_rate": 2e-4,
        "batch_pieces": 2048,
        "weights": {},  # dataset: how many times an epoch passes over it
        "other_style": [],  # datasets whose boundaries follow another convention
        "augment": False,  # train across timing styles, recognition errors and shared channels
        "word_noise": 0.03,
    }

    def train(self, data: TrainingData, folder: Path) -> None:
        from prosody.segmenters.neural.fit import fit

        self.settings |= fit(self.settings, data, folder)
        self.load(folder)
        scores = gather(data.dev, lambda example: self.outputs(example.observation)[:, BOUNDARY])
        self.settings["calibration"] = fit_calibration(scores, labels(data.dev))

    def load(self, folder: Path) -> Self:
        from tokenizers import Tokenizer

        self._session = open_network(folder / "network.onnx")
        self._split = Splitter(Tokenizer.from_file(str(folder / "tokenizer.json")))
        self._spellings = json.loads((folder / "spellings.json").read_bytes())
        return self

    def outputs(self, observation: Observation) -> Array:
        if (self, "outputs") not in observation.memo:
            pieces, window, margin = self._split(observation.tokens), self.settings["window"], self.settings["margin"]
            margins = np.linspace(margin, max(margin, window // 4), self.settings["passes"]).astype(int).tolist()
            observation.memo[self, "outputs"] = np.mean([self._run(observation, pieces, m) for m in margins], axis=0)
        return observation.memo[self, "outputs"]

    def _run(self, observation: Observation, pieces: Pieces, margin: int) -> Array:
        scales = self.settings["features"]
        length = min(self.settings["window"], len(pieces.ids))
        starts, decided = windows(len(pieces.ids), self.settings["window"], margin)
        window_of = np.searchsorted(decided, pieces.last, "right") - 1
        outputs = np.empty((len(observation), OUTPUTS), np.float32)
        for number in range(0, len(starts), _BATCH):
            batch = starts[number : number + _BATCH]
            first, stop = np.searchsorted(pieces.last, [batch[0], batch[-1] + length])
            features = np.full((batch[-1] + length - batch[0], len(scales) + 1), np.nan, np.float32)
            features[pieces.last[first:stop] - batch[0], :-1] = scaled_features(observation, scales, first, stop)
            features[pieces.last[first:stop] - batch[0], -1] = 0  # marks a word's last piece, in our own style
            places = batch[:, None] + np.arange(length)
            result = self._session.run(None, {"ids": pieces.ids[places], "features": features[places - batch[0]]})[0]
            words = slice(*np.searchsorted(window_of, [number, number + _BATCH]))
            outputs[words] = result[window_of[words] - number, pieces.last[words] - starts[window_of[words]]]
        return outputs

    def predict(self, observation: Observation) -> Array:
        return calibrated(self.outputs(observation)[:, BOUNDARY], self.settings["calibration"])

    def marks(self, observation: Observation) -> Marks:
        outputs, known = self.outputs(observation), np.array(self.settings["types"])
        types = known[outputs[:, TYPE][:, known - 1].argmax(axis=1)]
        question_odds = outputs[:, Unit.QUESTION] - outputs[:, Unit.STATEMENT] if Unit.QUESTION in known else None
        if not self.settings["has_marks"]:
            return Marks(types, question_odds=question_odds)
        spellings = []
        for token, case in zip(observation.tokens, outputs[:, CASE].argmax(axis=1).tolist()):
            special = case != LOWER and self._spellings.get(token)
            spellings.append(special or (token, token[0].upper() + token[1:], token.upper())[case])
        return Marks(types, sigmoid(outputs[:, COMMA]) > 0.45, spellings, question_odds)
