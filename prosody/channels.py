"""Which channel of the audio a transcript's channel is."""

import re


def channel_number(channel: str) -> int | None:
    """A, B, ... or 1, 2, ... counted from 0. Any other name picks no channel."""
    if re.fullmatch(r"[A-Za-z]", channel):
        return ord(channel.upper()) - ord("A")
    return int(channel) - 1 if re.fullmatch(r"[0-9]{1,3}", channel) else None
