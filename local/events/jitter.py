"""Copies of aligned words with times as rough as recognisers give them. Times are in seconds."""

from dataclasses import replace

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript

# Each is a mean and a deviation, near those of wav2vec2's and Whisper's times against an alignment of the interviews.
_CTC_LATE_START, _CTC_EARLY_END = (0.05, 0.03), (0.02, 0.03)
_ATTENTION_SHIFT = (-0.04, 0.05)
_SHORTEST_WORD = 0.02


def _with_times(words: Transcript, start: Array, end: Array) -> Transcript:
    start = np.maximum(start, 0)
    return replace(words, start=start, end=np.maximum(end, start + _SHORTEST_WORD))


def jittered(words: Transcript, random: np.random.Generator) -> list[Transcript]:
    """As from a CTC model, whose words are too short, and as from attention, which shifts the edges between them."""
    late = np.minimum(random.normal(*_CTC_LATE_START, len(words)), (words.end - words.start) / 2)
    early = random.normal(*_CTC_EARLY_END, len(words))
    shift = random.normal(*_ATTENTION_SHIFT, len(words) + 1)
    return [
        _with_times(words, words.start + late, words.end - early),
        _with_times(words, words.start + shift[:-1], words.end + shift[1:]),
    ]
