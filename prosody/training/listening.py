"""Fitting the few weights that audio gets on top of another model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from prosody.listener.loading import load_listener
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import fit_offsets, logit, sigmoid
from prosody.segmenters.listening import Listening, ListeningLearned, Offsets, has_audio
from prosody.segmenters.settings import ListeningSettings
from prosody.text.display import display_forms
from prosody.training.data import Example, TrainingData, gather, observed
from prosody.transcripts.transcript import Unit

_TEACHERS_SHARE = 0.5  # of a target
_FEWEST_WORDS = 30  # Whisper takes as long over a few words as over half a minute


def _fit(inputs: Array, base: Array, truth: Array, variance: float) -> Offsets:
    """The slope and offset that fit these recordings best are found too, and then dropped: they belong to the
    corpus, not to its audio. Inputs are centred where the model below is unsure, so that they move no average."""
    doubt = (sigmoid(base) * sigmoid(-base))[:, None]
    centre = np.nansum(inputs * doubt, axis=0) / np.where(np.isnan(inputs), 0, doubt).sum(axis=0).clip(1e-9)
    design = np.column_stack([np.nan_to_num(inputs - centre), base, np.ones(len(base))])
    *weights, extra_slope, _ = fit_offsets(design, base, truth, np.append(np.full(inputs.shape[1], variance), [1, 1]))
    return Offsets(tuple(centre.round(4).tolist()), tuple((np.array(weights) / (1 + extra_slope)).round(4).tolist()))


def _fit_questions(part: Listening, heard: Sequence[Example]) -> Offsets | None:
    """A clip's last word counts here, since its type is known."""
    marked = (part.base.marks(example.observation) for example in heard)
    if not (odds := [marks.question_odds for marks in marked if marks and marks.question_odds is not None]):
        return None
    units = np.concatenate([example.reference.units for example in heard])
    inputs = np.concatenate([part.question_inputs(example.observation) for example in heard])
    rows = (units == Unit.STATEMENT) | (units == Unit.QUESTION)
    return _fit(inputs[rows], np.concatenate(odds)[rows], units[rows] == Unit.QUESTION, part.settings.variance)


def _targets(part: Listening, example: Example, language: str) -> Array:
    """A book's marks say little of where its reader ends a sentence; a teacher hears that."""
    reference, listener = example.reference, load_listener(part.settings.teacher)
    if not listener or len(reference) < _FEWEST_WORDS or not reference.audio:
        return reference.boundaries
    shown = replace(reference, text=display_forms(example.observation.tokens, reference.units, language))
    taught = listener.hear(shown, language).probability(part.base.posteriors(example.observation))
    return _TEACHERS_SHARE * taught + (1 - _TEACHERS_SHARE) * reference.boundaries


def train(settings: ListeningSettings, parts: Mapping[str, Any], data: TrainingData, folder: Path) -> Listening:
    part = Listening(settings, parts)
    if heard := [e for e in data.train if has_audio(e.observation) and e.reference.su is not None]:
        odds = logit(observed(heard, part.base.posteriors))
        targets = gather(heard, lambda example: _targets(part, example, data.language))
        boundary = _fit(observed(heard, part.boundary_inputs), odds, targets, settings.variance)
        part.learned = ListeningLearned(boundary, _fit_questions(part, heard))
    return part
