"""The one meaning of "equal" for numbers. Every check compares through `equal`, `agree` or `judge`.

Each takes numbers, lists or arrays of any numeric type. The expected number's type matters: an integer is a count,
and a `float32` has fewer digits. docs/comparing.md gives the rules.
"""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .doubts import Doubt
from .rounding import Array, Mask, are_roundings, lost_to_zero
from .tolerance import ALL_DIGITS, DEFAULT, DEFAULT_DIGITS, DOUBLE, EXACT, HALF, SINGLE, UNROUNDED, Precision, Tolerance

__all__ = [
    "DEFAULT",
    "EXACT",
    "UNROUNDED",
    "Array",
    "Context",
    "Tolerance",
    "agree",
    "equal",
]

# A decimal with this many digits was cut off by its context's precision, and is no exact amount.
_LONG_DECIMAL = 20
_SAMPLE = 50
# A count that was computed in floats may end in noise, but is never off by one.
_UNDER_ONE = 0.25
# Above this, a float has so few decimals that it may end at a whole cent by chance.
_LARGEST_IN_CENTS = 1e10
# The share by which a long calculation in another order may move its result.
_REORDERING = 1e-10


@dataclass(frozen=True)
class Context:
    """What is known about the numbers, beyond their values and types."""

    slack: Array | float = 0
    """A further difference to accept, such as what printing dropped from the inputs of a formula."""
    beside: float = 0
    """The size of the largest float in other parts of the answer, whose rounding error a tiny number may be."""
    scientific: bool = False
    """The student's were written like `1.235e+05`, where a whole number is a rounding."""


NO_CONTEXT = Context()


@dataclass(frozen=True)
class Verdicts:
    """For each entry, whether it is right, and whether it is neither surely right nor surely wrong."""

    right: Mask
    doubtful: Mask
    doubt: Doubt = Doubt.TINY_VALUES
    """Why the doubtful entries are."""

    @property
    def wrong(self) -> Mask:
        return ~(self.right | self.doubtful)

    @property
    def first(self) -> int | None:
        """The first wrong entry in row-major order, or else the first doubtful one."""
        if self.right.all():
            return None
        wrong = self.wrong
        return int(np.argmax(wrong if wrong.any() else self.doubtful))


def equal(seen: ArrayLike, expected: ArrayLike, tolerance: Tolerance = DEFAULT, context: Context = NO_CONTEXT) -> bool:
    """Return whether the two have one shape, and every entry agrees."""
    own, wanted, context = squeezed(seen, expected, tolerance, context)
    return own.shape == wanted.shape and bool(agree(own, wanted, tolerance, context).all())


def squeezed(
    seen: ArrayLike, expected: ArrayLike, tolerance: Tolerance, context: Context
) -> tuple[NDArray[Any], NDArray[Any], Context]:
    """Drop the axes of length 1, unless the tolerance tells a row from a column."""
    own, wanted = np.asarray(seen), np.asarray(expected)
    if tolerance.oriented:
        return own, wanted, context
    if isinstance(context.slack, np.ndarray):
        context = replace(context, slack=context.slack.squeeze())
    return own.squeeze(), wanted.squeeze(), context


def agree(seen: ArrayLike, expected: ArrayLike, tolerance: Tolerance = DEFAULT, context: Context = NO_CONTEXT) -> Mask:
    """Return which entries are within the tolerance, or a rounding. The two are broadcast against each other.

    This is for callers that cannot ask a person. `judge` doubts some of these entries.
    """
    verdicts = judge(seen, expected, tolerance, context)
    return verdicts.right if verdicts.doubt == Doubt.TINY_VALUES else ~verdicts.wrong


def judge(seen: ArrayLike, expected: ArrayLike, tolerance: Tolerance, context: Context = NO_CONTEXT) -> Verdicts:
    """Give a verdict on each entry. The two are broadcast against each other."""
    own, wanted = np.asarray(seen), np.asarray(expected)
    if own.shape != wanted.shape:
        own, wanted = np.broadcast_arrays(own, wanted)
    with np.errstate(all="ignore"):
        if own.dtype == wanted.dtype != object and (identical := np.asarray(own == wanted)).all():
            return Verdicts(identical, ~identical)
        verdicts = _judge(_Numbers(own), _Numbers(wanted), tolerance, context)
    return Verdicts(verdicts.right.reshape(wanted.shape), verdicts.doubtful.reshape(wanted.shape), verdicts.doubt)


