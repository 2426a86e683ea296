"""One network's training, from the labels and perhaps from a teacher."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from prosody.plumbing.torch_device import pick_device
from prosody.scoring.metrics import count
from prosody.segmenters.neural.inputs import PieceEncoder
from prosody.segmenters.settings import NetworkSettings
from prosody.training.data import Example, TrainingData
from prosody.training.guises import Random
from prosody.training.neural.checkpoint import Checkpoint
from prosody.training.neural.losses import Lesson, Loss
from prosody.training.neural.material import Material, Task, Words, words_of
from prosody.training.neural.network import Network, visible_in_chunks
from prosody.training.neural.pruning import narrowed
from prosody.training.neural.windows import Batch, Windows, run
from prosody.transcripts.labels import BOUNDARY, UNLABELLED, output_places

_PIECES = "pieces.weight"
_NEW_LAYERS = ("prosody.", "judge.", "scores.", "to_teacher.")
_NEW_LAYERS_RATE, _HIGHEST_RATE = 8, 5e-3  # times the encoder's learning rate, but no more than this
_PIECES_RATE = 0.4  # times that rate; the optimiser takes long strides with rare pieces
_WARM_UP_BATCHES, _LONGEST_WARM_UP = 30, 0.1  # the learning rate rises over so many, or over this share of a course
_DECAY = 0.7  # the share of training over which it falls
_ZERO_RATE_AT = 1.005  # just past the end, so that the last batches still teach
_WEIGHT_DECAY = 0.02
_CHUNKS = (2, 12)  # the range of the words that arrive together in a stream
_ROUND_WORDS = {"cpu": 200_000, "cuda": 2_500_000}  # a teacher's states for them must fit in memory
_MOST_WORKERS = 14  # processes that make guises for a GPU
_PRUNING_PLACES, _PRUNING_BATCH = 32_768, 2048
_REPORTS, _REPORTED_WORDS = 10, 30_000
_THRESHOLDS = np.linspace(-1.5, 0.5, 9)  # in log-odds; the curve has F at the best of them


@dataclass(frozen=True)
class Learner:
    network: Network
    encoder: PieceEncoder
    settings: NetworkSettings


class Progress(NamedTuple):
    """The shares that are done."""

    of_course: float
    of_syllabus: float


class Syllabus(NamedTuple):
    """The tasks of each round of a network's training, and the data that its curve is drawn on."""

    rounds: list[list[Task]]
    dev: Sequence[Example]
    seed: int

    @classmethod
    def of(cls, material: Material, weights: Mapping[str, float], epochs: int, data: TrainingData) -> "Syllabus":
        return cls(material.plan(weights, epochs, _ROUND_WORDS[pick_device().type], data.seed), data.dev, data.seed)


def _top_rate(name: str, rate: float) -> float:
    if name.startswith(_NEW_LAYERS):
        return max(rate, min(rate * _NEW_LAYERS_RATE, _HIGHEST_RATE))
    return rate * _PIECES_RATE if name == _PIECES else rate


class Course:
    """Some rounds of a syllabus, through which the network keeps its shape."""

    def __init__(self, learner: Learner, teacher: Learner | None, material: Material, checkpoint: Path | None) -> None:
        self._learner, self._teacher, self._material, self._device = learner, teacher, material, pick_device()
        self._network = learner.network.to(self._device)
        teachers_width = teacher.network.shape.width if teacher else None
        self._loss = Loss(material.labels, self._network.shape.width, teachers_width).to(self._device)
        named = [*self._network.named_parameters(), *self._loss.named_parameters()]
        self._weights = [weights for _, weights in named if weights.requires_grad]
        alike = defaultdict[tuple[float, float], list](list)
        for name, weights in named:
            decay = _WEIGHT_DECAY if weights.dim() == 2 and name != _PIECES else 0  # rare pieces would fade away
            if weights.requires_grad:
                alike[_top_rate(name, learner.settings.learning_rate), decay].append(weights)
        groups = [{"params": own, "top_rate": rate, "weight_decay": decay} for (rate, decay), own in alike.items()]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        self.state = Checkpoint(checkpoint, self._network, {"optimiser": self._optimiser, "loss": self._loss})

    def _learn(self, batch: Batch, chunk: int, lesson: Lesson, progress: Progress) -> None:
        rising = max((self.state.batches_in_all + 1) / _WARM_UP_BATCHES, progress.of_course / _LONGEST_WARM_UP)
        falling = (_ZERO_RATE_AT - progress.of_syllabus) / _DECAY
        for group in self._optimiser.param_groups:
            group["lr"] = group["top_rate"] * min(rising, falling, 1)
        visible = visible_in_chunks(batch.words.shape[1], chunk, self._device) if chunk else None
        result = run(self._network, batch, visible, 0 if self._teacher else self._learner.settings.dropout)
        self._optimiser.zero_grad()
        self._loss(result, batch.words, lesson, 1 - progress.of_syllabus**2).backward()
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._optimiser.step()

    def _lesson(self, words: Words) -> Lesson:
        taught = None
        if teacher := self._teacher:
            windows = Windows(words, 1, teacher.settings.window, self._device)
            taught = windows.judged(teacher.network.to(self._device), teacher.settings.margin)
        return Lesson.of(torch.from_numpy(words.targets).to(self._device), self._material.labels, taught)

    def _round(self, words: Words, random: Random, progress: Callable[[float], Progress]) -> None:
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

    def _words(self, rounds: Sequence[list[Task]]) -> Iterator[Words]:
        encoders = [one.encoder for one in (self._learner, self._teacher) if one]
        workers = min(_MOST_WORKERS, max(1, (os.cpu_count() or 1) - 2))
        return self._material.rounds(rounds, encoders, workers if self._device.type == "cuda" else 0)

    def run(self, syllabus: Syllabus, rounds: range) -> None:
        state, samples, total = self.state, self._samples(syllabus.dev), len(syllabus.rounds)

        def progress(share_of_round: float) -> Progress:
            done = state.round + share_of_round
            return Progress(done / len(rounds), (rounds.start + done) / total)

        began, first = time.monotonic(), rounds.start + state.round
        for number, words in enumerate(self._words(syllabus.rounds[first : rounds.stop]), first + 1):
            self._round(words, np.random.default_rng((syllabus.seed, number)), progress)
            state.round_done()
            minutes = (time.monotonic() - began) / (number - first) * (total - number) / 60
            report = f"round {number} of {total}, {minutes:.1f} minutes left"
            if number * _REPORTS // total > (number - 1) * _REPORTS // total or number == rounds.stop:
                figures = {dataset: self._f(sample) for dataset, sample in samples.items()}
                state.curve.append({"epochs": round(self._learner.settings.epochs * number / total, 2)} | figures)
                report += "; dev F " + ", ".join(f"{dataset} {f}" for dataset, f in figures.items())
            print(report, flush=True)
        state.all_done()

    def narrowed(self, tasks: list[Task], heads: int, inner: int) -> Learner:
        """The learner with fewer heads and units, chosen by what they do for these tasks."""
        (words,) = self._words([tasks])
        lesson = Lesson.of(torch.from_numpy(words.targets).to(self._device), self._material.labels, None)
        windows = Windows(words, 0, self._learner.settings.window, self._device)
        _, batches = windows.shuffled(_PRUNING_BATCH, np.random.default_rng(0))
        losses = (self._loss(run(self._network, batch), batch.words, lesson, 0) for batch in batches)
        network = narrowed(self._network, islice(losses, _PRUNING_PLACES // _PRUNING_BATCH), heads, inner)
        return replace(self._learner, network=network)
