"""Lining up two word sequences, to carry boundaries one way and times the other (Kolář 8.4)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from rapidfuzz.distance import Editops, Levenshtein

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import split_marks, token_of

MAX_DISTANCE = 2.0  # seconds between a reference boundary and the word that takes it
_LONGEST_SPELLED = 200  # words; the letters of a longer stretch without one right word are unrelated
_FAR = 0.25  # with this share of errors for sure, searching a narrow band first only wastes time
_NARROWEST_BAND = 64  # one machine word


def _numbered(*sequences: Sequence[str]) -> list[list[int]]:
    """The most frequent tokens get the numbers below 256, which RapidFuzz looks up fastest."""
    tokens = [list(map(token_of, words)) for words in sequences]
    number = {token: rank for rank, (token, _) in enumerate(Counter(chain(*tokens)).most_common())}
    return [list(map(number.__getitem__, words)) for words in tokens]


def _least_errors(reference: list[int], hypothesis: list[int]) -> int:
    """A lower bound on the distance, from which RapidFuzz widens its search."""
    ours, theirs = Counter(reference), Counter(hypothesis)
    return max((ours - theirs).total(), (theirs - ours).total())


def _edits(reference: Sequence[str], hypothesis: Sequence[str]) -> Editops:
    numbers = _numbered(reference, hypothesis)
    least = _least_errors(*numbers)
    is_far = least > _FAR * max(map(len, numbers))
    return Levenshtein.editops(*numbers, score_hint=None if is_far else max(2 * least, _NARROWEST_BAND))


def _stretches(edits: Editops) -> Iterator[tuple[bool, range, range]]:
    ours = theirs = 0  # the words that are done
    for block in edits.as_matching_blocks():
        if (block.a, block.b) != (ours, theirs):
            yield False, range(ours, block.a), range(theirs, block.b)
        ours, theirs = block.a + block.size, block.b + block.size
        if block.size:
            yield True, range(block.a, ours), range(block.b, theirs)


def stretches(reference: Sequence[str], hypothesis: Sequence[str]) -> Iterator[tuple[bool, range, range]]:
    """Alternate stretches of differing and of equal words: whether equal, and the indices on each side."""
    return _stretches(_edits(reference, hypothesis))


def _ends_by_spelling(reference: Sequence[str], hypothesis: Sequence[str]) -> Array:
    """Within a stretch of differing words, the hypothesis word (or -1) whose end is nearest by letters."""
    spelled = [[token_of(word) + " " for word in words] for words in (reference, hypothesis)]
    ours, theirs = (np.cumsum([0, *map(len, words)]) for words in spelled)
    if min(len(reference), len(hypothesis)) > _LONGEST_SPELLED:
        places = ours[1:] * theirs[-1] / ours[-1]
    else:
        steps = Levenshtein.opcodes("".join(spelled[0]), "".join(spelled[1]))
        places = np.interp(ours[1:], [0, *(s.src_end for s in steps)], [0, *(s.dest_end for s in steps)])
    return np.searchsorted((theirs[1:] + theirs[:-1]) / 2, places) - 1


def ends_and_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> tuple[Array, int]:
    """For each reference word, the hypothesis word after which it ends (-1: before the first); and the word errors."""
    ends, edits = np.zeros(len(reference), int), _edits(reference, hypothesis)
    for equal, ours, theirs in _stretches(edits):
        if equal:
            ends[ours.start : ours.stop] = np.arange(theirs.start, theirs.stop)
        elif len(ours) == 1 or not theirs:
            ends[ours.start : ours.stop] = theirs.stop - 1
        elif ours:
            inside = _ends_by_spelling(reference[ours.start : ours.stop], hypothesis[theirs.start : theirs.stop])
            ends[ours.start : ours.stop] = theirs.start + inside
    return ends, len(edits)


def matching_ends(reference: Sequence[str], hypothesis: Sequence[str]) -> Array:
    return ends_and_errors(reference, hypothesis)[0]


def with_reference_labels(hypothesis: Transcript, reference: Transcript, ends: Array | None = None) -> Transcript:
    """The hypothesis' words with the reference's boundaries, marks and casing. Neither has non-words.

    Boundaries that fall on one word count once, as when a whole short sentence was not recognised.
    """
    ends = matching_ends(reference.words, hypothesis.words) if ends is None else ends
    kept = np.flatnonzero(ends >= 0)
    taken = ends[kept]
    same = np.array([token_of(reference.words[r]) == token_of(hypothesis.words[h]) for r, h in zip(kept, taken)])
    # Equal words are trusted whatever their times, since two files' clocks can differ.
    near = same.astype(bool) | ~(np.abs(reference.end[kept] - hypothesis.end[taken]) > MAX_DISTANCE)
    su, scored = np.zeros(len(hypothesis), np.int8), np.ones(len(hypothesis), bool)
    boundaries = kept[near & reference.boundaries[kept]][::-1]  # reversed, so the word's own type wins
    su[ends[boundaries]] = reference.units[boundaries]
    scored[taken[~reference.is_scored[kept]]] = False
    if len(reference) and len(hypothesis) and not reference.is_scored[-1]:
        scored[-1] = False
    text = None
    if reference.text is not None:
        text = [split_marks(word)[0].lower() for word in hypothesis.words]
        for ours, theirs, is_same in list(zip(kept.tolist(), taken.tolist(), same.tolist()))[::-1]:
            bare, marks = split_marks(reference.text[ours])
            text[theirs] = (bare if is_same else split_marks(text[theirs])[0]) + marks
    return replace(hypothesis, su=su, scored=scored, text=text)


def with_hypothesis_times(reference: Transcript, hypothesis: Transcript) -> Transcript:
    """The reference with the times of the words that match it. Times that cannot be told stay unknown."""
    start, end = np.full((2, len(reference)), np.nan)
    for _, ours, theirs in stretches(reference.words, hypothesis.words):
        if len(ours) == len(theirs):
            start[ours], end[ours] = hypothesis.start[theirs], hypothesis.end[theirs]
        elif ours and theirs:
            start[ours[0]], end[ours[-1]] = hypothesis.start[theirs[0]], hypothesis.end[theirs[-1]]
    return replace(reference, start=start, end=end)
