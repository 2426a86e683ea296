"""Learn the few weights with which the method `tail` tells a question from a statement.

They are learned from the acted lines of focus/ref:steel_sky, and never from the tunes, which are non-commercial.

example:
  local/events/train_intonation.sh data/clips exp/final
"""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from local.events.acted_lines import ACTED, CREDIT, STATEMENT, WH_QUESTION, is_held_out, kind_of
from local.events.clips import Clip, ClipFolder
from prosody.acoustics.pitch import track_audio
from prosody.acoustics.tail import NAMES
from prosody.events.intonation import final_measures, tail_inputs
from prosody.events.stored import StoredEvents
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.logistic import fit_offsets, logit
from prosody.recipe import step
from prosody.recipe.config import Config

_PRIOR = -0.5  # log-odds of a question before listening
_WEIGHT_VARIANCE, _BIAS_VARIANCE = 0.1, 10.0


def _weights(lines: Sequence[Clip]) -> list[float]:
    """Wh-questions fall like statements, so they are left out. The corpus' own share of questions is taken out."""
    lines = [line for line in lines if kind_of(line) != WH_QUESTION and not is_held_out(line)]
    measures = np.array([final_measures(track_audio(line.audio)) for line in lines]).reshape(-1, len(NAMES))
    has_voice = ~np.isnan(measures).any(axis=1)
    is_question = np.array([kind_of(line) != STATEMENT for line in lines], bool)[has_voice]
    if is_question.all() or not is_question.any():
        raise ProsodyError(f"{ACTED} needs both yes/no questions and statements to learn from")
    corpus_odds = np.full(len(is_question), logit(is_question.mean()))
    variances = np.array([_WEIGHT_VARIANCE] * len(NAMES) + [_BIAS_VARIANCE])
    *weights, bias = fit_offsets(tail_inputs(measures[has_voice]), corpus_odds, is_question, variances)
    return np.round([*weights, bias + _PRIOR], 4).tolist()


def plan(options: Namespace, config: Config) -> step.Work:
    folder = ClipFolder(options.clips)

    def make(output: step.Output) -> None:
        StoredEvents([CREDIT], intonation=_weights(folder.clips(ACTED))).write(output.folder)

    return step.Work(make, folder.files([ACTED]), folder.recordings([ACTED]))


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("clips", type=Path, help="from make_clips.sh, with the recipe focus borrowed")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
