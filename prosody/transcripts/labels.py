"""The per-word labels. Each is declared here, and from here reaches training, the network's outputs and the formats.

A new yes-or-no label is one more `_column` in LABELS. A model learns it if its training transcripts have an
annotation of that name, and then gives it back as one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import split_marks, token_of

UNLABELLED = -100
_SIDE_TASK = 0.4


class Case(IntEnum):
    LOWER = 0
    TITLE = 1
    SPECIAL = 2


def case_of(bare: str) -> Case:
    if bare == bare.lower():
        return Case.LOWER
    return Case.TITLE if bare[1:] == bare[1:].lower() else Case.SPECIAL


@dataclass(frozen=True)
class Label:
    """`targets` gives each word's class in a reference, or UNLABELLED; or None if the reference lacks the label."""

    name: str
    targets: Callable[[Transcript], Array | None]
    classes: int = 2
    weight: float = _SIDE_TASK  # in the training loss
    needs_the_word: bool = False  # so it is unknown for a misrecognised one
    is_column: bool = False  # read and written as an annotation

    @property
    def outputs(self) -> int:
        """Yes or no takes one log-odds, and more classes a score each."""
        return 1 if self.classes == 2 else self.classes


def _boundary(reference: Transcript) -> Array:
    """A channel's last word is a boundary by rule."""
    return np.append(reference.boundaries[:-1], UNLABELLED)


TYPES = (Unit.STATEMENT, Unit.QUESTION, Unit.INCOMPLETE, Unit.BACKCHANNEL)


def _type(reference: Transcript) -> Array:
    return np.select([reference.units == unit for unit in TYPES], list(range(len(TYPES))), UNLABELLED)


def _given(name: str) -> Callable[[Transcript], Array | None]:
    return lambda reference: (reference.annotations or {}).get(name)


def _by_word(words: Sequence[str], value: Callable[[str], int]) -> Array:
    values = {word: value(word) for word in set(words)}
    return np.fromiter(map(values.__getitem__, words), np.int8, len(words))


def _comma(reference: Transcript) -> Array | None:
    has_comma = _given("comma")(reference)
    if reference.text is not None:
        has_comma = _by_word(reference.text, lambda shown: bool(set(split_marks(shown)[1]) & set(",;:")))
    return None if has_comma is None else np.where(reference.boundaries, UNLABELLED, has_comma)


def _case(reference: Transcript) -> Array | None:
    if reference.text is None:
        return _given("case")(reference)
    case = _by_word(reference.text, lambda shown: case_of(split_marks(shown)[0]))
    may_open_sentence = np.append(True, (reference.boundaries | ~reference.is_scored)[:-1])
    return np.where(may_open_sentence & (case != Case.SPECIAL), UNLABELLED, case)


def _column(name: str) -> Label:
    return Label(name, _given(name), is_column=True)


BOUNDARY = Label("boundary", _boundary, weight=1.0)
TYPE = Label("type", _type, len(TYPES))
COMMA = Label("comma", _comma)
CASE = Label("case", _case, len(Case), needs_the_word=True)
FILLER, EDIT = _column("filler"), _column("edit")
JOINS = Label("joins", _given("joins"), needs_the_word=True)  # the word and the next are parts of one compound
LABELS = {label.name: label for label in (BOUNDARY, TYPE, COMMA, CASE, FILLER, EDIT, JOINS)}
COLUMNS = tuple(name for name, label in LABELS.items() if label.is_column)


def output_places(names: Sequence[str]) -> dict[str, slice]:
    """Where each label's outputs lie, for a network that has these labels in this order."""
    stops = np.cumsum([LABELS[name].outputs for name in names]).tolist()
    return {name: slice(stop - LABELS[name].outputs, stop) for name, stop in zip(names, stops)}


def target_table(reference: Transcript, names: Sequence[str]) -> Array:
    """A row for each word and a column for each label."""
    table = np.full((len(reference), len(names)), UNLABELLED, np.int8)
    for column, name in enumerate(names):
        if (targets := LABELS[name].targets(reference)) is not None:
            table[:, column] = targets
    table[~reference.is_scored] = UNLABELLED
    return table


def with_targets(reference: Transcript) -> Transcript:
    """Bare tokens, with an annotation for each label that the units do not give."""
    names = [name for name in LABELS if name not in (BOUNDARY.name, TYPE.name)]
    tokens, columns = {word: token_of(word) for word in set(reference.words)}, target_table(reference, names).T
    words, annotations = list(map(tokens.__getitem__, reference.words)), dict(zip(names, columns))
    return replace(reference, words=words, text=None, speakers=None, annotations=annotations)


@dataclass(frozen=True)
class Marks:
    """What a model says of each word beyond the boundary: the `Unit` that would end there, whether a comma would
    follow, its spelling with case (empty to keep the input's), and the probability of each label that is a column."""

    types: Array
    comma_odds: Array | None = None  # above 0 where there is one
    spellings: list[str] | None = None
    question_odds: Array | None = None  # of a question against a statement
    columns: dict[str, Array] = field(default_factory=dict)

    @property
    def commas(self) -> Array:
        return np.zeros(len(self.types), bool) if self.comma_odds is None else self.comma_odds > 0
