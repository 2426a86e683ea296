"""The HMM: the trees' likelihoods as emissions of the hidden-event language model (Kolář 7.1.5)."""

from pathlib import Path

from prosody.errors import ProsodyError
from prosody.features.observation import Observation
from prosody.segmenters.base import Segmenter, log_loss
from prosody.segmenters.training import TrainingData, gather, labels
from prosody.transcript import Array


class Hmm(Segmenter):
    """`weight` is the exponent on the prosodic likelihoods, and `bias` a log-odds added at every word,
    which makes up for a language model from text with longer or shorter sentences."""

    defaults = {"text": "hmm_words", "prosody": "trees"}
    links = ("text", "prosody")

    def train(self, data: TrainingData, folder: Path) -> None:
        from scipy.optimize import minimize

        text, prosody = (self.parts[self.settings[link]] for link in self.links)
        if not hasattr(text, "decode") or not hasattr(prosody, "evidence"):
            raise ProsodyError("an hmm's `text` must be n-gram models, and its `prosody` trees")
        truth = labels(data.dev)

        def loss(values: Array) -> float:
            return log_loss(gather(data.dev, lambda example: self._decode(example.observation, *values)), truth)

        best = minimize(
            loss, [1.0, 0.0], method="L-BFGS-B", bounds=[(0, 3), (-3, 3)], options={"eps": 1e-4, "ftol": 1e-5}
        )
        self.settings |= dict(zip(("weight", "bias"), best.x.round(3).tolist()))

    def _decode(self, observation: Observation, weight: float, bias: float) -> Array:
        evidence = self.parts[self.settings["prosody"]].evidence(observation)
        return self.parts[self.settings["text"]].decode(observation, weight * evidence + bias)

    def predict(self, observation: Observation) -> Array:
        return self._decode(observation, self.settings["weight"], self.settings["bias"])
