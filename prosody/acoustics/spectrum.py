"""Frame descriptors from the spectrum, beside pitch and energy. Only the band up to 4 kHz is used, so that
telephone and studio speech look alike."""

from functools import lru_cache

import numpy as np
from scipy import fft

from prosody.acoustics.blocks import FRAME_RATE
from prosody.acoustics.pitch import track_block
from prosody.plumbing.arrays import Array

F0, VOICING, RMS, LOW_RMS, LOUDNESS, SONORITY, TILT, ZCR, CENTROID, SPREAD, BASIC = range(11)
EXTRAS = {"mfcc": 13, "lpc": 16, "bark": 29}  # further rows, on request
_WINDOW, _TOP = 0.025, 4000.0
_MEL_BANDS = 20


def _triangles(scale: Array, count: int) -> Array:
    centres, step = np.linspace(scale[0], scale[-1], count + 2, retstep=True)
    return np.maximum(1 - np.abs(scale[:, None] - centres[1:-1]) / step, 0).astype(np.float32)


@lru_cache(maxsize=8)
def _filters(rate: int) -> tuple[Array, int, Array, Array]:
    """The window, the FFT size, the bins' frequencies, and the weights of all the sums that we take over bins."""
    window = np.hanning(round(_WINDOW * rate)).astype(np.float32)
    size = fft.next_fast_len(len(window), real=True)
    hertz = np.arange(int(min(_TOP, rate / 2) * size / rate) + 1) * rate / size
    sums = np.column_stack([(hertz > 250) & (hertz < 2500), hertz < 500, hertz >= 500, hertz**0, hertz, hertz**2])
    return (
        window / window.sum(),
        size,
        hertz,
        np.hstack([sums, _triangles(np.log1p(hertz / 700), _MEL_BANDS)], dtype=np.float32),
    )


def _lpc(power: Array) -> Array:
    """Levinson's recursion, on all frames at once."""
    correlation = fft.irfft(power.astype(float))[:, : EXTRAS["lpc"] + 1]
    weights, error = np.zeros((len(power), 0)), correlation[:, 0] * 1.0001
    for order in range(EXTRAS["lpc"]):
        reflection = (correlation[:, order + 1] - (weights * correlation[:, order:0:-1]).sum(axis=1)) / error
        weights = np.column_stack([weights - reflection[:, None] * weights[:, ::-1], reflection])
        error = error * (1 - reflection**2)
    return weights


def describe_block(samples: Array, rate: int, extra: str | None = None) -> Array:
    tracks, (window, size, hertz, weights) = track_block(samples, rate), _filters(rate)
    starts = np.arange(tracks.shape[1]) * rate // FRAME_RATE
    padded = np.pad(samples, (len(window) // 2, len(window)))
    spectrum = fft.rfft(np.lib.stride_tricks.sliding_window_view(padded, len(window))[starts] * window, size)[
        :, : len(hertz)
    ]
    power = spectrum.real**2 + spectrum.imag**2 + np.float32(1e-12)
    sums = power @ weights
    (sonority, low, high, total, first, second), mel = sums[:, :6].T, sums[:, 6:]
    signs = np.signbit(padded)
    crossings = np.add.reduceat(signs[1:] != signs[:-1], starts + len(window) // 2 - rate // 200, dtype=np.int32)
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
        rows += list(fft.dct(np.log(mel), norm="ortho")[:, : EXTRAS[extra]].T)
    elif extra == "lpc":
        rows += list(_lpc(power).T)
    elif extra == "bark":
        rows += list(np.log(power @ _triangles(np.arcsinh(hertz / 600), EXTRAS[extra]) + 1e-12).T)
    return np.array(rows, np.float32)
