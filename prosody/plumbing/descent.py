"""Minimising a smooth convex function by L-BFGS (Nocedal and Wright 2006, 7.2), so that adapting needs no SciPy."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from prosody.plumbing.arrays import Array

_MEMORY = 10  # steps
_MOST_STEPS, _MOST_HALVINGS = 200, 40
_ENOUGH_DECREASE = 1e-4  # of what the slope promises
_FLAT_SLOPE, _LEAST_GAIN = 1e-5, 1e-11  # the latter is a share of the value


def _newton_step(gradient: Array, history: Sequence[tuple[Array, Array]]) -> Array:
    """The gradient times the inverse Hessian, as the latest steps and their changes of the gradient estimate it."""
    if not history:
        return gradient / np.linalg.norm(gradient)
    result, shares = gradient, []
    for step, change in reversed(history):
        shares.append(step @ result / (step @ change))
        result = result - shares[-1] * change
    step, change = history[-1]
    result = result * (step @ change / (change @ change))
    for (step, change), share in zip(history, reversed(shares)):
        result = result + (share - change @ result / (step @ change)) * step
    return result


def minimise(loss: Callable[[Array], tuple[float, Array]], start: Array) -> Array:
    """`loss` gives the value and the gradient."""
    point, history = start, deque[tuple[Array, Array]](maxlen=_MEMORY)
    value, gradient = loss(point)
    for _ in range(_MOST_STEPS):
        if np.abs(gradient).max(initial=0) < _FLAT_SLOPE:
            break
        step = -_newton_step(gradient, history)
        for _ in range(_MOST_HALVINGS):
            new_value, new_gradient = loss(point + step)
            if new_value <= value + _ENOUGH_DECREASE * (gradient @ step):
                break
            step = step / 2
        if not value - new_value > _LEAST_GAIN * abs(value):
            break
        history.append((step, new_gradient - gradient))
        point, value, gradient = point + step, new_value, new_gradient
    return point
