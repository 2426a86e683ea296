"""From a segmenter's probabilities to sentence units and display forms."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from prosody.applying.input_marks import OwnMarks, TrackRecord, shown_among_marks
from prosody.features.observation import Observation
from prosody.languages import Language
from prosody.listener.evidence import Heard
from prosody.plumbing.arrays import Array
from prosody.segmenters.base import Segmenter
from prosody.text.display import display_forms, mark_of, shown_non_word
from prosody.text.limits import best_cuts
from prosody.transcripts.labels import Marks
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import MARKS, split_marks, without_pronunciation

_INSIDE_A_NAME = 0.01  # the factor on a boundary's probability


@dataclass(frozen=True)
class Verdicts:
    """All that is known of each real word before the threshold is applied. `written` has the input's marks."""

    written: list[str]
    probability: Array
    types: Array
    commas: Array
    spellings: list[str]
    own_units: Array
    is_absurd: Array
    trusted: Array
    may_change: Array  # the input's comma, stop or question mark, or the lack of one
    label_probabilities: Array  # a column for each of `labels`
    labels: tuple[str, ...]
    weighs_marks: bool

    def _columns(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self) if own.name not in ("labels", "weighs_marks")}

    def __getitem__(self, words: slice) -> "Verdicts":
        return replace(self, **{name: values[words] for name, values in self._columns().items()})

    def __add__(self, later: "Verdicts") -> "Verdicts":
        theirs = later._columns()
        joined: dict[str, Any] = {
            name: values + theirs[name] if isinstance(values, list) else np.concatenate([values, theirs[name]])
            for name, values in self._columns().items()
        }
        return replace(later, **joined)

    def __len__(self) -> int:
        return len(self.written)


def judge(
    segmenter: Segmenter,
    observation: Observation,
    written: list[str],
    goes_on: Array,
    rules: Language | None,
    earlier: TrackRecord,
    heard: Heard | None = None,
) -> Verdicts:
    """Where a name `goes_on`, a sentence hardly ends. With `rules` to read them by, the input's marks are evidence."""
    size = len(observation)
    marks = (segmenter.marks(observation.certain) if size else None) or Marks(np.full(size, Unit.STATEMENT))
    if observation.unheard and (with_audio := segmenter.marks(observation)):  # a short question may show only there
        marks = replace(marks, types=with_audio.types, question_odds=with_audio.question_odds)
    probability = segmenter.posteriors(observation.certain)
    if heard:
        probability, marks = heard.probability(probability), heard.marks(marks)
    probability = probability * np.where(goes_on, _INSIDE_A_NAME, 1)
    own_units, (is_absurd, trusted, may_change) = np.zeros(size, np.int8), np.zeros((3, size), bool)
    if own := rules and OwnMarks.weigh(written, probability, rules, earlier):
        probability, marks = own.weighed(probability), own.weighed_marks(marks)
        own_units, is_absurd, trusted = own.units, own.is_absurd, own.trusted
        may_change = own.may_change & (marks.comma_odds is not None)
    commas = marks.commas & ~goes_on
    spellings = marks.spellings or [""] * size
    columns = np.array(list(marks.columns.values())).reshape(len(marks.columns), size).T
    per_word = probability, marks.types, commas, spellings, own_units, is_absurd, trusted, may_change, columns
    return Verdicts(written, *per_word, tuple(marks.columns), bool(own))


def _with_our_marks(verdicts: Verdicts, units: Array) -> list[str]:
    """The input's words, with our commas and question marks where its own may change and no sentence end moves."""
    written = list(verdicts.written)
    for at in np.flatnonzero(verdicts.may_change & ((units > 0) == (verdicts.own_units > 0))).tolist():
        word = without_pronunciation(written[at].strip())
        written[at] = word.removesuffix(split_marks(word)[1]) + mark_of(units[at], verdicts.commas[at])
    return written


def _shown(verdicts: Verdicts, units: Array, rules: Language) -> list[str]:
    own = (verdicts.own_units, verdicts.trusted) if verdicts.weighs_marks else (None, None)
    return display_forms(_with_our_marks(verdicts, units), units, rules.code, verdicts.commas, verdicts.spellings, *own)


def within_limits(result: Transcript, max_seconds: float | None, max_chars: int | None) -> Array:
    """The units, with further ones where a sentence is too long."""
    units, probability = result.units.copy(), np.asarray(result.su_prob)
    for first, stop in result.spans():
        times = result.start[first:stop], result.end[first:stop]
        for cut in best_cuts(probability[first:stop], result.display[first:stop], times, max_seconds, max_chars):
            units[first + cut - 1] = Unit.INCOMPLETE
    return units


def punctuated(
    spoken: Transcript,
    verdicts: Verdicts,
    threshold: float,
    rules: Language,
    max_seconds: float | None = None,
    max_chars: int | None = None,
) -> Transcript:
    """Real words with their units and display forms. The last word always ends a sentence."""
    ends = verdicts.probability > threshold
    ends[-1:] = True
    units = np.where(ends, verdicts.types, Unit.NONE).astype(np.int8)
    result = replace(spoken, su=units, su_prob=verdicts.probability, text=_shown(verdicts, units, rules), scored=None)
    if not max_seconds and not max_chars:
        return result
    # A cut adds a full stop, so every piece is measured without its last mark.
    unmarked = [text[:-1] if unit else text for text, unit in zip(result.display, ends.tolist())]
    units = within_limits(replace(result, text=unmarked), max_seconds, max_chars and max(max_chars - 1, 1))
    return replace(result, su=units, text=_shown(verdicts, units, rules))


def _return_marks_to_tags(whole: Transcript, text: list[str], units: Array, probability: Array) -> None:
    """In `we met [inaudible].` the sentence ends after the tag, as it did in the input."""
    last_word = None
    for row, word in enumerate(whole.words):
        bare, marks = split_marks(word)
        if bare:
            last_word = row if not marks.strip() else None
        elif last_word is not None and marks and text[row] and any(map(str.isalnum, word)):
            unmarked = text[last_word].rstrip(MARKS)
            text[last_word], text[row] = unmarked, text[row] + text[last_word][len(unmarked) :]
            for column in (units, probability):
                column[last_word], column[row] = 0, column[last_word]
            last_word = None


def with_labels(whole: Transcript, rows: Array, verdicts: Verdicts) -> Transcript:
    """With an annotation for each further label that the model has, and one for its probability."""
    annotations = dict(whole.annotations or {})
    for name, found in zip(verdicts.labels, verdicts.label_probabilities.T):
        probability = np.zeros(len(whole))
        probability[rows] = found
        annotations |= {name: probability > 0.5, f"{name}_prob": probability}
    return replace(whole, annotations=annotations or None)


def with_non_words(whole: Transcript, rows: Sequence[int] | Array, spoken: Transcript, keeps_marks: bool) -> Transcript:
    """Put the result for the real words, which are at `rows`, back among the non-words."""
    if len(rows) == len(whole):
        return spoken
    units, probability = np.zeros(len(whole), np.int8), np.zeros(len(whole))
    units[rows], probability[rows] = spoken.units, np.asarray(spoken.su_prob)
    shown = dict(zip(np.asarray(rows).tolist(), spoken.display))
    show = shown_among_marks if keeps_marks else shown_non_word
    text = [shown.get(row) or show(word) for row, word in enumerate(whole.words)]
    if keeps_marks:
        _return_marks_to_tags(whole, text, units, probability)
    return replace(whole, su=units, su_prob=probability, text=text, scored=None)
