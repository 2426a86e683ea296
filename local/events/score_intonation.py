"""Write the tables of the methods that tell a question from a statement: results.md, and the same as summary.txt.

They are tested on the recipe's own tunes, and on the acted lines that training left out.

example:
  local/events/score_intonation.sh data/clips exp/final exp/results
"""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from local.events.acted_lines import ACTED, STATEMENT, WH_QUESTION, is_held_out, kind_of
from local.events.clips import Clip, ClipFolder
from local.events.results import write_results
from prosody.acoustics.pitch import Tracks, track_audio
from prosody.events.intonation import METHODS, THRESHOLD, question_probability
from prosody.events.stored import StoredEvents
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.set_names import REFERENCE, DataSet
from prosody.scoring.intervals import bootstrap
from prosody.scoring.metrics import best_threshold
from prosody.scoring.tables import interval, table
from prosody.training.folds import assign_folds

Said = dict[str, Array]  # by method, whether it calls each clip a question
_TUNES = DataSet(REFERENCE)
_RISE, _FALLS = "Yes/No Rise", ("Fall", "Other Fall", "Upstepped Fall", "Polarity Focus")
_DESIGN_HALF = 0
_DRAWS = 1000


def _percent(is_so: Array) -> float:
    return 100 * float(is_so.mean()) if len(is_so) else np.nan


def _frames_per_word(clip: Clip, tracks: Tracks) -> float:
    voiced = np.flatnonzero(tracks.f0)
    return np.ptp(voiced) / len(clip.transcript) if len(voiced) else 0.0


def _by_duration(pace: Array, truth: Array, is_tuning: Array) -> Array:
    """The better of calling the slow clips questions, and the fast ones."""
    rules = [score > best_threshold(score[is_tuning], truth[is_tuning], "nist") for score in (pace, -pace)]
    return max(rules, key=lambda said: _percent((said == truth)[is_tuning]))


def _said(clips: Sequence[Clip], weights: Sequence[float], truth: Array, is_tuning: Array) -> Said:
    tracks = [track_audio(clip.audio) for clip in clips]
    said = {"duration only": _by_duration(np.array(list(map(_frames_per_word, clips, tracks))), truth, is_tuning)}
    for method in reversed(METHODS):  # the default last
        said[method] = np.array([question_probability(own, method, weights) > THRESHOLD for own in tracks])
    return said


def _accuracy_row(method: str, said: Array, truth: Array) -> list[object]:
    is_right = said == truth
    bounds = bootstrap(lambda rows: _percent(is_right[rows]), np.arange(len(truth)), _DRAWS)
    return [method, _percent(is_right), interval(bounds), _percent(is_right[truth]), _percent(is_right[~truth])]


def _accuracies(said: Said, truth: Array, is_counted: Array) -> str:
    majority = np.full(len(truth), truth[is_counted].sum() > is_counted.sum() / 2)
    methods = {"majority": majority, **said}
    rows = [_accuracy_row(method, own[is_counted], truth[is_counted]) for method, own in methods.items()]
    return table(("method", "accuracy", "95% interval", "of questions", "of statements"), rows)


def _shares(said: Said, kinds: Array, is_counted: Array) -> str:
    rows = []
    for kind in np.unique(kinds[is_counted]):
        is_of_kind = is_counted & (kinds == kind)
        rows.append([kind, int(is_of_kind.sum()), *(_percent(said[method][is_of_kind]) for method in METHODS)])
    return table(("% called a question", "clips", *METHODS), rows)


def _tune_sections(clips: Sequence[Clip], weights: Sequence[float]) -> list[str]:
    tunes = np.array([clip.facts.tune or "unlabelled" for clip in clips])
    is_design = np.array(assign_folds([clip.facts.speaker for clip in clips], 2)) == _DESIGN_HALF
    is_rise, is_scored = tunes == _RISE, np.isin(tunes, [_RISE, *_FALLS])
    design, reported = is_scored & is_design, is_scored & ~is_design
    if not design.any() or not reported.any():
        raise ProsodyError("each half of the speakers needs a clip whose tune is a yes/no rise or a fall")
    said = _said(clips, weights, is_rise, is_tuning=design)
    return [
        f"### Tunes: {reported.sum()} rises and falls by the reporting half of the speakers\n",
        _accuracies(said, is_rise, reported),
        _shares(said, tunes, ~is_design),
        f"### Tunes: {design.sum()} by the half that designs were chosen on\n",
        _accuracies(said, is_rise, design),
    ]


def _acted_sections(lines: Sequence[Clip], weights: Sequence[float]) -> list[str]:
    kinds, held_out = np.array(list(map(kind_of, lines))), np.array(list(map(is_held_out, lines)))
    is_question = kinds != STATEMENT
    said = _said(lines, weights, is_question, is_tuning=~held_out)
    return [
        "### Beneath a Steel Sky: yes/no questions and statements in held-out ranges of lines, by the script's marks\n",
        _accuracies(said, is_question, held_out & (kinds != WH_QUESTION)),
        _shares(said, kinds, held_out),
    ]


def plan(options: Namespace, config: Config) -> step.Work:
    folder, sets = ClipFolder(options.clips), [_TUNES, ACTED]
    card = step.require(options.model / "model.yaml", "7 (learn question intonation)")
    if not (weights := StoredEvents.read(options.model).intonation):
        raise ProsodyError(f"{options.model} has no weights for intonation; train_intonation.sh learns them")

    def make(output: step.Output) -> None:
        tunes, acted = folder.clips(_TUNES), folder.clips(ACTED)
        write_results(output.folder, [*_tune_sections(tunes, weights), *_acted_sections(acted, weights)])

    return step.Work(make, [card, *folder.files(sets)], folder.recordings(sets))


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("clips", type=Path, help="from make_clips.sh, with the recipe focus borrowed")
    parser.add_argument("model", type=Path, help="from train_intonation.sh")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
