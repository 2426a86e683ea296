"""NumPy's Fourier transform at its fastest, and convolution in little memory."""

from collections.abc import Iterator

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


def convolution(first: Array, second: Array, block: int, power: int = 1) -> Iterator[Array]:
    """Of `first` with a power of `second`, in parts. Only the spectra of two blocks are held at a time."""
    firsts, seconds = (np.split(values, range(block, len(values), block)) for values in (first, second))
    span, left = len(firsts[0]) + len(seconds[0]) - 1, len(first) + len(second) - 1
    padded, overlap, last = fast_size(span), first[:0], len(firsts) + len(seconds) - 2
    for number in range(last + 1):
        pairs = ((own, seconds[number - at]) for at, own in enumerate(firsts) if 0 <= number - at < len(seconds))
        spectrum = sum(real_spectrum(own, padded) * real_spectrum(other**power, padded) for own, other in pairs)
        part = np.fft.irfft(spectrum, padded)[:span]
        del spectrum  # or it would be held while the caller works
        part[: len(overlap)] += overlap
        yield part[: left if number == last else block]
        overlap, left = part[block:], left - block
