"""Decide whether numbers are correct roundings of others.

A *place* is the power of ten that a number is rounded to: -2 for two decimals.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .tolerance import Precision

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

_MOST_PLACES = 14


def are_roundings(rounded: Array, full: Array, *, digits: int, error: Array, precision: Precision, whole: bool) -> Mask:
    """Return which entries of `rounded` are those of `full`, rounded to at least `digits` significant digits.

    Either each entry keeps that many, or all are rounded to one place at which the largest does. `error` is how far
    each entry of `full` may be off. Only with `whole` can just the decimals be dropped: otherwise that is more
    likely the work of `//` or `int`.
    """
    finite = np.isfinite(rounded) & np.isfinite(full)
    if not finite.any():
        return finite
    sizes = np.where(finite, np.abs(full), 0)
    coarsest = np.floor(np.log10(sizes)) - digits + 1
    excess = np.abs(rounded - full) - error
    accepted = finite & _each_rounded(rounded, excess, coarsest, precision, whole)
    if whole or (rounded[finite] % 1).any():
        place = _common_place(rounded[finite], coarsest.max(), precision)
        accepted |= finite & (excess <= 0.5 * 10.0**place)
    return accepted


def lost_to_zero(rounded: NDArray[Any], full: NDArray[Any], changed: Mask, digits: int) -> Mask:
    """Return the entries that a rounding made 0, if there is too little to tell that from leaving them out.

    `changed` is where the two differ by a rounding. There is enough if as many other entries show one, or if the
    zeros stand for what `digits` decimals would not show of an answer under 10.
    """
    zeros = changed & (rounded == 0)
    is_shown = zeros.sum() <= (changed & ~zeros).sum()
    sizes = np.abs(full[np.isfinite(full)])
    is_negligible = sizes.max(initial=0) < 10 and (np.abs(full[zeros]) <= 0.5 * 10.0**-digits).all()
    return np.asarray(zeros & (not is_shown and not is_negligible))


def _each_rounded(rounded: Array, excess: Array, coarsest: Array, precision: Precision, whole: bool) -> Mask:
    """Return which entries end at a place, `coarsest` or finer, that explains their excess."""
    accepted = np.zeros(rounded.shape, dtype=bool)
    for finer in range(_MOST_PLACES):
        unit = 10.0 ** (coarsest - finer)
        within_reach = ~accepted & (excess > 0) & (excess <= 0.5 * unit)
        if not within_reach.any():
            break
        if not whole:
            within_reach &= (unit < 1) | (excess >= 1)  # 12340.0 for 12340.4 has only lost its decimals.
        accepted |= within_reach & _are_multiples(rounded, unit, precision)
    return accepted


def _common_place(rounded: Array, coarsest: float, precision: Precision) -> float:
    """Return the coarsest place, up to `coarsest`, at which every entry ends, or minus infinity."""
    for finer in range(_MOST_PLACES):
        if _are_multiples(rounded, np.float64(10) ** (coarsest - finer), precision).all():
            return coarsest - finer
    return -np.inf


def _are_multiples(numbers: Array, unit: Array | float, precision: Precision) -> Mask:
    """A sum of rounded numbers ends in noise, and is still a rounded number."""
    units = numbers / unit
    noise = max(5e-14, precision.epsilon) * np.abs(units)
    return np.asarray(np.abs(units - np.round(units)) <= noise)
