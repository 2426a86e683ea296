"""Frame descriptors from the spectrum, beside pitch and energy. Only the band up to 4 kHz is used, so that
telephone and studio speech look alike."""

from functools import lru_cache

import numpy as np

from prosody.acoustics.blocks import FRAME_RATE
from prosody.acoustics.fourier import fast_size, real_spectrum
from prosody.acoustics.pitch import track_block
from prosody.plumbing.arrays import Array

F0, VOICING, RMS, LOW_RMS, LOUDNESS, SONORITY, TILT, ZCR, CENTROID, SPREAD, BASIC = range(11)
EXTRAS = {"mfcc": 13, "lpc": 16, "bark": 29}  # further rows, on request
_WINDOW, _TOP = 0.025, 4000.0
_MEL_BANDS = 20
_MEL_KNEE, _BARK_KNEE = 700, 600  # Hz, where each scale turns from linear to logarithmic
_SONORANT_BAND = (250, 2500)  # Hz
_TILT_PIVOT = 500  # Hz
_LPC_NOISE = 1.0001  # on the power, which keeps the recursion stable


def _triangles(scale: Array, count: int) -> Array:
    centres, step = np.linspace(scale[0], scale[-1], count + 2, retstep=True)
    return np.maximum(1 - np.abs(scale[:, None] - centres[1:-1]) / step, 0).astype(np.float32)


@lru_cache(maxsize=8)
def _filters(rate: int) -> tuple[Array, int, Array, Array]:
    """The window, the FFT size, the bins' frequencies, and the weights of all the sums that we take over bins."""
    window = np.hanning(round(_WINDOW * rate)).astype(np.float32)
    size = fast_size(len(window))
    hertz = np.arange(int(min(_TOP, rate / 2) * size / rate) + 1) * rate / size
    lowest, highest = _SONORANT_BAND
    bands = [(hertz > lowest) & (hertz < highest), hertz < _TILT_PIVOT, hertz >= _TILT_PIVOT]
    moments = [hertz**0, hertz, hertz**2]
    mel = _triangles(np.log1p(hertz / _MEL_KNEE), _MEL_BANDS)
    return window / window.sum(), size, hertz, np.hstack([np.column_stack(bands + moments), mel], dtype=np.float32)


def _cosines(count: int) -> Array:
    """The first rows of the orthonormal DCT-II over the mel bands."""
    rows = np.cos(np.pi * np.outer(np.arange(count), np.arange(_MEL_BANDS) + 0.5) / _MEL_BANDS)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _lpc(power: Array) -> Array:
    """Levinson's recursion, on all frames at once."""
    correlation = np.fft.irfft(power.astype(float))[:, : EXTRAS["lpc"] + 1]
    weights, error = np.zeros((len(power), 0)), correlation[:, 0] * _LPC_NOISE
    for order in range(EXTRAS["lpc"]):
        reflection = (correlation[:, order + 1] - (weights * correlation[:, order:0:-1]).sum(axis=1)) / error
        weights = np.column_stack([weights - reflection[:, None] * weights[:, ::-1], reflection])
        error = error * (1 - reflection**2)
    return weights


def describe_block(samples: Array, rate: int, extra: str | None = None) -> Array:
    tracks = track_block(samples, rate)
    window, size, hertz, weights = _filters(rate)
    starts = np.arange(tracks.shape[1]) * rate // FRAME_RATE
    padded = np.pad(samples, (len(window) // 2, len(window)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, len(window))[starts]
    spectrum = real_spectrum(frames * window, size)[:, : len(hertz)]
    power = spectrum.real**2 + spectrum.imag**2 + np.float32(1e-12)
    sums = power @ weights
    sonority, low, high, total, first, second = sums[:, :-_MEL_BANDS].T
    mel = sums[:, -_MEL_BANDS:]
    signs = np.signbit(padded)
    half_frame = rate // (2 * FRAME_RATE)
    crossings = np.add.reduceat(signs[1:] != signs[:-1], starts + len(window) // 2 - half_frame, dtype=np.int32)
    centroid = first / total
    spread = np.sqrt(np.maximum(second / total - centroid**2, 0))
    rows = [
        *tracks,
        np.cbrt(mel).sum(axis=1),
        10 * np.log10(sonority),
        10 * np.log10(high / low),
        crossings,
        centroid,
        spread,
    ]
    if extra == "mfcc":
        rows += list(_cosines(EXTRAS[extra]) @ np.log(mel).T)
    elif extra == "lpc":
        rows += list(_lpc(power).T)
    elif extra == "bark":
        rows += list(np.log(power @ _triangles(np.arcsinh(hertz / _BARK_KNEE), EXTRAS[extra]) + 1e-12).T)
    return np.array(rows, np.float32)
