"""From shown words to timed cues, a stretch at a time, so that files and streams are treated alike."""

import logging
import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from prosody.languages import Language
from prosody.plumbing.logistic import sigmoid
from prosody.text.limits import best_cuts
from prosody.text.shown import Shown, Voice, running_text, utterances
from prosody.text.subtitling.breaks import break_costs
from prosody.text.subtitling.cutting import DASH, cut
from prosody.text.subtitling.rules import GAP, CueRules

_STRETCH = 2000  # words that are cut at a time
_OVERLAP = 10  # cues at the end of a stretch, which are cut again with the next
_PHRASE_SECONDS = 2.5  # a word on another channel waits so long at the most
_NO_TIME = 0.01  # seconds a word, in which nothing can be said
_MILLISECONDS = 1000
_GAP = round(GAP * _MILLISECONDS)
_LATEST = 500  # milliseconds by which a cue is held back, so that the one before it lasts long enough
_FLASH = 250  # the least that a cue lasts, however late that makes the next


class Line(NamedTuple):
    text: str
    voice: Voice


class TimedCue(NamedTuple):
    start: int  # milliseconds
    end: int
    lines: list[Line]


def _phrases(utterance: list[Shown], language: Language) -> Iterator[list[Shown]]:
    probability = sigmoid(-break_costs(utterance, language))
    times = np.array([word.start for word in utterance]), np.array([word.end for word in utterance])
    cuts = best_cuts(probability, [word.text for word in utterance], times, _PHRASE_SECONDS, None)
    return (utterance[first:stop] for first, stop in pairwise([0, *cuts, len(utterance)]))


class CueMaker:
    """With `dashes`, lines get one where the speaker changes."""

    def __init__(self, rules: CueRules, dashes: bool) -> None:
        self._rules, self._dash = rules, DASH if dashes else ""
        self._pending: list[Shown] = []
        self._last_utterance = ""
        self._last_voice: Voice | None = None  # of the cues that were given out
        self._free_from = 0
        self._has_warned = False

    def _without_loops(self, words: list[Shown]) -> Iterator[list[Shown]]:
        """Whisper can repeat a sentence many times over at one instant. No one could read that, or has said it."""
        for utterance in utterances(words):
            text, seconds = running_text(utterance), utterance[-1].end - utterance[0].start
            if text != self._last_utterance or len(utterance) == 1 or seconds > _NO_TIME * len(utterance):
                yield utterance
            elif not self._has_warned:
                self._has_warned = True
                logging.getLogger("prosody").warning(
                    f"at {utterance[0].start:.2f} s, a sentence is repeated in no time; subtitles show such loops once"
                )
            self._last_utterance = text

    def add(self, channels: Sequence[list[Shown]], language: Language) -> Iterator[TimedCue]:
        """The cues that are final. The last one waits for the start of the next."""
        parts = [utterance for words in channels for utterance in self._without_loops(words)]
        if len(channels) > 1:
            phrases = (phrase for utterance in parts for phrase in _phrases(utterance, language))
            parts = sorted(phrases, key=lambda phrase: phrase[0].start)
        words = list(chain.from_iterable(parts))
        for first in range(0, len(words), _STRETCH):
            for word in words[first : first + _STRETCH]:
                earliest = self._pending[-1].start if self._pending else 0.0
                self._pending.append(word if word.start >= earliest else word._replace(start=earliest))
            yield from self._cut(language, held=_OVERLAP if first + _STRETCH < len(words) else 1)

    def finish(self, language: Language) -> Iterator[TimedCue]:
        if self._pending:
            yield from self._cut(language, held=0)

    def _cut(self, language: Language, held: int) -> Iterator[TimedCue]:
        """The words of the last `held` cues stay pending."""
        words = self._pending
        voices = [self._last_voice or words[0].voice, *(word.voice for word in words)]
        opens_turn = np.array([before != own for before, own in pairwise(voices)])
        cues = cut(words, break_costs(words, language), opens_turn, self._rules, len(self._dash))
        for cue in cues[: -held or None]:
            (first, _), (_, stop) = cue[0], cue[-1]
            is_mixed, lines = opens_turn[first + 1 : stop].any(), []
            for low, high in cue:
                dash = self._dash if opens_turn[low] or (is_mixed and low == first) else ""
                lines.append(Line(dash + running_text(words[low:high]), words[low].voice))
            self._pending, self._last_voice = words[stop:], words[stop - 1].voice
            yield self._timed(words[first:stop], lines)

    def _timed(self, words: list[Shown], lines: list[Line]) -> TimedCue:
        rules = self._rules
        start = max(round(_MILLISECONDS * words[0].start), self._free_from)
        least = max(math.ceil(_MILLISECONDS * rules.min_seconds), 1)
        reading = _MILLISECONDS * len(" ".join(line.text for line in lines)) / rules.reading_speed
        spoken = round(_MILLISECONDS * max(word.end for word in words)) - start
        duration = math.ceil(min(max(spoken, reading, least), _MILLISECONDS * rules.max_seconds))
        if self._pending:
            room = round(_MILLISECONDS * self._pending[0].start) - _GAP - start
            duration = min(duration, max(room, min(least, room + _LATEST), _FLASH))
        self._free_from = start + duration + _GAP
        return TimedCue(start, start + duration, lines)
