"""Train a Kaldi GMM of letters from a flat start, as the config's `gmm` says, and check its alignments.

An aligner sees no labels, so it learns from all the audio. A recogniser must not hear its test: give it --train-only.

example:
  steps/train_gmm.sh data/prepared exp/gmm
"""

import sys
from argparse import Namespace
from pathlib import Path

from prosody.recipe import layout, step
from prosody.recipe.config import Config

_CHECKED_CLIPS = 300


def plan(options: Namespace, config: Config) -> step.Work:
    prepared, parts = options.prepared, ("train",) if options.train_only else layout.PARTS

    def make(output: step.Output) -> None:
        from prosody.recipe.clips import alignment_quality, spoken_clips
        from prosody.recognisers import kaldi

        clips = spoken_clips(prepared, parts)
        kaldi.train(clips, list(config.gmm.digraphs), config.gmm.triphones, config.gmm.noise_floor, output.folder)
        sample = kaldi.align(clips[:: len(clips) // _CHECKED_CLIPS + 1], output.folder)
        (output.folder / "results.md").write_text(alignment_quality(sample), "utf-8")

    files = [step.require(path, layout.PREPARE) for path in (layout.prepared_cuts(prepared), prepared / layout.SPLIT)]
    return step.Work(make, files, [config.gmm, parts])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("prepared", type=Path, help="from prepare.sh")
    parser.add_argument("--train-only", action="store_true", help="leave out the development and test audio")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
