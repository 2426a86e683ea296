"""Times for text that has none, taken from real speech at places of the same kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosody import languages
from prosody.features.norms import Norms
from prosody.features.timing import gaps
from prosody.plumbing.arrays import Array
from prosody.training.guises import Random
from prosody.transcripts.labels import COMMA
from prosody.transcripts.transcript import Transcript

_LENDER_WORDS = 15_000  # few enough to keep some speakers' habits
_TELLING_WORDS = 25  # speakers pause before "and" also where no mark stands
_ANY_WORD, _AFTER_FILLER, _KINDS = 0, 1, _TELLING_WORDS + 2
_FEWEST = 5  # examples of a kind of place
_STRETCHES = (0.2, 5.0)


class Lender:
    """Some speakers' pauses and lengthening, by the mark at each place and the word that follows it."""

    def __init__(self, channels: Sequence[Transcript], norms: Norms) -> None:
        self._norms, counts = norms, Counter(word for channel in channels for word in channel.words)
        self._telling = {word: kind for kind, (word, _) in enumerate(counts.most_common(_TELLING_WORDS), 2)}
        columns = [
            (self._places(one), gaps(one.start, one.end), (one.end - one.start) / norms.usual_durations(one.words))
            for one in channels
        ]
        places, pauses, stretches = map(np.concatenate, zip(*columns))
        known = np.flatnonzero(np.concatenate([one.is_scored for one in channels]) & (pauses >= 0) & (stretches > 0))
        order = known[np.argsort(places[known], kind="stable")]
        self._pauses, self._stretches = pauses[order], stretches[order].clip(*_STRETCHES)
        self._counts = np.bincount(places[known], minlength=3 * _KINDS)

    def _places(self, channel: Transcript) -> Array:
        fillers, has_comma = languages.language(channel.language).fillers, (channel.annotations or {})[COMMA.name] == 1
        kinds = [
            _AFTER_FILLER if word in fillers else self._telling.get(following, _ANY_WORD)
            for word, following in zip(channel.words, [*channel.words[1:], ""])
        ]
        return np.where(channel.boundaries, 2, has_comma) * _KINDS + kinds

    def timed(self, channel: Transcript, random: Random) -> Transcript:
        places = self._places(channel)
        places = np.where(self._counts[places] >= _FEWEST, places, places - places % _KINDS)
        firsts = np.cumsum(self._counts) - self._counts
        lent = np.where(self._counts[places], firsts[places] + random.random(len(places)) * self._counts[places], 0)
        pauses, stretches = self._pauses[lent.astype(int)], self._stretches[lent.astype(int)]
        durations = stretches * self._norms.usual_durations(channel.words)
        end = np.cumsum(durations + pauses) - pauses
        return replace(channel, start=(end - durations).round(2), end=end.round(2), phones=None)


def lenders_of(channels: Sequence[Transcript], norms: Norms) -> list[Lender]:
    timed = [channel for channel in channels if (channel.end > channel.start)[:-1].any()]
    groups = np.cumsum(list(map(len, timed)), dtype=int) // _LENDER_WORDS
    return [Lender([one for one, own in zip(timed, groups) if own == group], norms) for group in np.unique(groups)]
