"""The HMM: the trees' likelihoods as emissions of the hidden-event language model (Kolář 7.1.5)."""

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.segmenters.base import Learned, Segmenter
from prosody.segmenters.settings import HmmSettings


class HmmLearned(Learned, frozen=True):
    weight: float  # the exponent on the prosodic likelihoods
    bias: float  # log-odds at every word, for a language model from text with longer or shorter sentences


class Hmm(Segmenter):
    settings: HmmSettings
    learned: HmmLearned

    def predict(self, observation: Observation) -> Array:
        evidence = self.parts[self.settings.prosody].evidence(observation)
        return self.parts[self.settings.text].decode(observation, self.learned.weight * evidence + self.learned.bias)
