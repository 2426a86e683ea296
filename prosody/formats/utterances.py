"""Sentences as the utterances of a corpus, for Kaldi and Lhotse: their times within the audio, and their speakers."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prosody.acoustics.audio import AudioInfo, audio_info
from prosody.formats.output import filled_times
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import AudioSource, Transcript

_SHORTEST_SENTENCE = 0.01
_LONGEST_GAP = 2.0  # seconds between sentences that are merged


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


class ClipLimits(NamedTuple):
    """Sentences under `min_seconds` are merged, as long as the clip keeps the other two limits."""

    min_seconds: float | None = None
    max_seconds: float | None = None
    max_chars: int | None = None


class _Clip(NamedTuple):
    first: int
    stop: int
    start: float
    end: float


def _clips(transcript: Transcript, start: Array, end: Array, duration: float | None) -> list[_Clip]:
    """One for each sentence. With audio that can be read, whose `duration` is then known, it is cut in silence."""
    spans = transcript.spans()
    firsts, lasts = np.array(spans).T - [[0], [1]]
    starts = np.minimum.reduceat(np.minimum(start, end), firsts).clip(0)
    ends = np.maximum(np.maximum.reduceat(np.maximum(start, end), firsts), starts + _SHORTEST_SENTENCE)
    if (audio := transcript.audio) and duration and (audio.trusted or not audio.is_command):
        from prosody.acoustics.clips import Edge, in_silence  # importing numba takes long
        from prosody.acoustics.pitch import track_audio

        starts, ends = in_silence(track_audio(audio), Edge(starts, end[firsts]), Edge(start[lasts], ends))
    return [_Clip(*span, *times) for span, times in zip(spans, zip(starts.tolist(), ends.tolist()))]


def _merged(transcript: Transcript, clips: list[_Clip], limits: ClipLimits) -> list[_Clip]:
    """A short clip joins the nearer of its neighbours that have its speaker."""

    def gap(before: _Clip, after: _Clip) -> float:
        speakers = {main_speaker(transcript.take(slice(clip.first, clip.stop))) for clip in (before, after)}
        is_too_long = after.end - before.start > (limits.max_seconds or math.inf) or (
            limits.max_chars and len(transcript.joined(before.first, after.stop)) > limits.max_chars
        )
        return math.inf if len(speakers) > 1 or is_too_long else after.start - before.end

    done, waiting = list[_Clip](), clips[::-1]
    while waiting:
        clip, before, after = waiting.pop(), math.inf, math.inf
        if limits.min_seconds and clip.end - clip.start < limits.min_seconds:
            before, after = gap(done[-1], clip) if done else before, gap(clip, waiting[-1]) if waiting else after
        if min(before, after) > _LONGEST_GAP:
            done.append(clip)
            continue
        left, right = (done.pop(), clip) if before <= after else (clip, waiting.pop())
        waiting.append(_Clip(left.first, right.stop, min(left.start, right.start), max(left.end, right.end)))
    return done


def utterances(
    transcript: Transcript, purpose: str, shortest: float, duration: float | None, limits: ClipLimits
) -> Iterator[TimedSentence]:
    """Each sentence, made at least `shortest` seconds long, and kept within the audio's duration."""
    if not len(transcript):
        return
    last = math.inf if duration is None else math.floor(duration * 1000) / 1000
    whole = replace(transcript, phones=None)
    clips = _merged(whole, _clips(whole, *filled_times(whole, purpose), duration), limits)
    for number, (first, stop, start, end) in enumerate(clips, 1):
        end = min(max(end, start + shortest), last)
        yield TimedSentence(whole.take(slice(first, stop)), number, max(min(start, end - shortest), 0.0), end)
