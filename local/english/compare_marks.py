"""Compare a model with the marks that recognisers write themselves, as `prosody segment` gives each.

The output has results.md: F of boundaries, questions, commas and capitals, with 95% intervals.

example:
  local/english/compare_marks.sh data/test exp/final exp/output/marks
"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from prosody.applying.model import Model
from prosody.plumbing import model_folder
from prosody.plumbing.arrays import Array
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.recipe.separation import inputs_of
from prosody.recipe.set_names import DataSet
from prosody.scoring.compare import CAPITAL, Comparison, decisions, mark_decisions
from prosody.scoring.intervals import intervals
from prosody.scoring.metrics import count, sign_test
from prosody.scoring.tables import interval, p_value, table
from prosody.transcripts.transcript import Transcript

VENDORS = ("amazon", "google", "microsoft", "speechmatics")
SETS = [DataSet(vendor, "earnings") for vendor in VENDORS] + [
    DataSet("whisper", "interviews"),
    DataSet("whisper", "read_speech"),
    DataSet("asr", "interviews"),
]
OWN = "its own"


def _systems(model: Model, inputs: list[Transcript]) -> Iterator[tuple[str, list[Transcript]]]:
    bare, has_audio = list(map(inputs_of, inputs)), any(channel.audio for channel in inputs)
    if has_marks := any(inputs_of(one, is_recognised=True).words != other.words for one, other in zip(inputs, bare)):
        yield OWN, model.segment(inputs, input_marks="keep")
        yield "ours", model.segment(inputs)
    if has_marks and has_audio:
        yield "ours, `--listen`", model.segment(inputs, listen=True)
    if has_audio:
        yield "ours on bare words", model.segment(bare)
        yield "the same, `--listen`", model.segment(bare, listen=True)


def _f(truth: Array, said: Array) -> str:
    return f"{count(truth, said).f:.1f} ({interval(intervals(truth, said)['f'])})" if truth.any() else ""


def _rows(model: Model, test: DataFolder, dataset: DataSet) -> Iterator[list[str]]:
    truths, own_is_right = test.transcripts(dataset), None
    for name, results in _systems(model, test.inputs(dataset)):
        comparisons = [Comparison(truth, result, truth) for truth, result in zip(truths, results)]
        (truth, said), marks = decisions(comparisons), mark_decisions(comparisons)
        p = "" if own_is_right is None else p_value(sign_test(own_is_right, said == truth)[-1])
        own_is_right = said == truth if name == OWN else own_is_right
        others = (_f(*marks.get(mark, np.zeros((2, 0), bool))) for mark in ("question", "comma", CAPITAL))
        yield [f"{dataset}: {name}", _f(truth, said), p, *others]


def plan(options: Namespace, config: Config) -> step.Work:
    test, folder = DataFolder(options.test), model_folder.find(options.model)
    sets = [dataset for dataset in SETS if dataset.stored in test.sets]

    def make(output: step.Output) -> None:
        model = Model(folder)
        rows = [row for dataset in sets for row in _rows(model, test, dataset)]
        header = ("words: marks", "boundaries", "p against its own", "questions", "commas", "capitals")
        (output.folder / "results.md").write_text(f"### Recognisers' own marks\n\n{table(header, rows)}", "utf-8")

    return step.Work(make, [*test.files(sets), folder / "model.yaml"], test.recordings(sets))


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("test", type=Path, help="from make_subset.sh")
    parser.add_argument("model", help="a model folder, or a packaged model's name")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
