"""Which hypothesis channel answers which reference channel."""

from collections.abc import Sequence

from prosody.channels import channel_number
from prosody.transcript import Transcript, by_recording


def pair_channels(
    references: Sequence[Transcript], hypotheses: Sequence[Transcript]
) -> list[tuple[Transcript, Transcript | None]]:
    """Pair by recording and channel. A and 1 are one channel, and a recording's only channel needs no name."""
    ours, theirs = by_recording(references), by_recording(hypotheses)
    pairs = []
    for reference in references:
        offered, number = theirs.get(reference.recording, []), channel_number(reference.channel)
        found = [t for t in offered if t.channel == reference.channel]
        found = found or [t for t in offered if number is not None and channel_number(t.channel) == number]
        if len(offered) == len(ours[reference.recording]) == 1:
            found = offered
        pairs.append((reference, found[0] if found else None))
    return pairs
