"""Sentences as the utterances of a corpus, for Kaldi and Lhotse: their times within the audio, and their speakers."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.acoustics.audio import AudioInfo, audio_info
from prosody.formats.output import sentence_times
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import AudioSource, Transcript


class TimedSentence(NamedTuple):
    sentence: Transcript
    number: int
    start: float
    end: float


class AudioFacts:
    """Looks at each file once, since finding its length may mean decoding it."""

    def __init__(self) -> None:
        self._known: dict[AudioSource, AudioInfo] = {}

    def of(self, audio: AudioSource) -> AudioInfo:
        whole = audio._replace(channel=None)
        if whole not in self._known:
            self._known[whole] = audio_info(whole)
        return self._known[whole]


def delayed(transcript: Transcript, seconds: float, earliest: float = -math.inf) -> Transcript:
    def later(times: Array) -> Array:
        return np.maximum(times + seconds, earliest).round(6)

    if not seconds:
        return transcript
    phones = transcript.phones
    phones = phones and replace(phones, start=later(phones.start), end=later(phones.end))
    return replace(transcript, start=later(transcript.start), end=later(transcript.end), phones=phones)


def on_audio_clock(transcript: Transcript) -> Transcript:
    """A corpus's times are places in its audio, so they include any offset that was found."""
    return delayed(transcript, transcript.audio.offset, earliest=0) if transcript.audio else transcript


def spoken_by(transcript: Transcript, speaker: str) -> Transcript:
    """With all words given to a speaker of the corpus."""
    return replace(transcript, speakers=[speaker] * len(transcript), corpus_speakers=frozenset([speaker]))


def main_speaker(sentence: Transcript) -> str | None:
    """Who says most of it, by a name that no one else has in another recording."""
    if not (labels := Counter(filter(None, sentence.speakers or []))):
        return None
    label = max(labels, key=labels.__getitem__)
    return label if label in sentence.corpus_speakers else f"{sentence.recording}-{label}"


def utterances(
    transcript: Transcript, purpose: str, shortest: float, duration: float | None
) -> Iterator[TimedSentence]:
    """Each sentence, made at least `shortest` seconds long, and kept within the audio's duration."""
    last = math.inf if duration is None else math.floor(duration * 1000) / 1000
    for number, (sentence, start, end) in enumerate(sentence_times(transcript, purpose), 1):
        end = min(max(end, start + shortest), last)
        yield TimedSentence(sentence, number, max(min(start, end - shortest), 0.0), end)
