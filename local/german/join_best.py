"""Write a system's best paths with their compounds joined, as cuts.jsonl.gz for align.sh.

example:
  local/german/join_best.sh exp/compounds exp/systems/frequency data/decoded/asr
"""

import sys
from argparse import Namespace
from pathlib import Path

from local.german.folders import System, compound_model_card, system_files
from prosody.compounds.model import Compounds
from prosody.lattice.jobs import best_paths
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.cuts import CUTS, write_cuts


def plan(options: Namespace, config: Config) -> step.Work:
    def make(output: step.Output) -> None:
        model, system = Compounds(options.compounds), System.read(options.system)
        write_cuts(output.folder / CUTS, map(model.join, best_paths(system.lattices, system.symbols)))

    return step.Work(make, [compound_model_card(options.compounds), *system_files(options.system)])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("compounds", type=Path, help="from train_compounds.sh")
    parser.add_argument("system", type=Path, help="from decode_system.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
