"""Kolář's speaker-adaptation experiments (chapter 9), which have a split of their own.

Of each frequent speaker's meetings, about 70% of the words train and the rest test. The weights for each half
of the test data are tuned on the other half. Nothing learned here goes into the recipe's other models.
"""

import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from prosody.recipe.products import Product
from prosody.recipe.workspace import MAIN_FOLD, Recipe

from prosody.features.norms import Norms
from prosody.plumbing.arrays import Array
from prosody.recipe.datasets import data_digest, examples
from prosody.scoring.metrics import count, sign_test
from prosody.segmenters.adaptation import Adapted, AdaptedNgram, AdaptedTrees, by_speaker
from prosody.segmenters.ngram import HiddenEventModel
from prosody.segmenters.trees import Trees
from prosody.training.data import Example, TrainingData, gather, labels

_TEST_SHARE = 0.3


def _split(everything: list[Example], speakers: int) -> tuple[list[Example], list[Example]]:
    ranked = sorted(by_speaker(everything).values(), key=lambda theirs: -sum(len(e.reference) for e in theirs))
    train: list[Example] = []
    test: list[Example] = []
    for theirs in [theirs for theirs in ranked if len(theirs) > 1][:speakers]:
        theirs = [theirs[row] for row in np.random.default_rng(0).permutation(len(theirs))]
        words = np.cumsum([len(example.reference) for example in theirs])
        cut = 1 + int(np.abs(words[:-1] / words[-1] - _TEST_SHARE).argmin())
        train, test = train + theirs[cut:], test + theirs[:cut]
    return train, test


def _half(example: Example, second: bool) -> Example:
    late = np.arange(len(example.reference)) >= len(example.reference) // 2
    return replace(example, reference=replace(example.reference, scored=example.reference.is_scored & (late == second)))


def jackknifed(part: Adapted, halves: list[list[Example]], weights: str) -> Array:
    posteriors, part.settings["weights"] = [], weights
    for tested, tuned in (halves, halves[::-1]):
        part.tune(tuned)
        posteriors.append(gather(tested, lambda example: part.predict(example.observation)))
    return np.concatenate(posteriors)


def _trained(part: Any, data: TrainingData) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        part.train(replace(data, scratch=Path(folder)), Path(folder))
    return part


def _compared(part: Adapted, halves: list[list[Example]]) -> dict[str, Any]:
    both = halves[0] + halves[1]
    systems = {
        "speaker-independent": gather(both, lambda example: part.base.posteriors(example.observation)),
        "speaker-dependent": gather(both, lambda e: part.blend(e.observation, part.chosen(e.observation)[0], 0.9999)),
        **{f"adapted, {weights} weights": jackknifed(part, halves, weights) for weights in ("individual", "global")},
    }
    truth = labels(both)
    baseline = (systems["speaker-independent"] > 0.5) == truth
    return {
        system: count(truth, values > 0.5).as_dict() | {"p": sign_test((values > 0.5) == truth, baseline)[2]}
        for system, values in systems.items()
    }


def _study(recipe: Recipe, folder: Path) -> None:
    everything = [e for part in ("train", "dev", "test") for e in examples(recipe, "ref", MAIN_FOLD, part)]
    train, test = _split(everything, recipe.config["speaker_study"])
    halves = [[_half(example, second) for example in test] for second in (False, True)]
    data, results = TrainingData(train, [], Norms(), folder, recipe.config["seed"]), {}
    for name, base, kind in (
        ("language model", HiddenEventModel({}, {}), AdaptedNgram),
        ("prosody", Trees({"bags": 5}, {}), AdaptedTrees),
    ):
        print(f"adapting the {name}", flush=True)
        part = kind({"base": "base", "min_words": 100}, {"base": _trained(base, data)})
        results[name] = _compared(_trained(part, data), halves)
    (folder / "speakers.json").write_text(json.dumps(results))


def study_folder(recipe: Recipe) -> Path:
    return recipe.exp / "output" / "speaker_study"


def products(recipe: Recipe) -> list[Product]:
    config = recipe.config
    if not (config["ablations"] and config["speaker_study"]):
        return []
    return [
        Product(
            study_folder(recipe),
            lambda: (data_digest(recipe, ["ref"], MAIN_FOLD), config["speaker_study"], config["seed"]),
            partial(_study, recipe),
        )
    ]