class _Numbers:
    """An array of any numeric type as floats, with what its types say about it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.entries = np.atleast_1d(array)
        self.values = as_floats(array)
        if array.dtype == object:
            self.counts = np.array([isinstance(entry, int | np.integer) for entry in array.flat], dtype=bool)
            self.counts = self.counts.reshape(self.entries.shape)
            types = set(map(type, array.flat))
        else:
            self.counts = np.full(self.entries.shape, array.dtype.kind in "biu")
            types = {array.dtype.type}
        self.precision = DOUBLE
        if np.float16 in types:
            self.precision = HALF
        elif types & {np.float32, np.complex64} or _were_single(self.values.real):
            self.precision = SINGLE


def as_float(number: Any) -> float | complex:
    """Return the nearest float, or complex number, to a number of any type."""
    if isinstance(number, complex | np.complexfloating):
        return complex(number)
    if isinstance(number, Decimal) and number.is_nan():
        return math.nan
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def as_floats(array: NDArray[Any]) -> Array:
    """Return an array of any numeric type as floats, or complex numbers, with at least one axis."""
    entries = np.atleast_1d(array)
    if array.dtype == object:
        return np.array([as_float(entry) for entry in array.flat]).reshape(entries.shape)
    return entries.astype(complex if array.dtype.kind == "c" else float, copy=False)


def _were_single(values: Array) -> bool:
    """Tell whether these are `float32` numbers that `float()` or `tolist()` widened.

    Such a number has all 17 digits, yet fits a `float32` exactly.
    """
    sample = values.flat[:_SAMPLE]
    sample = sample[np.isfinite(sample)]
    if not (sample.astype(np.float32) == sample).all():
        return False
    return any(number % 1 and float(f"{number:.12g}") != number for number in sample.tolist())


def _judge(seen: _Numbers, expected: _Numbers, tolerance: Tolerance, context: Context) -> Verdicts:
    # A student may choose float32, but cannot buy a wider tolerance with a coarser type.
    precision = max(expected.precision, min(seen.precision, SINGLE))
    own, wanted = seen.values, expected.values
    finite = np.isfinite(wanted)
    counts = expected.counts
    if tolerance.relative is None and not _may_drop_decimals(tolerance, context):
        counts = counts | _are_whole_floats(own, wanted, precision)
    floor = _floor(expected, tolerance, precision, context)
    relative = precision.relative if tolerance.relative is None else tolerance.relative
    noise = np.minimum(min(relative, 4 * precision.epsilon) * np.abs(wanted), _UNDER_ONE)
    exact = counts
    if tolerance.relative is None and precision == DOUBLE:
        exact = counts | _are_whole_cents(own, wanted)
    allowed = np.maximum(np.where(exact, noise, relative * np.abs(wanted)), floor) + context.slack
    right = (own == wanted) | (np.isnan(own) & np.isnan(wanted)) | (finite & (np.abs(own - wanted) <= allowed))
    near = right.copy()
    if not (right | counts).all() and tolerance.fewest_digits < ALL_DIGITS:
        right |= ~counts & _rounded(seen, expected, allowed, tolerance, precision, context)
    _correct_exact_entries(right, seen, expected, tolerance, context)
    if tolerance.absolute is None and _size(wanted) <= precision.floor:
        tiny = ~right & finite & (np.abs(own) <= precision.floor) & (np.abs(own - wanted) > allowed)
        return Verdicts(right, tiny, Doubt.TINY_VALUES)
    if tolerance.digits is None and (lost := lost_to_zero(own, wanted, right & ~near, DEFAULT_DIGITS)).any():
        return Verdicts(right & ~lost, lost, Doubt.ROUNDED_TO_ZERO)
    if tolerance.relative is None and precision == DOUBLE:
        off = near & _off_by_units(seen, expected, floor, tolerance, context)
        return Verdicts(right & ~off, off, Doubt.WHOLE_UNITS)
    return Verdicts(right, np.zeros_like(right))


def _off_by_units(seen: _Numbers, expected: _Numbers, floor: float, tolerance: Tolerance, context: Context) -> Mask:
    """Return which entries differ by 1 or more, and by no rounding. A millionth of a timestamp is half an hour."""
    size = np.abs(expected.values)
    difference = np.abs(seen.values - expected.values) - context.slack
    off = (difference >= 1) & (difference > np.maximum(floor, _REORDERING * size)) & (size < 1 / DOUBLE.epsilon)
    if off.any() and tolerance.fewest_digits < ALL_DIGITS:
        off &= ~_rounded(seen, expected, _REORDERING * size, tolerance, DOUBLE, context)
    return np.asarray(off)


def _size(values: NDArray[Any]) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _may_drop_decimals(tolerance: Tolerance, context: Context) -> bool:
    """Tell whether a whole number can be a rounding: the rubric says how far to round, or the notation shows it."""
    return (tolerance.digits or ALL_DIGITS) < ALL_DIGITS or context.scientific


def _are_whole_floats(own: Array, wanted: Array, precision: Precision) -> Mask:
    """Return where both are whole numbers, though floats of their size have decimals. Those are counts too."""
    whole = (own == np.round(own.real)) & (wanted == np.round(wanted.real))
    return np.asarray(whole & (np.abs(wanted) < 0.01 / precision.epsilon))


def _are_whole_cents(own: Array, wanted: Array) -> Mask:
    """Return where both have two decimals at most. No rounding error turns one such amount into another."""
    whole = (own == np.round(own.real, 2)) & (wanted == np.round(wanted.real, 2))
    return np.asarray(whole & (np.abs(wanted) < _LARGEST_IN_CENTS))


def _floor(expected: _Numbers, tolerance: Tolerance, precision: Precision, context: Context) -> float:
    """Return the difference that counts as none, even in an entry that should be 0."""
    if tolerance.absolute is not None:
        return tolerance.absolute
    size = _size(expected.values)
    if size > precision.floor:
        return precision.floor_for(size)
    if not context.beside and expected.counts.all():  # An empty sum is the integer 0, and another formula gives 1e-17.
        return precision.floor
    noise = precision.epsilon * context.beside
    if size == 0 or noise / 200 <= size <= 500 * noise:
        return precision.floor_for(context.beside)
    return precision.floor_for(size)


def _rounded(
    seen: _Numbers, expected: _Numbers, allowed: Array, tolerance: Tolerance, precision: Precision, context: Context
) -> Mask:
    """Return which entries differ only because the student rounded them."""
    is_complex = np.iscomplexobj(seen.values) or np.iscomplexobj(expected.values)
    own, wanted = (
        np.stack([values.real, values.imag] if is_complex else [values]) for values in (seen.values, expected.values)
    )
    digits, error = tolerance.fewest_digits, np.broadcast_to(allowed, own.shape)
    whole = _may_drop_decimals(tolerance, context)
    right = np.abs(own - wanted) <= error
    if whole or not seen.counts.all():
        right |= are_roundings(own, wanted, digits=digits, error=error, precision=seen.precision, whole=whole)
    return np.asarray(right.all(axis=0) & np.isfinite(expected.values))


def _correct_exact_entries(
    right: Mask, seen: _Numbers, expected: _Numbers, tolerance: Tolerance, context: Context
) -> None:
    """Judge anew the entries that floats cannot hold: long integers, fractions and decimals."""
    candidates = right & expected.counts & (np.abs(expected.values) >= 2**48)
    if expected.entries.dtype == object and tolerance.relative is None and tolerance.digits is None:
        typed = [isinstance(entry, Fraction | Decimal) for entry in expected.entries.flat]
        candidates |= right & np.reshape(typed, right.shape).astype(bool)
    slack = np.broadcast_to(context.slack, right.shape)
    for index in np.flatnonzero(candidates):
        own, wanted = seen.entries.item(index), expected.entries.item(index)
        right.flat[index] = _exactly_equal(own, wanted, (tolerance.absolute or 0) + float(slack.flat[index]))


def _exactly_equal(own: Any, wanted: int | Fraction | Decimal, allowed: float) -> bool:
    """Compare two numbers that agree as floats."""
    if isinstance(wanted, Decimal) and not wanted.is_finite():
        return True
    if isinstance(own, np.generic):
        own = own.item()
    is_float = isinstance(own, float | complex)
    margin = Fraction(allowed)
    if isinstance(wanted, Decimal) and len(wanted.as_tuple().digits) >= _LONG_DECIMAL:
        if is_float:
            return True
        margin += 100 * Fraction(10) ** int(wanted.as_tuple().exponent)
    elif isinstance(wanted, Decimal) and is_float:
        margin += abs(Fraction(wanted)) / 10**12 or Fraction(DOUBLE.floor)
    elif isinstance(wanted, Fraction) and not isinstance(own, int | Fraction):
        return True
    try:
        return abs(Fraction(own.real) - Fraction(wanted)) <= margin
    except OverflowError:  # An infinity, in place of an integer that is too long for a float.
        return False
