"""Making a network's layers narrower, so that they do as nearly as they can what they did."""

import torch
from torch import Tensor, nn

from prosody.plumbing.records import changed
from prosody.training.neural.network import Layer, Network
from prosody.training.neural.windows import Batch

_RIDGE = 0.01


def _keep_rows(linear: nn.Linear, rows: Tensor) -> None:
    linear.weight.data, linear.bias.data = linear.weight.data[rows], linear.bias.data[rows]


def _keep_inputs(linear: nn.Linear, inputs: Tensor, group: int, count: int) -> Tensor:
    """Keep the groups of inputs that move the output most, and fit the weights anew. Returns the inputs' numbers."""
    inputs = inputs.flatten(0, 1)
    centred, outputs = inputs - inputs.mean(0), linear(inputs)
    effects = (centred.square().mean(0) * linear.weight.square().sum(0)).view(-1, group).sum(1)
    kept = (effects.topk(count).indices.sort().values[:, None] * group + torch.arange(group)).flatten()
    left, weight = centred[:, kept].double(), linear.weight.data[:, kept].double()
    missing, products = (outputs - outputs.mean(0)).double() - left @ weight.T, left.T @ left
    weight += torch.linalg.solve(products + _RIDGE * products.diag().mean() * torch.eye(len(kept)), left.T @ missing).T
    linear.weight.data = weight.float()
    linear.bias.data = outputs.mean(0) - linear.weight.data @ inputs.mean(0)[kept]
    return kept


def _prune(layer: Layer, hidden: Tensor, heads: int, inner: int) -> None:
    mixed = layer.attend(layer.project(hidden), None)
    kept = _keep_inputs(layer.merge, mixed, mixed.shape[2] // layer.attend.heads, heads)
    _keep_rows(layer.project, torch.cat([kept + part * mixed.shape[2] for part in range(3)]))
    layer.attend.heads, hidden = heads, layer.attended(hidden + layer.merge(mixed[..., kept]))
    _keep_rows(layer.widen, _keep_inputs(layer.narrow, layer.activate(layer.widen(hidden)), 1, inner))


@torch.no_grad()
def narrowed(network: Network, sample: Batch, heads: int, inner: int) -> Network:
    """Each layer is cut just before the sample reaches it, and so sees what the cut ones below it give."""
    for layer in network.layers:
        layer.register_forward_pre_hook(lambda layer, inputs: _prune(layer, inputs[0], heads, inner))
    network(sample.ids, sample.features)
    smaller = Network(changed(network.shape, heads=heads, inner=inner))
    smaller.load_state_dict(network.state_dict())
    return smaller
