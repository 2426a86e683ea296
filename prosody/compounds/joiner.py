"""Deciding whether two neighbouring words are parts of one compound, seen before or not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from prosody.compounds.joint_features import HEAD, TAIL, JointCounts, PairInContext, joint_share
from prosody.compounds.strings import pack, unpack
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit
from prosody.plumbing.small_network import SmallNetwork

Method = Literal["classifier", "head-tail", "classes"]
BERTONS_METHODS: tuple[Method, ...] = ("head-tail", "classes")
_PAUSES = np.array([0.02, 0.15])  # seconds
_PAUSE_WEIGHTS = (0.0, -1.0, -3.0)  # for a pause that is known, and for one over each of _PAUSES
_NUMBER_ODDS = 4.0  # the least log-odds of a joint inside a number word
_BLOCK = 20_000


def pause_features(pauses: Array) -> Array:
    """All zero where the pause is unknown."""
    return np.column_stack([~np.isnan(pauses), pauses[:, None] > _PAUSES]).astype(float)


@dataclass(frozen=True)
class Joiner:
    counts: JointCounts
    network: SmallNetwork
    pause_weights: Array = field(default_factory=lambda: np.array(_PAUSE_WEIGHTS))

    def _by_berton(self, pairs: Sequence[PairInContext], method: Method) -> Array:
        first = self.counts.look_up([pair.first for pair in pairs])
        second = self.counts.look_up([pair.second for pair in pairs])
        if method == "classes":
            return logit(self.counts.class_share(first, second))
        head, tail = joint_share(first, HEAD).astype(float), joint_share(second, TAIL).astype(float)
        return logit(np.sqrt(head * tail))

    def _by_network(self, pairs: Sequence[PairInContext]) -> Array:
        features = self.counts.features(pairs)
        least = np.where(features.is_in_number, _NUMBER_ODDS, -np.inf)
        return np.maximum(self.network.log_odds(features.matrix), least)

    def log_odds(
        self, pairs: Sequence[PairInContext], pauses: Array | None = None, method: Method = "classifier"
    ) -> Array:
        """That each pair is joined. `pauses` are the seconds between its two words."""
        if not pairs:
            return np.zeros(0)
        if method in BERTONS_METHODS:
            return self._by_berton(pairs, method)
        odds = np.concatenate([self._by_network(pairs[at : at + _BLOCK]) for at in range(0, len(pairs), _BLOCK)])
        return odds if pauses is None else odds + pause_features(pauses) @ self.pause_weights

    def save(self, folder: Path) -> None:
        np.savez_compressed(
            folder / "counts.npz",
            words=pack(self.counts.words),
            table=self.counts.table.T.astype(np.int32, "C"),  # columns compress better
            apart=self.counts.apart,
            class_pairs=self.counts.class_pairs,
            pause_weights=self.pause_weights,
        )
        self.network.save(folder / "network.npz")

    @classmethod
    def load(cls, folder: Path) -> "Joiner":
        with np.load(folder / "counts.npz") as stored:
            counts = JointCounts(unpack(stored["words"]), stored["table"].T, stored["apart"], stored["class_pairs"])
            return cls(counts, SmallNetwork.load(folder / "network.npz"), stored["pause_weights"])
