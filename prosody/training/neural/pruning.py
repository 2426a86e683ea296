"""Making a network's layers narrower, so that its loss rises as little as it can.

This is the optimal brain surgeon of Hassibi and Stork (1993). A product's share of the loss' curvature is taken to be
the covariance of its inputs times that of its outputs' gradients.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from prosody.plumbing.records import changed
from prosody.training.neural.network import Network

_RIDGE = 0.01  # of the inputs' mean variance
# Two units that do the same work both look spare, so few go before the others are ranked anew.
_MOST_AT_ONCE, _LEFT_FOR_EACH = 16, 30


class _Surgeon:
    """It watches one product at work, and then takes some of its inputs away."""

    def __init__(self, linear: nn.Linear) -> None:
        outputs, inputs = linear.weight.shape
        self._linear, self._count, self._sums = linear, 0, torch.zeros(inputs)
        self._products, self._gradients = torch.zeros(inputs, inputs), torch.zeros(outputs, outputs)
        self._hook = linear.register_forward_hook(self._watch)

    def _watch(self, linear: nn.Module, inputs: tuple[Tensor], outputs: Tensor) -> None:
        values = inputs[0].detach().flatten(0, 1).float().cpu()
        self._count, self._sums = self._count + len(values), self._sums + values.sum(0)
        self._products += values.T @ values
        outputs.register_hook(self._watch_gradient)

    def _watch_gradient(self, gradient: Tensor) -> None:
        values = gradient.flatten(0, 1).float().cpu()
        self._gradients += values.T @ values

    def keep_inputs(self, groups: int, size: int) -> Tensor:
        """Keep so many groups of inputs. Their weights take over what they can of the others' work. Returns the
        numbers of the inputs that stay."""
        self._hook.remove()
        mean, old = (self._sums / self._count).double(), self._linear.weight.data.double()
        covariance = self._products.double() / self._count - torch.outer(mean, mean)
        inverse = torch.linalg.inv(covariance + _RIDGE * covariance.diag().mean() * torch.eye(len(mean)))
        weight, kept, gradients = old, torch.arange(len(mean)), self._gradients.double()
        while spare := len(kept) // size - groups:
            members = torch.arange(len(kept)).view(-1, size)
            own, own_inverse = weight.T[members], inverse[members[:, :, None], members[:, None]]
            harm = (torch.linalg.solve(own_inverse, own) * (own @ gradients)).sum((1, 2))
            at_once = min(_MOST_AT_ONCE, len(kept) // _LEFT_FOR_EACH)
            order, going = harm.argsort(), min(spare, max(1, at_once // size))
            gone, left = members[order[:going]].flatten(), members[order[going:].sort().values].flatten()
            stand_ins = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, left])
            weight = weight[:, left] - weight[:, gone] @ stand_ins
            inverse, kept = inverse[left][:, left] - inverse[left][:, gone] @ stand_ins, kept[left]
        self._linear.weight.data = weight.float()
        self._linear.bias.data += (old @ mean - weight @ mean[kept]).float()
        return kept


def _keep_outputs(linear: nn.Linear, rows: Tensor) -> None:
    linear.weight.data, linear.bias.data = linear.weight.data[rows], linear.bias.data[rows]


def narrowed(network: Network, losses: Iterator[Tensor], heads: int, inner: int) -> Network:
    """`losses` runs the network on some batches as it is read. The network is used up."""
    surgeons, shape = [(_Surgeon(layer.merge), _Surgeon(layer.narrow)) for layer in network.layers], network.shape
    for loss in losses:
        loss.backward()
    network.cpu()
    for layer, (of_heads, of_units) in zip(network.layers, surgeons):
        kept = of_heads.keep_inputs(heads, shape.head_size)
        _keep_outputs(layer.project, torch.cat([kept + part * shape.heads * shape.head_size for part in range(3)]))
        _keep_outputs(layer.widen, of_units.keep_inputs(inner, 1))
    smaller = Network(changed(shape, heads=heads, inner=inner))
    smaller.load_state_dict(network.state_dict())
    smaller.pieces.weight.requires_grad = network.pieces.weight.requires_grad
    return smaller
