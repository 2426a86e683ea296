"""List the clips that an event recipe learns from and tests on, with what is known of each.

Detectors are cross-validated, so a corpus with labels.json gives all its clips. One without it is a sentence recipe's:
each recording is then a speaker, and keeps its part of the split.

example:
  local/events/make_clips.sh --borrow focus=../focus/data data/prepared data/aligned data/clips
"""

import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import NamedTuple

from local.events.clips import facts_file
from local.events.facts import FACTS, Facts, facts_as_json, read_facts
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import write_record
from prosody.recipe import layout, step
from prosody.recipe.config import Config
from prosody.recipe.datasets import SETS, SetList, StoredSet
from prosody.recipe.set_names import DataSet


class _Source(NamedTuple):
    recipe: str | None
    prepared: Path
    aligned: Path


def _borrowed(option: str) -> _Source:
    recipe, _, data = option.partition("=")
    if not recipe or not data:
        raise ProsodyError(f"--borrow takes RECIPE=DIR, such as focus=../focus/data, not {option}")
    return _Source(recipe, Path(data) / "prepared", Path(data) / "aligned")


def _facts(prepared: Path) -> dict[str, Facts]:
    if (prepared / FACTS).exists():
        return read_facts(prepared / FACTS)
    parts = layout.read_split(step.require(prepared / layout.SPLIT, layout.PREPARE))
    corpus = layout.About.read(prepared).corpus
    return {recording: Facts(corpus, speaker=recording, part=part) for recording, part in parts.items()}


def plan(options: Namespace, config: Config) -> step.Work:
    sources = [_Source(None, options.prepared, options.aligned), *map(_borrowed, options.borrow)]
    facts = [(source.recipe, _facts(source.prepared)) for source in sources]
    sets = {}
    for source in sources:
        for condition in layout.conditions_in(step.require(source.aligned, layout.ALIGN)):
            aligned = os.path.relpath((source.aligned / condition).resolve(), options.output.resolve())
            sets[DataSet(condition, source.recipe).stored] = StoredSet(aligned)

    def make(output: step.Output) -> None:
        write_record(output.folder / SETS, SetList(sets))
        for recipe, own in facts:
            path = facts_file(output.folder, recipe)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(facts_as_json(own), "utf-8")

    return step.Work(make, [], [sets, facts])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("aligned", type=Path, help="from align.sh")
    parser.add_argument("--borrow", action="append", default=[], metavar="RECIPE=DIR", help="another recipe's data/")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
