"""Cross-validation that holds out speakers and sentences together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from local.events.facts import Facts
from local.events.specs import DetectorSpec
from prosody.plumbing.arrays import Array
from prosody.training.folds import NO_FOLD, assign_folds


class Cell(NamedTuple):
    """Whether each clip is trained on, and whether it is tested on."""

    train: Array
    test: Array


def _groups(facts: Sequence[Facts], is_tested: Array, fact: str, count: int) -> Array:
    values = [getattr(own, fact) if tested else None for own, tested in zip(facts, is_tested)]
    return np.array(assign_folds(values, count))


def cells(facts: Sequence[Facts], is_tested: Array, spec: DetectorSpec) -> Iterator[Cell]:
    """Speaker group i is tested on the sentence groups i + `spec.cells`, by a model that has met neither.
    A clip that is never tested is always trained on. A part of the corpus' split is a single cell."""
    if spec.hold_out in ("dev", "test"):
        is_held_out = is_tested & np.array([own.part == spec.hold_out for own in facts])
        yield Cell(train=~is_held_out, test=is_held_out)
        return
    speaker_groups, sentence_groups = spec.folds
    speakers = _groups(facts, is_tested, spec.hold_out, speaker_groups)
    sentences = _groups(facts, is_tested, "sentence", sentence_groups)
    for speaker in range(speakers.max() + 1):
        has_speaker = speakers == speaker
        if (sentences == NO_FOLD).all():
            yield Cell(train=~has_speaker, test=has_speaker)
            continue
        for sentence in sorted({(speaker + offset) % sentence_groups for offset in spec.cells}):
            has_sentence = sentences == sentence
            yield Cell(train=~has_speaker & ~has_sentence, test=has_speaker & has_sentence)
