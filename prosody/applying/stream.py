"""Segmenting words as they arrive."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosody import languages
from prosody.applying.decisions import Verdicts
from prosody.applying.input_marks import TrackRecord, has_sentence_marks
from prosody.applying.sentences import SentenceFinder
from prosody.applying.turns import with_changes_at_ends
from prosody.features.observation import observe
from prosody.formats.rows import Word
from prosody.languages.identify import detect_language, is_plainly_english
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.spacing import attached_words
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, spoken_rows, token_of

CONTEXT = 24  # words that the model sees before those it decides
MAX_LOOKAHEAD = 50
MAX_SENTENCE = 500  # words; a sentence is ended there, so that memory stays bounded
_RULED_OUT = 0.02  # of the threshold; a boundary that is less likely needs no second look
_TO_TELL_THE_LANGUAGE = 20  # words, at the most


def _transcript(words: Sequence[Word], key: tuple[str, str]) -> Transcript:
    def column(name: str) -> list:
        return [getattr(word, name) for word in words]

    def is_known(name: str) -> bool:
        return any(value is not None for value in column(name))

    return Transcript.from_words(
        column("word"),
        column("start"),
        column("end"),
        *key,
        confidence=np.array(column("confidence"), float) if is_known("confidence") else None,
        speakers=[name or "" for name in column("speaker")] if any(column("speaker")) else None,
        attached=attached_words(column("word"), column("attached")),
    )


def _sentences(result: Transcript) -> list[Transcript]:
    return [result.take(slice(*span)) for span in result.spans()]


class _ByModel:
    """Most words plainly end no sentence as soon as the next is known. The model runs only when another is due."""

    def __init__(self, finder: SentenceFinder, lookahead: int, key: tuple[str, str]) -> None:
        self._finder, self._lookahead, self._key = finder, lookahead, key
        self._recent: list[Word] = []  # real words only, with any loose marks that followed them
        self.pending: list[Word] = []  # not yet given out, non-words too
        self._verdicts: Verdicts | None = None  # for the first real words of those
        self._undecided, self._record = 0, TrackRecord()
        self._ruled_out: Array = np.zeros(0)  # the probabilities of a boundary after the first undecided words

    def push(self, word: Word) -> list[Transcript]:
        self.pending.append(word)
        if not token_of(word.word):
            if self._recent:
                (marked,) = self._finder.written(_transcript([self._recent[-1], word], self._key), np.array([0]))
                self._recent[-1] = self._recent[-1]._replace(word=marked)
            return self.flush() if len(self.pending) > 10 * MAX_SENTENCE else []
        self._recent = [*self._recent[-CONTEXT - self._undecided :], word]
        self._undecided += 1
        due = self._undecided - self._lookahead
        is_too_long = len(self._verdicts or ()) + due >= MAX_SENTENCE
        return self._decide(due, is_end=False) if due > len(self._ruled_out) or is_too_long else []

    def flush(self) -> list[Transcript]:
        sentences = self._decide(self._undecided, is_end=True) if self._undecided else []
        if self.pending:  # only non-words are left
            sentences += self._give_out(self._judge([]), everything=True)
        return sentences

    def _judge(self, words: list[Word]) -> Verdicts:
        recent = _transcript(words, self._key)
        return self._finder.judge(observe([recent], self._finder.norms)[0], recent.words, self._record)

    def _decide(self, count: int, is_end: bool) -> list[Transcript]:
        judged, first, sentences = self._judge(self._recent), len(self._recent) - self._undecided, []
        judged.probability[first : first + len(self._ruled_out)] = self._ruled_out
        if is_end:
            judged.probability[-1] = 1
        ahead = judged.probability[first + count : -1]
        self._ruled_out = ahead[np.logical_and.accumulate(ahead < _RULED_OUT * self._finder.options.threshold)]
        for at in range(first, first + count):
            verdicts = judged[at : at + 1] if self._verdicts is None else self._verdicts + judged[at : at + 1]
            self._verdicts, self._undecided = verdicts, self._undecided - 1
            if judged.probability[at] > self._finder.options.threshold or len(verdicts) >= MAX_SENTENCE:
                # By its end, more is known of whether the sentence's marks can be trusted.
                known = min(len(verdicts), at + 1)
                trusted = np.append(verdicts.trusted[: len(verdicts) - known], judged.trusted[at + 1 - known : at + 1])
                sentences += self._give_out(replace(verdicts, trusted=trusted), everything=not self._undecided)
        return sentences

    def _give_out(self, verdicts: Verdicts, everything: bool) -> list[Transcript]:
        real = spoken_rows([word.word for word in self.pending])
        rows, stop = real[: len(verdicts)], len(self.pending)
        if not everything:  # loose marks go with the word before them
            following = range(rows[-1] + 1, real[len(rows)])
            stop = max([rows[-1], *(row for row in following if split_marks(self.pending[row].word)[1])]) + 1
        whole, self.pending, self._verdicts = _transcript(self.pending[:stop], self._key), self.pending[stop:], None
        self._record = self._record.after(verdicts.own_units, verdicts.is_absurd)
        return _sentences(self._finder.finish(whole, rows, verdicts))


class _ByOwnMarks:
    def __init__(self, finder: SentenceFinder, language: str, key: tuple[str, str]) -> None:
        self._finder, self._language, self._key = finder, language, key
        self.pending: list[Word] = []
        self._may_end = False  # a mark has come, and the next word will tell
        self._is_punctuated = not finder.needs_marks(language)

    def _cut(self) -> list[Transcript]:
        whole = _transcript(self.pending, self._key)
        self._is_punctuated |= has_sentence_marks(whole.words, languages.language(self._language))
        return _sentences(self._finder.by_own_marks(whole, self._language))

    def push(self, word: Word) -> list[Transcript]:
        self.pending.append(word)
        sentences = []
        if self._may_end and token_of(word.word):
            *sentences, unfinished = self._cut()
            self.pending, self._may_end = self.pending[-len(unfinished) :], False
        self._may_end |= bool(split_marks(word.word)[1])
        return sentences + (self.flush() if len(self.pending) >= MAX_SENTENCE else [])

    def flush(self) -> list[Transcript]:
        sentences, has_words = self._cut(), any(token_of(word.word) for word in self.pending)
        self.pending, self._may_end = [], False
        if has_words and not self._is_punctuated:
            raise self._finder.no_model_for(self._key[0], self._language)
        return sentences


class Stream:
    """One channel's words in, sentences out; get one from `Model.stream`. A word is decided once `lookahead` more
    words have come, and a decision is never taken back. Each sentence is a `Transcript` of its own."""

    def __init__(self, finder: SentenceFinder, lookahead: int, recording: str, channel: str) -> None:
        if not 1 <= lookahead <= MAX_LOOKAHEAD:
            raise ProsodyError(f"the look-ahead must be 1 to {MAX_LOOKAHEAD} words")
        self._finder, self._lookahead, self._key = finder, lookahead, (recording, channel)
        self._cutter: _ByModel | _ByOwnMarks | None = None
        self._held: list[Word] = []  # until the language is known
        self._language = finder.language
        self._last: Transcript | None = None  # the sentence that was given out last

    def push(
        self,
        word: str,
        start: float | None = None,
        end: float | None = None,
        confidence: float | None = None,
        speaker: str | None = None,
        attached: bool | None = None,
        language: str | None = None,
    ) -> list[Transcript]:
        """Add a word. Returns the sentences that this makes final."""
        entry = Word(word, start, end, confidence, speaker, attached)
        if self._cutter:
            return self._for_readers(self._cutter.push(entry))
        self._held.append(entry)
        told = self._finder.named_language(language) or self._language_so_far(is_end=False)
        return self._start(told) if told else []

    def flush(self) -> list[Transcript]:
        """Decide all that is left: call it at the end, or after a long silence. Words may follow."""
        sentences = self._start(self._language_so_far(is_end=True) or self._finder.language) if self._held else []
        return sentences + (self._for_readers(self._cutter.flush()) if self._cutter else [])

    def _language_so_far(self, is_end: bool) -> str | None:
        tokens = [token for word in self._held if (token := token_of(word.word))]
        if len(tokens) > self._lookahead and is_plainly_english(tokens):
            return languages.DEFAULT
        if is_end or len(tokens) >= _TO_TELL_THE_LANGUAGE or len(self._held) >= MAX_SENTENCE:
            return detect_language(tokens) or self._finder.language
        return None

    def _start(self, language: str) -> list[Transcript]:
        if finder := self._finder.by_model_for(language):
            self._cutter = _ByModel(finder, self._lookahead, self._key)
        else:
            self._cutter = _ByOwnMarks(self._finder, language, self._key)
        held, self._held, self._language = self._held, [], language
        return self._for_readers([sentence for word in held for sentence in self._cutter.push(word)])

    def _for_readers(self, sentences: list[Transcript]) -> list[Transcript]:
        if not sentences:
            return []
        waiting = self._cutter.pending if self._cutter else []
        finished = []
        for sentence, following in zip(sentences, [*sentences[1:], _transcript(waiting[:1], self._key)]):
            self._last = with_changes_at_ends(sentence, self._last, following)
            finished.append(self._finder.published(self._last, self._language))
        return finished
