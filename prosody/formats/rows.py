"""What readers share: the file to read, its words, and gathering them into one transcript per channel."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from prosody.formats.output import ALL_CHANNELS_NAME
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import at_line
from prosody.plumbing.files import PathLike
from prosody.transcripts.spacing import attached_words
from prosody.transcripts.transcript import ALL_CHANNELS, UNIT_NAMES, AudioSource, Phones, Transcript, Unit
from prosody.transcripts.words import units_from_marks

LARGEST_NUMBER = 1e10  # wall-clock times fit
_OUT_OF_ORDER = 1.0  # a step back of more seconds than this is no overlap: the lines are not sorted


class Source(NamedTuple):
    """A file to read, with the options that readers take. A `live` one is not read further ahead than need be.
    Unless it is `on_disk`, the path is only a name."""

    path: PathLike
    lines: Iterable[str]
    segments: PathLike | None = None
    allow_pipes: bool = False
    boundaries: Sequence[str] | None = None
    live: bool = False
    on_disk: bool = True

    @property
    def name(self) -> str:
        return "standard input" if str(self.path) == "-" else str(self.path)

    @property
    def has_neighbours(self) -> bool:
        """Whether files that belong with it may lie beside it."""
        return self.on_disk and str(self.path) != "-"

    @property
    def stem(self) -> str:
        """The recording's id, for formats that have none."""
        return "stdin" if str(self.path) == "-" else Path(Path(self.path).name.removesuffix(".gz")).stem

    def fields(self) -> Iterator[tuple[int, list[str]]]:
        """The numbered lines of a NIST-style file, split, without blank lines and comments."""
        for number, line in enumerate(self.lines, 1):
            if (fields := line.lstrip("\ufeff").split()) and not fields[0].startswith(";;"):
                yield number, fields

    def number(self, line: int, text: str, what: str, unknown: tuple[str, ...] = ()) -> float:
        try:
            if abs(value := float(text)) < LARGEST_NUMBER:
                return value
            if math.isfinite(value):
                raise at_line(self.name, line, f"the {what} {text[:40]} is over the limit of {LARGEST_NUMBER:,.0f}")
        except ValueError:
            if text in unknown:
                return math.nan
        remedy = "use a decimal point" if "," in text else "check the order of the columns"
        raise at_line(self.name, line, f"the {what} {text[:40]!r} is not a finite number; {remedy}")

    def unit(self, line: int, name: str) -> int:
        if name not in UNIT_NAMES:
            raise at_line(
                self.name, line, f"unknown unit type {name!r}; use one of {' '.join(UNIT_NAMES[: Unit.UNTYPED])}"
            )
        return UNIT_NAMES.index(name)


class Word(NamedTuple):
    """A word as a file gives it. What the file does not say is None."""

    word: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None
    attached: bool | None = None
    su: int | None = None
    su_prob: float | None = None
    text: str | None = None
    labels: dict[str, bool] | None = None  # those of labels.COLUMNS


class Channel(NamedTuple):
    """Whose words they are. The defaults are for a file that names no channel."""

    recording: str
    name: str = "1"
    audio_channel: int | None = ALL_CHANNELS
    language: str | None = None

    def numbered(self, number: int | None) -> "Channel":
        """As the audio's channel of this number, counted from 0, if there is one."""
        return self if number is None else self._replace(name=str(number + 1), audio_channel=number)

    def in_language(self, language: str | None) -> "Channel":
        return self._replace(language=language or self.language)


def stated_channel(source: Source, field: Callable[[str], str | None], number: Callable[[str], int | None]) -> Channel:
    """By the fields of our own JSON and TSV. `number` reads an audio channel's, with the format's own errors."""
    name, heard = field("channel"), field("audio_channel")
    if heard == ALL_CHANNELS_NAME or not (name or heard):
        audio_channel: int | None = ALL_CHANNELS
    else:
        audio_channel = number(heard) if heard else None
    return Channel(field("recording") or source.stem, name or "1", audio_channel, field("language"))


class Passage(NamedTuple):
    """Some final words of one channel. Files and streams are both read as a row of these."""

    channel: Channel
    words: Iterable[Word]


def _annotations(labels: Sequence[dict[str, bool] | None]) -> dict[str, Array]:
    names = dict.fromkeys(name for own in labels for name in own or ())
    return {name: np.array([bool(own and own.get(name)) for own in labels]) for name in names}


