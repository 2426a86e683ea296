"""What `numbers`, `clean` and a language's conventions do to a segmented transcript."""

import logging
from dataclasses import replace
from functools import cache

from prosody import languages
from prosody.applying.decisions import Verdicts
from prosody.applying.options import Options
from prosody.languages import Language
from prosody.languages.identify import language_name
from prosody.plumbing.arrays import Array
from prosody.text.clean import cleaned
from prosody.text.conventions import by_convention
from prosody.text.numbers.writing import covers, find_numbers, is_number, with_numbers
from prosody.transcripts.transcript import Transcript

_TWO_NUMBERS = 0.9  # the probability of an end from which "in twenty twenty. One of them" is believed
_INSIDE_A_NUMBER = 1e-4  # the factor on that of any other end inside a number


def outside_numbers(probability: Array, words: list[str], rules: Language) -> Array:
    """The probabilities of sentence ends. One that comes a word early, before `dollars`, moves to the number's end."""
    moved = probability.copy()
    for first, stop, _ in find_numbers(words, rules):
        for cut in range(first + 1, stop):
            halves = words[first:cut], words[cut:stop]
            if probability[cut - 1] < _TWO_NUMBERS or not all(is_number(half, rules) for half in halves):
                moved[cut - 1] *= _INSIDE_A_NUMBER
                if cut == stop - 1:
                    moved[cut] = max(probability[cut - 1], probability[cut])
    return moved


def with_whole_numbers(verdicts: Verdicts, rules: Language) -> Verdicts:
    return replace(verdicts, probability=outside_numbers(verdicts.probability, verdicts.written, rules))


@cache
def _warn_once(language: str, lacking: str) -> None:
    logging.getLogger("prosody").warning(f"{language_name(language)} has no {lacking}")


def for_readers(result: Transcript, language: str, options: Options, is_by_model: bool) -> Transcript:
    rules = languages.language(language)
    if options.clean:
        if not rules.fillers:
            _warn_once(language, "list of filled pauses, so they stay")
        result = cleaned(result, rules)
    if options.numbers:
        if not covers(rules):
            _warn_once(language, "rules for numbers, so they stay as they are")
        result = with_numbers(result, rules, options.glossary)
    return by_convention(result, rules) if is_by_model else result
