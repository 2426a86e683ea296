"""The figures of Berton's tables: of a system's words, and of its vocabulary and language model."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import jiwer
import numpy as np

from local.german.folders import spoken_vocabulary
from prosody.compounds.selection import Splits, rewritten
from prosody.lm import END, START, UNKNOWN
from prosody.lm.table import NgramTable
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_line

_NO_WORD = -1  # an n-gram's places before the start


@dataclass(frozen=True)
class Judge:
    """The reference words of one part's clips, and the compounds that the training text lacks."""

    references: dict[str, list[str]]
    unseen: Collection[str]

    @property
    def word_count(self) -> int:
        return sum(map(len, self.references.values()))

    @property
    def unseen_count(self) -> int:
        return sum(word in self.unseen for words in self.references.values() for word in words)

    def _compared(self, hypotheses: Sequence[Transcript]) -> Iterator[tuple[list[str], jiwer.WordOutput]]:
        """A clip that was not recognised counts as deleted."""
        heard = {hypothesis.recording: hypothesis.words for hypothesis in hypotheses}
        for name, words in self.references.items():
            yield words, jiwer.process_words(token_line(words), token_line(heard.get(name, [])))

    def errors(self, hypotheses: Sequence[Transcript]) -> Array:
        """In each clip."""
        return np.array([own.substitutions + own.deletions + own.insertions for _, own in self._compared(hypotheses)])

    def accuracy(self, hypotheses: Sequence[Transcript]) -> float:
        return 100 - 100 * float(self.errors(hypotheses).sum()) / self.word_count

    def recovered(self, hypotheses: Sequence[Transcript]) -> float:
        """The unseen compounds that are right, in percent."""
        right = []
        for words, comparison in self._compared(hypotheses):
            (chunks,) = comparison.alignments
            for chunk in chunks:
                if chunk.type == "equal":
                    right += words[chunk.ref_start_idx : chunk.ref_end_idx]
        return 100 * sum(word in self.unseen for word in right) / max(self.unseen_count, 1)


class LanguageModelFigures(NamedTuple):
    vocabulary: int
    change: float  # in percent of the whole-word vocabulary
    out_of_vocabulary: float  # words with an unknown part, in percent
    perplexity: float
    word_perplexity: float


def language_model_figures(
    lm: NgramTable, text: list[list[str]], splits: Splits, whole_words: Collection[str]
) -> LanguageModelFigures:
    """Per whole word, only words in the whole-word vocabulary count, so that all systems predict the same events."""
    unit_scores, word_scores, unknown_words = [], [], 0
    for sentence in text:
        ids = lm.encode([START, *rewritten(sentence, splits), END])
        padded = np.append([_NO_WORD] * (lm.order - 2), ids)
        scores = lm.score(np.lib.stride_tricks.sliding_window_view(padded, lm.order))
        is_unknown = ids[1:] == lm.ids[UNKNOWN]
        # The sentence's end counts as one more word.
        word_starts = np.cumsum([0, *(len(splits.get(word, [word])) for word in sentence)])
        is_counted = [*(word in whole_words for word in sentence), True]
        unit_scores += scores[~is_unknown].tolist()
        word_scores += np.add.reduceat(scores, word_starts)[is_counted].tolist()
        unknown_words += int(np.logical_or.reduceat(is_unknown, word_starts).sum())
    size = len(spoken_vocabulary(lm))
    return LanguageModelFigures(
        vocabulary=size,
        change=100 * (size / len(whole_words) - 1),
        out_of_vocabulary=100 * unknown_words / sum(map(len, text)),
        perplexity=math.exp(-np.mean(unit_scores)),
        word_perplexity=math.exp(-np.mean(word_scores)),
    )
