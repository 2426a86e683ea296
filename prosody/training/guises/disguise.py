"""Choosing a recording's guise."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from prosody import languages
from prosody.features.norms import Norms
from prosody.features.observation import observe
from prosody.features.table import Columns
from prosody.training.data import Example
from prosody.training.guises import Random, drawn
from prosody.training.guises.channels import diarised, on_one_channel, on_own_channels
from prosody.training.guises.disfluent import disfluent
from prosody.training.guises.lending import Lender
from prosody.training.guises.timing import retimed, stretched_pauses
from prosody.training.guises.words import compounds_in_parts, numbers_spelled_out, without_some_words
from prosody.transcripts.labels import with_targets
from prosody.transcripts.transcript import Transcript

# How often each guise is chosen.
_TIMING_STYLES = {"own": 0.36, "ctc": 0.14, "whisper": 0.18, "abutting": 0.05, "starts": 0.06, "none": 0.21}
_ERROR_RATES = {0.0: 0.45, 0.03: 0.3, 0.08: 0.17, 0.16: 0.08}
_KEEPS_AUDIO, _ONE_MICROPHONE, _HAS_DIARISER, _SPELLS_NUMBERS = 0.6, 0.35, 0.3, 0.6
_BORROWS_TIMES, _STUMBLES, _SPLITS_COMPOUNDS = 0.45, 0.35, 0.35
_CLEAN_STYLE_DROPS_FILLERS, _OTHER_STYLE_DROPS_FILLERS = 0.5, 0.2

_MOST_ERRORS_WITH_AUDIO = 0.25
_PAUSE_FACTOR_SPREAD = 0.25  # of its logarithm


class Recording(NamedTuple):
    """Channels from `with_targets`, and the acoustic features of each."""

    dataset: str
    channels: list[Transcript]
    heard: list[Columns]

    @property
    def words(self) -> int:
        return sum(map(len, self.channels))


def recordings_of(examples: Sequence[Example], language: str) -> list[Recording]:
    """`language` is for those that name none."""
    recordings = []
    for (dataset, _), group in groupby(examples, lambda example: (example.dataset, example.reference.recording)):
        if own := [example for example in group if len(example.reference)]:
            channels = [replace(with_targets(e.reference), language=e.reference.language or language) for e in own]
            recordings.append(Recording(dataset, channels, [example.heard for example in own]))
    return recordings


@dataclass(frozen=True)
class Guises:
    """Text without times can have those of the `lenders`, and the data sets in `retimed` never have their own. Those
    in `fluent` are edited text. `compounds` has German words' parts."""

    lenders: Sequence[Lender] = ()
    retimed: Sequence[str] = ()
    fluent: Sequence[str] = ()
    compounds: Mapping[str, list[str]] = field(default_factory=dict)

    def _reworded(self, channel: Transcript, dataset: str, random: Random) -> Transcript:
        if random.random() < _SPELLS_NUMBERS:
            channel = numbers_spelled_out(channel)
        if dataset in self.fluent and not channel.has_times and random.random() < _STUMBLES:
            channel = disfluent(channel, random)
        if self.compounds and channel.language == "de" and random.random() < _SPLITS_COMPOUNDS:
            channel = compounds_in_parts(channel, self.compounds, random)
        return channel

    def _in_another_room(self, channels: list[Transcript], dataset: str, random: Random) -> list[Transcript]:
        """With other microphones, and perhaps lent times."""
        has_times, must_borrow = any(channel.has_times for channel in channels), dataset in self.retimed
        borrows = must_borrow or (not has_times and self.lenders and random.random() < _BORROWS_TIMES)
        stays_apart = len(channels) > 1 and random.random() >= _ONE_MICROPHONE
        if len(channels) > 1 and (not has_times or (stays_apart and not borrows)):
            return channels
        whole = on_one_channel(channels, random) if len(channels) > 1 else channels[0]
        if borrows:
            whole = self.lenders[int(random.integers(len(self.lenders)))].timed(whole, random)
        whole = stretched_pauses(whole, float(np.exp(random.normal(0, _PAUSE_FACTOR_SPREAD))))
        if stays_apart and random.random() >= _ONE_MICROPHONE:
            return on_own_channels(whole)
        is_diarised = whole.speakers and random.random() < _HAS_DIARISER
        return [diarised(whole, random) if is_diarised else replace(whole, speakers=None)]

    def of(self, recording: Recording, random: Random) -> tuple[Recording, float]:
        """The recording in a random guise, and a word error rate to apply."""
        dataset, channels, heard = recording
        if any(heard) and random.random() < _KEEPS_AUDIO:
            # There is little audio, so its words are often garbled: the network must listen, not memorise.
            return recording, random.uniform(0, _MOST_ERRORS_WITH_AUDIO)
        channels = self._in_another_room([self._reworded(one, dataset, random) for one in channels], dataset, random)
        error_rate, style = drawn(_ERROR_RATES, random), drawn(_TIMING_STYLES, random)
        is_clean = style in ("whisper", "none")
        drops_fillers = random.random() < (_CLEAN_STYLE_DROPS_FILLERS if is_clean else _OTHER_STYLE_DROPS_FILLERS)
        fillers = languages.language(channels[0].language).fillers if drops_fillers else None
        channels = [retimed(without_some_words(one, random, error_rate, fillers), style, random) for one in channels]
        return Recording(dataset, channels, [{} for _ in channels]), error_rate


def all_disguised(examples: Sequence[Example], norms: Norms, seed: int, language: str) -> list[Example]:
    random, disguised = np.random.default_rng(seed), []
    for recording in recordings_of(examples, language):
        (dataset, channels, heard), _ = Guises().of(recording, random)
        disguised += [Example(dataset, *parts) for parts in zip(channels, observe(channels, norms, heard), heard)]
    return disguised
