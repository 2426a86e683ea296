"""How far a network is from the labels, and from its teacher."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from prosody.training.neural.network import Result
from prosody.transcripts.labels import BOUNDARY, LABELS, TYPE, output_places

_TEACHERS_SHARE = 0.75  # of a target, where the label is known too
_STATES_WEIGHT = 0.15  # of each of the teacher's two layers of states, beside the boundary's loss


def _as_scores(outputs: Tensor) -> Tensor:
    """Log-odds as the scores of no and yes."""
    return functional.pad(outputs, (1, 0)) if outputs.shape[1] == 1 else outputs


class Lesson(NamedTuple):
    """For each word and each class of each label: how much the class' log-probability counts. And the teacher's
    states, if there is one."""

    weights: Tensor
    states: Sequence[Tensor] = ()

    @classmethod
    def of(cls, targets: Tensor, names: Sequence[str], taught: Iterable[Result] | None) -> "Lesson":
        """Where no label is known, the teacher's belief stands alone."""
        known = [targets[:, [n]] == torch.arange(LABELS[name].classes).to(targets) for n, name in enumerate(names)]
        weights, states = [truth.float() for truth in known], []
        if taught is not None:
            outputs, *states = map(torch.cat, zip(*((o, m.bfloat16(), t.bfloat16()) for o, m, t in taught)))
            beliefs = {name: _as_scores(outputs[:, own]).softmax(1) for name, own in output_places(names).items()}
            for number, (name, truth) in enumerate(zip(names, known)):
                belief = beliefs[name] * beliefs[BOUNDARY.name][:, 1:] if name == TYPE.name else beliefs[name]
                mixed = _TEACHERS_SHARE * belief + (1 - _TEACHERS_SHARE) * truth
                weights[number] = torch.where(truth.any(1, keepdim=True), mixed, belief)
            for values in states:  # a few of a transformer's dimensions dwarf the others
                sample = values[:: len(values) // 50_000 + 1].float()
                values.sub_(sample.mean(0)).div_(sample.std(0, correction=0) + 1e-3)
        table = torch.cat([LABELS[name].weight * own for name, own in zip(names, weights)], 1)
        return cls(functional.pad(table, (0, 0, 0, 1)), states)  # nothing counts at the places of word -1


class Loss(nn.Module):
    """Its own weights map a student's states to those of its teacher."""

    def __init__(self, names: Sequence[str], width: int, teachers_width: int | None) -> None:
        super().__init__()
        self._places = list(output_places(names).values())
        self.to_teacher = nn.ModuleList([nn.Linear(width, teachers_width) for _ in range(2)] if teachers_width else [])

    def forward(self, result: Result, words: Tensor, lesson: Lesson, states_share: float) -> Tensor:
        """The mean over the batch's places."""
        outputs, words = result.outputs.flatten(0, 1), words.flatten()
        log_probabilities = torch.cat([_as_scores(outputs[:, own]).log_softmax(1) for own in self._places], 1)
        loss = -(log_probabilities * lesson.weights[words]).sum(1)
        for project, own, taught in zip(self.to_teacher, (result.middle, result.top), lesson.states):
            with torch.autocast("cuda", torch.bfloat16, enabled=own.is_cuda):
                difference = project(own.flatten(0, 1)) - taught[words]
            error = (difference * difference).mean(1, dtype=torch.float32)
            loss = loss + states_share * _STATES_WEIGHT * error * (words >= 0)
        return loss.mean()
