"""Tell from the reference's answers to how many decimals it may have rounded them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .kinds import leaves

# Past this, an unrounded answer is within the usual tolerance.
_MOST_DECIMALS = 6
_FLOAT_NOISE = 1e-14


def rounded_decimals(answers: Iterable[Any]) -> int | None:
    """Return the decimals at which every float of the answers ends. Return None if one goes on, or all are whole.

    Halves, and a lone digit such as 0.8, come of exact arithmetic too often to show a rounding at their last place.
    They are taken for 2.50 and 0.80.
    """
    decimals = 0
    sizes: set[float] = set()
    for answer in answers:
        fractional = _fractional_floats(answer)
        while not _end_at(fractional, decimals):
            decimals += 1
            if decimals > _MOST_DECIMALS:
                return None
        sizes.update(fractional.tolist())
    if not sizes:
        return None
    is_lone_digit = len(sizes) == 1 and max(sizes) * 10**decimals < 10
    are_halves = all(size % 1 == 0.5 for size in sizes)
    return decimals + 1 if is_lone_digit or are_halves else decimals


def _fractional_floats(answer: Any) -> Any:
    """Return the sizes of the finite floats in an answer that are not whole, as one vector."""
    single, arrays = [], []
    for leaf in leaves(answer):
        if isinstance(leaf, float):
            single.append(leaf)
        elif isinstance(leaf, np.ndarray) and leaf.dtype == np.float64:
            arrays.append(leaf.ravel())
    sizes = np.abs(np.concatenate([single, *arrays]))
    return sizes[np.isfinite(sizes) & (sizes != np.round(sizes))]


def _end_at(sizes: Any, decimals: int) -> bool:
    return bool((np.abs(sizes - np.round(sizes, decimals)) <= _FLOAT_NOISE * sizes).all())
