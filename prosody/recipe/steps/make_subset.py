"""List the training, development or test recordings of every condition, in the folder that models learn from.

The output's sets.yaml points to the aligned words and the features. Another recipe's data keeps its own split.

example:
  steps/make_subset.sh --part train data/prepared/split.tsv data/aligned data/features data/train
  steps/make_subset.sh --part dev --borrow ami=../ami/data/dev my_split.tsv data/aligned data/features data/dev
"""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import write_record
from prosody.recipe import layout, step
from prosody.recipe.config import Config, SplitSettings
from prosody.recipe.datasets import SETS, DataFolder, SetList, StoredSet
from prosody.training.folds import assign_folds

_DEV_SHARE = 4  # in cross-validation, one in so many of the other recordings is development data


def fold_parts(recordings: list[str], split: SplitSettings, fold: int) -> dict[str, str]:
    groups = [(re.match(split.group, name) or [name])[0] for name in recordings]
    if len(set(groups)) < split.folds:
        raise ProsodyError(f"split.folds is {split.folds}, but there are only {len(set(groups))} groups")
    test = {name for name, own in zip(recordings, assign_folds(groups, split.folds)) if own == fold - 1}
    rest = [name for name in recordings if name not in test]
    dev = set(rest[fold % min(_DEV_SHARE, len(rest)) :: _DEV_SHARE])
    return {name: "test" if name in test else "dev" if name in dev else "train" for name in recordings}


def _sets(options: Namespace, config: Config) -> SetList:
    def relative(path: Path) -> str:
        return os.path.relpath(path.resolve(), options.output.resolve())

    parts = layout.read_split(step.require(options.split, layout.PREPARE))
    if options.fold:
        if not 1 <= options.fold <= config.split.folds:
            raise ProsodyError(f"there is no fold {options.fold}: split.folds is {config.split.folds}")
        parts = fold_parts(list(parts), config.split, options.fold)
    recordings, sets = tuple(name for name, part in parts.items() if part == options.part), {}
    for condition in layout.conditions_in(step.require(options.aligned, layout.ALIGN)):
        about, features = layout.About.read(options.aligned / condition), options.features / condition
        heard = relative(step.require(features, layout.FEATURES)) if about.has_audio and about.has_times else None
        sets[condition] = StoredSet(relative(options.aligned / condition), heard, recordings)
    for recipe, _, path in (borrowed.partition("=") for borrowed in options.borrow):
        theirs = DataFolder(Path(path))
        for dataset in theirs.own_sets:
            stored = theirs.sets[dataset.stored]
            heard = stored.features and relative(theirs.path / stored.features)
            sets[f"{recipe}/{dataset}"] = StoredSet(relative(theirs.path / stored.aligned), heard, stored.recordings)
    return SetList(sets)


def plan(options: Namespace, config: Config) -> step.Work:
    sets = _sets(options, config)
    return step.Work(lambda output: write_record(output.folder / SETS, sets), [], sets)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("split", type=Path, help="split.tsv, from prepare.sh")
    parser.add_argument("aligned", type=Path, help="from align.sh")
    parser.add_argument("features", type=Path, help="has a folder from make_features.sh for each condition with audio")
    parser.add_argument("--part", choices=layout.PARTS, required=True)
    parser.add_argument("--fold", type=int, metavar="N", help="split as this fold of the config's split.folds does")
    parser.add_argument("--borrow", action="append", default=[], metavar="RECIPE=DIR", help="add another recipe's sets")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
