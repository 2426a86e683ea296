"""Run Kolář's speaker-adaptation experiments (chapter 9), which have a split of their own.

Of each frequent speaker's channels, about 70% of the words train and the rest test. The weights for each half
of the test data are tuned on the other half. The output has speakers.json and results.md, and no model.

example:
  local/icsi/study.sh --speakers 20 --norms data/norms data/{train,dev,test} exp/output/speaker_study
"""

import json
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

import numpy as np

from prosody.features.norms import Norms
from prosody.features.observation import Observation
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.scoring.metrics import count, sign_test
from prosody.scoring.tables import p_value, table
from prosody.segmenters.adaptation import Adapted
from prosody.segmenters.settings import AdaptedSettings, AdaptedTreesSettings, NgramSettings, Settings, TreesSettings
from prosody.training.adaptation import examples_by_speaker, tune_shares
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.training.kinds import train_part
from prosody.training.norms import fit_norms

Figures = dict[str, dict[str, Any]]  # by system
_SETS = [DataSet(REFERENCE)]
_TEST_SHARE = 0.3
_MIN_WORDS = 100
_ALL_BUT_WHOLE = 0.9999  # a share; mixing takes the logarithm of the rest
_THRESHOLD = 0.5
_INDEPENDENT = "speaker-independent"


class _Model(NamedTuple):
    base_kind: str
    base_settings: Settings
    adapted_kind: str
    adapted_settings: AdaptedSettings


class _Halves(NamedTuple):
    """The same channels twice, with only their early or only their late words scored."""

    early: list[Example]
    late: list[Example]


_MODELS = {
    "language model": _Model("ngram", NgramSettings(), "adapted_ngram", AdaptedSettings(min_words=_MIN_WORDS)),
    "prosody": _Model("trees", TreesSettings(bags=5), "adapted_trees", AdaptedTreesSettings(min_words=_MIN_WORDS)),
}


def _word_count(examples: list[Example]) -> int:
    return sum(len(example.reference) for example in examples)


def train_and_test(examples: list[Example], speakers: int) -> tuple[list[Example], list[Example]]:
    """Whole channels, of the speakers with the most words among those who have several."""
    with_several = [channels for channels in examples_by_speaker(examples).values() if len(channels) > 1]
    if not with_several:
        raise ProsodyError("the speaker study needs speakers who have two or more channels to themselves")
    train: list[Example] = []
    test: list[Example] = []
    for channels in sorted(with_several, key=_word_count, reverse=True)[:speakers]:
        shuffled = [channels[number] for number in np.random.default_rng(0).permutation(len(channels))]
        shares = np.cumsum([len(channel.reference) for channel in shuffled[:-1]]) / _word_count(channels)
        tested = 1 + int(np.abs(shares - _TEST_SHARE).argmin())
        test += shuffled[:tested]
        train += shuffled[tested:]
    return train, test


def _scored_only(example: Example, chosen: Array) -> Example:
    return replace(example, reference=replace(example.reference, scored=example.reference.is_scored & chosen))


def _halves(examples: list[Example]) -> _Halves:
    halves = _Halves([], [])
    for example in examples:
        is_late = np.arange(len(example.reference)) >= len(example.reference) // 2
        halves.early.append(_scored_only(example, ~is_late))
        halves.late.append(_scored_only(example, is_late))
    return halves


def _trained(model: _Model, data: TrainingData, scratch: Path) -> Adapted:
    base = train_part(model.base_kind, model.base_settings, {}, data, Path(mkdtemp(dir=scratch)))
    parts = {model.adapted_settings.base: base}
    return train_part(model.adapted_kind, model.adapted_settings, parts, data, Path(mkdtemp(dir=scratch)))


def _jackknifed(part: Adapted, halves: _Halves, weights: str) -> Array:
    part.settings = changed(part.settings, weights=weights)
    tune_shares(part, halves.late)
    early = observed(halves.early, part.predict)
    tune_shares(part, halves.early)
    return np.concatenate([early, observed(halves.late, part.predict)])


def _compared(part: Adapted, halves: _Halves) -> Figures:
    def by_own_model(observation: Observation) -> Array:
        own, _ = part.chosen(observation)
        return part.base.posteriors(observation) if own is None else part.blend(observation, own, _ALL_BUT_WHOLE)

    both = halves.early + halves.late
    posteriors = {
        _INDEPENDENT: observed(both, part.base.posteriors),
        "speaker-dependent": observed(both, by_own_model),
        **{f"adapted, {weights} weights": _jackknifed(part, halves, weights) for weights in ("individual", "global")},
    }
    truth, figures = labels(both), {}
    said = {system: values > _THRESHOLD for system, values in posteriors.items()}
    for system, own in said.items():
        *_, probability = sign_test(own == truth, said[_INDEPENDENT] == truth)
        figures[system] = count(truth, own).as_dict() | {"p": probability}
    return figures


def _table(name: str, figures: Figures) -> str:
    chance = ("chance", figures[_INDEPENDENT]["chance"], 100.0, 0.0, "")
    rows = [(system, own["ber"], own["nist"], own["f"], p_value(own["p"])) for system, own in figures.items()]
    header = ("system", "BER", "NIST", "F", "p against the first")
    return f"### Speaker adaptation: {name}\n\n" + table(header, [chance, *rows])


def _study(folders: list[DataFolder], norms: Norms, speakers: int, seed: int, output: step.Output) -> None:
    train, test = train_and_test([example for folder in folders for example in folder.examples(_SETS, norms)], speakers)
    data, halves, results = TrainingData(train, [], norms, output.scratch, seed), _halves(test), {}
    for name, model in _MODELS.items():
        if model.base_kind == "trees" and not any(example.reference.has_times for example in train):
            print(f"the {name} is left out: the data has no word times", flush=True)
            continue
        print(f"adapting the {name}", flush=True)
        results[name] = _compared(_trained(model, data, output.scratch), halves)
    (output.folder / "speakers.json").write_text(json.dumps(results))
    (output.folder / "results.md").write_text("\n".join(_table(name, own) for name, own in results.items()), "utf-8")


def plan(options: Namespace, config: Config) -> step.Work:
    speakers = config.speaker_study if options.speakers is None else options.speakers
    if speakers < 1:
        raise ProsodyError("say how many speakers to study: set speaker_study, or pass --speakers")
    folders = list(map(DataFolder, options.data))
    reads = [path for folder in folders for path in folder.files(_SETS)]
    if options.norms:
        reads.append(step.require(options.norms, layout.FEATURES))

    def make(output: step.Output) -> None:
        norms = Norms.load(options.norms) if options.norms else fit_norms(folders[0].inputs(DataSet(REFERENCE)))
        _study(folders, norms, speakers, config.seed, output)

    return step.Work(make, reads, [speakers, config.seed, [folder.recordings(_SETS) for folder in folders]])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="from make_subset.sh; they are pooled")
    parser.add_argument("--speakers", type=int, metavar="N", help="how many to study (default: speaker_study)")
    parser.add_argument("--norms", type=Path, metavar="DIR", help="from train_norms.sh (default: of the first folder)")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
