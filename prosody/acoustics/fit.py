"""Whether audio fits the word times: at which offset, and for which words."""

from dataclasses import dataclass, replace

import numpy as np

from prosody.acoustics.activity import Agreement, Changes, WordSpans, heard_activity
from prosody.acoustics.pitch import FRAME_RATE, Tracks
from prosody.acoustics.silence import longest_runs, quiet_frames, to_frames
from prosody.acoustics.vowels import vowel_agreement
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Seconds, Transcript

_OVERRUN = 2.0  # seconds by which words may lie outside the audio and still count as heard
_TOLERANCE = 25  # frames; Whisper's times are about 15 early, and an offset so small does no harm
_SLACK = 5  # frames around a word in which its sound may lie

# Scores are those of `Agreement`.
_SURE = 4.0
_ABOVE_CHANCE = 1.5  # by which an offset must beat the best that chance gives among all offsets
_PEAK_WIDTH = 10  # frames; offsets nearer to each other are no separate chances
_CLEARLY_BETTER = 1.4  # times
_LIKELY, _LIKELY_PER_ROOT_WORD = 3.3, 0.3  # the latter is about half of what the right audio gives
_FEW_WORDS = 8  # so few agree no better with the right audio than with any other
_STRAY_SILENT = 0.1  # the share of words in silence that speaks against audio that is not sure to fit

# Scores of `vowel_agreement`. One wrong clip in ten passes the first, and one in fifty the second.
_VOWELS_LIKELY, _VOWELS_SHOWN = 1.0, 1.3
_CLIP_WORDS = 100  # with more, pauses alone tell

_GROUP = 12  # words that are judged together
_SILENT_GROUP, _SILENT_COST = 2 / 3, 4.0  # the share of words in silence at which a group loses so much
_CHANGE_COST = 5.0  # of going from groups that fit to groups that do not, or back


@dataclass(frozen=True)
class Fit:
    """The audio is `offset` later than the words. `usable` marks the words that it fits, `outside` those that it
    does not reach, and `silent` those in its silences. Unless it `is_sure`, `usable` is only the better bet.
    If it `is_doubtful`, the wrong audio would often look as good."""

    offset: Seconds
    score: float
    is_sure: bool
    is_doubtful: bool
    usable: Array
    outside: Array
    silent: Array


def in_audio_time(transcript: Transcript, offset: Seconds, usable: Array) -> Transcript:
    """The transcript with the offset added, and without times for the words that are not usable."""
    start, end = np.where(usable, np.array([transcript.start, transcript.end]) + offset, np.nan)
    return replace(transcript, start=start, end=end)


def beats_chance(score: float, frames: int) -> bool:
    """Whether the best score of all offsets, in audio so long, can be believed."""
    return bool(score >= max(_SURE, np.sqrt(2 * np.log(1 + frames / _PEAK_WIDTH)) + _ABOVE_CHANCE))


def is_clearly_better(score: float, other: float) -> bool:
    return score >= _CLEARLY_BETTER * other


def _outside(start: Array, length: Seconds) -> Array:
    outside = np.zeros(len(start), bool)
    if start.min() < -_OVERRUN:
        outside |= start < 0
    if start.max() > length + _OVERRUN:
        outside |= start >= length
    return outside


def _silent(spans: WordSpans, tracks: Tracks, offset: int) -> Array:
    first = np.minimum(to_frames(spans.start + (offset - _SLACK) / FRAME_RATE), len(tracks.f0))
    stop = np.minimum(to_frames(spans.end + (offset + _SLACK) / FRAME_RATE), len(tracks.f0))
    _, sounding = longest_runs(~quiet_frames(tracks), first, stop)
    return (stop > first) & (sounding == 0)


def _best_runs(gains: Array) -> Array:
    """The choice of groups with the greatest total gain, less a cost for each change (Viterbi)."""
    leads, lead = np.zeros(len(gains)), 0.0  # of the best choice that takes a group over the best that leaves it
    for group, gain in enumerate(gains.tolist()):
        leads[group] = lead = min(max(lead, -_CHANGE_COST), _CHANGE_COST) + gain
    taken, state = np.zeros(len(gains), bool), lead >= 0
    for group in reversed(range(len(gains))):
        if abs(leads[group]) > _CHANGE_COST:
            state = leads[group] > 0
        taken[group] = state
    return taken


def _fitting_words(agreement: Agreement, offset: int, silent: Array, outside: Array) -> Array:
    """A stretch fits if its groups score nearer to the mean of those that fit than to 0, which is chance."""
    scores, group = agreement.by_group(offset, _GROUP)
    sizes = np.maximum(np.bincount(group, minlength=len(scores)), 1)
    costs = np.where(np.bincount(group, silent, len(scores)) / sizes >= _SILENT_GROUP, _SILENT_COST, 0)
    inside = np.bincount(group, ~outside, len(scores)) > 0
    fits = inside
    for _ in range(3):  # each round gives a better mean
        if fits.any():
            fits = _best_runs(np.where(inside, scores - scores[fits].mean() / 2 - costs, 0)) & inside
    return fits[group]


def _is_likely(score: float, best_score: float, words: int, silent_share: float) -> bool:
    """For audio that is not sure to fit: whether it more probably does."""
    if silent_share > _STRAY_SILENT or (best_score >= _LIKELY and is_clearly_better(best_score, score)):
        return False
    return bool(words < _FEW_WORDS or score >= min(_LIKELY, _LIKELY_PER_ROOT_WORD * np.sqrt(words)))


def _best_reading(spans: WordSpans, heard: Changes) -> Agreement:
    """Pauses before the words look like pauses after them in later audio. So an offset must be clearly better."""
    agreements = [Agreement(reading, heard) for reading in spans.readings()]
    anywhere = max(agreements, key=lambda each: each.best().score)
    in_place = max(agreements, key=lambda each: each.best(within=0).score)
    lag, score = anywhere.best()
    return anywhere if abs(lag) <= _TOLERANCE or is_clearly_better(score, in_place.best(within=0).score) else in_place


def find_fit(transcript: Transcript, tracks: Tracks) -> Fit:
    """The transcript must have times."""
    spans, frames = WordSpans.of(transcript), len(tracks.f0)
    agreement = _best_reading(spans, Changes.of(heard_activity(tracks)))
    lag, score = agreement.best(within=_TOLERANCE)
    best_lag, best_score = agreement.best()
    offset = 0.0
    is_elsewhere = abs(best_lag) > _TOLERANCE and is_clearly_better(best_score, agreement.best(within=0).score)
    if is_elsewhere and beats_chance(best_score, frames):
        lag, score, offset = best_lag, best_score, best_lag / FRAME_RATE
    outside = _outside(spans.start + offset, frames / FRAME_RATE)
    silent = _silent(spans, tracks, lag)
    is_sure = score >= _SURE and (score == best_score or not is_clearly_better(best_score, score))
    is_doubtful = False
    if outside.all():
        usable = ~outside
    elif is_sure:
        usable = _fitting_words(agreement, lag, silent, outside) & ~outside
    else:
        timed_words = len(np.unique(transcript.start[~outside & ~np.isnan(transcript.start)]))
        vowels = vowel_agreement(transcript.words, spans, tracks) if len(transcript) <= _CLIP_WORDS else 0.0
        is_likely = vowels >= _VOWELS_LIKELY or _is_likely(score, best_score, timed_words, silent[~outside].mean())
        is_doubtful = is_likely and vowels < _VOWELS_SHOWN and score < _LIKELY
        usable = ~outside & is_likely
    return Fit(offset, score, is_sure, is_doubtful, usable, outside, silent)
