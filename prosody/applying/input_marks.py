"""The punctuation that a recogniser wrote itself: as evidence for a model, or as the only guide."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from prosody.features.table import local_sum
from prosody.features.timing import run_numbers
from prosody.languages import Language
from prosody.plumbing.arrays import Array
from prosody.plumbing.logistic import logit, sigmoid
from prosody.text.display import is_cased, shown_non_word
from prosody.transcripts.labels import Marks
from prosody.transcripts.transcript import Transcript, Unit
from prosody.transcripts.words import (
    CLOSERS,
    MARKS,
    Dot,
    dot_after,
    split_marks,
    token_of,
    unit_of,
    without_pronunciation,
)

MODES = ("use", "keep", "ignore")

# In log-odds, chosen on recognisers' development output. Transcribers differ on "Okay. And" and "Okay, and", so a
# mark after a remark or before a conjunction says less.
_STOP, _STOP_BEFORE_CONJUNCTION, _STOP_AFTER_REMARK = 4.5, 2.2, 0.6
_NO_STOP, _COMMA_AFTER_REMARK, _UNSURE_DOT = -3.0, -1.0, -1.0
_ONLY_A_CAPITAL = 1.0  # where Whisper's marks fade, its sentences still open with capitals
_AGAINST_OTHER_MARKS = 3.0  # more again: a colon, an ellipsis or an abbreviation's dot was chosen with care
_NEARBY = 40  # words on each side, over which a stretch's marks are judged
_DOUBTED, _TRUSTED = 0.25, 0.55  # the input's stops, as a share of those that the model expects
# Of Whisper's stops, one in a hundred is a plain one that the model finds absurd; of older recognisers', one in eight.
_ABSURD = 0.05  # the model's probability
_ABSURD_SHARES, _WEIGHTS = (0.02, 0.045, 0.09), (1.0, 0.3, 0.1)
_POOR_RECORD = 0.6  # below this weight, commas and question marks are only evidence too
_COMMA, _NO_COMMA, _QUESTION_MARK = 1.5, -0.2, 2.0
_GOOD_STOPS = 25  # credited to every recogniser at the start
_PREDICTED = ("", ",", ".", "?")
_ONLY_CLOSERS = "»”’›)]}」』）】》〉"
_LONGEST_ABBREVIATION = 4
_DASHES = "—–"


def _closes_a_phrase(word: str) -> bool:
    """Whether a token without letters belongs to the word before it."""
    loose = word.strip()
    return (
        bool(loose)
        and not loose.strip(MARKS + CLOSERS)
        and loose[0] in MARKS + _ONLY_CLOSERS
        and loose[0] not in _DASHES
    )


def with_loose_marks(words: Sequence[str], rows: Array) -> list[str]:
    """The real words, which are at `rows`, each with the marks that follow it alone or on a non-word."""
    written = [words[row] for row in rows.tolist()]
    if len(rows) == len(words):
        return written
    for at, (row, stop) in enumerate(zip(rows.tolist(), [*rows[1:].tolist(), len(words)])):
        for non_word in words[row + 1 : stop]:
            is_tag = any(map(str.isalnum, non_word))
            marks = split_marks(non_word)[1] if is_tag or _closes_a_phrase(non_word) else ""
            if marks and not written[at].rstrip().endswith(marks):
                written[at] = without_pronunciation(written[at].rstrip()) + marks
    return written


def shown_among_marks(word: str) -> str:
    """A non-word where the input's marks stay: dashes and opening quotes do, and others have joined their word."""
    is_loose = not any(map(str.isalnum, word))
    return word.strip() if is_loose and not _closes_a_phrase(word) else shown_non_word(word)


def _may_be_inside(word: str) -> bool:
    """Whether its stop may be that of a quotation, an ordinal or an abbreviation that we do not know."""
    bare, marks = split_marks(word)
    return marks[-1] in CLOSERS or (marks == "." and len(bare) <= _LONGEST_ABBREVIATION)


