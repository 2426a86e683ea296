"""Which channel of the audio a transcript's channel is."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from prosody.transcripts.transcript import ALL_CHANNELS, Transcript

_NUMBER = re.compile(r"[0-9]{1,3}")


def channel_number(channel: str, first: int = 1) -> int | None:
    """A, B, ... or `first`, `first` + 1, ... counted from 0. Any other name picks no channel."""
    if re.fullmatch(r"[A-Za-z]", channel):
        return ord(channel.upper()) - ord("A")
    return int(channel) - first if _NUMBER.fullmatch(channel) else None


def channel_letter(number: int) -> str:
    """The name of an audio channel, counted from 0: A, B, ..., Z, 27, 28, ..."""
    return ascii_uppercase[number] if number < len(ascii_uppercase) else str(number + 1)


def audio_channels(transcripts: Sequence[Transcript]) -> list[int | None]:
    """The audio channel that each transcript hears, counted from 0, or None for the mean of all.

    Where the file did not say, the name tells. Numbers count from 1, unless the recording has a channel 0.
    """
    zero_based = {t.recording for t in transcripts if channel_number(t.channel) == -1}

    def heard(transcript: Transcript) -> int | None:
        if transcript.audio_channel is None:
            return channel_number(transcript.channel, first=0 if transcript.recording in zero_based else 1)
        return None if transcript.audio_channel == ALL_CHANNELS else transcript.audio_channel

    return [heard(transcript) for transcript in transcripts]
