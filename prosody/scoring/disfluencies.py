"""Scoring fillers and edits as md-eval's word coverage does: by the reference's words that they cover."""

from collections.abc import Sequence

import numpy as np

from prosody.formats.disfluencies import labelled
from prosody.plumbing.arrays import Array
from prosody.scoring.alignment import stretches
from prosody.scoring.metrics import Score, count
from prosody.transcripts.transcript import Transcript

_NEVER_SPLIT = ("mm-hmm", "uh-huh", "um-hmm")


def _is_hyphenated(word: str) -> bool:
    """md-eval counts such a word as two."""
    return "-" in word[1:-1] and word.lower() not in _NEVER_SPLIT


def _on_reference_words(reference: Transcript, hypothesis: Transcript, labels: Sequence[str]) -> Array:
    """A row for each label. A word that was not recognised is covered if those on both sides of it are."""
    said = np.array([labelled(hypothesis, label) for label in labels])
    covered, padded = np.zeros((len(labels), len(reference)), bool), np.pad(said, ((0, 0), (1, 1)))
    for _, ours, theirs in stretches(reference.words, hypothesis.words):
        if ours and theirs:
            places = theirs.start + (2 * np.arange(len(ours)) + 1) * len(theirs) // (2 * len(ours))
            covered[:, ours.start : ours.stop] = said[:, places]
        elif ours:
            covered[:, ours.start : ours.stop] = padded[:, theirs.start : theirs.start + 2].all(axis=1, keepdims=True)
    return covered


def label_scores(reference: Transcript, hypothesis: Transcript, labels: Sequence[str]) -> list[Score]:
    """Of one channel. A transcript that lacks a label has it on no word."""
    covered = _on_reference_words(reference, hypothesis, labels)
    parts = np.array([1 + _is_hyphenated(word) for word in reference.words], int)
    rows = np.repeat(np.arange(len(reference)), parts * reference.is_scored)
    return [count(labelled(reference, label)[rows], said[rows]) for label, said in zip(labels, covered)]
