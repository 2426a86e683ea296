"""Adapting a model to corrected transcripts."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosody.acoustics.sources import Audio, with_audio
from prosody.applying.model import Model
from prosody.features.observation import observe
from prosody.features.table import local_mean
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike, write_folder
from prosody.scoring.alignment import stretches
from prosody.scoring.compare import Comparison, compare
from prosody.scoring.metrics import Score, count
from prosody.segmenters.settings import CorrectedSettings
from prosody.segmenters.stored import NewModel
from prosody.training import correction
from prosody.training.data import Example, TrainingData, labels, observed
from prosody.transcripts.transcript import Transcript, heard_together

MIN_BOUNDARIES = 10
_KEPT_FACTS = ("threshold", "licence")
_SHORTEST_MATCH = 3  # words in a row; unrelated texts share few such runs
_NEARBY = 30  # words on each side
_MATCHING = 0.25  # the share of words in such runs that shows the same speech


def _same_speech(comparison: Comparison) -> Array:
    """Which recognised words the corrected text covers. Elsewhere, a missing boundary says nothing."""
    recognised, matched = comparison.hypothesis.words, np.zeros(len(comparison.hypothesis), bool)
    if comparison.reference.words == recognised:  # with errors, this stands in for a channel that was not recognised
        return np.full(len(recognised), not comparison.word_errors)
    for equal, _, theirs in stretches(comparison.reference.words, recognised):
        if equal and len(theirs) >= _SHORTEST_MATCH:
            matched[theirs.start : theirs.stop] = True
    before, after = (local_mean(matched.astype(float), *reach) for reach in ((_NEARBY, 0), (0, _NEARBY)))
    dense = (before + after) / 2 >= _MATCHING
    return dense & (matched | ((before > 0) & (after > 0)))


def _labelled(corrected: Sequence[Transcript], recognised: Sequence[Transcript]) -> list[Transcript]:
    comparisons = [comparison for comparison in compare(corrected, recognised) if len(comparison.truth)]
    covered = list(map(_same_speech, comparisons))
    shorter = min(sum(c.reference_words for c in comparisons), sum(len(c.hypothesis) for c in comparisons))
    if (found := sum(int(words.sum()) for words in covered)) < _MATCHING * shorter:
        raise ProsodyError(
            f"the corrected text does not match the recognised words: they have only {found} of {shorter} words in "
            "like passages; are they of the same recording?"
        )
    return [
        replace(c.hypothesis, su=c.truth.su, scored=c.truth.is_scored & words, speakers=None)
        for c, words in zip(comparisons, covered)
    ]


def adapt(
    model: Model,
    corrected: Sequence[Transcript],
    folder: PathLike,
    recognised: Sequence[Transcript] | None = None,
    audio: Audio | None = None,
    language: str | None = None,
) -> tuple[Score, Score]:
    """Write an adapted model to a new folder. Returns the scores before and, cross-validated, after.

    If the corrected text has no times, `recognised` is the recogniser's timed output for the same speech.
    """
    if Path(folder).exists() and (not Path(folder).is_dir() or any(Path(folder).iterdir())):
        raise ProsodyError(f"{folder} exists already; name a new folder")
    if recognised is not None and not any(map(len, recognised)):
        raise ProsodyError("the recognised transcript has no words")
    channels = _labelled(corrected, recognised or corrected)
    channels = with_audio(channels, audio) if audio is not None else channels
    model, language = model.for_speech(max(channels, key=len), language) if channels else (model, model.language)
    groups = [[channels[index] for index in indices] for indices in heard_together(channels)]
    examples = [Example("corrected", *pair) for group in groups for pair in zip(group, observe(group, model.norms))]
    if not examples or labels(examples).sum() < MIN_BOUNDARIES:
        raise ProsodyError(f"adapting needs at least {MIN_BOUNDARIES} sentence ends; is the transcript punctuated?")
    settings = CorrectedSettings(model.card["segmenter"], threshold := model.threshold(None))
    with write_folder(folder) as partial:
        new = NewModel(partial, f"adapted{len(model.parts)}")
        new_names = {settings.base: new.take_in(model.folder, model.card)}
        part, after = correction.fit(
            settings, model.parts, TrainingData(examples, [], model.norms, partial), new.own_folder()
        )
        facts = {"language": language} | {key: model.card[key] for key in _KEPT_FACTS if key in model.card}
        facts["trained_on"] = [*model.card["trained_on"], {"data": "the user's corrected transcripts"}]
        new.finish(part, new_names, model.norms, facts)
    if not part.learned.variance:
        logging.getLogger("prosody").warning("no correction helped in cross-validation, so %s makes none", folder)
    before, truth = observed(examples, model.segmenter.posteriors), labels(examples)
    return count(truth, before > threshold), count(truth, after > threshold)
