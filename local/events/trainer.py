"""A detector's data, and training on any part of it."""

from pathlib import Path

import numpy as np

from local.events.clips import Clip, ClipFolder
from local.events.specs import DetectorSpec
from local.events.units import LabelledUnits, labelled_units, utterance_label
from prosody.events.detector import NO_EVENT, Detector
from prosody.events.inputs import cascade_samples
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.training.detectors import train_detector

_FEWEST_CLASSES = 2


def _clips_of(folder: ClipFolder, spec: DetectorSpec) -> tuple[list[Clip], Array]:
    """Each clip once, though data sets may overlap, and whether it is tested on. A split's test part is there only to
    be tested on."""
    clips, tested = {}, set()
    for dataset in spec.datasets:
        for clip in folder.clips(dataset):
            if clip.facts.part == "test" and not (spec.hold_out == "test" and dataset in spec.test_on):
                continue
            key = dataset.stored, clip.transcript.key
            clips[key] = clip
            if dataset in spec.test_on:
                tested.add(key)
    return list(clips.values()), np.array([key in tested for key in clips])


class Trainer:
    """`below` is a cascade's detector of syllables, which is first trained on the same part of the data."""

    def __init__(self, folder: ClipFolder, spec: DetectorSpec, below: DetectorSpec | None, seed: int) -> None:
        self._spec, self._below, self._seed = spec, below, seed
        self.clips, self.is_tested = _clips_of(folder, spec)
        settings = (below or spec).settings
        self._units = labelled_units(self.clips, below or spec, seed)
        if not (self._units.labels > NO_EVENT).any():
            raise ProsodyError(f"there are no {settings.target} labels in {', '.join(map(str, spec.datasets))}")

    def _repeated(self, units: LabelledUnits, rows: Array, spec: DetectorSpec) -> Array:
        """Each row as often as its corpus counts, but a copy at most once. Fractions are rounded by chance."""
        by_clip = np.array([spec.repeat.get(clip.facts.corpus, 1) for clip in self.clips])
        chance = np.random.default_rng(self._seed).random(len(rows))
        counts = by_clip[units.clip[rows]]
        counts = np.where(units.is_copy[rows], np.minimum(counts, 1), counts)
        return np.repeat(rows, (counts + chance).astype(int))

    def _fitted(self, units: LabelledUnits, is_trained_on: Array, spec: DetectorSpec, network: Path) -> Detector:
        rows = self._repeated(units, units.rows_of(is_trained_on, with_copies=True), spec)
        if len(np.unique(units.labels[rows])) < _FEWEST_CLASSES:
            raise ProsodyError(
                f"the training data needs units both with and without the label {spec.settings.target}; "
                f"check the labels, and that there is more than one {spec.hold_out} to hold out"
            )
        classes = int(units.labels.max()) + 1
        return train_detector(units.samples.take(rows), units.labels[rows], classes, spec.settings, self._seed, network)

    def _utterances(self, of_syllables: Detector) -> LabelledUnits:
        verdicts = of_syllables(self._units.samples)
        numbers, sizes = np.unique(self._units.clip, return_counts=True)
        labels = np.array([utterance_label(self.clips[number]) for number in numbers])
        samples = cascade_samples(verdicts.probability, verdicts.hidden, sizes.tolist())
        return LabelledUnits(samples, labels, numbers, np.zeros_like(numbers), np.zeros(len(numbers), bool))

    def train(self, is_trained_on: Array, network: Path) -> tuple[Detector, LabelledUnits]:
        """The detector, whose `network` is written, and the units of all clips as it takes them."""
        units, is_trained_on = self._units, is_trained_on & [clip.facts.part != "test" for clip in self.clips]
        if self._below:
            units = self._utterances(self._fitted(units, is_trained_on, self._below, network))
        return self._fitted(units, is_trained_on, self._spec, network), units
