"""Cutting a channel's timed words into the utterances that the detectors hear."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE
from prosody.acoustics.pitch import Tracks
from prosody.acoustics.silence import quiet_frames, recover_pauses, to_frames
from prosody.acoustics.spectrum import F0, LOUDNESS
from prosody.events.function_words import are_function_words
from prosody.events.inputs import Samples, Utterance
from prosody.events.settings import DetectorSettings
from prosody.features.timing import run_numbers
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import spoken_rows, token_of

_MARGIN = 10  # frames around an utterance's words
_LONGEST, _PAUSE = 1500, 100  # frames: an utterance also ends at this length, and at such a pause


class Units(NamedTuple):
    """A detector's inputs, and for each the row of its word in the transcript."""

    samples: Samples
    rows: Array


@dataclass(frozen=True)
class SpokenUtterance:
    """An utterance with its words: their rows in the transcript, their frames within it, their tokens, and which
    are function words."""

    utterance: Utterance
    rows: Array
    first: Array
    stop: Array
    tokens: list[str]
    is_function_word: Array

    def _nearest_rows(self, frame: Array) -> Array:
        """The word that each frame is in, or is nearest."""
        outside = np.maximum(self.first - frame[:, None], frame[:, None] + 1 - self.stop)
        return self.rows[outside.argmin(axis=1)]

    def words(self, settings: DetectorSettings) -> Units:
        samples = self.utterance.samples(self.first, self.stop, self.tokens, settings)
        if settings.function_words:
            flags = np.pad(self.is_function_word, 1)
            before, own, after = flags[:-2], flags[1:-1], flags[2:]
            samples = samples._replace(extras=np.column_stack([samples.extras, before, own, after]))
        return Units(samples, self.rows)

    def units(self, settings: DetectorSettings) -> Units | None:
        """The words or the pseudo-syllables, as the detector wants, if there are any."""
        if settings.unit == "word":
            return self.words(settings)
        if not len(syllables := self.utterance.syllables):
            return None
        return Units(self.utterance.syllable_samples(settings), self._nearest_rows(syllables.middle))


def tracks_in(frames: Array) -> Tracks:
    """The first rows of described frames are the pitch tracker's."""
    return Tracks(*frames[:LOUDNESS])


def _runs(first: Array, stop: Array, sentence: Array) -> Iterator[slice]:
    opened = 0
    for word in range(1, len(first)):
        follows_pause = first[word] - stop[word - 1] > _PAUSE
        is_too_long = abs(stop[word] - first[opened]) > _LONGEST
        if sentence[word] != sentence[opened] or follows_pause or is_too_long:
            yield slice(opened, word)
            opened = word
    if len(first):
        yield slice(opened, len(first))


def spoken_utterances(transcript: Transcript, frames: Array, by_sentence: bool = True) -> Iterator[SpokenUtterance]:
    """Those with no voice are left out. Without `by_sentence` only times cut them, so labels cannot leak."""
    start, end, sentence = transcript.start, transcript.end, np.zeros(len(transcript), int)
    if by_sentence:
        start, end = recover_pauses(start, end, quiet_frames(tracks_in(frames)))
        sentence = run_numbers(transcript.boundaries)
    is_heard = ~np.isnan(start + end) & (start * FRAME_RATE < frames.shape[1])
    rows = spoken_rows(transcript.words)
    rows = rows[is_heard[rows]]
    first, stop = to_frames(start[rows]), to_frames(np.maximum(start, end)[rows])
    is_function_word = are_function_words(transcript)[rows]
    for run in _runs(first, stop, sentence[rows]):
        low = max(first[run].min() - _MARGIN, 0)
        utterance = Utterance(frames[:, low : stop[run].max() + _MARGIN])
        if utterance.frames[F0].any():
            tokens = [token_of(transcript.words[row]) for row in rows[run].tolist()]
            yield SpokenUtterance(
                utterance, rows[run], first[run] - low, stop[run] - low, tokens, is_function_word[run]
            )
