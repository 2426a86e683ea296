"""How bad it is to end a line or a cue after each word."""

import math
from collections.abc import Sequence

import numpy as np

from prosody.languages import Language
from prosody.plumbing.arrays import Array
from prosody.text.numbers.writing import find_numbers
from prosody.text.shown import Shown
from prosody.transcripts.words import MARKS, Dot, dot_after, split_marks, token_of

_AT_A_MARK = 1.0
_PLAIN = 3.5
_UNLIKELY = 0.5  # for each power of ten by which the model finds a sentence end unlikely
_MOST_POWERS, _UNKNOWN_POWERS = 4.0, 2.0
_PAUSE, _FOR_A_PAUSE = 0.5, 1.5  # seconds, and what so long a pause takes off
_BEFORE_A_PHRASE = 1.5  # taken off before a conjunction, an article or a preposition
_POOR = 4.0
_WRONG = 40.0  # worse than any fault of timing


def _is_inside_name_or_number(word: Shown, following: Shown, opens_sentence: bool, rules: Language) -> bool:
    token, next_token = token_of(word.text), token_of(following.text)
    is_plain = next_token in rules.binding or next_token in rules.leaning or next_token in rules.clause_openers
    if token[-1:].isdigit():  # a unit, or what it counts, follows
        return not is_plain
    is_name = word.text[0].isupper() and not (opens_sentence and token in rules.openers) and token not in rules.leaning
    return is_name and not is_plain and (following.text[0].isupper() or following.text[0].isdigit())


def _cost(word: Shown, following: Shown, opens_sentence: bool, rules: Language) -> float:
    if word.ends_sentence or word.voice != following.voice:
        return 0.0
    token, next_token, marks = token_of(word.text), token_of(following.text), split_marks(word.text)[1]
    has_own_dot = marks == "." and dot_after(word.text, following.text, rules) != Dot.STOP
    is_marked = any(mark in MARKS for mark in marks) and not has_own_dot
    is_bound = token in rules.binding or token in rules.titles or token in rules.leading
    if is_marked:
        return _AT_A_MARK + (2 * _POOR if is_bound else 0)
    is_loose_mark = not following.text.strip(MARKS + "»”)")
    if is_bound or is_loose_mark or _is_inside_name_or_number(word, following, opens_sentence, rules):
        return _WRONG
    is_known = not math.isnan(word.probability)
    powers = -math.log10(max(word.probability, 10**-_MOST_POWERS)) if is_known else _UNKNOWN_POWERS
    pause = min(max(following.start - word.end, 0) / _PAUSE, 1)
    opens_phrase = next_token != "of" and (next_token in rules.clause_openers or next_token in rules.binding)
    is_poor = token in rules.leaning or token in rules.clause_openers
    return _PLAIN + _UNLIKELY * powers - _FOR_A_PAUSE * pause - _BEFORE_A_PHRASE * opens_phrase + _POOR * is_poor


def break_costs(words: Sequence[Shown], rules: Language) -> Array:
    """Nothing at the end of a sentence or turn, or after the last word."""
    opens = [True, *(word.ends_sentence for word in words)]
    costs = np.array([*(_cost(*pair, rules) for pair in zip(words, words[1:], opens)), 0.0])
    for first, stop, _ in find_numbers([word.text for word in words], rules, (costs == 0).tolist()):
        costs[first : stop - 1] = _WRONG
    return costs
