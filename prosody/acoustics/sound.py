"""Opened audio, whichever decoder it comes from, and the errors that the decoders share."""

from collections.abc import Iterator

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.transcripts.transcript import Seconds

SHORTFALL = 0.5  # seconds by which a whole file may be shorter than its header says


class Sound:
    """`blocks` have a row for each instant and a column for each channel. `frames` is their total, if known."""

    def __init__(self, rate: int, channels: int, blocks: Iterator[Array], frames: int | None = None) -> None:
        self.rate, self.channels = rate, channels
        self.blocks, self.frames = blocks, frames
        self._rest = np.zeros(0, np.float32)

    def read(self, channel: int | tuple[int, ...] | None, frames: int | None = None) -> Array:
        """The next samples, or all that are left, of one channel, or of the mean of several or, for None, of all."""
        parts, count = [self._rest], len(self._rest)
        while (frames is None or count < frames) and (block := next(self.blocks, None)) is not None:
            if self.channels == 1:
                parts.append(block[:, 0])
            elif isinstance(channel, int):
                parts.append(block[:, channel])
            else:
                parts.append((block if channel is None else block[:, channel]).mean(axis=1))
            count += len(block)
        samples = np.concatenate(parts)
        taken = samples[:frames]
        self._rest = samples[len(taken) :]
        return taken


def undecodable(name: str) -> ProsodyError:
    return ProsodyError(
        f"cannot decode {name}: it is damaged, cut short or not an audio file; copy it again, or convert it to WAV"
    )


def truncated(name: str, found: Seconds, stated: Seconds) -> ProsodyError:
    return ProsodyError(
        f"{name} is cut short: it ends at {found:.1f} s of the {stated:.1f} s in its header; copy it again, "
        "or convert it to WAV to use what is there"
    )
