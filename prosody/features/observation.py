"""All that a model may know about a channel. Training and applying both come through `observe`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from prosody.features import overlap, phones, timing
from prosody.features.norms import Norms
from prosody.features.table import Columns, FeatureTable
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import token_of

Result = TypeVar("Result")


@dataclass(frozen=True)
class Observation:
    """It has no labels, punctuation or casing. `memo` keeps what the parts of a model have worked out."""

    tokens: list[str]
    features: FeatureTable
    speakers: list[str] | None = None
    memo: dict[Any, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def of_text(cls, tokens: list[str]) -> "Observation":
        return cls(tokens, FeatureTable(len(tokens), {}))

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
        columns |= {name: values for name, values in audio.items() if name not in ("start", "end")}
        table = FeatureTable(len(channel), {name: np.asarray(v, np.float32) for name, v in columns.items()})
        observations.append(Observation(tokens, table, channel.speakers))
    return observations


def feature_names() -> list[str]:
    """Every feature of the current word."""
    from prosody.features import acoustic

    return [*timing.NAMES, *phones.NAMES, *acoustic.acoustic_names(), *overlap.NAMES]