def own_units(words: Sequence[str], rules: Language) -> Array:
    """The units that these words' marks end. Where sentences start with capitals, a small letter settles doubts."""
    cased = is_cased(words)
    words = words if cased else [word.lower() for word in words]
    units = np.zeros(len(words), np.int8)
    for at, (word, following) in enumerate(zip(words, [*words[1:], None])):
        if split_marks(word)[1]:
            units[at] = unit_of(word, following, rules)
    inner = np.flatnonzero(units[:-1]).tolist()
    before_small = [at for at in inner if split_marks(words[at + 1])[0].islower()]
    opens_with_capital = bool(words) and not split_marks(words[0])[0].islower()
    if cased and len(before_small) <= (len(inner) + opens_with_capital) / 2:
        units[[at for at in before_small if _may_be_inside(words[at])]] = Unit.NONE
    return units


def _is_bare(written: Sequence[str], units: Array, marked: Array) -> Array:
    """The words of long runs without a mark, and in cased input those of sentences that open without a capital."""
    run, sentence = run_numbers(marked), run_numbers(units > 0)
    is_long = np.bincount(run)[run] > _NEARBY
    if not is_cased(written):
        return is_long
    firsts = np.flatnonzero(np.append(True, units[:-1] > 0)).tolist()
    return is_long | np.array([split_marks(written[first])[0].islower() for first in firsts])[sentence]


def _odds_of_marks(written: Sequence[str], units: Array, is_unsure_dot: Array, rules: Language) -> Array:
    """What a trusted recogniser's mark after each word, or the lack of one, says of a boundary."""
    tokens, (bare, marks) = list(map(token_of, written)), zip(*map(split_marks, written))
    after, plain_words = np.array(marks), rules.openers | rules.fillers | frozenset(rules.meaningful.answers)
    is_remark = np.append(True, after[:-1] != "") & np.isin(tokens, rules.meaningful.answers)
    is_full_stop = (units > 0) & (after == ".")
    opens = [
        word.istitle() and token in plain_words and token not in rules.spellings for word, token in zip(bare, tokens)
    ]
    cases = (
        (is_full_stop & is_remark, _STOP_AFTER_REMARK),
        (is_full_stop & np.isin([*tokens[1:], ""], list(rules.clause_openers)), _STOP_BEFORE_CONJUNCTION),
        (units > 0, _STOP),
        (is_unsure_dot, _UNSURE_DOT),
        (is_remark & (after == ","), _COMMA_AFTER_REMARK),
        ((after == "") & np.append(opens[1:], False).astype(bool), _ONLY_A_CAPITAL),
    )
    return np.select([holds for holds, _ in cases], [odds for _, odds in cases], _NO_STOP)


class TrackRecord(NamedTuple):
    """How a recogniser's stops have fared so far."""

    stops: int = 0
    absurd: int = 0

    def after(self, units: Array, is_absurd: Array) -> "TrackRecord":
        return TrackRecord(self.stops + int(np.count_nonzero(units)), self.absurd + int(is_absurd.sum()))

    @property
    def weight(self) -> float:
        return float(np.interp(self.absurd / (self.stops + _GOOD_STOPS), _ABSURD_SHARES, _WEIGHTS))


