"""From an observation to the network's inputs: word pieces, and prosody on each word's last piece."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array

# Each feature with the scale at which asinh turns from linear to logarithmic.
FEATURES = {
    "pause.after": 0.03,
    "p.pause.after": 0.03,
    "pause.relative": 0.3,
    "pause.share": 0.1,
    "word.dur": 0.1,
    "word.stretch": 1,
    "word.stretch.local": 1,
    "word.interval": 0.1,
    "word.interval.norm": 1,
    "word.interval.excess": 0.1,
    "p.word.interval.excess": 0.1,
    "f.word.stretch.local": 1,
    "turn.speaker_change": 1,
    "turn.is_end": 1,
    "overlap.n_overlap": 1,
    "overlap.in_pause": 1,
    "overlap.to_next_word": 0.3,
    "overlap.to_next_spurt": 0.3,
    "overlap.since_spurt_start": 0.3,
    "overlap.since_spurt_end": 0.3,
    "overlap.to_spurt_end": 0.3,
    "overlap.words_before": 2,
    "overlap.words_after": 2,
    "pause.silence": 0.1,
    "turn.voice_change": 1,
    "f0.level": 0.2,
    "f0.level.last": 0.2,
    "f0.rise": 0.1,
    "f0.fall": 0.1,
    "f0.reset": 0.2,
    "f0.jump": 0.2,
    "RMS.level": 1,
    "RMS.reset": 1,
    "RMS.jump": 1,
}
OWN_STYLE, OTHER_STYLE = 0, 1  # the last input, which is known only on a word's last piece
MAX_PIECES = 4  # of one word; a longer one keeps its first ones and its last


def scaled_features(observation: Observation, scales: dict[str, float], first: int, stop: int) -> Array:
    """A row per word, NaN where unknown. Pauses of over ten seconds are all alike."""
    matrix = observation.features.matrix(list(scales), first, stop)
    return np.arcsinh(np.clip(matrix, -10, 10) / np.array(list(scales.values()), np.float32))


@dataclass(frozen=True)
class Pieces:
    """A channel's piece ids, and the place of each word's last piece."""

    ids: Array
    last: Array


class PieceEncoder:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._unknown = tokenizer.token_to_id(tokenizer.model.unk_token)

    def __call__(self, tokens: list[str]) -> Pieces:
        known = {}
        for token in set(tokens):
            ids = self._tokenizer.encode(token, add_special_tokens=False).ids or [self._unknown]
            known[token] = ids if len(ids) <= MAX_PIECES else [*ids[: MAX_PIECES - 1], ids[-1]]
        pieces = list(map(known.__getitem__, tokens))
        ends = np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces)))
        return Pieces(np.fromiter(chain.from_iterable(pieces), np.int64), ends - 1)