class Rows:
    """Collects words in file order. Columns that no word of a channel has are left out."""

    def __init__(self) -> None:
        self._words: dict[tuple[str, str], list[Word]] = defaultdict(list)
        self._positions: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._channels: dict[tuple[str, str], Channel] = {}
        self._count = 0

    def add(self, key: tuple[str, str], *fields: Any, **named_fields: Any) -> None:
        """Add a word, given by the fields of `Word`, to a recording's named channel."""
        self.append(key, Word(*fields, **named_fields))

    def append(self, key: tuple[str, str], word: Word) -> None:
        self._words[key].append(word)
        self._positions[key].append(self._count)
        self._count += 1

    def extend(self, channel: Channel, words: Iterable[Word]) -> None:
        if not (words := list(words)):
            return
        key = channel.recording, channel.name
        self._words[key] += words
        self._positions[key] += range(self._count, self._count + len(words))
        self._count += len(words)
        if (known := self._channels.setdefault(key, channel)).language is None and channel.language:
            self._channels[key] = known.in_language(channel.language)

    def end_unit(self, key: tuple[str, str], unit: int) -> None:
        """End a unit at the channel's latest word."""
        self._words[key][-1] = self._words[key][-1]._replace(su=unit)

    def transcripts(self) -> list[Transcript]:
        return [self._transcript(key) for key in self._words]

    def _transcript(self, key: tuple[str, str]) -> Transcript:
        words, start, end, confidence, speakers, attached, su, su_prob, text, labels = zip(*self._words[key])
        channel = self._channels.get(key, Channel(*key, audio_channel=None))

        def known(values: tuple[Any, ...]) -> bool:
            return values.count(None) < len(values)

        return Transcript(
            *key,
            list(words),
            np.array(start, float),
            np.array(end, float),
            confidence=np.array(confidence, float) if known(confidence) else None,
            speakers=[speaker or "" for speaker in speakers] if known(speakers) else None,
            su=np.array([unit or 0 for unit in su], np.int8) if known(su) else None,
            su_prob=np.array(su_prob, float) if known(su_prob) else None,
            text=[w if shown is None else shown for w, shown in zip(words, text)] if known(text) else None,
            position=np.array(self._positions[key]),
            annotations=_annotations(labels) if known(labels) else None,
            attached=attached_words(words, attached),
            language=channel.language,
            audio_channel=channel.audio_channel,
        )


def transcripts_of(passages: Iterable[Passage]) -> list[Transcript]:
    rows = Rows()
    for channel, words in passages:
        rows.extend(channel, words)
    return rows.transcripts()


def in_time_order(transcript: Transcript) -> Transcript:
    """Sort a channel whose lines were shuffled. Words that merely overlap keep their order."""
    timed = ~np.isnan(transcript.start)
    start = transcript.start[np.maximum.accumulate(np.where(timed, np.arange(len(transcript)), 0))]
    if not (np.diff(start) < -_OUT_OF_ORDER).any():
        return transcript
    return transcript.take(np.argsort(np.nan_to_num(start), kind="stable"))


def concatenate(parts: list[Transcript]) -> Transcript:
    """One transcript of all the parts' words, named after the first."""
    if len(parts) == 1:
        return parts[0]
    columns: dict[str, Any] = {"position": None}
    fillers = {"confidence": np.nan, "su": np.int8(0), "su_prob": np.nan, "scored": True, "start": 0, "end": 0}
    fillers["attached"] = False
    for name, filler in fillers.items():
        values = [getattr(part, name) for part in parts]
        if any(value is not None for value in values):
            columns[name] = np.concatenate([np.full(len(p), filler) if v is None else v for p, v in zip(parts, values)])
    if any(part.text is not None for part in parts):
        columns["text"] = [word for part in parts for word in part.display]
    if any(part.speakers for part in parts):
        columns["speakers"] = [name for part in parts for name in part.speakers or [""] * len(part)]
        columns["corpus_speakers"] = frozenset(name for part in parts for name in part.corpus_speakers)
    if names := dict.fromkeys(name for part in parts for name in part.annotations or ()):
        columns["annotations"] = {
            name: np.concatenate([(part.annotations or {}).get(name, np.zeros(len(part), bool)) for part in parts])
            for name in names
        }
    offsets = np.cumsum([0, *map(len, parts)])
    if aligned := [(part.phones, offset) for part, offset in zip(parts, offsets) if part.phones]:
        columns["phones"] = Phones(
            [symbol for phones, _ in aligned for symbol in phones.symbols],
            np.concatenate([phones.word + offset for phones, offset in aligned]),
            np.concatenate([phones.start for phones, _ in aligned]),
            np.concatenate([phones.end for phones, _ in aligned]),
        )
    return replace(parts[0], words=[word for part in parts for word in part.words], **columns)


def join_segments(segments: Iterable[tuple[float, Transcript]]) -> list[Transcript]:
    """Join segments, given with their start times, into one unbroken stream per channel.

    If no word in the file has a mark that ends a sentence, the segments are its sentence units.
    """
    channels: dict[tuple[str, str], list[tuple[float, Transcript]]] = {}
    audio: dict[tuple[str, str], AudioSource] = {}
    for start, segment in segments:
        channels.setdefault(segment.key, []).append((start, segment))
        if segment.audio:
            audio[segment.key] = segment.audio
    everything = [segment for parts in channels.values() for _, segment in parts]
    labelled = any(part.su is not None or units_from_marks(part.display).any() for part in everything)

    def as_unit(part: Transcript) -> Transcript:
        su = np.zeros(len(part), np.int8)
        su[-1:] = Unit.UNTYPED
        return part if labelled or len(everything) == len(channels) else replace(part, su=su)

    return [
        replace(concatenate([as_unit(part) for _, part in sorted(parts, key=lambda p: p[0])]), audio=audio.get(key))
        for key, parts in channels.items()
    ]
