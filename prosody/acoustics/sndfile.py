"""Decoding with libsndfile, which is fast but believes what a header says of the length."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from prosody.acoustics.sound import SHORTFALL, Sound, truncated, undecodable
from prosody.plumbing.arrays import Array

_BLOCK = 1 << 17  # samples
_UNKNOWN_FRAMES = 1 << 60  # libsndfile reports more than this where a header has no length
_HEADER_BYTES = 1024  # a file without samples is no larger
_PLACEHOLDER_BYTES = 0x7E000000  # programs that write to a pipe put sizes above this into the header
_SIZE_MISMATCH = re.compile(r"^ *(?:data|SSND|Data Size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
_OGG_PAGE = re.compile(rb"OggS\0.{9}(.{4})", re.DOTALL)  # with its stream's serial number
_LONGEST_OGG_PAGE = 1 << 16  # bytes


def _starts_like_mp3(raw: IO[bytes]) -> bool:
    raw.seek(0)
    start = raw.read(3)
    return start == b"ID3" or start >= b"\xff\xe0"


def _is_chained_ogg(raw: IO[bytes]) -> bool:
    raw.seek(0)
    if not (first := _OGG_PAGE.match(raw.read(_HEADER_BYTES))):
        return False
    raw.seek(max(raw.seek(0, os.SEEK_END) - _LONGEST_OGG_PAGE, 0))
    return any(serial != first[1] for serial in _OGG_PAGE.findall(raw.read()))


def _open(raw: IO[bytes]) -> Any:
    """By descriptor, so that the file's name plays no part."""
    import soundfile

    raw.seek(0)
    try:
        return soundfile.SoundFile(os.dup(raw.fileno()))  # it closes its descriptor even when it fails
    except soundfile.SoundFileError:
        return None


def _has_length(file: Any, path: str, name: str) -> bool:
    if not file.frames:
        return os.path.getsize(path) <= _HEADER_BYTES
    if sizes := _SIZE_MISMATCH.search(file.extra_info):
        stated_bytes, found_bytes = map(int, sizes.groups())
        found = file.frames / file.samplerate
        stated = found * stated_bytes / max(found_bytes, 1)
        if stated_bytes < _PLACEHOLDER_BYTES and found < stated - SHORTFALL:
            raise truncated(name, found, stated)
    return file.frames < _UNKNOWN_FRAMES


def _blocks(file: Any, least_frames: int, name: str) -> Iterator[Array]:
    import soundfile

    file.seekable = lambda: False  # or soundfile seeks after each block, which garbles MP3
    count = 0
    try:
        while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
            count += len(block)
            yield block
    except soundfile.SoundFileError:
        raise undecodable(name) from None
    if count < least_frames - SHORTFALL * file.samplerate:
        raise truncated(name, count / file.samplerate, least_frames / file.samplerate)


def _sound(raw: IO[bytes], path: str, name: str, stack: ExitStack) -> Sound | None:
    mp3_frames = None
    if _starts_like_mp3(raw):  # checked first, since libsndfile prints warnings about an MP3 with a wrong header
        from prosody.acoustics.containers import mp3_samples  # slow to import

        if (mp3_frames := mp3_samples(path, name)) is None:
            return None
    if _is_chained_ogg(raw) or (file := _open(raw)) is None:
        return None
    stack.enter_context(file)
    if file.format == "MP3":  # without a header, libsndfile guesses the length and reads no further
        if mp3_frames is None or file.frames < mp3_frames:
            return None
        return Sound(file.samplerate, file.channels, _blocks(file, mp3_frames, name))
    if not _has_length(file, path, name):
        return None
    return Sound(file.samplerate, file.channels, _blocks(file, file.frames, name), file.frames)


@contextmanager
def open_sndfile(path: str, name: str) -> Iterator[Sound | None]:
    """None if libsndfile cannot read the file to its end."""
    with open(path, "rb", buffering=0) as raw, ExitStack() as stack:
        yield _sound(raw, path, name, stack)
