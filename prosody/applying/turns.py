"""Moving a diariser's changes of speaker to the sentence ends that they just miss."""

from dataclasses import replace

import numpy as np

from prosody.formats.rows import concatenate
from prosody.transcripts.transcript import Transcript

_SURE = 0.8  # the probability of a sentence end that needs no pause
_PAUSE = 0.5  # seconds
_REACH = 2  # words


def _moved(result: Transcript, speakers: list[str]) -> list[str]:
    """A change that is at a sentence end moves only to one with a clearly longer pause. No turn loses all its words."""
    is_end = np.append(False, result.boundaries[:-1])  # these three are of the gap before each word
    pause = np.append(0, np.nan_to_num(result.start[1:] - result.end[:-1]))
    probability = np.append(0, (result.boundaries if result.su_prob is None else result.su_prob)[:-1])
    is_sure = is_end & ((probability >= _SURE) | (pause >= _PAUSE))
    changes = [at for at in range(1, len(speakers)) if speakers[at] != speakers[at - 1]]
    moved, turn_start = list(speakers), 0
    for change, turn_stop in zip(changes, [*changes[1:], len(speakers)]):
        near = range(max(change - _REACH, turn_start + 1), min(change + _REACH + 1, turn_stop))
        places = [at for at in near if is_sure[at] and (not is_end[change] or pause[at] >= pause[change] + _PAUSE)]
        turn_start = max(places, key=lambda at: (pause[at] // _PAUSE, -abs(at - change)), default=change)
        moved[turn_start:change] = [speakers[change]] * (change - turn_start)
        moved[change:turn_start] = [speakers[change - 1]] * (turn_start - change)
    return moved


def with_changes_at_ends(
    result: Transcript, before: Transcript | None = None, after: Transcript | None = None
) -> Transcript:
    """A stream gives the words `before` and `after` a sentence. A corpus's own speakers are left as they are."""
    if not result.speakers or result.corpus_speakers:
        return result
    earlier, later = [before.take(slice(-1, None))] if before else [], [after.take(slice(1))] if after else []
    whole = concatenate([*earlier, result, *later])
    return replace(result, speakers=_moved(whole, whole.speakers or [])[len(earlier) :][: len(result)])
