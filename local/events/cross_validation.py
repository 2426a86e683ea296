"""Training a detector for each cell, and keeping what it says of the clips that it has not met."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from local.events.cells import cells
from local.events.clips import Clip
from local.events.held_out import Decision, HeldOut
from local.events.rules import by_rules
from local.events.specs import DetectorSpec
from local.events.trainer import Trainer
from local.events.units import LabelledUnits
from prosody.events.detector import NO_EVENT, Detector
from prosody.plumbing.arrays import Array


def _decisions(detector: Detector, units: LabelledUnits, rows: Array, majority: int) -> list[Decision]:
    verdicts = detector(units.samples.take(rows))
    said = np.where(verdicts.probability > detector.learned.threshold, verdicts.type, NO_EVENT)
    return [Decision(int(units.clip[row]), int(units.labels[row]), int(own), majority) for row, own in zip(rows, said)]


def _said_by_rules(clips: list[Clip], units: LabelledUnits, rows: Array, target: str) -> Iterator[tuple[str, int]]:
    by_clip = {number: by_rules(clips[number].transcript, target) for number in np.unique(units.clip[rows])}
    for row in rows:
        for name, said in by_clip[units.clip[row]].items():
            yield name, int(said[units.place[row]])


def cross_validate(trainer: Trainer, spec: DetectorSpec, network: Path) -> HeldOut:
    """`network` is a scratch file."""
    facts = [clip.facts for clip in trainer.clips]
    # A clip whose marks have no times can teach that nothing is focused, but cannot be a test of where focus is.
    is_scorable = np.array([own.timed or spec.settings.unit == "utterance" for own in facts])
    scorable_cells = [cell for cell in cells(facts, trainer.is_tested, spec) if (cell.test & is_scorable).any()]
    decisions, probes, rules = [], [], defaultdict(list)
    for number, cell in enumerate(scorable_cells, 1):
        print(f"fold {number} of {len(scorable_cells)}", flush=True)
        detector, units = trainer.train(cell.train, network)
        if not len(rows := units.rows_of(cell.test & is_scorable)):
            continue
        same_corpus = units.labels[units.rows_of(cell.train & trainer.is_tested)]
        decisions += _decisions(detector, units, rows, majority=int(np.bincount(same_corpus, minlength=1).argmax()))
        if spec.rules:
            for name, said in _said_by_rules(trainer.clips, units, rows, spec.settings.target):
                rules[name].append(said)
        if spec.probe:
            from local.events.probe import probe  # scikit-learn is slow to import

            probes.append(probe(detector, units.samples.take(units.rows_of(cell.train)), units.samples.take(rows)))
    measures = probes[0] if probes else {}
    return HeldOut(decisions, {name: float(np.mean([own[name] for own in probes])) for name in measures}, rules)
