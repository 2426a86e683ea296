"""The network in torch. Windows are never padded, so attention needs a mask only to hide what is yet to be said."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from prosody.segmenters.neural.segmenter import Shape

EDGES = 2  # the encoder's [CLS] and [SEP], which stand before each window
_LATER_PIECES = 0.7  # their first weight in a word's embedding
_NEVER_KNOWN = 1e30  # a deviation above this marks a feature that training never saw


class Result(NamedTuple):
    """For each place: the labels' scores, and the states two thirds of the way up and at the top."""

    outputs: Tensor
    middle: Tensor
    top: Tensor


class Attention(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads

    def forward(self, projected: Tensor, visible: Tensor | None) -> Tensor:
        query, key, value = projected.unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        return functional.scaled_dot_product_attention(query, key, value, visible).transpose(1, 2).flatten(2)


class Layer(nn.Module):
    """A BERT layer, with one product for queries, keys and values."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        attended = shape.heads * shape.head_size
        self.project, self.merge = nn.Linear(shape.width, 3 * attended), nn.Linear(attended, shape.width)
        self.widen, self.narrow = nn.Linear(shape.width, shape.inner), nn.Linear(shape.inner, shape.width)
        self.attend, self.activate = Attention(shape.heads), nn.GELU()
        self.attended, self.done = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)

    def forward(self, hidden: Tensor, visible: Tensor | None = None, dropout: float = 0) -> Tensor:
        hidden = self.attended(hidden + _dropped(self.merge(self.attend(self.project(hidden), visible)), dropout))
        return self.done(hidden + _dropped(self.narrow(self.activate(self.widen(hidden))), dropout))


def _dropped(values: Tensor, share: float) -> Tensor:
    if not share or values.is_cuda:
        return functional.dropout(values, share) if share else values
    return values * functional.dropout(torch.ones_like(values[:1]), share)  # random numbers are slow on a CPU


def visible_in_chunks(length: int, chunk: int, device: torch.device) -> Tensor:
    """Which places each place sees when words arrive so many at a time."""
    arrival = functional.pad(torch.arange(length, device=device) // chunk + 1, (EDGES, 0))
    return arrival[:, None] >= arrival


class Network(nn.Module):
    """A place holds a piece, or with `shape.slots` a whole word. `features` is NaN where unknown. Its last column is
    known where a word ends, and holds the style."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        # An empty slot has the id after the last piece's.
        self.pieces = nn.Embedding(shape.pieces + 1, width, padding_idx=shape.pieces)
        self.pieces.weight.data *= 0.05
        if shape.slots:
            self.slot_weights = nn.Parameter(torch.full((shape.slots, width), _LATER_PIECES))
            self.slot_weights.data[0] = 1
        self.edges, self.places = (nn.Parameter(0.02 * torch.randn(rows, width)) for rows in (EDGES, shape.places))
        self.embedded = nn.LayerNorm(width)
        self.register_buffer("mean", torch.zeros(shape.features))
        self.register_buffer("deviation", torch.ones(shape.features))
        prosody, judging = min(128, width // 2), min(192, width)
        self.prosody = nn.Sequential(nn.Linear(2 * shape.features, prosody), nn.ReLU())
        self.into_encoder = nn.Linear(prosody, width)
        nn.init.normal_(self.into_encoder.weight, std=0.01)
        nn.init.zeros_(self.into_encoder.bias)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        for weights in self.layers.parameters():
            if weights.dim() == 2:
                nn.init.normal_(weights, std=0.02)
        self.judge = nn.Sequential(nn.Linear(width + prosody, judging), nn.ReLU())
        self.scores = nn.Linear(judging, shape.outputs)

    def forward(self, ids: Tensor, features: Tensor, visible: Tensor | None = None, dropout: float = 0) -> Result:
        unknown = features.isnan() | (self.deviation > _NEVER_KNOWN)
        standard = ((features - self.mean) / self.deviation).masked_fill(unknown, 0)
        prosody = self.prosody(torch.cat([standard, (~unknown).float()], -1))
        hidden = (self.pieces(ids) * self.slot_weights).sum(2) if self.shape.slots else self.pieces(ids)
        hidden = self.embedded(hidden + self.places[: ids.shape[1]]) + self.into_encoder(prosody)
        middle = hidden = torch.cat([self.embedded(self.edges).expand(ids.shape[0], -1, -1), hidden], 1)
        for depth, layer in enumerate(self.layers):
            hidden = layer(hidden, visible, dropout)
            middle = hidden if 3 * depth < 2 * len(self.layers) else middle
        top = hidden[:, EDGES:]
        return Result(self.scores(self.judge(torch.cat([top, prosody], -1))).float(), middle[:, EDGES:], top)
