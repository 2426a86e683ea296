"""Gather trained detectors into one folder for `prosody annotate --events`. Those without `use_as` add nothing.

example:
  local/events/collect_detectors.sh exp/accent exp/phrase exp/final
"""

import sys
from argparse import Namespace
from pathlib import Path

from local.events.held_out import held_out_file
from prosody.events.stored import StoredEvents
from prosody.recipe import step
from prosody.recipe.config import Config


def plan(options: Namespace, config: Config) -> step.Work:
    models = [folder for folder in options.detectors if (folder / "model.yaml").exists()]
    only_tested = [held_out_file(folder) for folder in options.detectors if folder not in models]

    def make(output: step.Output) -> None:
        StoredEvents.joined(map(StoredEvents.read, models)).write(output.folder)

    return step.Work(make, [*(folder / "model.yaml" for folder in models), *only_tested])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("detectors", type=Path, nargs="+", help="from train_detector.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
