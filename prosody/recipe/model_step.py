"""What the steps that train a model share. Each makes one model folder, ready for `--model`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from prosody.features.norms import Norms
from prosody.plumbing import model_folder
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import layout, step
from prosody.recipe.config import Config, ModelSpec, load_config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.lineup import Lineup, Stage
from prosody.recipe.set_names import DataSet
from prosody.segmenters.stored import Loaded, NewModel, load_parts
from prosody.training.data import Example, TrainingData
from prosody.training.kinds import train_part
from prosody.training.norms import fit_norms

_HOW = """The output's name picks the config's model of that name; any other name trains the kind `{kind}`.
--set changes its settings. The models that it uses are looked for beside the output.

"""
_WITHOUT_DEV = ("classes", "tags", "mix", "pieces", "ngram", "voting", "corrected", "listening")


@dataclass(frozen=True)
class _Training:
    name: str
    model: ModelSpec
    train: DataFolder
    dev: DataFolder | None
    used: dict[str, Path]
    starts: dict[str, Path]
    norms: Path | None
    seed: int

    def _norms(self) -> Norms:
        if folder := self.norms or next(iter(self.used.values()), None):
            return Norms.load(folder)
        return fit_norms(channel for dataset in self.model.train_on for channel in self.train.inputs(dataset))

    def _examples_of(self, norms: Norms, names: Sequence[str]) -> list[Example] | None:
        sets = list(map(DataSet.parse, names))
        return self.train.examples(sets, norms) if all(one.stored in self.train.sets for one in sets) else None

    def _data(self, output: step.Output) -> TrainingData:
        model, norms = self.model, self._norms()
        training = self.train.examples(model.train_on, norms)
        if model.recordings_of:
            shared = {channel.recording for channel in self.train.inputs(model.recordings_of)}
            training = [example for example in training if example.reference.recording in shared]
        found = {"training": training} | ({"development": self.dev.examples(model.tune_on, norms)} if self.dev else {})
        for part, examples in found.items():
            if not any(example.reference.boundaries[example.usable].any() for example in examples):
                raise ProsodyError(
                    f"the {part} data for {self.name} has no boundaries; check the split and the reference"
                )
        (by_products := output.folder / "training").mkdir()
        return TrainingData(
            training,
            found.get("development", []),
            norms,
            by_products,
            self.seed,
            self.train.about(model.train_on[0]).language,
            output.scratch,
            partial(self._examples_of, norms),
            self.starts,
        )

    def make(self, output: step.Output) -> None:
        new, loaded = NewModel(output.folder, self.name), Loaded()
        cards = {name: model_folder.read_card(folder) for name, folder in self.used.items()}
        parts = {name: load_parts(self.used[name], card, loaded)[card["segmenter"]] for name, card in cards.items()}
        new_names = {name: new.take_in(self.used[name], card) for name, card in cards.items()}
        data = self._data(output)
        part = train_part(self.model.kind, self.model.settings, parts, data, new.own_folder())
        credits = [
            *(entry for card in cards.values() for entry in card["trained_on"]),
            *map(self.train.credit, self.model.train_on),
        ]
        trained_on = list({entry["data"]: entry for entry in credits}.values())
        languages = {example.reference.language or data.language for example in data.train} if not cards else set()
        languages |= {code for card in cards.values() for code in card.get("languages", [card["language"]])}
        facts: model_folder.Card = {"language": data.language} | (
            {"languages": sorted(languages)} if len(languages) > 1 else {}
        )
        new.finish(part, new_names, data.norms, facts | {"trained_on": trained_on})


def _changes(assignments: Sequence[str]) -> dict[str, Any]:
    changes = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        try:
            changes[name] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        if not equals:
            raise ProsodyError(f"--set takes NAME=VALUE, such as order=4 or 'members=[a, b]', not {assignment}")
    return changes


def _chosen(options: Namespace, config: Config, train: DataFolder, stage: Stage, kind: str) -> tuple[ModelSpec, Lineup]:
    name, changes = options.output.resolve().name, _changes(options.set)
    if name not in config.models:
        changes = {"kind": kind} | changes
    config = load_config(options.config, {"models": {name: changes}}) if changes else config
    lineup = Lineup(config, train)
    if name in lineup.left_out:
        raise ProsodyError(f"{name} cannot be trained: {lineup.left_out[name]}")
    if lineup.stage_of(name) > stage and not options.set:
        raise ProsodyError(
            f"the config's model {name} belongs to stage {lineup.stage_of(name)}; name the output otherwise"
        )
    return lineup.models[name], lineup


def _plan(stage: Stage, kind: str, options: Namespace, config: Config) -> step.Work:
    train, name = DataFolder(options.train), options.output.resolve().name
    model, lineup = _chosen(options, config, train, stage, kind)
    if not options.dev and model.kind not in _WITHOUT_DEV:
        raise ProsodyError(f"{name} is tuned on development data; name that folder before the output")
    dev = None if model.kind in _WITHOUT_DEV else DataFolder(options.dev)
    used = {other: options.output.parent / other for other in model.settings.linked()}
    for other, folder in used.items():
        if other not in lineup.models and not folder.exists():
            raise ProsodyError(f"{name} uses {other}, which is neither among the config's models nor in {folder}")
        step.require(folder / "model.yaml", str(lineup.stage_of(other).value))
    earlier = (set(model.settings.sources()) & set(lineup.models)) - {name, *used}
    starts = {other: step.require(options.output.parent / other, str(stage.value)) for other in sorted(earlier)}
    norms = options.norms and step.require(options.norms, layout.FEATURES)
    sets = [
        (train, [*model.train_on, *filter(None, [model.recordings_of])]),
        *([(dev, list(model.tune_on))] if dev else []),
    ]
    reads = [path for folder, own in sets for path in folder.files(own)]
    reads += [*(folder / "model.yaml" for folder in (used | starts).values()), *filter(None, [norms])]
    return step.Work(
        _Training(name, model, train, dev, used, starts, norms, config.seed).make,
        reads,
        [name, model, config.seed, [folder.recordings(own) for folder, own in sets]],
        watches=list(map(Path, getattr(model.settings, "files", ()))),
    )


def main(description: str | None, stage: Stage, kind: str) -> int:
    """`kind` is for an output whose name the config lacks."""
    parser = step.parser_for((description or "").replace("example:", _HOW.format(kind=kind) + "example:"))
    parser.add_argument("train", type=Path, help="from make_subset.sh")
    parser.add_argument("dev", type=Path, nargs="?", help="likewise, for the kinds that are tuned")
    parser.add_argument("--norms", type=Path, metavar="DIR", help="from train_norms.sh (default: learn them here)")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of the model")
    return step.run(parser, partial(_plan, stage, kind))
