"""One network's training, from the labels and perhaps from a teacher."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from prosody.plumbing.torch_device import pick_device
from prosody.scoring.metrics import count
from prosody.segmenters.neural.inputs import PieceEncoder
from prosody.segmenters.settings import NetworkSettings
from prosody.training.data import Example
from prosody.training.guises import Random
from prosody.training.neural.checkpoint import Checkpoint
from prosody.training.neural.losses import Lesson, Loss
from prosody.training.neural.material import Material, Words, words_of
from prosody.training.neural.network import Network, visible_in_chunks
from prosody.training.neural.windows import Batch, Windows, run
from prosody.transcripts.labels import BOUNDARY, UNLABELLED, output_places

_NEW_LAYERS = ("prosody.", "judge.", "scores.", "to_teacher.")
_NEW_LAYERS_RATE, _HIGHEST_RATE = 8, 5e-3  # times the encoder's learning rate, but no more than this
_WARM_UP, _DECAY = 0.03, 0.7  # the shares of training over which the learning rate rises and falls
_ZERO_RATE_AT = 1.005  # just past the end, so that the last batches still teach
_DROPOUT = 0.1  # without a teacher
_CHUNKS = (2, 12)  # the range of the words that arrive together in a stream
_ROUND_WORDS = {"cpu": 200_000, "cuda": 2_500_000}  # a teacher's states for them must fit in memory
_MOST_WORKERS = 14  # processes that make guises for a GPU
_REPORTS, _REPORTED_WORDS = 10, 30_000
_THRESHOLDS = np.linspace(-1.5, 0.5, 9)  # in log-odds; the curve has F at the best of them


@dataclass(frozen=True)
class Learner:
    network: Network
    encoder: PieceEncoder
    settings: NetworkSettings


def _rate_share(progress: float) -> float:
    rising, falling = progress / _WARM_UP, (_ZERO_RATE_AT - progress) / _DECAY
    return min(rising, falling, 1)


class Course:
    def __init__(self, learner: Learner, teacher: Learner | None, material: Material, checkpoint: Path | None) -> None:
        self._learner, self._teacher, self._material, self._device = learner, teacher, material, pick_device()
        self._network = learner.network.to(self._device)
        teachers_width = teacher.network.shape.width if teacher else None
        self._loss = Loss(material.labels, self._network.shape.width, teachers_width).to(self._device)
        named = [*self._network.named_parameters(), *self._loss.named_parameters()]
        self._weights = [weights for _, weights in named if weights.requires_grad]
        rate, groups = learner.settings.learning_rate, []
        for is_new, own_rate in ((False, rate), (True, max(rate, min(rate * _NEW_LAYERS_RATE, _HIGHEST_RATE)))):
            own = [
                weights for name, weights in named if weights.requires_grad and name.startswith(_NEW_LAYERS) == is_new
            ]
            for is_product in (False, True):  # rare pieces would decay to nothing
                chosen = [w for w in own if (w.dim() == 2 and w is not self._network.pieces.weight) == is_product]
                groups.append({"params": chosen, "top_rate": own_rate, "weight_decay": 0.02 * is_product})
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.state = Checkpoint(checkpoint, self._network, {"optimiser": self._optimiser, "loss": self._loss})

    def _learn(self, batch: Batch, chunk: int, lesson: Lesson, progress: float) -> None:
        for group in self._optimiser.param_groups:
            group["lr"] = group["top_rate"] * _rate_share(progress)
        visible = visible_in_chunks(batch.words.shape[1], chunk, self._device) if chunk else None
        result = run(self._network, batch, visible, 0 if self._teacher else _DROPOUT)
        self._optimiser.zero_grad()
        self._loss(result, batch.words, lesson, 1 - progress**2).backward()
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._optimiser.step()

    def _lesson(self, words: Words) -> Lesson:
        taught = None
        if teacher := self._teacher:
            windows = Windows(words, 1, teacher.settings.window, self._device)
            taught = windows.judged(teacher.network.to(self._device), teacher.settings.margin)
        return Lesson.of(torch.from_numpy(words.targets).to(self._device), self._material.labels, taught)

    def _round(self, words: Words, random: Random, progress: Callable[[float], float]) -> None:
        settings, lesson, seen = self._learner.settings, self._lesson(words), 0
        windows = Windows(words, 0, settings.window, self._device)
        for repeat in range(settings.repeats):
            total, batches = windows.shuffled(settings.batch_pieces, random)
            chunks = (random.integers(*_CHUNKS, total) * (random.random(total) < settings.streaming)).tolist()
            skipped, seen = max(self.state.batch - seen, 0), seen + total
            for done, (batch, chunk) in islice(enumerate(zip(batches, chunks), 1), skipped, None):
                self._learn(batch, chunk, lesson, progress((repeat + done / total) / settings.repeats))
                self.state.batch_done()

    def _samples(self, dev: Sequence[Example]) -> dict[str, Words]:
        parts: dict[str, list[Words]] = {}
        for example in dev:
            own = parts.setdefault(example.dataset, [])
            if len(example.reference) and sum(len(part.targets) for part in own) < _REPORTED_WORDS:
                own.append(words_of(example.reference, example.observation, [BOUNDARY.name], [self._learner.encoder]))
        return {dataset: Words.joined(own) for dataset, own in parts.items() if own}

    def _f(self, words: Words) -> float:
        settings, column = self._learner.settings, output_places(self._material.labels)[BOUNDARY.name].start
        results = Windows(words, 0, settings.window, self._device).judged(self._network, settings.margin)
        odds, truth = torch.cat([result.outputs[:, column] for result in results]).cpu().numpy(), words.targets[:, 0]
        known = truth != UNLABELLED
        return round(max(float(count(truth[known], odds[known] > least).f) for least in _THRESHOLDS), 1)

    def run(self, dev: Sequence[Example], weights: Mapping[str, float], seed: int) -> None:
        state, kind, samples = self.state, self._device.type, self._samples(dev)
        plan = self._material.plan(weights, self._learner.settings.epochs, _ROUND_WORDS[kind], seed)
        encoders = [one.encoder for one in (self._learner, self._teacher) if one]
        workers = min(_MOST_WORKERS, max(1, (os.cpu_count() or 1) - 2))
        began, first = time.monotonic(), state.round
        for words in self._material.rounds(plan[first:], encoders, workers if kind == "cuda" else 0):
            random = np.random.default_rng((seed, state.round))
            self._round(words, random, lambda share: (state.round + share) / len(plan))
            state.round_done()
            minutes = (time.monotonic() - began) / (state.round - first) * (len(plan) - state.round) / 60
            report = f"round {state.round} of {len(plan)}, {minutes:.1f} minutes left"
            if state.round * _REPORTS // len(plan) > (state.round - 1) * _REPORTS // len(plan):
                figures = {dataset: self._f(sample) for dataset, sample in samples.items()}
                state.curve.append(
                    {"epochs": round(self._learner.settings.epochs * state.round / len(plan), 2)} | figures
                )
                report += "; dev F " + ", ".join(f"{dataset} {f}" for dataset, f in figures.items())
            print(report, flush=True)
        state.all_done()
