"""A channel's audio and contours, small enough to embed in a page."""

import base64
from typing import Any

import av
import numpy as np
import soxr

from prosody.acoustics.audio import open_audio
from prosody.acoustics.check import placed_in_audio
from prosody.acoustics.pitch import FRAME_RATE, MAX_F0, MIN_F0, Tracks, track_audio
from prosody.plumbing.arrays import Array
from prosody.report.channels import rounded
from prosody.transcripts.transcript import AudioSource, Transcript

_RATE = 12000
_BIT_RATE = 16000
# A quick search; and no bits borrowed from earlier frames, which would leave the first frames after a seek silent.
_LAME_OPTIONS = {"compression_level": "7", "reservoir": "0"}
_CODEC_DELAY = 1105  # samples of silence before the sound
_BLOCK = 1 << 18  # samples
_STEP = 2  # frames per point of a contour
_ENERGY_RANGE = 45  # dB


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _mp3(source: AudioSource) -> bytes:
    """At a constant bit rate, in which browsers seek exactly."""
    encoder = av.AudioCodecContext.create("libmp3lame", "w")
    encoder.sample_rate, encoder.layout, encoder.format = _RATE, "mono", "fltp"
    encoder.bit_rate, encoder.options = _BIT_RATE, _LAME_OPTIONS
    packets = []
    with open_audio(source) as sound:
        resampler = soxr.ResampleStream(sound.rate, _RATE, 1, quality="LQ")
        while len(samples := sound.read(source.channel, _BLOCK)):
            if len(resampled := resampler.resample_chunk(samples).clip(-1, 1)):
                frame = av.AudioFrame.from_ndarray(resampled[None], "fltp", "mono")
                frame.sample_rate = _RATE
                packets += encoder.encode(frame)
    return b"".join(map(bytes, packets + encoder.encode(None)))


def _levels(values: Array, low: float, high: float) -> Array:
    """Bytes from 1 to 255."""
    return (1 + 254 * np.clip((values - low) / max(high - low, 1e-6), 0, 1)).astype(np.uint8)


def _contours(tracks: Tracks) -> dict[str, Any]:
    """A byte per point, scaled to the channel's own range. A pitch of 0 is unvoiced."""
    f0, decibels = tracks.f0[::_STEP], 20 * np.log10(tracks.rms[::_STEP] + 1e-6)
    low, high = np.percentile(f0[f0 > 0], [1, 99]) if f0.any() else (MIN_F0, MAX_F0)
    loudest = np.percentile(decibels, 99)
    pitch = _levels(np.log(f0 + 1e-6), np.log(low), np.log(high))
    pitch[f0 == 0] = 0
    return {
        "rate": FRAME_RATE / _STEP,
        "pitch": _text(pitch.tobytes()),
        "energy": _text(_levels(decibels, loudest - _ENERGY_RANGE, loudest).tobytes()),
        "range": [round(low), round(high)],
    }


class Sound:
    """One channel of audio. `entry` has its contours, and the seconds by which the MP3 lags behind them."""

    def __init__(self, source: AudioSource) -> None:
        self._source, self._tracks = source, track_audio(source)
        self.seconds = len(self._tracks.f0) / FRAME_RATE
        self.entry = _contours(self._tracks) | {"delay": _CODEC_DELAY / _RATE}

    def mp3(self) -> str:
        """In base 64."""
        return _text(_mp3(self._source))

    def heard(self, channel: Transcript, rows: Array) -> dict[str, list[float | None]]:
        """When these words are heard, on the audio's clock. Those that it does not hold have no times."""
        placed = placed_in_audio(channel, self._tracks)
        start, end = placed.start[rows], placed.end[rows]
        is_inside = (start < self.seconds) & (np.fmax(start, end) >= 0)
        start, end = np.where(is_inside, np.clip([start, end], 0, self.seconds), np.nan)
        return {"start": rounded(start, 2), "end": rounded(end, 2)}
