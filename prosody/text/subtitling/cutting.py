"""The cheapest way to cut words into cues and lines.

Tables have a row for each word that a line or cue may start with, and a column for each number of words in it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from prosody.plumbing.arrays import Array
from prosody.text.shown import Shown
from prosody.text.subtitling.rules import GAP, CueRules

DASH = "- "
MOST_WORDS = 120  # in a cue
# In the units of `breaks`, where a comma costs 1.
_CUE, _LINE = 1.0, 1.0
_LINE_BREAK = 0.7  # the share of a break's cost that is paid inside a cue
_FULL_LINE = 1.5  # times the square of its share of the width, which makes lines even
_STUB, _STUB_SHARE = 2.0, 0.3  # a line that is so short, and only a part of its sentence
_END_IN_CUE, _END_IN_LINE, _TURN_IN_CUE = 3.0, 0.7, 2.0
_STRADDLING = 4.0  # a cue that has an end inside it, and a part of a sentence
_SILENCE, _LONG_PAUSE = 6.0, 1.0  # for each second by which a pause inside a cue is longer than that
_TOO_SHORT = 15.0
_TOO_FAST, _SECOND_TOO_FEW = 2.0, 8.0

Cue = list[tuple[int, int]]  # each line's first word, and one past its last


class _Tables:
    def __init__(self, words: Sequence[Shown], opens_turn: Array, rules: CueRules, dash: int) -> None:
        self.size, self.rules, self.dash, self.opens_turn = len(words), rules, dash, opens_turn
        self.start = np.array([word.start for word in words])
        self.end = np.array([word.end for word in words])
        self.is_end = np.array([word.ends_sentence for word in words])
        spaces = np.array([not word.attached for word in words])
        letters = np.append(0, np.cumsum(spaces + np.array([len(word.text) for word in words])))
        places = np.arange(self.size)
        fitting = np.searchsorted(letters, letters[:-1] + rules.lines * (rules.line_width + 1), "right") - 1 - places
        self.counts = np.arange(np.clip(fitting.max(), 1, MOST_WORDS) + 1)
        self.stops = np.minimum(places[:, None] + self.counts, self.size)
        self.exists = (places[:, None] + self.counts <= self.size) & (self.counts > 0)
        self.letters = letters[self.stops] - (letters[:-1] + spaces)[:, None]
        self.is_whole = np.append(True, self.is_end[:-1])[:, None] & self.is_end[self.stops - 1]  # as sentences
        self.turns = self.inside(np.append(opens_turn[1:], False))

    def inside(self, after_words: Array) -> Array:
        """The sum of a value for each gap between the words."""
        sums = np.append(0, np.cumsum(after_words))
        return sums[np.maximum(self.stops - 1, 0)] - sums[:-1, None]

    def line(self, has_dash: Array | bool) -> Array:
        share = (self.letters + self.dash * np.reshape(has_dash, (-1, 1))) / self.rules.line_width
        cost = _FULL_LINE * share**2 + _END_IN_LINE * self.inside(self.is_end)
        cost += _STUB * ((share < _STUB_SHARE) & ~self.is_whole)
        return np.where(self.exists & ((share <= 1) | (self.counts == 1)) & (self.turns == 0), cost, np.inf)

    def with_line_above(self, line: Array, below: Array, breaks: Array) -> tuple[Array, Array]:
        """The cost of a line with any lines below it, and the number of words in that line."""
        best, words_in_line = line.copy(), np.tile(self.counts, (self.size, 1))
        for count in self.counts[1:-1][np.isfinite(line[:, 1:-1]).any(axis=0)].tolist():
            broken = line[:-count, count] + _LINE + _LINE_BREAK * breaks[count - 1 : -1]
            cost = broken[:, None] + below[count:, 1:-count]
            is_better = cost < best[:-count, count + 1 :]
            best[:-count, count + 1 :][is_better] = cost[is_better]
            words_in_line[:-count, count + 1 :][is_better] = count
        return best, words_in_line

    def cue(self) -> Array:
        """All that does not depend on its lines."""
        rules, start = self.rules, self.start[:, None]
        room = np.minimum(np.append(self.start, np.inf)[self.stops] - GAP - start, rules.max_seconds)
        dashes = np.where(self.turns > 0, self.turns + 1, self.opens_turn[:, None])
        lacking = (self.letters + self.dash * dashes) / rules.reading_speed - room
        cost = _CUE + np.where(lacking > 0, _TOO_FAST + _SECOND_TOO_FEW * lacking, 0)
        cost += np.where(room < rules.min_seconds, _TOO_SHORT * (1 + rules.min_seconds - room), 0)
        pauses = np.append(self.start[1:] - self.end[:-1], 0)
        cost += self.inside(_END_IN_CUE * self.is_end + _SILENCE * np.maximum(pauses - _LONG_PAUSE, 0))
        cost += _TURN_IN_CUE * self.turns + _STRADDLING * ((self.inside(self.is_end) > 0) & ~self.is_whole)
        ends = sliding_window_view(np.pad(self.end, (1, len(self.counts))), len(self.counts))[: self.size]
        seconds = np.maximum.accumulate(np.where(self.counts > 0, ends, 0), axis=1) - start
        fits = (seconds <= rules.max_seconds) & (self.letters + self.dash * dashes <= rules.max_chars)
        return np.where(fits | (self.counts == 1), cost, np.inf)


def _cheapest_counts(cost: Array) -> Array:
    """For each word, the number of words in the cue that starts there, on the cheapest way to the end."""
    size, widest = cost.shape
    rest, counts = np.zeros(size + widest), np.zeros(size, int)
    for first in range(size - 1, -1, -1):
        totals = cost[first] + rest[first : first + widest]
        counts[first] = count = totals.argmin()
        rest[first] = totals[count]
    return counts


def cut(words: Sequence[Shown], breaks: Array, opens_turn: Array, rules: CueRules, dash: int) -> list[Cue]:
    """A turn starts a line. `dash` characters mark that line, and the first one of a cue with several voices."""
    tables = _Tables(words, opens_turn, rules, dash)
    line = tables.line(opens_turn)
    below, lower_counts = np.full_like(line, np.inf), list[Array]()
    for _ in range(rules.lines - 1):
        below, counts = tables.with_line_above(line, below, breaks)
        lower_counts.insert(0, counts)
    of_one, of_several = (tables.with_line_above(top, below, breaks) for top in (line, tables.line(True)))
    layout, top_counts = (np.where(tables.turns > 0, *pair) for pair in zip(of_several, of_one))
    cue_counts = _cheapest_counts(layout + tables.cue() + breaks[tables.stops - 1])
    cues, first = [], 0
    while first < len(words):
        edges, stop = [first], first + int(cue_counts[first])
        for counts in (top_counts, *lower_counts):
            if edges[-1] < stop:
                edges.append(edges[-1] + int(counts[edges[-1], stop - edges[-1]]))
        cues.append(list(pairwise(edges)))
        first = stop
    return cues
