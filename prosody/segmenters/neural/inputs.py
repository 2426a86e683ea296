"""From an observation to the network's inputs: word pieces, and prosody where each word ends."""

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
_REMEMBERED = 200_000  # words


def scaled_features(observation: Observation, scales: dict[str, float], first: int, stop: int) -> Array:
    """A row per word, NaN where unknown. Pauses of over ten seconds are all alike."""
    matrix = observation.features.matrix(list(scales), first, stop)
    return np.arcsinh(np.clip(matrix, -10, 10) / np.array(list(scales.values()), np.float32))


@dataclass(frozen=True)
class Pieces:
    """The ids at each of a channel's places, and the place at which each word ends."""

    ids: Array
    last: Array


class PieceEncoder:
    """Each piece takes a place. With `slots`, each word takes one: its first piece is in the first slot, any last
    one in the last, and an empty slot has the id after the last piece's."""

    def __init__(self, tokenizer: Any, slots: int = 0) -> None:
        self.tokenizer, self._slots, self._empty = tokenizer, slots, tokenizer.get_vocab_size()
        self._unknown = tokenizer.token_to_id("[UNK]") or tokenizer.token_to_id("<unk>") or 0
        self._known: dict[str, list[int]] = {}

    def _ids(self, token: str) -> list[int]:
        ids, most = self.tokenizer.encode(token, add_special_tokens=False).ids or [self._unknown], self._slots
        ids = ids if len(ids) <= (most or MAX_PIECES) else [*ids[: (most or MAX_PIECES) - 1], ids[-1]]
        last_apart = max(1, len(ids) - 1)
        return ids[:last_apart] + [self._empty] * (most - len(ids)) + ids[last_apart:]

    def __call__(self, tokens: list[str]) -> Pieces:
        known = self._known = self._known if len(self._known) < _REMEMBERED else {}
        known |= {token: self._ids(token) for token in set(tokens) if token not in known}
        pieces = list(map(known.__getitem__, tokens))
        ids = np.fromiter(chain.from_iterable(pieces), np.int64)
        if self._slots:
            return Pieces(ids.reshape(-1, self._slots), np.arange(len(tokens)))
        return Pieces(ids, np.cumsum(np.fromiter(map(len, pieces), np.int64, len(pieces))) - 1)
