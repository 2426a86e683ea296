"""A network as ONNX with its large weights as bytes, and back. The weights keep their names in the file."""

import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from prosody.plumbing.onnx_session import runtime
from prosody.segmenters.neural.segmenter import Shape
from prosody.training.neural.network import Attention, Network

_IN_BYTES = ("layers.", "into_encoder.", "judge.")
_LARGEST_BYTE = 127


class _ByteEmbedding(nn.Module):
    """Each row has a scale of its own."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / _LARGEST_BYTE
        self.register_buffer("weight_quantized", (weight / scale).round().to(torch.int8))
        self.register_buffer("weight_scale", scale)

    def forward(self, ids: Tensor) -> Tensor:
        return self.weight_quantized[ids].float() * self.weight_scale[ids]


class _FusedAttention(torch.autograd.Function):
    """Written as ONNX Runtime's own operator, which is faster than its steps."""

    @staticmethod
    def forward(context: Any, projected: Tensor, heads: int) -> Tensor:
        return Attention(heads)(projected, None)

    @staticmethod
    def symbolic(graph: Any, projected: Any, heads: int) -> Any:
        inputs = graph.op("Split", projected, axis_i=2, num_outputs_i=3, outputs=3)
        mixed = graph.op("com.microsoft::MultiHeadAttention", *inputs, num_heads_i=heads)
        return mixed.setType(projected.type().with_sizes([None, None, None]))


class _Fused(Attention):
    def forward(self, projected: Tensor, visible: Tensor | None) -> Tensor:
        return _FusedAttention.apply(projected, self.heads)


class _Stored(Network):
    def forward(self, ids: Tensor, features: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(ids, features).outputs


def _as_stored(network: Network) -> _Stored:
    stored = _Stored(network.shape).eval()
    stored.load_state_dict(network.state_dict())
    stored.pieces = _ByteEmbedding(stored.pieces.weight.data)
    for layer in stored.layers:
        layer.attend = _Fused(network.shape.heads)
    return stored


def _transpose_weights(graph: Any) -> None:
    """Once, in place of at each run. The exporter's own folding would lose their names."""
    weights, turned = {tensor.name: tensor for tensor in graph.initializer}, {}
    for node in list(graph.node):
        if node.op_type == "Transpose" and (tensor := weights.get(node.input[0])):
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).T, tensor.name))
            turned[node.output[0]] = tensor.name
            graph.node.remove(node)
    for node in graph.node:
        node.input[:] = [turned.get(name, name) for name in node.input]


def write_network(network: Network, path: Path) -> None:
    runtime()
    from onnxruntime.quantization import QuantType, quantize_dynamic

    shape = network.shape
    ids = torch.zeros(2, 5, *filter(None, [shape.slots]), dtype=torch.long)
    axes = {name: {0: "window", 1: "place"} for name in ("ids", "features", "outputs")}
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _as_stored(network), (ids, torch.zeros(2, 5, shape.features)), path, input_names=["ids", "features"],
            output_names=["outputs"], dynamic_axes=axes, opset_version=20, do_constant_folding=False, dynamo=False,
        )  # fmt: skip
    model = onnx.load(path)
    _transpose_weights(model.graph)
    chosen = [
        node.name for node in model.graph.node if node.op_type == "MatMul" and node.input[1].startswith(_IN_BYTES)
    ]
    logging.disable(logging.WARNING)  # it advises a preprocessing step that this graph does not need
    # Seven bits, since products with eight overflow on processors without VNNI.
    quantize_dynamic(
        model, path, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8,
        nodes_to_quantize=chosen, extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
    )  # fmt: skip
    logging.disable(logging.NOTSET)


def read_network(path: Path, shape: Shape) -> Network:
    graph, network = onnx.load(path, load_external_data=False).graph, Network(shape)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter writes equal weights once.
    copies = (node for node in graph.node if node.op_type == "Identity" and node.input[0] in stored)
    stored |= {node.output[0]: stored[node.input[0]] for node in copies}
    turned = {f"{name}.weight" for name, module in network.named_modules() if isinstance(module, nn.Linear)}

    def weights(name: str) -> Tensor:
        values = stored[name] if name in stored else stored[f"{name}_quantized"] * stored[f"{name}_scale"]
        return torch.tensor(np.asarray(values.T if name in turned else values, np.float32))

    network.load_state_dict({name: weights(name) for name in network.state_dict()})
    return network
