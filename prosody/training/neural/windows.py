"""A stream of words on the device, as one network sees it: in batches to learn from, or whole."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from prosody.plumbing.torch_device import fast_dtype
from prosody.segmenters.neural.segmenter import lay_windows
from prosody.training.guises import Random, drawn
from prosody.training.neural.material import Words
from prosody.training.neural.network import Network, Result

_SHORTER = {1: 0.7, 2: 0.12, 4: 0.1, 8: 0.08}  # the window divided by this, and how often
_JUDGED_AT_ONCE = {"cpu": 2048, "cuda": 65536}  # places


class Batch(NamedTuple):
    """For each place: its pieces and features, and the number of the word that ends there, or -1."""

    ids: Tensor
    features: Tensor
    words: Tensor


def run(network: Network, batch: Batch, visible: Tensor | None = None, dropout: float = 0) -> Result:
    device = batch.ids.device
    with torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16):
        return network(batch.ids, batch.features, visible, dropout)


class Windows:
    def __init__(self, words: Words, network_number: int, window: int, device: torch.device) -> None:
        self._ids, self._device = torch.from_numpy(words.ids[network_number]).to(device), device
        self._length, self._last = min(window, len(self._ids)), np.cumsum(words.sizes[network_number]) - 1
        word_at = np.full(len(self._ids), -1)
        word_at[self._last] = np.arange(len(self._last))
        self._word_at = torch.from_numpy(word_at).to(device)
        # The row at -1 is for the places at which no word ends.
        self._features = functional.pad(torch.from_numpy(words.features).to(device), (0, 0, 0, 1), value=torch.nan)

    def _at(self, places: Tensor) -> Batch:
        words = self._word_at[places]
        return Batch(self._ids[places], self._features[words].float(), words)

    def _places(self, starts: np.ndarray) -> Tensor:
        return torch.from_numpy(starts).to(self._device)[:, None] + torch.arange(self._length, device=self._device)

    def shuffled(self, batch_places: int, random: Random) -> tuple[int, Iterator[Batch]]:
        """How many batches there are, and they. Some windows are short, as are the inputs of some users."""
        count, spare = divmod(len(self._ids), self._length)
        starts = random.permutation(count) * self._length + random.integers(spare + 1)
        batches = self._places(starts).tensor_split(-(-count * self._length // batch_places))
        batches = [places for places in batches if len(places)]
        divisors = drawn(_SHORTER, random, len(batches)).clip(max=self._length).tolist()

        def shortened(places: Tensor, divisor: int) -> Batch:
            length = self._length // divisor
            return self._at(places[:, : length * divisor].reshape(-1, length))

        return len(batches), map(shortened, batches, divisors)

    @torch.no_grad()
    def judged(self, network: Network, margin: int) -> Iterator[Result]:
        """The network's results for each word, some words at a time."""
        starts, decided = lay_windows(len(self._ids), network.shape.places, margin)
        window_of, step = np.searchsorted(decided, self._last, "right") - 1, _JUDGED_AT_ONCE[self._device.type]
        step = max(1, step // self._length)
        rows = torch.from_numpy(np.stack([window_of % step, self._last - starts[window_of]])).to(self._device)
        counts = np.bincount(window_of // step, minlength=-(-len(starts) // step)).tolist()
        for places, (window, place) in zip(self._places(starts).split(step), rows.split(counts, dim=1)):
            yield Result(*(values[window, place] for values in run(network, self._at(places))))
