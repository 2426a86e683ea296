"""What `numbers` and `clean` do to a segmented transcript."""

import logging
from dataclasses import replace
from functools import cache

import numpy as np

from prosody import languages
from prosody.applying.decisions import Verdicts
from prosody.applying.options import Options
from prosody.languages import Language
from prosody.languages.identify import language_name
from prosody.text.clean import cleaned
from prosody.text.numbers.writing import covers, number_goes_on, with_numbers
from prosody.transcripts.transcript import Transcript

_TWO_NUMBERS = 0.9  # the probability of an end from which "in twenty twenty. One of them" is believed
_INSIDE_A_NUMBER = 1e-4  # the factor on any lower one


def with_whole_numbers(verdicts: Verdicts, rules: Language) -> Verdicts:
    is_inside = number_goes_on(verdicts.written, rules) & (verdicts.probability < _TWO_NUMBERS)
    return replace(verdicts, probability=verdicts.probability * np.where(is_inside, _INSIDE_A_NUMBER, 1))


@cache
def _warn_once(language: str, lacking: str) -> None:
    logging.getLogger("prosody").warning(f"{language_name(language)} has no {lacking}")


def for_readers(result: Transcript, language: str, options: Options) -> Transcript:
    rules = languages.language(language)
    if options.clean:
        if not rules.fillers:
            _warn_once(language, "list of filled pauses, so they stay")
        result = cleaned(result, rules)
    if options.numbers:
        if not covers(rules):
            _warn_once(language, "rules for numbers, so they stay as they are")
        result = with_numbers(result, rules)
    return result
