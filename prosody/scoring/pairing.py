"""Which hypothesis channel answers which reference channel."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from prosody.transcripts.channels import audio_channels
from prosody.transcripts.transcript import Transcript, by_recording


class _Channel(NamedTuple):
    name: str
    heard: int | None


def _channels(ours: list[Transcript], theirs: list[Transcript]) -> tuple[list[_Channel], list[_Channel]]:
    our_names, their_names = {t.channel for t in ours}, {t.channel for t in theirs}
    if our_names <= their_names or their_names <= our_names:  # a lone 1 beside 0 and 1 counts from 0 as they do
        heard = audio_channels(ours + theirs)
    else:
        heard = audio_channels(ours) + audio_channels(theirs)
    channels = [_Channel(transcript.channel, number) for transcript, number in zip(ours + theirs, heard)]
    return channels[: len(ours)], channels[len(ours) :]


def _answers(references: list[Transcript], hypotheses: list[Transcript]) -> list[Transcript | None]:
    """Pair the channels of one recording. Each rule takes, in their order, those that the rules before it left."""
    ours, theirs = _channels(references, hypotheses)
    found: dict[int, int] = {}

    def pair_by(our_key: Callable[[_Channel], Hashable], their_key: Callable[[_Channel], Hashable]) -> None:
        """A channel whose key is None takes no part."""
        taken, waiting = set(found.values()), defaultdict[Hashable, deque[int]](deque)
        for place, channel in enumerate(theirs):
            if place not in taken:
                waiting[their_key(channel)].append(place)
        for place, channel in enumerate(ours):
            if place not in found and (key := our_key(channel)) is not None and waiting[key]:
                found[place] = waiting[key].popleft()

    def name_if_all_heard(channel: _Channel) -> str | None:
        return channel.name if channel.heard is None else None

    pair_by(lambda channel: channel, lambda channel: channel)
    pair_by(lambda channel: channel.heard, lambda channel: channel.heard)
    pair_by(name_if_all_heard, lambda channel: channel.name)
    pair_by(lambda channel: channel.name, name_if_all_heard)
    if len(set(ours)) == len(set(theirs)) == 1:
        pair_by(lambda _: "any", lambda _: "any")
    return [hypotheses[found[place]] if place in found else None for place in range(len(references))]


def pair_channels(
    references: Sequence[Transcript], hypotheses: Sequence[Transcript]
) -> list[tuple[Transcript, Transcript | None]]:
    """Pair by recording and audio channel: A, 1 and a zero-based 0 are one. Other names must be equal, but a
    recording's only channel needs none. Transcripts with the same key are paired in their order."""
    offered = by_recording(hypotheses)
    answers = {
        recording: iter(_answers(channels, offered.get(recording, [])))
        for recording, channels in by_recording(references).items()
    }
    return [(reference, next(answers[reference.recording])) for reference in references]
