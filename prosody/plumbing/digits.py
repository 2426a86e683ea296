"""Numbers to and from ASCII inside kernels. A writer takes a buffer and a place, and returns the place after."""

import numpy as np

from prosody.plumbing.arrays import Array
from prosody.plumbing.kernels import kernel

LONGEST_NUMBER = 24  # bytes that a writer may need
NOT_A_COUNT = -1
_ZERO, _POINT, _MINUS, _PLUS, _E = b"0.-+e"
_LOWER_CASE = 0x20  # the bit
_INF, _INFINITY, _NAN = (np.frombuffer(name, np.uint8) for name in (b"inf", b"infinity", b"nan"))
_SIGNIFICANT = 9  # digits, which tell any two 32-bit floats apart
_SMALLEST_PLAIN = -4  # the exponent below which %g writes one
_TINY = 1e-290
_POWERS = np.array([float(f"1e{exponent}") for exponent in range(309)])
_MOST_EXACT = 10**17  # further digits are read as zeros


@kernel
def put_bytes(out: Array, at: int, source: Array, first: int, stop: int) -> int:
    for place in range(first, stop):
        out[at + place - first] = source[place]
    return at + stop - first


@kernel
def _put_digits(out: Array, at: int, value: int, count: int) -> int:
    rest, ten = np.uint64(value), np.uint64(10)
    for place in range(at + count - 1, at - 1, -1):
        out[place] = np.uint64(_ZERO) + rest % ten
        rest //= ten
    return at + count


@kernel
def put_count(out: Array, at: int, value: int) -> int:
    """A whole number from 0 up."""
    count, limit = 1, 10
    while value >= limit:
        count, limit = count + 1, limit * 10
    return _put_digits(out, at, value, count)


@kernel
def _put_scaled(out: Array, at: int, digits: int, decimals: int) -> int:
    unit = int(_POWERS[decimals])
    at = put_count(out, at, digits // unit)
    out[at] = _POINT
    return _put_digits(out, at + 1, digits % unit, decimals) if decimals else at


@kernel
def _put_sign(out: Array, at: int, value: float) -> int:
    out[at] = _MINUS
    return at + int(value < 0)


@kernel
def _times_power(value: float, exponent: int) -> float:
    power = _POWERS[abs(exponent)] if abs(exponent) < len(_POWERS) else np.inf
    return value * power if exponent > 0 and value else value / power


@kernel
def put_general(out: Array, at: int, value: float) -> int:
    """As %.9g."""
    at, size = _put_sign(out, at, value), abs(value)
    if not np.isfinite(size):
        return put_bytes(out, at, _INF if size > 0 else _NAN, 0, len(_INF))
    if size < _TINY:
        return put_count(out, at, 0)
    exponent = int(np.floor(np.log10(size)))
    digits = int(np.rint(_times_power(size, _SIGNIFICANT - 1 - exponent)))
    if digits >= 10**_SIGNIFICANT:
        digits, exponent = digits // 10, exponent + 1
    is_plain = _SMALLEST_PLAIN <= exponent < _SIGNIFICANT
    decimals = _SIGNIFICANT - 1 - (exponent if is_plain else 0)
    while decimals and digits % 10 == 0:
        digits, decimals = digits // 10, decimals - 1
    at = _put_scaled(out, at, digits, decimals)
    if is_plain:
        return at
    out[at], out[at + 1] = _E, _MINUS if exponent < 0 else _PLUS
    return _put_digits(out, at + 2, abs(exponent), 2 if abs(exponent) < 100 else 3)


@kernel
def put_fixed(out: Array, at: int, value: float, decimals: int) -> int:
    """As %f, for values of a usual size."""
    if not abs(value) < 10**_SIGNIFICANT:
        return put_general(out, at, value)
    return _put_scaled(out, _put_sign(out, at, value), int(np.rint(abs(value) * _POWERS[decimals])), decimals)


@kernel
def count_in(text: Array, first: int, stop: int) -> int:
    """The whole number from 0 up that these bytes spell, or NOT_A_COUNT."""
    value = 0
    for place in range(first, stop):
        if not _ZERO <= text[place] <= _ZERO + 9:
            return NOT_A_COUNT
        value = min(10 * value + text[place] - _ZERO, _MOST_EXACT)
    return value if stop > first else NOT_A_COUNT


@kernel
def _spells(text: Array, first: int, stop: int, name: Array) -> bool:
    return stop - first == len(name) and ((text[first:stop] | _LOWER_CASE) == name).all()


@kernel
def _sign_in(text: Array, first: int, stop: int) -> tuple[int, int]:
    """1 or -1, and the place after any sign."""
    if first < stop and (text[first] == _MINUS or text[first] == _PLUS):
        return -1 if text[first] == _MINUS else 1, first + 1
    return 1, first


@kernel
def float_in(text: Array, first: int, stop: int) -> tuple[float, bool]:
    """The number that these bytes spell, and whether they spell one."""
    sign, first = _sign_in(text, first, stop)
    digits, exponent, has_point, at = 0, 0, False, first
    while at < stop and (_ZERO <= text[at] <= _ZERO + 9 or (text[at] == _POINT and not has_point)):
        if text[at] == _POINT:
            has_point = True
        elif digits < _MOST_EXACT:
            digits, exponent = 10 * digits + text[at] - _ZERO, exponent - int(has_point)
        elif not has_point:
            exponent += 1
        at += 1
    if at - first == int(has_point):
        if _spells(text, first, stop, _INF) or _spells(text, first, stop, _INFINITY):
            return sign * np.inf, True
        return np.nan, _spells(text, first, stop, _NAN)
    if at < stop:
        direction, after_sign = _sign_in(text, at + 1, stop)
        power = count_in(text, after_sign, stop)
        if text[at] | _LOWER_CASE != _E or power == NOT_A_COUNT:
            return np.nan, False
        exponent += direction * power
    return sign * _times_power(float(digits), exponent), True


def packed(strings: list[str]) -> tuple[Array, Array]:
    """Strings for a kernel: all their bytes, and where each begins and the last one ends."""
    encoded = list(map(str.encode, strings))
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])
