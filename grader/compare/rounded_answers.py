"""Tell from the reference's answers to how many decimals it may have rounded them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .kinds import leaves

# Past this, an unrounded answer is within the usual tolerance.
_MOST_DECIMALS = 6
_FLOAT_NOISE = 1e-14


def rounded_decimals(answers: Iterable[Any]) -> int | None:
    """Return the decimals at which every float of the answers ends. Return None if one goes on, or all are whole."""
    decimals = 0
    for answer in answers:
        fractional = _fractional_floats(answer)
        while not _end_at(fractional, decimals):
            decimals += 1
            if decimals > _MOST_DECIMALS:
                return None
    return decimals or None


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
