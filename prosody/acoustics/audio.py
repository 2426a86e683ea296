"""Opening audio: with libsndfile where it reads the whole file, and otherwise with PyAV."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from prosody.acoustics.samples import open_samples
from prosody.acoustics.sndfile import open_sndfile
from prosody.acoustics.sound import Sound
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.plumbing.files import note_input
from prosody.transcripts.transcript import AudioSource

MIN_RATE, MAX_RATE = 4000, 384000


class AudioInfo(NamedTuple):
    rate: int
    channels: int
    frames: int


@contextmanager
def _local_file(source: AudioSource) -> Iterator[str]:
    if not source.is_command:
        if not os.path.isfile(source.path):
            raise ProsodyError(f"cannot read {source.path}: No such file")
        if not os.access(source.path, os.R_OK):
            raise ProsodyError(f"cannot read {source.path}: Permission denied")
        note_input(source.path)
        yield os.path.abspath(source.path)
        return
    if not source.trusted:
        raise ProsodyError(f"the audio comes from the command `{source.path}|`; if you trust it, pass --allow-pipes")
    with tempfile.NamedTemporaryFile() as output:  # decoders need to seek
        command = subprocess.run(source.path, shell=True, stdout=output, executable=shutil.which("bash"))
        if command.returncode:
            raise ProsodyError(f"the audio command `{source.path}` failed with status {command.returncode}")
        yield output.name


def _open_file(source: AudioSource, stack: ExitStack) -> Sound:
    path = stack.enter_context(_local_file(source))
    if sound := stack.enter_context(open_sndfile(path, source.path)):
        return sound
    from prosody.acoustics.containers import open_container  # slow to import

    return stack.enter_context(open_container(path, source.path))


@contextmanager
def open_audio(source: AudioSource) -> Iterator[Sound]:
    with ExitStack() as stack:
        sound = open_samples(source.samples) if source.samples else _open_file(source, stack)
        if not MIN_RATE <= sound.rate <= MAX_RATE:
            raise ProsodyError(f"{source.path} has {sound.rate} samples a second; resample to 16 kHz")
        if max(source.channels_of(sound.channels)) >= sound.channels:
            raise ProsodyError(f"{source.path} has {sound.channels} channels, fewer than the words name")
        yield sound


def audio_info(source: AudioSource) -> AudioInfo:
    """The length is the true one: where the header cannot be trusted, the file is decoded to find it."""
    with open_audio(source) as sound:
        frames = sum(map(len, sound.blocks)) if sound.frames is None else sound.frames
        return AudioInfo(sound.rate, sound.channels, frames)


def read_samples(source: AudioSource, rate: int) -> Array:
    """A whole channel at the given rate, for recognisers."""
    import soxr

    with open_audio(source) as sound:
        samples = sound.read(source.channel)
        return samples if sound.rate == rate else soxr.resample(samples, sound.rate, rate)
