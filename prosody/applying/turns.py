"""Moving a diariser's changes of speaker to the sentence ends that they just miss."""

from dataclasses import replace

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import Transcript

_SURE = 0.8  # the probability of a sentence end
_REACH = 2  # words


def _moved(speakers: list[str], is_end: Array, is_sure: Array) -> list[str]:
    """A change stays if it is at a sentence end, or if moving it would leave a turn without words."""
    changes = [at for at in range(1, len(speakers)) if speakers[at] != speakers[at - 1]]
    moved, turn_start = list(speakers), 0
    for change, turn_stop in zip(changes, [*changes[1:], len(speakers)]):
        near = range(max(change - _REACH, turn_start + 1), min(change + _REACH + 1, turn_stop))
        places = [] if is_end[change - 1] else [at for at in near if is_sure[at - 1]]
        turn_start = min(places, key=lambda at: abs(at - change), default=change)
        moved[turn_start:change] = [speakers[change]] * (change - turn_start)
        moved[change:turn_start] = [speakers[change - 1]] * (turn_start - change)
    return moved


def _sure_ends(result: Transcript) -> Array:
    return result.boundaries if result.su_prob is None else result.boundaries & (result.su_prob >= _SURE)


def with_changes_at_ends(
    result: Transcript, before: Transcript | None = None, after: Transcript | None = None
) -> Transcript:
    """A stream gives the words `before` and `after` a sentence. A corpus's own speakers are left as they are."""
    if not result.speakers or result.corpus_speakers:
        return result
    speakers, is_end, is_sure = result.speakers, result.boundaries, _sure_ends(result)
    first = 0
    if before and before.speakers:
        speakers, first = [before.speakers[-1], *speakers], 1
        is_end, is_sure = np.append(True, is_end), np.append(_sure_ends(before)[-1], is_sure)
    if after and after.speakers:
        speakers = [*speakers, after.speakers[0]]
    return replace(result, speakers=_moved(speakers, is_end, is_sure)[first : first + len(result)])
