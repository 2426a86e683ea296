"""Leaving fillers, the deleted parts of repairs and non-words out of the display, and mending the gaps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosody.languages import Language
from prosody.plumbing.arrays import Array, runs
from prosody.text.display import capitalised, is_cased
from prosody.text.numbers.writing import find_numbers
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import CLOSERS, MARKS, PAUSE_MARKS, split_marks, token_of

DROP_ABOVE = 0.5  # the probability that a word is a filler or an edit; tests/benchmarks/clean.py tries others
_LONGEST_REPEAT = 3  # words, where no model tells the edits
_REPAIR_SLACK = 2  # words by which a correction may be longer than what it replaces


def _probability(result: Transcript, label: str) -> Array:
    """A model's, or else that of an annotation in the input."""
    annotations = result.annotations or {}
    return np.asarray(annotations.get(f"{label}_prob", annotations.get(label, np.zeros(len(result)))), float)


class _Sentence:
    """The real words of one sentence, and which of them can go."""

    def __init__(self, words: list[str], rules: Language, cased: bool) -> None:
        self._words, self._rules, self._cased = words, rules, cased
        self._tokens = list(map(token_of, words))

    def _token(self, at: int) -> str:
        return self._tokens[at] if 0 <= at < len(self._tokens) else ""

    def _is_filled_pause(self, at: int) -> bool:
        is_acronym = self._cased and split_marks(self._words[at])[0].isupper()  # "the ER"
        return self._tokens[at] in self._rules.fillers and not is_acronym

    def _is_false_start(self, at: int) -> bool:
        """As in `th- the`."""
        token = self._tokens[at]
        return token.endswith("-") and self._token(at + 1).startswith(token.rstrip("-"))

    def repeats(self) -> Array:
        """Words that are said again at once. One word alone counts only if it is a function word, unlike a name."""
        rules, is_repeated = self._rules, np.zeros(len(self._tokens), bool)
        places = [at for at in range(len(self._tokens)) if not self._is_filled_pause(at)]
        said = [self._tokens[at].rstrip("-") for at in places]
        for at, token in enumerate(said):
            is_function_word = token in rules.binding or token in rules.leaning or token in rules.openers
            for size in range(1 if is_function_word else 2, _LONGEST_REPEAT + 1):
                if said[at : at + size] == said[at + size : at + 2 * size]:
                    is_repeated[places[at : at + size]] = True
        return is_repeated

    def _in_set_phrases(self) -> Array:
        """As the `like` of `I like it`, unless a comma of the input's sets it off."""
        is_meant = np.zeros(len(self._tokens), bool)
        for at, token in enumerate(self._tokens):
            for phrase in self._rules.meaningful.phrases.get(token, ()):
                first, stop = at - phrase.place, at - phrase.place + len(phrase.words)
                if first >= 0 and tuple(self._tokens[first:stop]) == phrase.words:
                    is_meant[at] |= not any(split_marks(word)[1] for word in self._words[first : stop - 1])
        return is_meant

    def _is_negation(self, token: str) -> bool:
        return token in self._rules.meaningful.negations or token.endswith("n't")

    def _loses_meaning(self, gone: list[int], following: list[int], numbers: dict[int, int]) -> bool:
        """`numbers` gives, for each word of a number, the place of its first."""
        meaningful, tokens = self._rules.meaningful, self._tokens
        said, again = [tokens[at] for at in gone], [tokens[at] for at in following]
        if again and set(said) == {again[0]}:
            is_grammatical = again[0] in meaningful.doubled and len(said) == 1 and gone[0] > 0
            if is_grammatical or again[0] in meaningful.emphatic:
                return True
        if any(map(self._is_negation, said)) and not any(map(self._is_negation, again)):
            return True
        own_numbers = {numbers[at] for at in gone if at in numbers}
        cuts_a_number = any(numbers.get(at) in own_numbers for at in (gone[0] - 1, *following[:1]))
        return cuts_a_number or bool(own_numbers and not any(at in numbers for at in following))

    def _numbers(self) -> dict[int, int]:
        written = {at: at for at, token in enumerate(self._tokens) if any(map(str.isdigit, token))}
        found = find_numbers(self._words, self._rules)
        return written | {at: first for first, stop, _ in found for at in range(first, stop)}

    def dropped(self, is_labelled: Array, is_edit: Array) -> Array:
        places = range(len(self._tokens))
        is_meant = self._in_set_phrases()
        is_pause = np.array([self._is_filled_pause(at) for at in places], bool) & ~is_meant
        is_false_start = np.array([self._is_false_start(at) for at in places], bool)
        dropped = (is_labelled & (is_edit | ~is_meant)) | is_pause | is_false_start
        if not (doubtful := dropped & ~is_pause & ~is_false_start).any():
            return dropped
        numbers, kept = self._numbers(), np.flatnonzero(~dropped)
        for first, stop in runs(dropped):
            if gone := [at for at in range(first, stop) if doubtful[at]]:
                following = kept[np.searchsorted(kept, stop) :][: len(gone) + _REPAIR_SLACK].tolist()
                dropped[gone] = not self._loses_meaning(gone, following, numbers)
        self._keep_the_answer(dropped)
        return dropped

    def _keep_the_answer(self, dropped: Array) -> None:
        """The last `yeah` or such before the sentence's first kept word, unless that is one itself."""
        opening = len(dropped) if dropped.all() else int(dropped.argmin())
        answers = [at for at in range(opening + 1) if self._token(at) in self._rules.meaningful.answers]
        dropped[answers[-1:]] = False


