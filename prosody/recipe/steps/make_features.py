"""Measure pitch, energy and pauses in the audio of one condition's inputs. This step never sees the labels.

example:
  steps/make_features.sh --nj 4 data/aligned/ref/inputs.jsonl.gz data/features/ref
"""

import shutil
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from prosody.recipe import layout, step
from prosody.recipe.batches import batches
from prosody.recipe.config import Config
from prosody.recipe.cuts import read_cuts
from prosody.recipe.observing import write_heard
from prosody.transcripts.transcript import Transcript

_HEARD = "heard.npz"


def _listen(inputs: list[Transcript], folder: Path) -> None:
    write_heard(folder / _HEARD, inputs)


def _join(output: step.Output) -> None:
    for shard in output.shards:
        shutil.copy(shard / _HEARD, output.folder / f"{shard.name}.npz")


def plan(options: Namespace, config: Config) -> step.Work:
    inputs = step.require(options.inputs / layout.INPUTS if options.inputs.is_dir() else options.inputs, layout.ALIGN)

    def shards() -> step.Shards:
        return {name: partial(_listen, group) for name, group in batches(read_cuts(inputs)).items()}

    return step.Work(_join, [inputs], shards=shards)


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("inputs", type=Path, help="a condition's inputs.jsonl.gz, from align.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
