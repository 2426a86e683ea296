"""An epoch's batches: windows of pieces with their features and targets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.segmenters.neural.inputs import FEATURES, OTHER_STYLE, OWN_STYLE, PieceEncoder, scaled_features
from prosody.segmenters.settings import NeuralSettings
from prosody.training.augment import Random, disguised, misheard
from prosody.training.data import Example, TrainingData
from prosody.transcripts.labels import LABELS, UNLABELLED, target_table

_SHORTER = {1: 0.7, 2: 0.12, 4: 0.1, 8: 0.08}  # the window divided by this, and how often
_SUBSTITUTIONS = 0.75  # their share of a recogniser's errors


class Batch(NamedTuple):
    """For each piece: its id, its features, and its target for each label."""

    ids: Array
    features: Array
    targets: Array


@dataclass(frozen=True)
class Batcher:
    settings: NeuralSettings
    encoder: PieceEncoder
    labels: Sequence[str]

    def channel(self, example: Example, observation: Observation, style: int = OWN_STYLE) -> Batch:
        """`observation` is the example's, perhaps with other words."""
        pieces, by_word = self.encoder(observation.tokens), target_table(example.reference, self.labels)
        replaced = np.not_equal(observation.tokens, example.observation.tokens)
        by_word[np.ix_(replaced, np.array([LABELS[name].needs_the_word for name in self.labels]))] = UNLABELLED
        features = np.full((len(pieces.ids), len(FEATURES) + 1), np.nan, np.float16)
        features[pieces.last, :-1] = scaled_features(observation, FEATURES, 0, len(observation))
        features[pieces.last, -1] = style
        targets = np.full((len(pieces.ids), len(self.labels)), UNLABELLED, np.int8)
        targets[pieces.last] = by_word
        return Batch(pieces.ids, features, targets)

    def _channels(self, data: TrainingData, random: Random) -> Iterator[Batch]:
        settings = self.settings
        for (dataset, _), group in groupby(data.train, lambda e: (e.dataset, e.reference.recording)):
            examples, style = list(group), OTHER_STYLE if dataset in settings.other_style else OWN_STYLE
            for _ in range(int(settings.weights.get(dataset, 1) + random.random())):
                guises, error_rate = examples, 0.0
                if settings.augment:
                    guises, error_rate = disguised(examples, data.norms, random, data.language)
                noise = max(_SUBSTITUTIONS * error_rate, settings.word_noise)
                for example in guises:
                    yield self.channel(example, misheard(example.observation, noise, random), style)

    def epoch(self, data: TrainingData, random: Random) -> list[Batch]:
        """Some windows are short, as are the inputs of users who send a sentence or two."""
        lengths = [self.settings.window // divisor for divisor in _SHORTER]
        windows: dict[int, list[Batch]] = {length: [] for length in lengths}
        for channel in self._channels(data, random):
            at = 0
            while fitting := [length for length in lengths if at + length <= len(channel.ids)]:
                length = min(fitting[0], int(random.choice(lengths, p=list(_SHORTER.values()))))
                windows[length].append(Batch(*(column[at : at + length] for column in channel)))
                at += length
        batches = []
        for length, cut in windows.items():
            order, size = random.permutation(len(cut)), max(1, self.settings.batch_pieces // length)
            for first in range(0, len(cut), size):
                batches.append(Batch(*map(np.stack, zip(*(cut[row] for row in order[first : first + size])))))
        return [batches[row] for row in random.permutation(len(batches))]
