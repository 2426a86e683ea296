"""Recordings in groups that make a job's unit of work. They do not depend on the number of jobs."""

from collections.abc import Sequence

from prosody.transcripts.transcript import Transcript, by_recording

_WORDS_WITH_AUDIO, _WORDS_WITHOUT = 1000, 100_000


def batches(transcripts: Sequence[Transcript], sizes: Sequence[float] | None = None) -> dict[str, list[Transcript]]:
    """By their names. A transcript's size is its share of a batch, and by default goes by its words."""
    if sizes is None:
        sizes = [len(t) / (_WORDS_WITH_AUDIO if t.audio else _WORDS_WITHOUT) for t in transcripts]
    size_of, groups, filled = dict(zip(map(id, transcripts), sizes)), list[list[Transcript]](), 1.0
    for channels in by_recording(transcripts).values():
        if filled >= 1:
            groups.append([])
            filled = 0
        groups[-1] += channels
        filled += sum(size_of[id(channel)] for channel in channels)
    return {f"{number:04}": group for number, group in enumerate(groups, 1)}
