"""Turning audio of any length into frames, half a minute at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from prosody.acoustics.audio import open_audio
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.progress import counting
from prosody.transcripts.transcript import AudioSource

FRAME_RATE = 100
_BLOCK, _MARGIN = 30, 1  # seconds; the margin lets filters and the best path settle
# From samples and their rate, to a row for each measure and a column for each frame.
Analysis = Callable[[Array, int], Array]


def _blocks(read: Callable[[int], Array], rate: int, analyse: Analysis) -> Iterator[Array]:
    samples, skip = read((_BLOCK + 2 * _MARGIN) * rate), 0
    while True:
        if not np.isfinite(samples.sum()):
            raise ProsodyError("the audio has samples that are not finite numbers")
        more = read(_BLOCK * rate)
        yield analyse(samples, rate)[:, skip : (_BLOCK + _MARGIN) * FRAME_RATE if len(more) else None]
        if not len(more):
            return
        samples, skip = np.concatenate([samples[_BLOCK * rate :], more]), _MARGIN * FRAME_RATE


def _in_blocks(read: Callable[[int], Array], rate: int, analyse: Analysis, samples: int | None) -> Array:
    """If the number of samples is known, the frames are never held twice."""
    blocks = _blocks(read, rate, analyse)
    frames = next(blocks)
    used, expected = frames.shape[1], (samples or 0) * FRAME_RATE // rate + 1
    for block in blocks:
        stop = used + block.shape[1]
        if stop > frames.shape[1]:
            larger = np.empty((len(frames), expected if stop <= expected else 2 * stop), frames.dtype)
            larger[:, :used] = frames[:, :used]
            frames = larger
        frames[:, used:stop], used = block, stop
    return frames[:, :used]


def analyse_samples(samples: Array, rate: int, analyse: Analysis) -> Array:
    if np.ndim(samples) != 1 or np.asarray(samples).dtype.kind != "f":
        raise ValueError("samples must be one channel of floats between -1 and 1")
    rest = np.ascontiguousarray(samples, np.float32)

    def read(count: int) -> Array:
        nonlocal rest
        taken, rest = rest[:count], rest[count:]
        return taken

    return _in_blocks(read, rate, analyse, len(rest))


def analyse_audio(source: AudioSource, analyse: Analysis) -> Array:
    with open_audio(source) as sound, counting("s of audio", sound.frames and sound.frames // sound.rate) as advance:

        def read(count: int) -> Array:
            samples = sound.read(source.channel, count)
            advance(len(samples) // sound.rate)
            return samples

        return _in_blocks(read, sound.rate, analyse, sound.frames)