@dataclass(frozen=True)
class OwnMarks:
    """A value for each real word: the unit that its marks end, whether that is absurd, whether the input's marks and
    case are trusted there, and the log-odds that they add to a boundary. Where its mark `may_change`, they add some to
    a comma and to a question too."""

    units: Array
    is_absurd: Array
    trusted: Array
    evidence: Array
    may_change: Array
    comma_evidence: Array

    @classmethod
    def weigh(
        cls, written: Sequence[str], probability: Array, rules: Language, earlier: TrackRecord
    ) -> "OwnMarks | None":
        """None if there are no marks. A recogniser's marks can vanish for minutes, so their absence counts only
        where it has about as many stops as the model, whose `probability` is given, expects."""
        after = [split_marks(word)[1] for word in written]
        if not any(after):
            return None
        units = own_units(written, rules)
        marked = np.array([bool(marks.strip(CLOSERS)) for marks in after])
        own_dot, unsure = np.zeros((2, len(written)), bool)
        for at in np.flatnonzero(marked[:-1]).tolist():
            if after[at] == ".":
                dot, before_small = dot_after(written[at], written[at + 1], rules), written[at + 1].islower()
                own_dot[at], unsure[at] = dot != Dot.STOP, dot == Dot.STOP or (dot == Dot.MAY_END and not before_small)
        stops, expected = (np.append(values[:-1], 0.0) for values in (units > 0, probability))  # the last is by rule
        share = (local_sum(stops, _NEARBY) + 0.5) / (local_sum(expected, _NEARBY) + 0.5)
        is_punctuated = local_sum(marked & ~own_dot | (units > 0), _NEARBY) > 0
        trust = np.where(is_punctuated, np.interp(share, [_DOUBTED, _TRUSTED], [0, 1]), 0)
        is_comma = np.array([marks.strip(CLOSERS) == "," for marks in after])
        odds = _odds_of_marks(written, units, unsure, rules)
        has_other_mark = marked & ~is_comma & ~unsure & (units == 0)
        is_absurd = (stops > 0) & (odds == _STOP) & (probability < _ABSURD)
        weight = earlier.after(stops, is_absurd).weight
        evidence = weight * np.where(odds > 0, 1, trust) * odds - _AGAINST_OTHER_MARKS * has_other_mark
        trusted = (trust > 0.5) & ~_is_bare(written, units, marked)
        may_change = np.isin(after, _PREDICTED) & ~own_dot & (weight < _POOR_RECORD)
        comma_evidence = may_change * np.where(marked, _COMMA, trust * _NO_COMMA)
        return cls(units, is_absurd, trusted, evidence, may_change, comma_evidence)

    def weighed_marks(self, marks: Marks) -> Marks:
        is_question = self.units == Unit.QUESTION
        is_plain = (marks.types == Unit.STATEMENT) | (marks.types == Unit.QUESTION) | is_question
        types = np.where((self.units > 0) & is_plain, self.units, marks.types)
        if marks.question_odds is not None:
            asks = marks.question_odds + _QUESTION_MARK * is_question > 0
            types = np.where(self.may_change & is_plain, np.where(asks, Unit.QUESTION, Unit.STATEMENT), types)
        comma_odds = None if marks.comma_odds is None else marks.comma_odds + self.comma_evidence
        return replace(marks, types=types, comma_odds=comma_odds)

    def weighed(self, probability: Array) -> Array:
        return np.where(self.evidence == 0, probability, sigmoid(logit(probability) + self.evidence))


def cut_at_marks(transcript: Transcript, rules: Language) -> Transcript:
    """The words as they are, in the sentences that their own marks make. The last word always ends one."""
    words = transcript.words
    rows = np.flatnonzero([bool(token_of(word)) for word in words])
    found, units = own_units(with_loose_marks(words, rows), rules), np.zeros(len(words), np.int8)
    if len(rows) and not found[-1]:
        found[-1] = Unit.STATEMENT
    for at in np.flatnonzero(found).tolist():
        last, stop = rows[at], rows[at + 1] if at + 1 < len(rows) else len(words)
        for row in range(rows[at] + 1, stop):  # the sentence ends after its mark, if that stands apart
            is_marked_tag = any(map(str.isalnum, words[row])) and split_marks(words[row])[1]
            last = row if is_marked_tag or _closes_a_phrase(words[row]) else last
        units[last] = found[at]
    is_silence = [any(map(str.isalnum, word)) and not token_of(word) and not shown_non_word(word) for word in words]
    text = ["" if silent else without_pronunciation(word.strip()) for word, silent in zip(words, is_silence)]
    return replace(transcript, su=units, su_prob=(units > 0).astype(float), text=text, scored=None)


def has_sentence_marks(words: Sequence[str], rules: Language) -> bool:
    rows = np.flatnonzero([bool(token_of(word)) for word in words])
    return bool(own_units(with_loose_marks(words, rows), rules).any())
