"""The one data model: the words of a channel as columns of arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.spacing import join_words

Seconds = float
ALL_CHANNELS = -1  # as an `audio_channel`: the mean of all


class Unit(IntEnum):
    """What ends at a word. `UNTYPED` is a reference boundary whose type was not labelled."""

    NONE = 0
    STATEMENT = 1
    QUESTION = 2
    INCOMPLETE = 3
    BACKCHANNEL = 4
    UNTYPED = 5


UNIT_NAMES = ("-", "statement", "question", "incomplete", "backchannel", "statement")


@dataclass(frozen=True, eq=False)
class Samples:
    """Audio in memory, with a row for each instant and a column for each channel."""

    values: Array
    rate: int


class AudioSource(NamedTuple):
    """A file and its channel, counted from 0; of several, or of all for None, the mean is heard. With `is_command`,
    a shell command that prints the file, which is run only if the user has made it `trusted`. `offset` is by how
    much the audio was found to be later than the words. With `samples` there is no file, and `path` is only a name."""

    path: str
    channel: int | tuple[int, ...] | None = None
    is_command: bool = False
    trusted: bool = False
    offset: Seconds = 0.0
    samples: Samples | None = None

    def channels_of(self, count: int) -> list[int]:
        """Those that are heard of a file with so many. Every channel hears a mono file."""
        if self.channel is None or count == 1:
            return list(range(count))
        return [self.channel] if isinstance(self.channel, int) else list(self.channel)


@dataclass(frozen=True)
class Phones:
    """Phones in time order; `word` is the index of each one's word."""

    symbols: list[str]
    word: Array
    start: Array
    end: Array


@dataclass(frozen=True)
class Sentence:
    text: str
    words: list[str]
    start: Seconds | None
    end: Seconds | None
    type: str
    recording: str
    channel: str
    speaker: str | None


