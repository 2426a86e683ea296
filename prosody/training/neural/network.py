"""The network in torch, and its export. Windows are never padded, so attention needs no mask."""

import logging
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from prosody.plumbing.arrays import Array
from prosody.plumbing.onnx_session import runtime

_PROSODY, _HEAD = 128, 192  # the sizes of the features' embedding and of an exit's hidden layer
_DROPOUT = 0.1
_NEVER_KNOWN = 1e30  # a deviation above this marks a feature that training never saw
_EDGES = 2  # [CLS] and [SEP]


class Layer(nn.Module):
    """A BERT layer, with one product for queries, keys and values."""

    def __init__(self, bert: Any) -> None:
        super().__init__()
        attention = bert.attention.self
        projections = (attention.query, attention.key, attention.value)
        self.heads, self.head_size = attention.num_attention_heads, attention.attention_head_size
        self.project = nn.Linear(attention.query.in_features, 3 * attention.query.out_features)
        scales = (self.head_size**-0.5, 1, 1)
        self.project.weight.data = torch.cat([p.weight.data * s for p, s in zip(projections, scales)])
        self.project.bias.data = torch.cat([p.bias.data * s for p, s in zip(projections, scales)])
        self.merge, self.attended = bert.attention.output.dense, bert.attention.output.LayerNorm
        self.widen, self.narrow, self.done = bert.intermediate.dense, bert.output.dense, bert.output.LayerNorm

    def forward(self, hidden: Tensor) -> Tensor:
        shape = (hidden.shape[0], -1, 3 * self.heads, self.head_size)
        query, key, value = self.project(hidden).view(shape).transpose(1, 2).split(self.heads, dim=1)
        mixed = (query @ key.transpose(2, 3)).softmax(-1) @ value
        hidden = self.attended(hidden + self._drop(self.merge(mixed.transpose(1, 2).flatten(2))))
        return self.done(hidden + self._drop(self.narrow(functional.gelu(self.widen(hidden)))))

    def _drop(self, values: Tensor) -> Tensor:
        """Dropout with one mask for a whole batch of windows: drawing random numbers is slow on a CPU."""
        return values * functional.dropout(torch.ones_like(values[:1]), _DROPOUT) if self.training else values


class Network(nn.Module):
    """`features` is NaN where unknown. Its last column is known on words' last pieces, and holds the style."""

    def __init__(
        self, bert: Any, kept_ids: list[int], edges: list[int], exits: list[int], moments: Array, outputs: int
    ) -> None:
        super().__init__()
        embeddings, size = bert.embeddings, bert.config.hidden_size
        words = embeddings.word_embeddings.weight.data
        self.words = nn.Embedding.from_pretrained(words[kept_ids], freeze=bool(bert.name_or_path))
        self.edges = nn.Parameter(words[edges].clone())  # the encoder's [CLS] and [SEP]
        self.places = nn.Parameter(
            embeddings.position_embeddings.weight.data + embeddings.token_type_embeddings.weight.data[0]
        )
        self.embedded = embeddings.LayerNorm
        self.register_buffer("moments", torch.tensor(moments, dtype=torch.float32))
        self.prosody = nn.Sequential(nn.Linear(2 * moments.shape[1], _PROSODY), nn.GELU())
        self.into_encoder = nn.Linear(_PROSODY, size)
        nn.init.normal_(self.into_encoder.weight, std=0.01)
        nn.init.zeros_(self.into_encoder.bias)
        self.layers = nn.ModuleList(Layer(layer) for layer in bert.encoder.layer[: max(exits)])
        self.exits = exits
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(size + _PROSODY, _HEAD), nn.GELU(), nn.Linear(_HEAD, outputs)) for _ in exits
        )

    def forward(self, ids: Tensor, features: Tensor) -> tuple[Tensor, ...]:
        """The outputs of each exit, the shallowest first."""
        mean, deviation = self.moments[0], self.moments[1]
        unknown = features.isnan() | (deviation > _NEVER_KNOWN)
        standard = ((features - mean) / deviation).masked_fill(unknown, 0)
        prosody = self.prosody(torch.cat([standard, (~unknown).float()], -1))
        edges = self.edges.expand(ids.shape[0], -1, -1)
        hidden = torch.cat([edges[:, :1], self.words(ids), edges[:, 1:]], 1)
        hidden = self.embedded(hidden + self.places[: hidden.shape[1]])
        hidden = hidden + functional.pad(self.into_encoder(prosody), (0, 0, 1, 1))  # the edges have no features
        outputs = []
        for depth, layer in enumerate(self.layers[: max(self.exits)], 1):
            hidden = layer(hidden)
            if depth in self.exits:
                head = self.heads[self.exits.index(depth)]
                outputs.append(head(torch.cat([hidden[:, 1:-1], prosody], -1)).float())
        return tuple(outputs)


def export(network: Network, window: int, path: Path) -> None:
    """Write the shallowest exit as ONNX, with the encoder's weights as bytes."""
    import onnx

    runtime()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    network = network.cpu().eval()
    network.exits = network.exits[:1]
    network.places = nn.Parameter(network.places.data[: window + _EDGES].clone())
    sample = torch.zeros(2, 5, dtype=torch.long), torch.zeros(2, 5, network.moments.shape[1])
    axes = {name: {0: "window", 1: "piece"} for name in ("ids", "features", "outputs")}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network, sample, path, input_names=["ids", "features"], output_names=["outputs"],
            dynamic_axes=axes, opset_version=20, dynamo=False,
        )  # fmt: skip
    graph = onnx.load(path)
    chosen = [
        node.name
        for node in graph.graph.node
        if node.name.startswith(("/layers", "/words")) and node.op_type in ("MatMul", "Gather")
    ]
    logging.disable(logging.WARNING)  # it advises a preprocessing step that this graph does not need
    # Seven bits, since products with eight overflow on processors without VNNI.
    quantize_dynamic(
        graph,
        path,
        ["MatMul", "Gather"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_quantize=chosen,
    )
