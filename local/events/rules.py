"""The simple rules that a detector of words has to beat."""

import numpy as np

from prosody.events.function_words import are_function_words
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript

_SHORTEST_PAUSE = 0.02  # seconds; an aligner's silences are longer


def by_rules(transcript: Transcript, target: str) -> dict[str, Array]:
    """Each content word has an accent. A phrase ends between a content word and a function word, or at any pause."""
    is_function_word = are_function_words(transcript)
    if target != "phrase":
        return {"function words": ~is_function_word}
    pause = np.append(transcript.start[1:], np.inf) - transcript.end
    return {
        "function words": ~is_function_word & np.append(is_function_word[1:], True),
        "pause": pause > _SHORTEST_PAUSE,
    }
