"""Learn how long words and phones usually last, from the inputs of the config's `train_on`.

example:
  steps/train_norms.sh data/train data/norms
"""

import sys
from argparse import Namespace
from pathlib import Path

from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.datasets import DataFolder
from prosody.training.norms import fit_norms


def plan(options: Namespace, config: Config) -> step.Work:
    train, sets = DataFolder(options.train), config.train_on

    def make(output: step.Output) -> None:
        fit_norms(channel for dataset in sets for channel in train.inputs(dataset)).save(output.folder)

    return step.Work(make, train.files(sets), train.recordings(sets))


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("train", type=Path, help="from make_subset.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
