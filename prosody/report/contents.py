"""What a report is about: conditions, and in each the systems whose transcripts can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from prosody.scoring.compare import Comparison
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import spoken_rows

_USUAL_THRESHOLD = 0.5


@dataclass(frozen=True)
class System:
    """One way to cut some words into sentences. `origin` says in a few words where its sentence ends come from.

    `comparisons` are those of `channels` with a reference, if there is one. A system that only moves the sentence
    ends in another's text names that one as `text_of`, so that the page holds the text once.
    """

    name: str
    origin: str
    channels: Sequence[Transcript]
    comparisons: Sequence[Comparison] | None = None
    threshold: float | None = None
    text_of: "System | None" = None

    def truths(self) -> list[Transcript | None]:
        """For each channel, its real words with the reference's labels."""
        recognised = [c for c in self.comparisons or () if not _is_unrecognised(c)]
        found = [c.truth for c in recognised]
        sizes = [len(spoken_rows(channel.words)) for channel in self.channels]
        if len(found) == 1 and len(found[0]) == sum(sizes):  # plain text stands for all channels, one after another
            stops = np.cumsum(sizes).tolist()
            return [
                replace(found[0].take(slice(stop - size, stop)), recording=channel.recording, channel=channel.channel)
                for channel, size, stop in zip(self.channels, sizes, stops)
            ]
        by_key = {c.hypothesis.key: c.truth for c in recognised}
        return [by_key.get(channel.key) for channel in self.channels]

    def unrecognised(self) -> list[tuple[str, str]]:
        """The reference's channels for which the system has no words."""
        return [c.reference.key for c in self.comparisons or () if _is_unrecognised(c)]


def _is_unrecognised(comparison: Comparison) -> bool:
    return comparison.hypothesis.su is None


@dataclass(frozen=True)
class Condition:
    """Systems that are scored side by side. The page opens on the one named `first_shown`."""

    name: str
    systems: Sequence[System]
    first_shown: str


@dataclass(frozen=True)
class Contents:
    """The page opens on the first condition. Recordings are embedded until they fill `audio_hours`."""

    title: str
    conditions: Sequence[Condition]
    audio_hours: float
    note: str = ""
    usage: dict[str, float] = field(default_factory=dict)


def threshold_of(channels: Sequence[Transcript], likely: float = _USUAL_THRESHOLD) -> float | None:
    """A threshold that gives these decisions, for a file that does not name its own. A corrected file has none."""
    ends, others = [np.ones(1)], [np.zeros(1)]
    for channel in channels:
        if channel.su_prob is None:
            return None
        probability, is_end = channel.su_prob[:-1], channel.boundaries[:-1]  # the last word ends one by rule
        ends.append(probability[is_end])
        others.append(probability[~is_end])
    low, high = np.nanmax(np.concatenate(others)), np.nanmin(np.concatenate(ends))
    fitting = (value for value in (likely, _USUAL_THRESHOLD, float(low + high) / 2) if low <= value <= high)
    return next(fitting, None)
