"""Fine-tuning the encoder."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_calibration
from prosody.plumbing.records import changed
from prosody.plumbing.threads import thread_count
from prosody.plumbing.torch_device import fast_dtype, pick_device
from prosody.scoring.metrics import count
from prosody.segmenters.neural.inputs import FEATURES, PieceEncoder, scaled_features
from prosody.segmenters.neural.segmenter import ALWAYS_LEARNED, Neural, NeuralLearned
from prosody.segmenters.settings import NeuralSettings
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.neural import vocabulary
from prosody.training.neural.batches import Batch, Batcher
from prosody.training.neural.checkpoint import Checkpoint
from prosody.training.neural.network import Network, export
from prosody.transcripts.labels import BOUNDARY, LABELS, UNLABELLED, output_places
from prosody.transcripts.transcript import Unit

_NEW_LAYERS_RATE = 8  # times the encoder's learning rate
_WARM_UP, _DECAY = 0.03, 0.7  # the shares of training over which the learning rate rises and falls
_ZERO_RATE_AT = 1.005  # just past the end, so that the last batches still teach
_MOMENT_WORDS = 2000  # of each channel
_LEAST_DEVIATION, _STYLE_DEVIATION = 0.1, 0.3
_REPORTED_WINDOWS, _REPORT_THRESHOLD = 200, -0.3  # the threshold is in log-odds, near the best for F
_PROGRESS_EVERY = 100  # batches


def _moments(data: TrainingData) -> Array:
    """Each input's mean and deviation. One never seen gets an infinite deviation, which silences it."""
    sample = np.concatenate([scaled_features(e.observation, FEATURES, 0, _MOMENT_WORDS) for e in data.train])
    values = np.ma.masked_invalid(sample)
    deviation = np.maximum(values.std(axis=0), _LEAST_DEVIATION).filled(np.inf)
    return np.array([[*values.mean(axis=0).filled(0), 0], [*deviation, _STYLE_DEVIATION]])


def _rate_share(progress: float) -> float:
    rising, falling = progress / _WARM_UP, (_ZERO_RATE_AT - progress) / _DECAY
    return min(rising, falling, 1)


def _loss(outputs: Tensor, targets: Tensor, names: Sequence[str], teacher: Tensor | None = None) -> Tensor:
    """Summed over words. With a teacher, each target is half the label and half the teacher's belief."""
    total = outputs.new_zeros(())
    for column, (name, place) in enumerate(output_places(names).items()):
        known = targets[:, column] != UNLABELLED
        scores, truth = outputs[known][:, place], targets[known, column]
        if LABELS[name].outputs == 1:
            target = truth[:, None].float()
            target = target if teacher is None else (target + teacher[known][:, place].sigmoid()) / 2
            loss = functional.binary_cross_entropy_with_logits(scores, target, reduction="sum")
        else:
            target = functional.one_hot(truth, LABELS[name].classes).float()
            target = target if teacher is None else (target + teacher[known][:, place].softmax(-1)) / 2
            loss = functional.cross_entropy(scores, target, reduction="sum")
        total = total + LABELS[name].weight * loss
    return total


def _forward(network: Network, batch: Batch) -> tuple[list[Tensor], Tensor]:
    """Each exit's outputs, and the targets, with a row for each piece."""
    device = network.places.device
    ids, features, targets = (torch.from_numpy(array).to(device) for array in batch)
    with torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16):
        outputs = network(ids, features.float())
    return [output.flatten(0, 1) for output in outputs], targets.flatten(0, 1).long()


