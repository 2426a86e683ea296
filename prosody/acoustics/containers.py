"""Decoding with FFmpeg's libraries, for what libsndfile cannot read whole.

Samples follow one another from the first that is meant to be heard, whatever their time stamps say. That is how
Whisper decodes, so its times agree with ours: the encoder's delay is dropped, and a late start adds no silence.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Any

import av

from prosody.acoustics.sound import SHORTFALL, Sound, truncated, undecodable
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError

# Only formats that hold their own samples. Playlists and concat lists would open other files or URLs.
_FORMATS = "aac,ac3,aiff,amr,asf,au,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,nistsphere,ogg,w64,wav"
_STATE_THEIR_LENGTH = ("flac", "matroska", "mov")
_DAMAGED_SHARE = 0.05  # of the packets; a few are usual, such as the tags between joined MP3s
_BATCH = 1 << 16  # samples converted at a time
# Odd flags say that a frame count follows.
_XING_HEADER = re.compile(rb"(?:Xing|Info)\0\0\0[\x01\x03\x05\x07\x09\x0b\x0d\x0f](?P<frames>.{4})", re.DOTALL)
_LONGEST_MP3_FRAME = 1441  # bytes
_MP3_PADDING = 5  # frames that an encoder may add around the sound
_AAC_PADDING = 2048  # samples that fill up the last frame


@contextmanager
def _open(path: str, name: str) -> Iterator[tuple[Any, Any]]:
    """The container and the audio stream that ffmpeg would choose."""
    options = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
    try:
        with av.open(f"file:{path}", container_options=options, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise ProsodyError(f"{name} has no audio track")
            streams = [stream for stream in container.streams.audio if stream.codec_context is not None]
            if not streams:
                raise undecodable(name)
            default = av.stream.Disposition.default
            yield container, max(streams, key=lambda each: (default in each.disposition, each.codec_context.channels))
    except av.FFmpegError:
        raise undecodable(name) from None


def _stated_seconds(container: Any) -> float:
    """The length in the header; 0 for formats whose length FFmpeg may only have guessed."""
    if container.format.name.split(",")[0] not in _STATE_THEIR_LENGTH:
        return 0.0
    return (container.duration or 0) / av.time_base


def _packets(container: Any, stream: Any, name: str) -> Iterator[Any]:
    """The stream's packets. The others count towards the length, since a video may outlast its sound."""
    ends: dict[Any, int] = {}
    for packet in container.demux():
        if packet.pts is not None:
            ends[packet.stream] = max(ends.get(packet.stream, 0), packet.pts + (packet.duration or 0))
        if packet.stream is stream:
            yield packet
    reached = max((float(end * each.time_base) for each, end in ends.items()), default=0.0)
    if reached < (stated := _stated_seconds(container)) - SHORTFALL:
        raise truncated(name, reached, stated)


def _frames(packets: Iterator[Any], name: str) -> Iterator[Any]:
    count = damaged = 0
    for packet in packets:
        count += 1
        try:
            yield from packet.decode()
        except av.FFmpegError:
            damaged += 1
    if damaged > max(1, _DAMAGED_SHARE * count):
        raise undecodable(name)


def _blocks(frames: Iterator[Any], rate: int, layout: Any) -> Iterator[Array]:
    """Joined files can change their rate and channels midway, and each part needs a converter of its own."""
    for _, part in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        converter = av.AudioResampler("flt", layout, rate, frame_size=_BATCH)
        for frame in chain(part, [None]):
            if frame is not None:
                frame.pts = None
            for converted in converter.resample(frame):
                yield converted.to_ndarray().reshape(-1, layout.nb_channels)


def _without_padding(blocks: Iterator[Array], stated: int, most: int) -> Iterator[Array]:
    """Up to the stated number of samples, unless more follow than an encoder adds. Newer FFmpegs stop there too."""
    beyond, left = [], stated
    for block in blocks:
        if left > 0:
            yield block[:left]
        if left < len(block):
            beyond.append(block[max(left, 0) :])
        if (left := left - len(block)) < -most:
            yield from chain(beyond, blocks)


@contextmanager
def open_container(path: str, name: str) -> Iterator[Sound]:
    with _open(path, name) as (container, stream):
        frames = _frames(_packets(container, stream, name), name)
        if (first := next(frames, None)) is None:
            raise undecodable(name)
        blocks = _blocks(chain([first], frames), first.sample_rate, first.layout)
        if container.format.name.startswith("mov") and (stated := _stated_seconds(container)):
            blocks = _without_padding(blocks, round(stated * first.sample_rate), _AAC_PADDING)
        yield Sound(first.sample_rate, first.layout.nb_channels, blocks)


def _frames_in_xing_header(path: str, sound_start: int) -> int | None:
    """The header fills a frame of its own, just before the sound."""
    with open(path, "rb") as file:
        file.seek(max(sound_start - _LONGEST_MP3_FRAME, 0))
        header = _XING_HEADER.search(file.read(min(sound_start, _LONGEST_MP3_FRAME)))
    return int.from_bytes(header["frames"], "big") if header else None


def mp3_samples(path: str, name: str) -> int | None:
    """How many samples an MP3 has at least. None if it is no MP3, or if it goes on after the end in its header."""
    with _open(path, name) as (container, stream):
        if container.format.name != "mp3":
            return None
        packets = (packet for packet in _packets(container, stream, name) if packet.size)
        if (first := next(packets, None)) is None:
            return None
        count = 1 + sum(1 for _ in packets)
        seconds = float(first.duration * stream.time_base)
        size = round(seconds * stream.rate)
        stated = _frames_in_xing_header(path, first.pos)
    if stated is None:
        return count * size
    if (stated - count) * seconds > SHORTFALL:
        raise truncated(name, count * seconds, stated * seconds)
    return (count - _MP3_PADDING) * size if count <= stated + 1 else None
