"""A channel's audio and contours, small enough to embed in a page."""

import base64
import io
from typing import Any

import numpy as np
import soundfile
import soxr

from prosody.acoustics.audio import open_audio
from prosody.acoustics.pitch import FRAME_RATE, MAX_F0, MIN_F0, Tracks
from prosody.plumbing.arrays import Array
from prosody.transcripts.transcript import AudioSource

_RATE = 12000
_BLOCK = 1 << 18  # samples
_STEP = 2  # frames per point of a contour
_ENERGY_RANGE = 45  # dB


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _mp3(source: AudioSource) -> bytes:
    """At a constant bit rate, in which browsers seek exactly."""
    content = io.BytesIO()
    options = {"format": "MP3", "bitrate_mode": "CONSTANT", "compression_level": 0.9}
    with open_audio(source) as sound, soundfile.SoundFile(content, "w", _RATE, 1, **options) as encoded:
        resampler = soxr.ResampleStream(sound.rate, _RATE, 1, quality="LQ")
        while len(samples := sound.read(source.channel, _BLOCK)):
            encoded.write(resampler.resample_chunk(samples).clip(-1, 1))
    return content.getvalue()


def _levels(values: Array, low: float, high: float) -> Array:
    """Bytes from 1 to 255."""
    return (1 + 254 * np.clip((values - low) / max(high - low, 1e-6), 0, 1)).astype(np.uint8)


def media(source: AudioSource, tracks: Tracks) -> dict[str, Any]:
    """The contours are a byte per point, scaled to the channel's own range. A pitch of 0 is unvoiced."""
    f0, decibels = tracks.f0[::_STEP], 20 * np.log10(tracks.rms[::_STEP] + 1e-6)
    low, high = np.percentile(f0[f0 > 0], [1, 99]) if f0.any() else (MIN_F0, MAX_F0)
    loudest = np.percentile(decibels, 99)
    pitch = _levels(np.log(f0 + 1e-6), np.log(low), np.log(high))
    pitch[f0 == 0] = 0
    return {
        "audio": _text(_mp3(source)),
        "rate": FRAME_RATE / _STEP,
        "pitch": _text(pitch.tobytes()),
        "energy": _text(_levels(decibels, loudest - _ENERGY_RANGE, loudest).tobytes()),
        "range": [round(low), round(high)],
    }