def _report(network: Network, batcher: Batcher, dev: Sequence[Example]) -> str:
    """F on a sample of each development set, at each exit."""
    window, figures = batcher.settings.window, []
    column, place = batcher.labels.index(BOUNDARY.name), output_places(batcher.labels)[BOUNDARY.name].start
    network.eval()
    for dataset in dict.fromkeys(example.dataset for example in dev):
        channels = (batcher.channel(example, example.observation) for example in dev if example.dataset == dataset)
        whole = Batch(*map(np.concatenate, zip(*channels)))
        if not (windows := len(whole.ids) // window):
            continue
        step = windows // _REPORTED_WINDOWS + 1
        sample = Batch(*(a[: windows * window].reshape(windows, window, *a.shape[1:])[::step] for a in whole))
        with torch.no_grad():
            outputs, targets = _forward(network, sample)
        known = targets[:, column] != UNLABELLED
        for depth, output in zip(network.exits, outputs):
            score = count(
                targets[known, column].cpu().numpy(), (output[known, place] > _REPORT_THRESHOLD).cpu().numpy()
            )
            figures.append(f"{dataset}@{depth} {score.f:.1f}")
    network.train()
    return ", ".join(figures)


def _optimiser(network: Network) -> torch.optim.Optimizer:
    """The encoder's weights are its first group, and those of the new layers its second."""
    new = {weights for module in (network.prosody, network.heads) for weights in module.parameters()}
    trained = [weights for weights in network.parameters() if weights.requires_grad]
    groups = [{"params": [weights for weights in trained if (weights in new) == is_new]} for is_new in (False, True)]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _learn(network: Network, optimiser: torch.optim.Optimizer, batcher: Batcher, batch: Batch, progress: float) -> None:
    rate = batcher.settings.learning_rate
    for group, own_rate in zip(optimiser.param_groups, (rate, rate * _NEW_LAYERS_RATE)):
        group["lr"] = own_rate * _rate_share(progress)
    (*shallower, deepest), targets = _forward(network, batch)
    loss = _loss(deepest, targets, batcher.labels)
    for student in shallower:
        loss = loss + _loss(student, targets, batcher.labels, deepest.detach())
    optimiser.zero_grad()
    (loss / batcher.settings.batch_pieces).backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()


def _run_epochs(network: Network, batcher: Batcher, data: TrainingData) -> None:
    optimiser, random, epochs = _optimiser(network), np.random.default_rng(data.seed), batcher.settings.epochs
    state = Checkpoint(data.checkpoints, network, optimiser, random)
    while state.epoch < epochs:
        batches = batcher.epoch(data, random)
        began, first = time.monotonic(), state.batch
        for done, batch in enumerate(batches[first:], first + 1):
            _learn(network, optimiser, batcher, batch, (state.epoch + done / len(batches)) / epochs)
            state.batch_done()
            if done % _PROGRESS_EVERY == 0:
                left = (epochs - state.epoch) * len(batches) - done
                minutes = (time.monotonic() - began) / (done - first) * left / 60
                print(
                    f"epoch {state.epoch + 1}: batch {done} of {len(batches)}, {minutes:.0f} minutes left", flush=True
                )
        figures = _report(network, batcher, data.dev)
        state.epoch_done()
        print(f"epoch {state.epoch}: dev F {figures}", flush=True)


def _label_names(examples: Sequence[Example]) -> tuple[str, ...]:
    """The labels that every network has, and the others that the data has."""
    others = (label for name, label in LABELS.items() if name not in ALWAYS_LEARNED)
    found = (label.name for label in others if any(label.targets(e.reference) is not None for e in examples))
    return (*ALWAYS_LEARNED, *found)


def train(settings: NeuralSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Neural:
    torch.manual_seed(data.seed)
    torch.set_num_threads(thread_count())
    tokens, names = [token for example in data.train for token in example.observation.tokens], _label_names(data.train)
    bert, pieces = vocabulary.starting_encoder(settings, tokens)
    kept, edges = vocabulary.kept_pieces(pieces, tokens), list(map(pieces.index, vocabulary.EDGES))
    tokenizer = vocabulary.tokenizer_of([pieces[number] for number in kept])
    exits = sorted({settings.keep_layers or settings.layers, settings.layers})
    outputs = sum(LABELS[name].outputs for name in names)
    network = Network(bert, kept, edges, exits, _moments(data), outputs).to(pick_device()).train()
    _run_epochs(network, Batcher(settings, PieceEncoder(tokenizer), names), data)

    torch.save(network.state_dict(), data.by_products / "weights.pt")
    export(network, settings.window, folder / "network.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    own = [example for example in data.train if example.dataset not in settings.other_style]
    (folder / "spellings.json").write_text(json.dumps(vocabulary.special_spellings(own)))
    units = {int(unit) for example in own for unit in np.unique(example.reference.units)}
    types = sorted(units - {Unit.NONE, Unit.UNTYPED}) or [int(Unit.STATEMENT)]
    has_marks = any(example.reference.text is not None for example in own)
    part = Neural(settings, parts, NeuralLearned(FEATURES, tuple(types), has_marks, names)).load(folder)
    odds = observed(data.dev, lambda observation: part.outputs(observation, BOUNDARY))
    part.learned = changed(part.learned, calibration=fit_calibration(odds, labels(data.dev)))
    return part