def _dropped(result: Transcript, rules: Language, threshold: float) -> Array:
    filler, edit = (_probability(result, label) for label in ("filler", "edit"))
    is_labelled, is_edit = 1 - (1 - filler) * (1 - edit) > threshold, edit >= filler
    is_real = np.array([bool(token_of(word)) for word in result.words], bool)
    dropped = ~is_real & np.array([any(map(str.isalnum, shown)) for shown in result.display], bool)
    cased = is_cased(result.words)
    # The rule is safe only for a language that lists the words which its grammar doubles.
    finds_repeats = "edit" not in (result.annotations or {}) and bool(rules.meaningful.doubled)
    for first, stop in result.spans():
        rows = first + np.flatnonzero(is_real[first:stop])
        sentence = _Sentence([result.words[row] for row in rows.tolist()], rules, cased)
        if finds_repeats:
            is_labelled[rows] |= sentence.repeats()
        dropped[rows] = sentence.dropped(is_labelled[rows], is_edit[rows])
    return dropped


def _before_a_gap(before: str, gone: Sequence[str], after: str, rules: Language) -> str:
    """The commas around a filler go with it, unless the words that meet need one."""
    if not gone[-1].endswith(","):
        return before
    needs_comma = token_of(before) in rules.set_off or token_of(after) in rules.clause_openers
    is_inside_phrase = token_of(before) in rules.binding or token_of(before) in rules.leaning
    is_repetition = token_of(gone[0]) == token_of(after)
    if is_repetition or (needs_comma and not is_inside_phrase):
        return before if is_repetition or split_marks(before)[1] else before + ","
    return before.removesuffix(",")


def _at_the_end(before: str, marks: str) -> str:
    closed = before.rstrip(PAUSE_MARKS)
    return closed + (marks.removeprefix(".") if closed.endswith(".") else marks)


def _mended(shown: list[str], dropped: list[bool], rules: Language) -> list[str]:
    """One sentence's display forms, none of which is empty."""
    text = ["" if is_gone else word for word, is_gone in zip(shown, dropped)]
    for first, stop in runs(dropped) if not all(dropped) else ():
        gone = shown[first:stop]
        bare, marks = split_marks(gone[0])[0], split_marks(gone[-1])[1]
        opening = gone[0].partition(bare)[0] if bare else ""
        closing = "".join(mark for mark in marks if mark in CLOSERS)
        if opening and closing:  # the quotes or brackets hold nothing else
            opening, closing, marks = "", "", "".join(mark for mark in marks if mark in MARKS)
        if stop == len(shown):
            text[first - 1] = _at_the_end(text[first - 1], marks) if marks else text[first - 1]
            continue
        if first:
            text[first - 1] = _before_a_gap(text[first - 1], gone, text[stop], rules) + closing
        elif not bare or bare[0].isupper():
            own = split_marks(text[stop])[0]
            text[stop] = text[stop].replace(own, capitalised(own), 1)
        text[stop] = opening + text[stop]
    return text


def cleaned(result: Transcript, rules: Language, threshold: float = DROP_ABOVE) -> Transcript:
    """A segmented transcript in which the words that a reader does not need have no text."""
    text, dropped = list(result.display), _dropped(result, rules, threshold)
    for first, stop in result.spans():
        if dropped[first:stop].any():
            rows = [row for row in range(first, stop) if text[row]]
            for row, shown in zip(rows, _mended([text[row] for row in rows], dropped[rows].tolist(), rules)):
                text[row] = shown
    return replace(result, text=text)
