"""Write the tables of detectors' held-out decisions: results.md, and the same as summary.txt.

A detector is listed under the `table` that the config gives its folder's name. Intervals come from drawing whole clips.

example:
  local/events/score_detectors.sh --config egs/accents/conf/tobi.yaml exp/accent exp/phrase exp/results
"""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from local.events.held_out import Decision, HeldOut, held_out_file
from local.events.results import write_results
from local.events.specs import detector_specs
from prosody.events.detector import NO_EVENT
from prosody.plumbing.arrays import Array
from prosody.plumbing.files import read_text
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.scoring.intervals import bootstrap
from prosody.scoring.metrics import count
from prosody.scoring.tables import interval, table

_DRAWS = 200
_HEADER = ("detector", "units", "accuracy", "95% interval", "F1", "mean F1", "95% interval")
_UNTITLED = "Detectors"


class _Scored(NamedTuple):
    name: str
    title: str
    folder: Path


def _accuracy(truth: Array, said: Array) -> float:
    return 100 * float(np.mean(truth == said))


def _f1(truth: Array, said: Array) -> float:
    return count(truth != NO_EVENT, said != NO_EVENT).f / 100


def _mean_f1(truth: Array, said: Array) -> float:
    """Of events and of their absence."""
    return (_f1(truth, said) + count(truth == NO_EVENT, said == NO_EVENT).f / 100) / 2


def _row(name: str, decisions: Sequence[Decision], answers: Sequence[int]) -> list[object]:
    truth, said = np.array([decision.truth for decision in decisions]), np.array(answers)
    clips = np.array([decision.clip for decision in decisions])

    def bounds(figure: Callable[[Array, Array], float]) -> tuple[float, float]:
        return bootstrap(lambda rows: figure(truth[rows], said[rows]), clips, _DRAWS)

    low, high = bounds(_mean_f1)
    accuracy = [_accuracy(truth, said), interval(bounds(_accuracy))]
    f1 = [f"{_f1(truth, said):.3f}", f"{_mean_f1(truth, said):.3f}", f"{low:.3f} to {high:.3f}"]
    return [name, len(truth), *accuracy, *f1]


def _sections(detectors: Sequence[_Scored]) -> Iterator[str]:
    tables: dict[str, list[list[object]]] = {}
    probes: dict[str, dict[str, float]] = {}
    for name, title, folder in detectors:
        held_out = HeldOut.read(folder)
        if decisions := held_out.decisions:
            if title not in tables:
                tables[title] = [_row("majority", decisions, [decision.majority for decision in decisions])]
                tables[title] += [_row(f"rule: {rule}", decisions, said) for rule, said in held_out.rules.items()]
            tables[title].append(_row(name, decisions, [decision.said for decision in decisions]))
        if held_out.probe:
            probes[name] = held_out.probe
    for title, rows in tables.items():
        yield f"### {title}\n\n{table(_HEADER, rows)}"
    if probes:
        header = ("detector", *next(iter(probes.values())))
        probe_rows = [(name, *figures.values()) for name, figures in probes.items()]
        yield f"### Linear probe of the encoder's output, R²\n\n{table(header, probe_rows)}"


def plan(options: Namespace, config: Config) -> step.Work:
    titles = {name: spec.table for name, spec in detector_specs(config).items()}
    detectors = [_Scored(path.name, titles.get(path.name) or _UNTITLED, path) for path in options.detectors]
    notes = [f"{config.corpus.note}\n"] if config.corpus.note else []
    further = [step.require(folder / "results.md", "7 (train the detectors)") for folder in options.tables]

    def make(output: step.Output) -> None:
        write_results(output.folder, [*_sections(detectors), *map(read_text, further), *notes])

    shown = [(detector.name, detector.title) for detector in detectors]
    return step.Work(make, [*map(held_out_file, options.detectors), *further], [shown, notes])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("detectors", type=Path, nargs="+", help="from train_detector.sh")
    parser.add_argument("--tables", type=Path, action="append", default=[], metavar="DIR", help="add its results.md")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
