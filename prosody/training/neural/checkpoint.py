"""Where training stands, kept on disk so that it can go on after a crash and end with the same network."""

import time
from pathlib import Path
from typing import Any

import torch

from prosody.plumbing.files import write_bytes
from prosody.training.augment import Random

_EVERY = 120  # seconds, and at the end of each epoch


class Checkpoint:
    """`epoch` and `batch` are the next to do. An epoch's batches are drawn again from the state that it began with."""

    def __init__(self, folder: Path | None, network: Any, optimiser: Any, random: Random) -> None:
        self._path = folder and folder / "checkpoint.pt"
        self._network, self._optimiser, self._random = network, optimiser, random
        self.epoch, self.batch, self._saved_at = 0, 0, time.monotonic()
        if self._path and self._path.exists():
            self._restore(torch.load(self._path, map_location="cpu", weights_only=True))
            print(f"resuming at epoch {self.epoch + 1}, batch {self.batch + 1}", flush=True)
        self._epoch_start = random.bit_generator.state

    def _restore(self, state: dict[str, Any]) -> None:
        self.epoch, self.batch, self._random.bit_generator.state = state["epoch"], state["batch"], state["numpy"]
        self._network.load_state_dict(state["network"])
        self._optimiser.load_state_dict(state["optimiser"])
        torch.set_rng_state(state["torch"])
        if torch.cuda.is_available():
            torch.cuda.set_rng_state_all(state["cuda"][: torch.cuda.device_count()])

    def _save(self) -> None:
        if not self._path:
            return
        state = {
            "epoch": self.epoch,
            "batch": self.batch,
            "network": self._network.state_dict(),
            "optimiser": self._optimiser.state_dict(),
            "numpy": self._epoch_start,
            "torch": torch.get_rng_state(),
            "cuda": torch.cuda.get_rng_state_all() if torch.cuda.is_available() else [],
        }
        with write_bytes(self._path) as stream:
            torch.save(state, stream)
        self._saved_at = time.monotonic()

    def batch_done(self) -> None:
        self.batch += 1
        if time.monotonic() - self._saved_at > _EVERY:
            self._save()

    def epoch_done(self) -> None:
        self.epoch, self.batch, self._epoch_start = self.epoch + 1, 0, self._random.bit_generator.state
        self._save()
