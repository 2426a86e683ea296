"""NumPy's Fourier transform at its fastest."""

import numpy as np

from prosody.plumbing.arrays import Array


def fast_size(least: int) -> int:
    """The first size from `least` up that has no prime factor above 5."""
    powers = range(least.bit_length() + 1)
    odd_parts = (odd for threes in powers for fives in powers if (odd := 3**threes * 5**fives) < 2 * least)
    return min(odd << ((least - 1) // odd).bit_length() for odd in odd_parts)


def real_spectrum(values: Array, size: int) -> Array:
    """`rfft`. Unless it is asked to scale the result, NumPy works in 64 bits, which takes four times as long."""
    spectrum = np.fft.rfft(values, size, norm="forward")
    spectrum *= size
    return spectrum
