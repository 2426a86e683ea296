"""Training a detector of events, and exporting its network to ONNX."""

import warnings
from pathlib import Path

import numpy as np
import torch

from prosody.events.detector import NO_EVENT, Detector
from prosody.events.inputs import Samples
from prosody.events.settings import DetectorSettings, Learned
from prosody.plumbing.arrays import Array
from prosody.plumbing.records import changed
from prosody.plumbing.threads import thread_count
from prosody.scoring.metrics import best_threshold
from prosody.training.detector_networks import Network

_BATCH, _UNITS_PER_GROWTH = 64, 8000  # a batch grows by its first size for every so many units of training data
_WEIGHT_DECAY = 0.1
_FIRST_NEGATIVES = 2  # for each positive, where the imbalance schedule starts
_STEEPNESS = 2  # of that schedule
_OPSET = 18


def epoch_rows(truth: Array, progress: float, schedule: bool, random: np.random.Generator) -> Array:
    """With the imbalance schedule, training starts with two negatives for each positive, and ends with them all."""
    positives = np.flatnonzero(truth != NO_EVENT)
    negatives = random.permutation(np.flatnonzero(truth == NO_EVENT))
    if schedule:
        fewest = min(_FIRST_NEGATIVES * len(positives), len(negatives))
        added = int((len(negatives) - fewest) * np.tanh(_STEEPNESS * progress) / np.tanh(_STEEPNESS))
        negatives = negatives[: fewest + added]
    return random.permutation(np.concatenate([positives, negatives]))


def _tensors(samples: Samples) -> tuple[torch.Tensor, ...]:
    return tuple(torch.from_numpy(np.ascontiguousarray(column)) for column in samples)


def _fit(samples: Samples, truth: Array, classes: int, settings: DetectorSettings, seed: int) -> Network:
    torch.manual_seed(seed)
    torch.set_num_threads(thread_count())
    random = np.random.default_rng(seed)
    network = Network(samples, classes, settings).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY, fused=True)
    inputs, labels = _tensors(samples), torch.from_numpy(truth.astype(np.int64))
    batch_size = _BATCH * (1 + len(truth) // _UNITS_PER_GROWTH)
    for epoch in range(settings.epochs):
        for group in optimiser.param_groups:
            group["lr"] = settings.learning_rate * (1 - epoch / settings.epochs)
        rows = epoch_rows(truth, (epoch + 1) / settings.epochs, settings.schedule, random)
        for batch in torch.from_numpy(rows).split(batch_size):
            logits, _, _ = network(*(column[batch] for column in inputs))
            loss = torch.nn.functional.cross_entropy(logits, labels[batch])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
    return network.eval()


def _export(network: Network, samples: Samples, path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            _tensors(samples.take(slice(1))),
            path,
            input_names=list(Samples._fields),
            output_names=list(Network.OUTPUTS),
            dynamic_axes={name: {0: "unit"} for name in (*Samples._fields, *Network.OUTPUTS)},
            opset_version=_OPSET,
            dynamo=False,
        )


def train_detector(
    samples: Samples, truth: Array, classes: int, settings: DetectorSettings, seed: int, network: Path
) -> Detector:
    """Train on samples with labels from NO_EVENT up, and write the `network`."""
    _export(_fit(samples, truth, classes, settings, seed), samples, network)
    detector = Detector(network, settings, Learned(classes=classes))
    if settings.tune_threshold:  # on the training partition, as in the paper
        threshold = best_threshold(detector(samples).probability.round(2), truth != NO_EVENT, "f")
        detector.learned = changed(detector.learned, threshold=threshold)
    return detector
