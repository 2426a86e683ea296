"""Segmenting words as they arrive."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.errors import ProsodyError
from prosody.features.observation import observe
from prosody.limits import check_limits
from prosody.model import Model, with_non_words
from prosody.segmenters.base import Marks
from prosody.transcript import Array, Transcript, Unit
from prosody.words import token_of

CONTEXT = 56  # words that the model sees before the one it decides
MAX_LOOKAHEAD = 50
MAX_SENTENCE = 500  # words; a sentence is ended there, so that memory stays bounded


class Word(NamedTuple):
    word: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None


class _Verdict(NamedTuple):
    probability: float
    type: int
    comma: bool
    spelling: str


class Stream:
    """One channel's words in, sentences out. A word is decided once `lookahead` more words have come, and a
    decision is never taken back. Each sentence is a `Transcript` of its own."""

    def __init__(
        self,
        model: Model,
        lookahead: int = 4,
        threshold: float | None = None,
        max_seconds: float | None = None,
        max_chars: int | None = None,
        recording: str = "recording",
        channel: str = "1",
    ) -> None:
        if not 1 <= lookahead <= MAX_LOOKAHEAD:
            raise ProsodyError(f"the look-ahead must be 1 to {MAX_LOOKAHEAD} words")
        check_limits(max_seconds, max_chars)
        self._model, self._lookahead, self._threshold = model, lookahead, model.threshold(threshold)
        self._limits, self._key = (max_seconds, max_chars), (recording, channel)
        self._recent: list[Word] = []  # real words only
        self._pending: list[Word] = []  # not yet given out, non-words too
        self._verdicts: list[_Verdict] = []  # for the first real words of those
        self._undecided = 0

    def push(
        self,
        word: str,
        start: float | None = None,
        end: float | None = None,
        confidence: float | None = None,
        speaker: str | None = None,
    ) -> list[Transcript]:
        """Add a word. Returns the sentences that this makes final."""
        self._pending.append(Word(word, start, end, confidence, speaker))
        if not token_of(word):
            return self.flush() if len(self._pending) > 10 * MAX_SENTENCE else []
        self._recent = [*self._recent[-CONTEXT - self._lookahead :], self._pending[-1]]
        self._undecided += 1
        return self._decide(1, is_end=False) if self._undecided > self._lookahead else []

    def flush(self) -> list[Transcript]:
        """Decide all that is left: call it at the end, or after a long silence. Words may follow."""
        sentences = self._decide(self._undecided, is_end=True) if self._undecided else []
        return sentences + (self._give_out(0, everything=True) if self._pending else [])

    def _transcript(self, words: list[Word]) -> Transcript:
        text, start, end, confidence, speakers = zip(*words) if words else [()] * 5
        transcript = Transcript.from_words(text, start, end, *self._key)
        if any(value is not None for value in confidence):
            transcript = replace(transcript, confidence=np.array(confidence, float))
        return replace(transcript, speakers=[name or "" for name in speakers] if any(speakers) else None)

    def _decide(self, count: int, is_end: bool) -> list[Transcript]:
        observation = observe([self._transcript(self._recent)], self._model.norms)[0]
        probability, marks = (self._model.segmenter.posteriors(observation), self._model.segmenter.marks(observation))
        sentences, first = [], len(self._recent) - self._undecided
        for at in range(first, first + count):
            is_last = is_end and at == len(self._recent) - 1
            self._verdicts.append(
                _Verdict(
                    1.0 if is_last else float(probability[at]),
                    int(marks.types[at]) if marks else Unit.STATEMENT,
                    bool(marks and marks.commas is not None and marks.commas[at]),
                    marks.spellings[at] if marks and marks.spellings else "",
                )
            )
            self._undecided -= 1
            if self._verdicts[-1].probability > self._threshold or len(self._verdicts) >= MAX_SENTENCE:
                sentences += self._give_out(len(self._verdicts), everything=is_last)
        return sentences

    def _give_out(self, count: int, everything: bool) -> list[Transcript]:
        rows: Array = np.flatnonzero([bool(token_of(word.word)) for word in self._pending])[:count]
        stop = len(self._pending) if everything else rows[-1] + 1
        whole, self._pending = self._transcript(self._pending[:stop]), self._pending[stop:]
        probability, types, commas, spellings = zip(*self._verdicts) if count else [()] * 4
        self._verdicts = []
        units = np.zeros(count, np.int8)
        units[-1:] = types[-1:]
        marks = Marks(np.array(types), np.array(commas), list(spellings))
        spoken = self._model.punctuated(whole.take(rows), np.array(probability), units, marks, *self._limits)
        result = with_non_words(whole, rows, spoken)
        return [result.take(slice(*span)) for span in result.spans()]
