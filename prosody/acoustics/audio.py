"""Decoding audio, block by block."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from prosody.errors import ProsodyError
from prosody.transcript import Array, AudioSource

MIN_RATE, MAX_RATE = 4000, 384000


@contextmanager
def open_audio(source: AudioSource) -> Iterator[Any]:
    import soundfile

    with ExitStack() as stack:
        location: Any = source.path
        if source.is_command:
            if not source.trusted:
                raise ProsodyError(
                    f"the audio comes from the command `{source.path}|`; if you trust it, pass --allow-pipes"
                )
            location = stack.enter_context(tempfile.TemporaryFile())  # decoders need to seek
            command = subprocess.run(source.path, shell=True, stdout=location, executable=shutil.which("bash"))
            if command.returncode:
                raise ProsodyError(f"the audio command `{source.path}` failed with status {command.returncode}")
            location.seek(0)
        elif not Path(source.path).is_file():
            raise ProsodyError(f"cannot read {source.path}: No such file")
        try:
            sound = stack.enter_context(soundfile.SoundFile(location))
            sound.seekable = lambda: False  # or soundfile seeks after each block, which garbles MP3
            if not MIN_RATE <= sound.samplerate <= MAX_RATE:
                raise ProsodyError(f"{source.path} has {sound.samplerate} samples a second; resample to 16 kHz")
            if sound.channels > 1 and (source.channel or 0) >= sound.channels:
                raise ProsodyError(f"{source.path} has {sound.channels} channels, fewer than the words name")
            yield sound
        except soundfile.SoundFileError as error:
            raise ProsodyError(f"cannot decode {source.path} ({error}); convert it to WAV or FLAC") from None


def read_mono(sound: Any, channel: int | None, frames: int) -> Array:
    """The next samples of one channel, or of their mean if none is named."""
    samples = sound.read(frames, dtype="float32", always_2d=True)
    if sound.channels == 1:
        return samples[:, 0]
    return samples.mean(axis=1) if channel is None else np.ascontiguousarray(samples[:, channel])


def read_samples(source: AudioSource, rate: int) -> Array:
    """A whole channel at the given rate, for recognisers."""
    import soxr

    with open_audio(source) as sound:
        samples = read_mono(sound, source.channel, sound.frames)
        return samples if sound.samplerate == rate else soxr.resample(samples, sound.samplerate, rate)
