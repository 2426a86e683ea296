"""Where training stands, kept on disk so that it can go on after a crash and end with the same network."""

import time
from pathlib import Path
from typing import Any

import torch

from prosody.plumbing.files import write_bytes

_EVERY = 120  # seconds


class Checkpoint:
    """`round` and `batch` are the next to do. `curve` has the development figures so far."""

    def __init__(self, path: Path | None, network: Any, helpers: dict[str, Any]) -> None:
        """The `helpers` have states too, which are of no use once training is done."""
        self._path, self._network, self._helpers = path, network, helpers
        self.round, self.batch, self.is_done, self._saved_at = 0, 0, False, time.monotonic()
        self.batches_in_all = 0
        self.curve: list[dict[str, float]] = []
        if path and path.exists():
            self._restore(torch.load(path, map_location="cpu", weights_only=True))

    def _restore(self, state: dict[str, Any]) -> None:
        self._network.load_state_dict(state["network"])
        self.curve, self.is_done = state["curve"], "round" not in state
        if self.is_done:
            return
        self.round, self.batch, self.batches_in_all = state["round"], state["batch"], state["batches_in_all"]
        print(f"resuming after {self.batches_in_all} batches", flush=True)
        for name, helper in self._helpers.items():
            helper.load_state_dict(state[name])
        torch.set_rng_state(state["torch"])
        if torch.cuda.is_available():
            torch.cuda.set_rng_state_all(state["cuda"][: torch.cuda.device_count()])

    def _save(self, **state: Any) -> None:
        if self._path:
            with write_bytes(self._path) as stream:
                torch.save({"network": self._network.state_dict(), "curve": self.curve, **state}, stream)
        self._saved_at = time.monotonic()

    def batch_done(self) -> None:
        self.batch, self.batches_in_all = self.batch + 1, self.batches_in_all + 1
        if time.monotonic() - self._saved_at > _EVERY:
            cuda = torch.cuda.get_rng_state_all() if torch.cuda.is_available() else []
            helpers = {name: helper.state_dict() for name, helper in self._helpers.items()}
            place = {"round": self.round, "batch": self.batch, "batches_in_all": self.batches_in_all}
            self._save(**place, torch=torch.get_rng_state(), cuda=cuda, **helpers)

    def round_done(self) -> None:
        self.round, self.batch = self.round + 1, 0

    def all_done(self) -> None:
        self.is_done = True
        self._save()
