"""The per-word labels. Each is declared here, and from here reaches training, the network's outputs and the formats.

A new yes-or-no label is one more `_column` in LABELS. A model learns it if its training transcripts have an
annotation of that name, and then gives it back as one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import split_marks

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


def _comma(reference: Transcript) -> Array | None:
    if reference.text is None:
        return None
    has_comma = [bool(set(split_marks(shown)[1]) & set(",;:")) for shown in reference.text]
    return np.where(reference.boundaries, UNLABELLED, has_comma)


def _case(reference: Transcript) -> Array | None:
    if reference.text is None:
        return None
    case = np.array([case_of(split_marks(shown)[0]) for shown in reference.text])
    opens_sentence = np.append(True, reference.boundaries[:-1])
    return np.where(opens_sentence & (case != Case.SPECIAL), UNLABELLED, case)


def _column(name: str) -> Label:
    return Label(name, lambda reference: (reference.annotations or {}).get(name), is_column=True)


BOUNDARY = Label("boundary", _boundary, weight=1.0)
TYPE = Label("type", _type, len(TYPES))
COMMA = Label("comma", _comma)
CASE = Label("case", _case, len(Case), needs_the_word=True)
LABELS = {label.name: label for label in (BOUNDARY, TYPE, COMMA, CASE, _column("filler"), _column("edit"))}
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
