"""What MaxEnt and boosting share: token streams, and other models' posteriors as inputs."""

import numpy as np

from prosody.features.observation import Observation
from prosody.features.templates import template_keys
from prosody.plumbing.arrays import Array
from prosody.segmenters.base import Segmenter
from prosody.segmenters.settings import DiscriminativeSettings


class Discriminative(Segmenter):
    settings: DiscriminativeSettings
    known_keys: Array  # the n-grams that the model has, sorted

    def keys(self, observation: Observation) -> Array:
        streams = [observation.tokens] if self.settings.words else []
        streams += [self.parts[name].tokens(observation) for name in self.settings.streams]
        return template_keys(streams, self.settings.order) if streams else np.zeros((len(observation), 0), np.uint64)

    def inputs(self, observation: Observation) -> Array:
        """The other models' posteriors, a column each."""
        columns = [self.parts[name].posteriors(observation) for name in self.settings.posteriors]
        return np.array(columns).reshape(-1, len(observation)).T
