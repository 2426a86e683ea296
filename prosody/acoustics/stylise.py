"""Median filtering and piecewise-linear stylisation of each voiced region (Kolář 6.3.3)."""

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

_SHORTEST_PIECE = 5  # frames
_TOLERANCE = 0.02  # a piece is split while its RMS error exceeds this share of its mean F0
_VALUES, _MOMENTS, _SQUARES = range(3)  # the columns of running sums: of F0, of F0 times its frame, and of F0 squared


@kernel
def median_filter(f0: Array) -> Array:
    """The median of five frames, or of three or one near a voiced region's edge."""
    filtered = f0.copy()
    for at in range(1, len(f0) - 1):
        low, here, high = f0[at - 1], f0[at], f0[at + 1]
        if min(low, here, high) > 0:
            if 1 < at < len(f0) - 2 and min(f0[at - 2], f0[at + 2]) > 0:
                # Of the four neighbours, the lowest and the highest cannot be the median.
                low = max(min(f0[at - 2], f0[at - 1]), min(f0[at + 1], f0[at + 2]))
                high = min(max(f0[at - 2], f0[at - 1]), max(f0[at + 1], f0[at + 2]))
            filtered[at] = max(min(low, high), min(max(low, high), here))
    return filtered


@kernel
def _line(sums: Array, first: int, stop: int) -> tuple[float, float, float]:
    """The least-squares line through frames first..stop: its mean, its slope and its squared error."""
    count = stop - first
    mean = (sums[stop, _VALUES] - sums[first, _VALUES]) / count
    covariance = sums[stop, _MOMENTS] - sums[first, _MOMENTS] - mean * count * (first + stop - 1) / 2
    slope = covariance / (count * (count * count - 1.0) / 12) if count > 1 else 0.0
    return mean, slope, sums[stop, _SQUARES] - sums[first, _SQUARES] - count * mean * mean - slope * covariance


@kernel
def _stylise_region(f0: Array, contour: Array, slopes: Array) -> None:
    sums = np.zeros((len(f0) + 1, 3))
    for at in range(len(f0)):
        value = float(f0[at])
        sums[at + 1, _VALUES] = sums[at, _VALUES] + value
        sums[at + 1, _MOMENTS] = sums[at, _MOMENTS] + value * at
        sums[at + 1, _SQUARES] = sums[at, _SQUARES] + value * value
    first, stops = len(f0[:0]), [len(f0)]  # not a literal 0, which numba would specialise on
    knot, height = 0.0, -1.0
    previous_first, previous_end = 0, 0.0
    while stops:
        stop = stops[-1]
        mean, slope, error = _line(sums, first, stop)
        if stop - first >= 2 * _SHORTEST_PIECE and error > (stop - first) * (_TOLERANCE * mean) ** 2:
            best, split = np.inf, 0
            for at in range(first + _SHORTEST_PIECE, stop - _SHORTEST_PIECE + 1):
                _, _, error_before = _line(sums, first, at)
                _, _, error_after = _line(sums, at, stop)
                total = error_before + error_after
                if total < best:
                    best, split = total, at
            stops.append(split)
            continue
        beginning = mean - slope * (stop - first - 1) / 2
        if first == 0:
            height = beginning
        else:  # neighbouring lines meet halfway, which makes the contour continuous
            joint = (beginning + previous_end) / 2
            _draw(contour, slopes, previous_first, first, height, (joint - height) / (first - knot))
            knot, height = first, joint
        previous_first, previous_end = first, beginning + slope * (stop - first)
        first = stops.pop()
    _draw(contour, slopes, previous_first, first, height, (previous_end - height) / (first - knot))


@kernel
def _draw(contour: Array, slopes: Array, first: int, stop: int, height: float, slope: float) -> None:
    for at in range(first, stop):
        contour[at], slopes[at] = max(height + slope * (at - first), 1.0), slope


@kernel
def stylise(f0: Array) -> tuple[Array, Array]:
    """The stylised contour in Hz and its slope in Hz per frame; both are 0 where unvoiced."""
    contour, slopes = np.zeros_like(f0), np.zeros_like(f0)
    first = 0
    for at in range(len(f0) + 1):
        if at == len(f0) or f0[at] <= 0:
            if at > first:
                _stylise_region(f0[first:at], contour[first:at], slopes[first:at])
            first = at + 1
    return contour, slopes
