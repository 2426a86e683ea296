"""An aligner's result, and putting it on a transcript."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.transcripts.transcript import Phones, Transcript


class AlignedWord(NamedTuple):
    word: str
    start: float
    end: float
    phones: list[tuple[str, float, float]]


def with_alignment(transcript: Transcript, words: Sequence[AlignedWord]) -> Transcript:
    rows = [(number, *phone) for number, word in enumerate(words) for phone in word.phones]
    times = np.array([row[2:] for row in rows], float).reshape(-1, 2)
    phones = Phones([row[1] for row in rows], np.array([row[0] for row in rows], int), *times.T)
    start, end = np.array([word[1:3] for word in words], float).reshape(-1, 2).T
    return replace(transcript, words=[word.word for word in words], start=start, end=end, phones=phones)
