"""An aligner's result, and putting it on a transcript."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Phones, Transcript


class AlignedPhone(NamedTuple):
    symbol: str
    start: float
    end: float


class AlignedWord(NamedTuple):
    word: str
    start: float
    end: float
    phones: Sequence[tuple[str, float, float]]  # as `AlignedPhone`


def _times(items: Sequence[AlignedPhone | AlignedWord]) -> tuple[Array, Array]:
    return np.array([item.start for item in items], float), np.array([item.end for item in items], float)


def with_alignment(transcript: Transcript, words: Sequence[AlignedWord]) -> Transcript:
    spoken = [AlignedPhone(*phone) for word in words for phone in word.phones]
    owners = np.array([number for number, word in enumerate(words) for _ in word.phones], int)
    phones = Phones([phone.symbol for phone in spoken], owners, *_times(spoken))
    start, end = _times(words)
    return replace(transcript, words=[word.word for word in words], start=start, end=end, phones=phones)
