"""Which channel of the audio a transcript's channel is."""

import re
from string import ascii_uppercase


def channel_number(channel: str) -> int | None:
    """A, B, ... or 1, 2, ... counted from 0. Any other name picks no channel."""
    if re.fullmatch(r"[A-Za-z]", channel):
        return ord(channel.upper()) - ord("A")
    return int(channel) - 1 if re.fullmatch(r"[0-9]{1,3}", channel) else None


def channel_letter(number: int) -> str:
    """The name of an audio channel, counted from 0: A, B, ..., Z, 27, 28, ..."""
    return ascii_uppercase[number] if number < len(ascii_uppercase) else str(number + 1)