@dataclass(frozen=True)
class Transcript:
    """The words of one channel of one recording. Times are seconds from its start, NaN where unknown.

    `su` holds a `Unit` for each word, and `text` its display form. In a reference they are the answer;
    after `Model.segment` they are the model's. `scored` is false where the answer is unknown, and
    `position` is each word's place in the file that it came from. `annotations` are further columns by
    name, such as accents.

    `attached` is true where a word follows the one before without a space; if it is None, the words' script tells.
    `language` is as the file names it. `audio_channel` counts from 0, or is ALL_CHANNELS; if it is None, the
    channel's name tells. `corpus_speakers` are those of the speakers' names that mean one person in all recordings;
    any other label, as a diariser's 0, holds only in this one.
    """

    recording: str
    channel: str
    words: list[str]
    start: Array
    end: Array
    confidence: Array | None = None
    speakers: list[str] | None = None
    phones: Phones | None = None
    audio: AudioSource | None = None
    position: Array | None = None
    su: Array | None = None
    su_prob: Array | None = None
    text: list[str] | None = None
    scored: Array | None = None
    annotations: dict[str, Array] | None = None
    attached: Array | None = None
    language: str | None = None
    audio_channel: int | None = None
    corpus_speakers: frozenset[str] = frozenset()

    @classmethod
    def from_words(
        cls,
        words: Sequence[str],
        start: Sequence[float | None] | Array | None = None,
        end: Sequence[float | None] | Array | None = None,
        recording: str = "recording",
        channel: str | None = None,
        **columns: Any,
    ) -> "Transcript":
        """Build a transcript from lists. Times, or single ones of them, may be None.

        A string is split at its spaces. Without a `channel`, the words are channel 1 and hear all of the audio's.
        """
        words = words.split() if isinstance(words, str) else list(words)
        if not all(isinstance(word, str) for word in words):
            raise ProsodyError("the words must be strings")
        if channel is None:
            channel, columns = "1", {"audio_channel": ALL_CHANNELS, **columns}

        def times(values: Sequence[float | None] | Array | None) -> Array:
            column = np.full(len(words), np.nan) if values is None else np.array(values, dtype=float)
            if column.shape != (len(words),):
                raise ValueError(f"{len(words)} words need as many times, not {column.size}")
            return column

        return cls(recording, channel, words, times(start), times(end), **columns)

    def __len__(self) -> int:
        return len(self.words)

    @property
    def key(self) -> tuple[str, str]:
        return self.recording, self.channel

    @property
    def units(self) -> Array:
        return np.zeros(len(self), np.int8) if self.su is None else self.su

    @property
    def boundaries(self) -> Array:
        return self.units != Unit.NONE

    @property
    def display(self) -> list[str]:
        return self.words if self.text is None else self.text

    @property
    def has_times(self) -> bool:
        return not np.isnan(self.start).all()

    @property
    def is_scored(self) -> Array:
        return np.ones(len(self), bool) if self.scored is None else self.scored

    def take(self, index: Array | slice) -> "Transcript":
        """The words at distinct indices, with all their columns."""
        rows = np.arange(*index.indices(len(self))) if isinstance(index, slice) else index
        numbers = rows.tolist()
        changes: dict[str, Any] = {}
        for name in ("words", "speakers", "text"):
            if (values := getattr(self, name)) is not None:
                changes[name] = [values[row] for row in numbers]
        for name in ("start", "end", "confidence", "position", "su", "su_prob", "scored", "attached"):
            if (values := getattr(self, name)) is not None:
                changes[name] = values[rows]
        if self.annotations:
            changes["annotations"] = {name: values[rows] for name, values in self.annotations.items()}
        if (phones := self.phones) is not None:
            new_index = np.full(len(self), -1)
            new_index[rows] = np.arange(len(rows))
            word = new_index[phones.word]
            kept = np.flatnonzero(word >= 0)
            kept = kept[np.argsort(word[kept], kind="stable")]
            symbols = [phones.symbols[row] for row in kept.tolist()]
            changes["phones"] = Phones(symbols, word[kept], phones.start[kept], phones.end[kept])
        return replace(self, **changes)

    def spans(self) -> list[tuple[int, int]]:
        """Each sentence's first word, and one past its last. Non-words after the last boundary, which have
        the probability 0, join its unit; other words there make a unit of their own."""
        stops = (np.flatnonzero(self.boundaries) + 1).tolist()
        if stops and (stops[-1] == len(self) or (self.su_prob is not None and not self.su_prob[stops[-1] :].any())):
            stops[-1] = len(self)
        elif len(self):
            stops.append(len(self))
        return list(zip([0, *stops], stops))

    def joined(self, first: int = 0, stop: int | None = None) -> str:
        """The display forms of these words as running text."""
        return join_words(self.display[first:stop], None if self.attached is None else self.attached[first:stop])

    def time_span(self, first: int, stop: int) -> tuple[Seconds, Seconds] | None:
        times = np.concatenate([self.start[first:stop], self.end[first:stop]])
        times = times[~np.isnan(times)]
        return (float(times.min()), float(times.max())) if times.size else None

    def sentences(self) -> list[Sentence]:
        sentences = []
        for first, stop in self.spans():
            start, end = self.time_span(first, stop) or (None, None)
            sentences.append(
                Sentence(
                    self.joined(first, stop),
                    self.words[first:stop],
                    start,
                    end,
                    UNIT_NAMES[int(self.units[first:stop].max()) or Unit.STATEMENT],
                    self.recording,
                    self.channel,
                    self.speakers[first] or None if self.speakers else None,
                )
            )
        return sentences


def heard_together(transcripts: Sequence[Transcript]) -> list[list[int]]:
    """The indices of each recording's channels. Where a recording has one channel twice, as a batch with default
    ids does, its transcripts cannot be channels of it, and each stands alone."""
    recordings: dict[str, list[int]] = {}
    for index, transcript in enumerate(transcripts):
        recordings.setdefault(transcript.recording, []).append(index)
    groups = []
    for indices in recordings.values():
        are_channels = len({transcripts[index].channel for index in indices}) == len(indices)
        groups += [indices] if are_channels else [[index] for index in indices]
    return groups


def by_recording(transcripts: Iterable[Transcript]) -> dict[str, list[Transcript]]:
    recordings: dict[str, list[Transcript]] = {}
    for transcript in transcripts:
        recordings.setdefault(transcript.recording, []).append(transcript)
    return recordings
