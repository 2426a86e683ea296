"""Feature selection (Kolář 6.7): the features most used within each group, then leave-one-out."""

from collections import defaultdict

import numpy as np

from prosody.features.table import group_of, split_name
from prosody.plumbing.logistic import log_loss, logit, sigmoid
from prosody.segmenters.forest import Forest
from prosody.segmenters.trees import likelihood_ratio
from prosody.training import forest
from prosody.training.data import TrainingData, labels
from prosody.training.forest import bag_ensembles, usage

_PAUSE = "pause.after"  # joins every group: without it, the others tell little
_MIN_USAGE = 0.05
_PER_GROUP = 3
_TOLERANCE = 1.02  # a feature stays only if the loss rises by more than this without it
_SAMPLE, _BAGS, _LEAVES = 100_000, 3, 64


def _is_raw_pitch(name: str) -> bool:
    return group_of(name) == "pitch" and not any(
        mark in name for mark in ("__", "slope", "level", "rise", "fall", "reset", "jump", "tail")
    )


def feature_groups(names: list[str]) -> list[list[str]]:
    """By category and word. Pitch comes twice, once without the raw values that would mask the others."""
    groups: dict[tuple[str, int, str], list[str]] = defaultdict(list)
    for name in names:
        offset, _ = split_name(name)
        if group_of(name) == "pitch" and not _is_raw_pitch(name):
            groups[group_of(name), offset, "without raw values"].append(name)
        groups[group_of(name), offset, "whole"].append(name)
    shared = [_PAUSE] if _PAUSE in names else []
    return [list(dict.fromkeys(shared + group)) for group in groups.values()]


def select_features(names: list[str], data: TrainingData) -> list[str]:
    truth, dev_truth = labels(data.train), labels(data.dev)
    rows = np.sort(np.random.default_rng(data.seed).permutation(len(truth))[:_SAMPLE])
    matrix, dev = forest.feature_matrix(data.train, names)[rows], forest.feature_matrix(data.dev, names)

    def grow(chosen: list[str]) -> tuple[list[Forest], float]:
        return bag_ensembles(matrix[:, [names.index(name) for name in chosen]], truth[rows], _BAGS, _LEAVES, data.seed)

    def loss(chosen: list[str]) -> float:
        evidence = likelihood_ratio(*grow(chosen), dev[:, [names.index(name) for name in chosen]])
        return log_loss(sigmoid(evidence + logit(truth.mean())), dev_truth)

    used: dict[str, float] = {}
    for group in feature_groups(names):
        ranked = list(usage(grow(group)[0], group).items())[: _PER_GROUP + 1]
        used |= {name: max(share, used.get(name, 0)) for name, share in ranked if share >= _MIN_USAGE}
    chosen = list(used)
    best = loss(chosen)
    for name in sorted(used, key=used.__getitem__):
        if len(rest := [other for other in chosen if other != name]) and (without := loss(rest)) <= _TOLERANCE * best:
            chosen, best = rest, min(best, without)
    print(f"selected {len(chosen)} of {len(names)} features; {len(used)} passed the groups", flush=True)
    return chosen
