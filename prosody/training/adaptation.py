"""Training a model of each speaker, and tuning its share against the speaker-independent one (Kolář 9)."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from prosody.lm import UNKNOWN
from prosody.plumbing.logistic import log_loss
from prosody.plumbing.records import plain
from prosody.segmenters.adaptation import (
    Adapted,
    AdaptedLearned,
    AdaptedNgram,
    AdaptedTrees,
    sole_speaker,
    speaker_file,
)
from prosody.segmenters.settings import AdaptedSettings, AdaptedTreesSettings, TreesSettings
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.estimate import estimate
from prosody.training.ngram import corpus_lines
from prosody.training.trees import grow

_SHARES = np.arange(10) / 10
_LEAVES = 64


def examples_by_speaker(examples: Sequence[Example]) -> dict[str, list[Example]]:
    speakers = defaultdict(list)
    for example in examples:
        if speaker := sole_speaker(example.observation):
            speakers[speaker].append(example)
    return speakers


def _loss(part: Adapted, own: Any, examples: list[Example], share: float) -> float:
    return log_loss(observed(examples, lambda observation: part.blend(observation, own, share)), labels(examples))


def tune_shares(part: Adapted, examples: Sequence[Example]) -> None:
    shares = {}
    for speaker, theirs in examples_by_speaker(examples).items():
        if speaker in part.own and len(labels(theirs)):
            shares[speaker] = float(min(_SHARES, key=partial(_loss, part, part.own[speaker], theirs)))
    part.learned = AdaptedLearned(part.learned.speakers, shares, round(float(np.mean([*shares.values()] or [0])), 3))


def _frequent_speakers(settings: AdaptedSettings, data: TrainingData) -> dict[str, list[Example]]:
    return {
        name: own for name, own in examples_by_speaker(data.train).items() if len(labels(own)) >= settings.min_words
    }


def train_ngram(settings: AdaptedSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> AdaptedNgram:
    speakers, base = _frequent_speakers(settings, data), parts[settings.base]
    for number, examples in enumerate(speakers.values()):
        lines = (
            [token if token in base.lm.ids else UNKNOWN for token in line] for line in corpus_lines(base, examples)
        )
        table = estimate(lines, base.lm.order, base.settings.smoothing, vocabulary=base.lm.vocabulary)
        table.save(speaker_file(folder, number))
    part = AdaptedNgram(settings, parts, AdaptedLearned(tuple(speakers))).load(folder)
    tune_shares(part, data.dev)
    return part


def train_trees(
    settings: AdaptedTreesSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path
) -> AdaptedTrees:
    speakers, names = _frequent_speakers(settings, data), parts[settings.base].learned.features
    for number, examples in enumerate(speakers.values()):
        trees = grow(TreesSettings(bags=settings.bags, leaves=_LEAVES), examples, names, data.seed)
        boosters = [ensemble.text for ensemble in trees.forests]
        speaker_file(folder, number).write_text(json.dumps([plain(trees.learned), boosters]))
    part = AdaptedTrees(settings, parts, AdaptedLearned(tuple(speakers))).load(folder)
    tune_shares(part, data.dev)
    return part
