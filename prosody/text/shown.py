"""The words that a reader sees, with who said them and when."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.text.numbers.writing import MERGED
from prosody.transcripts.spacing import attached_by_script, join_words
from prosody.transcripts.transcript import Seconds, Transcript


class Voice(NamedTuple):
    channel: str
    speaker: str


class Shown(NamedTuple):
    """A display form. `probability` is that of a sentence end after it, and NaN where no model has said."""

    text: str
    start: Seconds
    end: Seconds
    voice: Voice
    attached: bool
    probability: float
    ends_sentence: bool


def shown_words(transcript: Transcript, start: Array, end: Array) -> list[Shown]:
    """A word without text leaves its sentence end to the one before. One without a speaker has that one's."""
    size = len(transcript)
    probability = np.full(size, np.nan) if transcript.su_prob is None else transcript.su_prob
    merged = (transcript.annotations or {}).get(MERGED, np.zeros(size, bool)).tolist()
    speakers = transcript.speakers or [""] * size
    attached = [None] * size if transcript.attached is None else transcript.attached.tolist()
    voice, words = Voice(transcript.channel, next(filter(None, speakers), "")), list[Shown]()
    columns = transcript.display, start.tolist(), end.tolist(), probability.tolist(), transcript.boundaries.tolist()
    for row, (written, begins, ends, chance, is_end) in enumerate(zip(*columns)):
        if text := " ".join(written.split()):
            voice = Voice(transcript.channel, speakers[row]) if speakers[row] else voice
            is_attached = attached[row]
            if is_attached is None:
                is_attached = bool(words) and attached_by_script(words[-1].text, text)
            words.append(Shown(text, begins, ends, voice, is_attached, chance, is_end))
        elif words:
            last = words[-1]
            words[-1] = last._replace(
                end=ends if merged[row] else last.end,
                probability=max(last.probability, chance),
                ends_sentence=last.ends_sentence or is_end,
            )
    return words


def running_text(words: Sequence[Shown]) -> str:
    return join_words([word.text for word in words], [word.attached for word in words])


def utterances(words: Iterable[Shown]) -> Iterator[list[Shown]]:
    """The sentences, split where the speaker changes."""
    utterance: list[Shown] = []
    for word in words:
        if utterance and (utterance[-1].ends_sentence or utterance[-1].voice != word.voice):
            yield utterance
            utterance = []
        utterance.append(word)
    if utterance:
        yield utterance


def voice_name(voice: Voice, everyone: Iterable[Voice]) -> str:
    """Empty where there is nothing to tell: on the only channel, if it has no speakers."""
    others = [other for other in everyone if other.channel != voice.channel]
    if not voice.speaker:
        return f"Channel {voice.channel}" if others else ""
    name = f"Speaker {voice.speaker}" if voice.speaker.isdigit() or len(voice.speaker) == 1 else voice.speaker
    return f"{name}, channel {voice.channel}" if any(other.speaker == voice.speaker for other in others) else name
