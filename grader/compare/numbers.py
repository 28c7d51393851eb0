"""Compare numbers and arrays, allowing for the digits that printing or rounding dropped."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from .printed_values import Array, is_fraction


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-6
    absolute: float = 1e-8
    digits: int = 4
    """A rounded answer is accepted if it is correctly rounded and keeps this many significant digits."""
    oriented: bool = False
    """Whether a row, a column and a flat vector differ."""

    def __post_init__(self) -> None:
        if not (0 <= self.relative < 1 and 0 <= self.absolute < float("inf") and self.digits >= 1):
            raise ValueError("a tolerance needs 0 <= relative < 1, 0 <= absolute and 1 <= digits")


@dataclass(frozen=True)
class Difference:
    message: str
    gist: str = ""
    index: int | None = None
    """The first wrong entry, in row-major order, if the shapes agree."""


def agree(seen: Array, expected: Array, tolerance: Tolerance, slack: Array | float = 0) -> NDArray[np.bool_]:
    """Which entries of two arrays of one shape agree. NaN agrees with nothing."""
    with np.errstate(all="ignore"):
        error = np.abs(seen - expected)
        allowed = np.maximum(tolerance.relative * np.abs(expected), tolerance.absolute) + slack
        close: NDArray[np.bool_] = np.where(np.isfinite(expected), error <= allowed, seen == expected)
        if close.all():
            return close
        last = np.vectorize(_last_place, otypes=[float])(seen)
        first = np.floor(np.log10(np.abs(expected)))
        # Rounded entry by entry to significant digits, or all to the decimals that suit the largest.
        each = np.minimum(last, first - tolerance.digits + 1)
        together = np.minimum(last, min(last.flat[first.argmax()], first.max() - tolerance.digits + 1))
        close |= np.isfinite(expected) & (error <= allowed + 0.5 * 10 ** np.maximum(each, together))
        return close


def _last_place(number: float) -> float:
    """The power of ten of a number's last digit that is not 0. A sum of rounded numbers ends in noise."""
    if not number or not np.isfinite(number):
        return np.inf
    return float(Decimal(f"{number:.14g}").normalize().as_tuple().exponent)


def compare(seen: Array, expected: Array, tolerance: Tolerance, slack: Array | float = 0) -> Difference | None:
    """None if `seen` is right."""
    if not tolerance.oriented:
        seen, expected, slack = seen.squeeze(), expected.squeeze(), np.squeeze(slack)
    if seen.shape != expected.shape:
        shapes = f"you have {_describe(seen)}; expected {_describe(expected)}"
        if seen.size == expected.size and any(
            agree(layout.reshape(expected.shape), expected, tolerance).all() for layout in (seen, seen.T)
        ):
            return Difference(f": right values, wrong shape: {shapes}.", "the shape is wrong")
        return Difference(f": {shapes}.", "the shape is wrong")
    if (seen == expected).all():
        return None
    wrong = np.flatnonzero(~agree(seen, expected, tolerance, slack))
    if not wrong.size:
        return None
    index = int(wrong[0])
    place = [position + 1 for position in np.unravel_index(index, seen.shape)]
    where = {0: "", 1: ", entry {}", 2: ", row {}, column {}"}.get(len(place), f", entry {index + 1}").format(*place)
    message = f"{where}: you have {seen.flat[index]:.10g}; expected {expected.flat[index]:.10g}."
    if agree(seen, expected, Tolerance(tolerance.relative, tolerance.absolute, digits=1)).all():
        rounded = f"rounded too far: keep at least {tolerance.digits} significant digits"
        return Difference(f"{message} It seems {rounded}.", f"it is {rounded}", index)
    if (right := seen.size - wrong.size) and wrong.size == 1:
        message += " The other entry is right." if right == 1 else f" The other {right} entries are right."
    elif wrong.size > 1:
        message += f" {wrong.size} of the {seen.size} entries differ." if right else f" All {seen.size} entries differ."
    return Difference(message, index=index)


def _describe(array: Array) -> str:
    if array.ndim == 0:
        return "one number"
    return f"a vector of {array.size}" if array.ndim == 1 else f"a {' × '.join(map(str, array.shape))} array"


def printing_error(tokens: list[str]) -> Array:
    """How far each printed number may be from the one that the program held."""
    tokens = ["0e-999" if is_fraction(token) else token for token in tokens]  # A fraction is exact.
    numbers = [Decimal(token.replace("−", "-").replace(",", "")) for token in tokens]
    places = [int(number.as_tuple().exponent) if number.is_finite() else 0 for number in numbers]
    scientific = ["e" in token.lower() for token in tokens]
    # In fixed notation numpy drops trailing zeros, so the longest entry shows the precision of all.
    finest = min((place for place, own in zip(places, scientific, strict=True) if not own), default=0)
    fixed = 0.5 * 10.0**finest if finest < -1 else 0.0
    return np.array(
        [0.5 * 10.0 ** min(place, 300) if own else fixed for place, own in zip(places, scientific, strict=True)]
    )
