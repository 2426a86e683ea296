"""Training and scoring the detectors of accents, phrases and focus, with speakers and sentences held out together."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from prosody.recipe.events.clips import Clip, Table, clips_of, tabulate
from prosody.recipe.products import Product, require
from prosody.recipe.workspace import MAIN_FOLD, Recipe

from prosody.events.annotate import utterance_samples
from prosody.events.detector import DEFAULTS, Detector
from prosody.events.inputs import Settings
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe.config import check_names
from prosody.recipe.datasets import data_digest
from prosody.scoring.metrics import best_threshold, count
from prosody.scoring.tables import interval, table

_OWN: Settings = {
    "train_on": ["ref"],
    "test_on": ["ref"],  # empty for a detector that is only to be used
    "hold_out": "speaker",  # or language
    "folds": [5, 5],  # groups of speakers and of sentences
    "cells": [1, 2],  # speaker group i is tested on the sentence groups i + these; 0 is kept for choosing designs
    "repeat": {},  # corpus: how often its units count in training
    "use_as": None,  # accent, phrase, focus or focus_utterance: its name in exp/final
    "probe": False,
    "table": "",
}
_PROBED = ("duration", "mean energy", "mean loudness", "mean F0", "mean voicing")


def settings_of(recipe: Recipe, name: str) -> Settings:
    own = recipe.config["detectors"][name]
    check_names(own, DEFAULTS | _OWN, f"detectors.{name}")
    return DEFAULTS | _OWN | own


def _groups(clips: list[Clip], fact: str, count: int) -> list[int]:
    """Each clip's group by one of its facts, -1 if it lacks it."""
    values = sorted({clip.facts[fact] for clip in clips if fact in clip.facts})
    return [values.index(clip.facts[fact]) % count if fact in clip.facts else -1 for clip in clips]


def cells(clips: list[Clip], tested: list[bool], settings: Settings) -> Iterator[tuple[list[bool], list[bool]]]:
    """The clips to train and to test on. A training clip shares neither speaker nor sentence with a test clip."""
    own = [clip if is_tested else replace(clip, facts={}) for clip, is_tested in zip(clips, tested)]
    speakers, sentences = (
        _groups(own, fact, size) for fact, size in zip((settings["hold_out"], "sentence"), settings["folds"])
    )
    for speaker in range(max(speakers) + 1):
        for sentence in (
            {(speaker + offset) % settings["folds"][1] for offset in settings["cells"]}
            if max(sentences) >= 0
            else [None]
        ):
            yield (
                [who != speaker and what != sentence for who, what in zip(speakers, sentences)],
                [who == speaker and sentence in (what, None) for who, what in zip(speakers, sentences)],
            )


def _fitted(data: Table, train: list[bool], settings: Settings, seed: int, path: Path) -> Detector:
    from prosody.events.networks import fit

    rows, classes = data.chosen(train), max(int(data.labels.max()) + 1, 2)
    if len(np.unique(data.labels[rows])) < 2:
        raise ProsodyError(f"the training data has no {settings['target']} labels to learn from")
    repeats = np.array([settings["repeat"].get(clip.facts["corpus"], 1) for clip in data.clips])[data.clip[rows]]
    rows = np.repeat(rows, (repeats + np.random.default_rng(seed).random(len(rows))).astype(int))
    fit(data.samples.take(rows), data.labels[rows], classes, settings, seed, path)
    detector = Detector(path, {key: settings[key] for key in DEFAULTS} | {"classes": classes})
    if settings["tune_threshold"]:  # on the training partition, as in the paper
        probability = detector(data.samples.take(rows)).probability.round(2)
        detector.settings["threshold"] = best_threshold(probability, data.labels[rows] > 0, "f")
    return detector


class Trainer:
    """A detector's data, and training on any part of it. A cascade first trains its syllable detector on that part."""

    def __init__(self, recipe: Recipe, settings: Settings) -> None:
        self.settings, self.seed = settings, recipe.config["seed"]
        datasets = {name: clips_of(recipe, name) for name in (*settings["train_on"], *settings["test_on"])}
        tests = {id(clip.transcript) for name in settings["test_on"] for clip in datasets[name]}
        self.clips = list({id(clip.transcript): clip for clips in datasets.values() for clip in clips}.values())
        self.tested = [id(clip.transcript) in tests for clip in self.clips]
        self.below = settings["cascade"] and settings_of(recipe, settings["cascade"])
        self.data = tabulate(self.clips, self.below or settings)

    def train(self, train: list[bool], path: Path) -> tuple[Detector, Table]:
        data = self.data
        if self.below:
            verdicts = _fitted(data, train, self.below, self.seed, path)(data.samples)
            present, sizes = np.unique(data.clip, return_counts=True)
            labels = np.array([int(self.clips[number].facts[self.settings["target"]]) for number in present])
            data = Table(self.clips, utterance_samples(verdicts, sizes.tolist()), labels, present)
        return _fitted(data, train, self.settings, self.seed, path), data


def _probe(detector: Detector, data: Table, train: Array, test: Array) -> list[float]:
    """How much of each measure of the unit a linear regression can read from the encoder's output, as R²."""
    from sklearn.linear_model import Ridge
    from sklearn.metrics import r2_score

    windows = data.samples.windows
    frames = windows[:, -1].sum(axis=1)
    measures = np.column_stack([frames, (windows[:, :4] * windows[:, -1:]).sum(axis=2) / frames[:, None]])
    regression = Ridge().fit(detector(data.samples.take(train)).encoded, measures[train])
    return r2_score(
        measures[test], regression.predict(detector(data.samples.take(test)).encoded), multioutput="raw_values"
    ).tolist()


