"""Logarithm and digamma from `+ - * /` alone, because those of libm and NumPy differ between processors."""

import math

import numpy as np

from topicstudio.models.kernels import inlined, kernel

LN2 = 0.6931471805599453


@inlined
def log(x: float) -> float:
    """For x > 0: `log m = 2 atanh((m - 1) / (m + 1))`, with the mantissa m brought close to 1."""
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.7071067811865476:
        mantissa, exponent = 2 * mantissa, exponent - 1
    ratio = (mantissa - 1) / (mantissa + 1)
    series = 0.0
    for term in range(10):
        series = series * (ratio * ratio) + 1 / (19 - 2 * term)
    return 2 * ratio * series + exponent * LN2


@inlined
def digamma(x: float) -> float:
    """For x > 0: the recurrence up to 8, then the asymptotic series."""
    steps = 0.0
    while x < 8:
        steps += 1 / x
        x += 1
    r = 1 / (x * x)
    return log(x) - 0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132)))) - steps


@kernel
def digamma_in_place(values: np.ndarray) -> None:
    for index in range(len(values)):
        values[index] = digamma(values[index])
