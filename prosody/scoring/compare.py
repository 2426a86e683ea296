"""Scoring a hypothesis against a reference, whose words may differ."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from prosody.formats.rows import concatenate
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.scoring.alignment import ends_and_errors, with_reference_labels
from prosody.scoring.disfluencies import label_scores
from prosody.scoring.metrics import Score, count, total
from prosody.scoring.pairing import pair_channels
from prosody.transcripts.given import Transcripts, listed
from prosody.transcripts.labels import COLUMNS
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import labelled_by_marks, split_marks, without_non_words

CAPITAL = "capital inside a sentence"


@dataclass(frozen=True)
class Comparison:
    """One channel. `truth` has the hypothesis' words with the reference's labels; where nothing was
    recognised, both have the reference's words, and all its boundaries are missed."""

    truth: Transcript
    hypothesis: Transcript
    reference: Transcript
    word_errors: int = 0

    @property
    def reference_words(self) -> int:
        return len(self.reference)

    def score(self, chosen: Array | bool = True) -> Score:
        kept = self.truth.is_scored & chosen
        return count(self.truth.units[kept], self.hypothesis.units[kept])


def _compared(reference: Transcript, hypothesis: Transcript | None) -> Comparison:
    if not hypothesis:
        return Comparison(
            reference, replace(reference, su=None, su_prob=None, text=None, annotations=None), reference, len(reference)
        )
    if reference.words == hypothesis.words:
        return Comparison(reference, hypothesis, reference)
    ends, errors = ends_and_errors(reference.words, hypothesis.words)
    truth = with_reference_labels(hypothesis, reference, ends)
    if reference.speakers:
        owner = np.searchsorted(ends, np.arange(len(hypothesis))).clip(max=len(reference) - 1)
        truth = replace(truth, speakers=[reference.speakers[row] for row in owner.tolist()])
    return Comparison(truth, hypothesis, reference, errors)


def compare(references: Sequence[Transcript], hypotheses: Sequence[Transcript]) -> list[Comparison]:
    """Either side may be punctuated words. Plain text, which has no ids, stands for all the other's channels."""
    references, hypotheses = (
        [without_non_words(labelled_by_marks(t)) for t in side] for side in (references, hypotheses)
    )
    pairs = pair_channels(references, hypotheses)
    if references and hypotheses and all(hypothesis is None for _, hypothesis in pairs):
        if min(len(references), len(hypotheses)) > 1:
            raise ProsodyError(
                f"the reference ({references[0].recording}, ...) and the hypothesis ({hypotheses[0].recording}, ...) "
                "have no recording and channel in common"
            )
        return [_compared(concatenate(list(references)), concatenate(list(hypotheses)))]
    paired = {id(hypothesis) for _, hypothesis in pairs}
    if extra := [hypothesis for hypothesis in hypotheses if id(hypothesis) not in paired and len(hypothesis)]:
        raise ProsodyError(f"the reference has no recording {extra[0].recording} with a channel {extra[0].channel}")
    return [_compared(*pair) for pair in pairs]


def overall(comparisons: Sequence[Comparison]) -> Score:
    words = [Score(reference_words=c.reference_words, word_errors=c.word_errors) for c in comparisons]
    return total([*(comparison.score() for comparison in comparisons), *words])


def by_label(comparisons: Sequence[Comparison]) -> dict[str, Score]:
    """Fillers and edits, as far as the reference has them."""
    labels = [name for name in COLUMNS if any(name in (c.reference.annotations or {}) for c in comparisons)]
    channels = [label_scores(c.reference, c.hypothesis, labels) for c in comparisons] if labels else []
    return dict(zip(labels, map(total, zip(*channels))))


def score(references: Transcripts, hypotheses: Transcripts, label: str | None = None) -> Score:
    """BER, NIST error, precision, recall, F, DSER and WER, as attributes in percent. They are of sentence ends,
    unless a `label` is named: `filler` or `edit`."""
    comparisons = compare(listed(references, "references"), listed(hypotheses, "hypotheses"))
    if label is None:
        return overall(comparisons)
    if label not in (scores := by_label(comparisons)):
        raise ProsodyError(f"the reference has no label {label}; it has {', '.join(scores) or 'none'}")
    return scores[label]


def decisions(comparisons: Sequence[Comparison]) -> tuple[Array, Array]:
    """Whether each scored word ends a unit in the reference, and in the hypothesis."""
    pairs = [np.stack([c.truth.boundaries, c.hypothesis.boundaries])[:, c.truth.is_scored] for c in comparisons]
    truth, said = np.hstack([np.zeros((2, 0), bool), *pairs])
    return truth, said


def by_speaker(comparisons: Sequence[Comparison]) -> dict[str, Score]:
    """A channel without speaker labels counts as one speaker."""
    scores: dict[str, Score] = defaultdict(Score)
    for comparison in comparisons:
        names = np.array(comparison.truth.speakers or comparison.hypothesis.speakers or [""] * len(comparison.truth))
        for name in np.unique(names).tolist():
            scores[name or " ".join(comparison.truth.key)] += comparison.score(names == name)
    return dict(sorted(scores.items(), key=lambda item: -item[1].words))


def mark_decisions(comparisons: Sequence[Comparison]) -> dict[str, Array]:
    """For each unit type, and for commas and capitals if both sides have display forms: a row of where the reference
    has it, and one of where the hypothesis does."""
    found: dict[str, list[Array]] = defaultdict(list)
    for comparison in comparisons:
        truth, hypothesis = comparison.truth, comparison.hypothesis
        typed = truth.is_scored & (truth.units != Unit.UNTYPED)
        for unit in (Unit.STATEMENT, Unit.QUESTION, Unit.INCOMPLETE, Unit.BACKCHANNEL):
            found[unit.name.lower()].append(np.stack([truth.units, hypothesis.units])[:, typed] == unit)
        if truth.text and hypothesis.text:
            inside = ~np.append(True, (truth.boundaries | hypothesis.boundaries)[:-1]) & truth.is_scored
            sides = [list(map(split_marks, side)) for side in (truth.text, hypothesis.text)]
            found["comma"].append(np.array([["," in marks for _, marks in side] for side in sides])[:, truth.is_scored])
            found[CAPITAL].append(np.array([[bare != bare.lower() for bare, _ in side] for side in sides])[:, inside])
    return {name: np.hstack(parts) for name, parts in found.items()}


def by_mark(comparisons: Sequence[Comparison]) -> dict[str, Score]:
    """The scores of those marks that the reference has."""
    return {name: count(*sides) for name, sides in mark_decisions(comparisons).items() if sides[0].any()}
