"""Make focus rare in running speech, which is the config's `tune_on` without its test part.

The output is a model with the calibrated detector. Its results.md has how often the test part's words are marked, and
the recall that is left, for which the detector is trained and calibrated again without the clips that it is tested on.

example:
  local/events/calibrate_focus.sh data/clips exp/accent exp/focus exp/calibrated
"""

import sys
from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from local.events.clips import Clip, ClipFolder
from local.events.emphasis import marked_words, word_cells
from local.events.running_speech import UNWEIGHTED, Heard, calibrated, marks_of, unlabelled
from local.events.specs import DetectorSpec, detector_specs
from prosody.applying.model import load_model
from prosody.events.annotate import Events
from prosody.events.detector import Detector
from prosody.events.stored import StoredEvents
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.records import changed
from prosody.recipe import step
from prosody.recipe.config import Config
from prosody.recipe.set_names import DataSet
from prosody.scoring.intervals import bootstrap
from prosody.scoring.tables import interval, table

_DRAWS = 200
_RATES = ("speech", "words", "accent", "focus", "function words with focus", "focus without the limit")
_RECALL = ("corpus", "words", "emphasised", "recall", "95% interval", "precision")


class _Calibrator:
    def __init__(self, folder: ClipFolder, datasets: tuple[DataSet, ...], accent: Path, focus: Path) -> None:
        self.events = Events(accent, focus)
        if missing := {"accent", "focus"} - set(self.events.detectors):
            raise ProsodyError(f"neither {accent} nor {focus} has a detector with use_as: {missing.pop()}")
        self._frames_of = cache(self.events.frames_of)  # a recording's versions share their audio
        self._clips = {dataset: folder.clips(dataset) for dataset in datasets}
        self._tuning = [self._heard([c for c in clips if c.facts.part != "test"]) for clips in self._clips.values()]

    def _heard(self, clips: list[Clip]) -> list[Heard]:
        """In the sentences that `annotate` would find."""
        model = load_model()
        return [Heard(model.segment([unlabelled(clip.transcript)])[0], self._frames_of(clip.audio)) for clip in clips]

    def use(self, detector: Detector) -> None:
        """Calibrate a focus detector, and mark with it from here on."""
        self.events.detectors["focus"], detector.learned = detector, UNWEIGHTED
        detector.learned = calibrated([marks_of(self.events, speech) for speech in self._tuning])

    def rates(self) -> Iterator[list[object]]:
        for dataset, clips in self._clips.items():
            if tested := [clip for clip in clips if clip.facts.part == "test"]:
                said = marks_of(self.events, self._heard(tested))
                unlimited = said.focus_prob > self.events.detectors["focus"].learned.threshold
                shares = [said.accent, said.focus, said.focus[said.is_function_word], unlimited]
                yield [str(dataset), len(said.focus), *(100 * own.mean() for own in shares)]

    def recall(self, folder: ClipFolder, spec: DetectorSpec, seed: int, network: Path) -> Iterator[list[object]]:
        from local.events.trainer import Trainer  # imports torch, which a step with nothing to do should not wait for

        trainer = Trainer(folder, spec, None, seed)
        for corpus in sorted({clip.facts.corpus for clip in trainer.clips}):
            by_clip = []
            for cell in word_cells(trainer.clips, corpus):
                self.use(trainer.train(cell.train, network)[0])
                by_clip += [self._truth_and_marks(trainer.clips[number]) for number in np.flatnonzero(cell.test)]
            if by_clip:
                yield _recall_row(corpus, by_clip)

    def _truth_and_marks(self, clip: Clip) -> tuple[Array, Array]:
        words = marked_words(clip)
        said = marks_of(self.events, [Heard(unlabelled(words), self._frames_of(clip.audio))])
        return (words.annotations or {})["focus"], said.focus


def _recall_row(corpus: str, by_clip: list[tuple[Array, Array]]) -> list[object]:
    truth, said = map(np.concatenate, zip(*by_clip))
    clips = np.repeat(np.arange(len(by_clip)), [len(own) for own, _ in by_clip])
    is_found = said[truth]
    bounds = bootstrap(lambda rows: 100 * is_found[rows].mean(), clips[truth], _DRAWS)
    return [corpus, len(truth), len(is_found), 100 * is_found.mean(), interval(bounds), 100 * truth[said].mean()]


def plan(options: Namespace, config: Config) -> step.Work:
    folder, spec = ClipFolder(options.clips), detector_specs(config).get(options.focus.resolve().name)
    if spec is None:
        raise ProsodyError(f"the config has no detector with the name of {options.focus}")
    cards = [step.require(model / "model.yaml", "7 (train the detectors)") for model in (options.accent, options.focus)]

    def make(output: step.Output) -> None:
        calibrator = _Calibrator(folder, config.tune_on, options.accent, options.focus)
        calibrator.use(detector := calibrator.events.detectors["focus"])
        trained = StoredEvents.read(options.focus)
        stored = trained.detectors["focus"]._replace(learned=detector.learned)
        StoredEvents([*trained.trained_on, *folder.credits(config.tune_on)], {"focus": stored}).write(output.folder)
        rates = table(_RATES, list(calibrator.rates()))
        recall = table(_RECALL, list(calibrator.recall(folder, spec, config.seed, output.scratch / "network.onnx")))
        text = f"### Percent of words marked in running speech\n\n{rates}\n### Focus per word, calibrated\n\n{recall}"
        (output.folder / "results.md").write_text(text, "utf-8")

    datasets = [*config.tune_on, *spec.datasets]
    return step.Work(make, [*cards, *folder.files(datasets)], [changed(spec, table=""), config.tune_on, config.seed])


def main() -> int:
    parser = step.parser_for(__doc__)
    parser.add_argument("clips", type=Path, help="from make_clips.sh")
    parser.add_argument("accent", type=Path, help="from train_detector.sh, with use_as: accent")
    parser.add_argument("focus", type=Path, help="from train_detector.sh, with use_as: focus")
    return step.run(parser, plan)


if __name__ == "__main__":
    sys.exit(main())
