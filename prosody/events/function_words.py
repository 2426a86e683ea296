"""Which words are articles, prepositions, pronouns, auxiliaries or conjunctions, by the lists of their language."""

import numpy as np

from prosody.languages import language
from prosody.languages.identify import detect_language, language_code
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of


def are_function_words(transcript: Transcript) -> Array:
    tokens = list(map(token_of, transcript.words))
    rules = language(language_code(transcript.language) or detect_language(list(filter(None, tokens))))
    listed = rules.binding | rules.leaning | rules.unstressed
    return np.array([token in listed for token in tokens], bool)