def _train(recipe: Recipe, name: str, folder: Path) -> None:
    settings = settings_of(recipe, name)
    trainer, probes = Trainer(recipe, settings), []
    results: list[Array] = []
    if trainer.data.labels.max() < 1 and not trainer.below:
        raise ProsodyError(f"the data of {name} has no {settings['target']} labels")
    # A clip whose marks have no times can teach that nothing is focused, but cannot be a test of where focus is.
    scorable = [settings["unit"] == "utterance" or clip.facts.get("timed", True) for clip in trainer.clips]
    for train, test in cells(trainer.clips, trainer.tested, settings):
        if any(test := [a and b for a, b in zip(test, scorable)]):
            print(f"{name}: fold {len(results) + 1}", flush=True)
            with tempfile.TemporaryDirectory() as scratch:
                detector, data = trainer.train(train, Path(scratch) / "network.onnx")
            verdicts = detector(data.samples.take(rows := data.chosen(test)))
            said = verdicts.type * (verdicts.probability > detector.settings["threshold"])
            same_corpus = data.chosen([a and b for a, b in zip(train, trainer.tested)])
            majority = np.full(len(rows), np.bincount(data.labels[same_corpus]).argmax())
            results.append(np.array([data.labels[rows], said, majority, data.clip[rows]]))
            probes += [_probe(detector, data, data.chosen(train), rows)] if settings["probe"] else []
    np.save(folder / "decisions.npy", np.hstack([np.zeros((4, 0), int), *results]))
    facts: Settings = {"probe": np.mean(probes, axis=0).tolist()} if probes else {}
    if settings["use_as"]:
        facts["detector"] = trainer.train([True] * len(trainer.clips), folder / "network.onnx")[0].settings
    (folder / "facts.json").write_text(json.dumps(facts))


def _inputs(recipe: Recipe, name: str) -> object:
    settings = settings_of(recipe, name)
    datasets = [dataset.partition(":")[0] for dataset in (*settings["train_on"], *settings["test_on"])]
    below = settings["cascade"] and settings_of(recipe, settings["cascade"])
    return (settings, below, data_digest(recipe, datasets, MAIN_FOLD, with_features=False), recipe.config["seed"])


def training(recipe: Recipe) -> list[Product]:
    return [
        Product(recipe.exp / name, partial(_inputs, recipe, name), partial(_train, recipe, name))
        for name in recipe.config["detectors"]
    ]


def figures(truth: Array, said: Array) -> tuple[float, float, float]:
    """Accuracy, the F1 of events, and the mean F1 of events and of their absence."""
    events, others = count(truth > 0, said > 0), count(truth == 0, said == 0)
    return 100 * float(np.mean(truth == said)), events.f / 100, (events.f + others.f) / 200


def _row(name: str, truth: Array, said: Array, clip: Array) -> list[object]:
    """Intervals come from drawing whole clips."""
    random, members = (
        np.random.default_rng(0),
        np.split(np.argsort(clip, kind="stable"), np.flatnonzero(np.diff(np.sort(clip))) + 1),
    )
    draws = (np.concatenate([members[n] for n in random.integers(len(members), size=len(members))]) for _ in range(200))
    low, high = np.percentile([figures(truth[rows], said[rows]) for rows in draws], [2.5, 97.5], axis=0)
    accuracy, f1, mean = figures(truth, said)
    return [
        name,
        len(truth),
        accuracy,
        interval((low[0], high[0])),
        f"{f1:.3f}",
        f"{mean:.3f}",
        f"{low[2]:.3f} to {high[2]:.3f}",
    ]


def _score(recipe: Recipe, folder: Path) -> None:
    tables: dict[str, list[list[object]]] = {}
    probes = []
    for name in recipe.config["detectors"]:
        truth, said, majority, clip = np.load(recipe.exp / name / "decisions.npy")
        if len(truth):
            title = settings_of(recipe, name)["table"]
            tables.setdefault(title, [_row("majority", truth, majority, clip)]).append(_row(name, truth, said, clip))
        if probe := json.loads((recipe.exp / name / "facts.json").read_text()).get("probe"):
            probes.append([name, *probe])
    header = ("detector", "units", "accuracy", "95% interval", "F1", "mean F1", "95% interval")
    parts = [f"### {title}\n\n{table(header, rows)}" for title, rows in tables.items()]
    parts += [f"### Linear probe of the encoder's output, R²\n\n{table(('detector', *_PROBED), probes)}"] * bool(probes)
    for file in ("results.md", "summary.txt"):
        (folder / file).write_text("\n".join([*parts, recipe.config["corpus"]["note"] or ""]) + "\n", "utf-8")


def _collect(recipe: Recipe, folder: Path) -> None:
    detectors = {}
    for name in recipe.config["detectors"]:
        if use := settings_of(recipe, name)["use_as"]:
            (folder / "parts" / use).mkdir(parents=True)
            shutil.copy(recipe.exp / name / "network.onnx", folder / "parts" / use)
            detectors[use] = json.loads((recipe.exp / name / "facts.json").read_text())["detector"]
    corpus = {key: recipe.config["corpus"][key] for key in ("credit", "licence")}
    model_folder.write_card(
        folder, {"job": "events", "trained_on": [{"data": recipe.folder.name, **corpus}], "detectors": detectors}
    )


def scoring(recipe: Recipe) -> list[Product]:
    def inputs() -> object:
        return [require(recipe.exp / name, "neural") for name in recipe.config["detectors"]], recipe.config["detectors"]

    return [
        Product(recipe.exp / "results", inputs, partial(_score, recipe)),
        Product(recipe.exp / "final", inputs, partial(_collect, recipe)),
    ]
