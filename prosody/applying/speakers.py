"""Giving words the speakers that a diariser found."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosody.formats.rttm import Turn, read_turns
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import PathLike
from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import Transcript


def _assigned(transcript: Transcript, turns: Sequence[Turn]) -> Transcript:
    """Each word goes to the speaker in whose turn its middle lies deepest, or else the nearest one."""
    middle = (transcript.start + np.fmax(transcript.start, transcript.end)) / 2
    names = list(dict.fromkeys(turn.speaker for turn in turns))
    depth, speaker = np.full(len(transcript), -np.inf), np.full(len(transcript), -1)
    for number, name in enumerate(names):
        start, end = np.array(sorted((turn.start, turn.end) for turn in turns if turn.speaker == name)).T
        end, begun = np.maximum.accumulate(end), np.searchsorted(start, np.nan_to_num(middle)) - 1
        for turn in (begun.clip(0), (begun + 1).clip(max=len(start) - 1)):
            inside = np.minimum(middle - start[turn], end[turn] - middle)
            speaker, depth = np.where(inside > depth, number, speaker), np.fmax(inside, depth)
    return replace(transcript, speakers=np.array([*names, ""])[speaker].tolist(), corpus_speakers=frozenset())


def _turns_by_audio_channel(turns: dict[str, list[Turn]]) -> dict[int | None, list[Turn]]:
    """Under None are all turns. Diarisers write 0 or 1 for any audio, so a lone channel says nothing."""
    found: dict[int | None, list[Turn]] = {}
    if len(turns) > 1:
        found = dict(zip(audio_channels([Transcript.from_words([], channel=name) for name in turns]), turns.values()))
    return {**found, None: [turn for channel in turns.values() for turn in channel]}


def with_speakers(
    transcripts: Sequence[Transcript], rttm: PathLike, turns: dict[str, dict[str, list[Turn]]] | None = None
) -> list[Transcript]:
    """`turns` are the file's, if it has been read."""
    turns = read_turns(rttm) if turns is None else turns
    if len(turns) == 1 and len({transcript.recording for transcript in transcripts}) == 1:
        turns = {transcripts[0].recording: next(iter(turns.values()))}  # a JSON file has no id to match
    recordings = {recording: _turns_by_audio_channel(channels) for recording, channels in turns.items()}
    assigned = []
    for transcript, channel in zip(transcripts, audio_channels(transcripts)):
        if (heard := recordings.get(transcript.recording)) is None:
            raise ProsodyError(f"{rttm} has no SPEAKER lines for the recording {transcript.recording}")
        assigned.append(_assigned(transcript, heard.get(channel, heard[None])))
    return assigned
