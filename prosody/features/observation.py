"""All that a model may know about a channel. Training and applying both come through `observe`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from prosody.features import overlap, phones, timing
from prosody.features.norms import Norms
from prosody.features.table import Columns, FeatureTable
from prosody.transcripts.transcript import Seconds, Transcript
from prosody.transcripts.words import token_of

Result = TypeVar("Result")
_NO_FEATURES = ("start", "end", "offset", "doubtful")  # among what is heard


@dataclass(frozen=True)
class Observation:
    """It has no labels, punctuation or casing. `memo` keeps what the parts of a model have worked out."""

    tokens: list[str]
    features: FeatureTable
    speakers: list[str] | None = None
    memo: dict[Any, Any] = field(default_factory=dict, compare=False)
    audio_offset: Seconds = 0.0  # no feature: it tells writers where the words are in the audio
    unheard: "Observation | None" = None  # the same without its audio, if that may well be the wrong one

    @classmethod
    def of_text(cls, tokens: list[str]) -> "Observation":
        return cls(tokens, FeatureTable(len(tokens), {}))

    @property
    def certain(self) -> "Observation":
        """What boundaries are decided on, so that the wrong audio cannot move them."""
        return self if self.unheard is None else self.unheard

    def __len__(self) -> int:
        return len(self.tokens)

    def cached(self, compute: Callable[["Observation"], Result]) -> Result:
        """The result of a part's method for this observation, worked out once."""
        if compute not in self.memo:
            self.memo[compute] = compute(self)
        return self.memo[compute]


def hear(channel: Transcript) -> Columns:
    if channel.audio is None:
        return {}
    from prosody.features.acoustic import listen  # importing numba takes longer than a short transcript does

    return listen(channel)


def observe(channels: Sequence[Transcript], norms: Norms, heard: Sequence[Columns] | None = None) -> list[Observation]:
    """Observe the channels of one recording, which hold no non-words. `heard` is `hear` of each, if at hand."""
    heard = [hear(channel) for channel in channels] if heard is None else heard
    times = [(audio.get("start", c.start), audio.get("end", c.end)) for c, audio in zip(channels, heard)]
    observations = []
    for channel, audio, own_times, columns in zip(channels, heard, times, overlap.overlap_features(times)):
        tokens = list(map(token_of, channel.words))
        speaker = timing.speaker_numbers(channel.speakers, len(channel))
        interjected = columns.get("overlap.in_pause", np.zeros(len(channel))) > 0
        columns |= timing.timing_features(*own_times, norms.usual_durations(tokens), speaker, interjected)
        if channel.phones is not None and channel.phones.symbols:
            columns |= phones.phone_features(channel.phones, speaker, norms)
        columns |= {name: values for name, values in audio.items() if name not in _NO_FEATURES}
        table = FeatureTable(len(channel), {name: np.asarray(v, np.float32) for name, v in columns.items()})
        offset = float(audio["offset"][0]) if "offset" in audio else 0.0
        observations.append(Observation(tokens, table, channel.speakers, audio_offset=offset))
    if not any("doubtful" in audio for audio in heard):
        return observations
    unheard = observe(channels, norms, [{} if "doubtful" in audio else audio for audio in heard])
    return [
        replace(observation, unheard=without) if "doubtful" in audio else observation
        for observation, without, audio in zip(observations, unheard, heard)
    ]


def feature_names() -> list[str]:
    """Every feature of the current word."""
    from prosody.features import acoustic

    return [*timing.NAMES, *phones.NAMES, *acoustic.acoustic_names(), *overlap.NAMES]
