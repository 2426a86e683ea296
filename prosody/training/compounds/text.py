"""Counting in sentences whose words have their case."""

from collections import Counter
from collections.abc import Iterable, Sequence

Sentences = Sequence[Sequence[str]]


def lowered(cased: Sentences) -> list[list[str]]:
    return [[word.lower() for word in sentence] for sentence in cased]


def word_counts(cased: Iterable[Sequence[str]]) -> Counter[str]:
    """By the words in lower case."""
    return Counter(word.lower() for sentence in cased for word in sentence)


def noun_counts(cased: Iterable[Sequence[str]]) -> Counter[str]:
    """How often each word is capitalised inside a sentence, in lower case."""
    return Counter(word.lower() for sentence in cased for word in sentence[1:] if word.istitle())
