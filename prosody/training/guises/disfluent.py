"""Edited text as it might have been spoken: with filled pauses, repeats, slips and false starts."""

from dataclasses import replace

import numpy as np

from prosody import languages
from prosody.features.timing import run_numbers
from prosody.training.guises import Random, drawn
from prosody.transcripts.labels import CASE, COMMA, EDIT, FILLER, UNLABELLED
from prosody.transcripts.transcript import Transcript, Unit

_RATES = (0.01, 0.07)  # the range of the share of words that a speaker stumbles before
_AT_A_CLAUSE = 3  # times as often
_KINDS = {"pause": 0.48, "repeat": 0.34, "cut off": 0.08, "slip": 0.05, "false start": 0.05}
_LENGTHS = {1: 0.6, 2: 0.25, 3: 0.1, 4: 0.05}  # in words
_FIRST_FILLERS = ("uh", "um", "äh", "ähm", "euh", "eh", "ehm")  # far more frequent than the others
_LONGEST_REPEATED_ALONE = 5  # letters; "very, very" and "really, really" are meant


def _stumble(kind: str, coming: list[str], elsewhere: list[str], fillers: list[str], random: Random) -> list[str]:
    """The words before `coming`. `elsewhere` opens another sentence."""
    if kind == "pause":
        return [fillers[random.integers(len(fillers))]] if fillers else []
    if kind == "cut off":
        return [*coming[:-1], coming[-1][: random.integers(1, 4)] + "-"]
    if kind == "slip":
        return [*coming[:-1], elsewhere[-1]] if len(coming) > 1 else []
    if kind == "false start":
        return elsewhere if len(elsewhere) > 1 else []
    is_meant = len(coming) == 1 and (len(coming[0]) > _LONGEST_REPEATED_ALONE or coming[0] in ("very", "no"))
    return [] if is_meant else coming


def disfluent(channel: Transcript, random: Random) -> Transcript:
    """For a channel without times. Its own words are no edit regions; whether they are fillers stays unknown."""
    words, labels, size = channel.words, channel.annotations or {}, len(channel)
    known = sorted(languages.language(channel.language).fillers)
    fillers = [word for word in known if word in _FIRST_FILLERS] * 10 + known
    sentence = run_numbers(channel.boundaries)
    stops, firsts = np.searchsorted(sentence, sentence, "right"), np.unique(sentence, return_index=True)[1]
    opens_clause = np.append(True, (channel.boundaries | (labels[COMMA.name] == 1))[:-1])
    places = np.flatnonzero(random.random(size) < random.uniform(*_RATES) * np.where(opens_clause, _AT_A_CLAUSE, 1))
    draws = drawn(_KINDS, random, len(places)), drawn(_LENGTHS, random, len(places)), random.choice(firsts, len(places))
    counts, added, is_pause = np.ones(size, int), [], []
    for at, kind, length, other in zip(places.tolist(), *(column.tolist() for column in draws)):
        if kind != "false start" or opens_clause[at]:
            coming, elsewhere = (words[first : min(first + length, stops[first])] for first in (at, other))
            own = _stumble(kind, coming, elsewhere, fillers, random)
            counts[at] += len(own)
            added += own
            is_pause += [kind == "pause"] * len(own)
    longer, is_added = channel.take(np.repeat(np.arange(size), counts)), np.ones(counts.sum(), bool)
    is_added[np.cumsum(counts) - 1] = False
    for row, word in zip(np.flatnonzero(is_added).tolist(), added):
        longer.words[row] = word
    new, is_before_added = dict(longer.annotations or {}), np.append(is_added[1:], False)
    new[COMMA.name] = np.where(is_added, ~is_before_added, np.where(is_before_added, UNLABELLED, new[COMMA.name]))
    new[CASE.name] = np.where(is_added, UNLABELLED, new[CASE.name])
    new[FILLER.name], new[EDIT.name] = np.full(len(longer), UNLABELLED), np.zeros(len(longer), int)
    new[FILLER.name][is_added], new[EDIT.name][is_added] = is_pause, np.logical_not(is_pause)
    su = np.where(is_added, np.int8(Unit.NONE), longer.units)
    return replace(longer, su=su, scored=longer.is_scored | is_added, annotations=new)
