"""Say how numbers differ from the expected ones, in words for the student."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .doubts import Doubt
from .numbers import NO_CONTEXT, Context, agree, as_float, as_floats, judge, squeezed
from .tolerance import ALL_DIGITS, DEFAULT, Tolerance


@dataclass(frozen=True)
class Difference:
    """How an array differs from the expected one."""

    message: str
    """It goes on from the name of the value, so it starts with a comma or a colon."""
    gist: str = ""
    index: int | None = None
    """The first wrong entry, in row-major order, if the shapes agree."""
    doubt: Doubt | None = None
    """Why a person must decide, if the rubric does not say whether this difference counts."""


def compare(
    seen: ArrayLike, expected: ArrayLike, tolerance: Tolerance = DEFAULT, context: Context = NO_CONTEXT
) -> Difference | None:
    """Return how `seen` differs from `expected`, in words for the student, or None if it is right."""
    own, wanted, context = squeezed(seen, expected, tolerance, context)
    if own.shape != wanted.shape:
        return _shape_difference(own, wanted, tolerance)
    verdicts = judge(own, wanted, tolerance, context)
    index = verdicts.first
    if index is None:
        return None
    have, want = spell_pair(own.flat[index], wanted.flat[index])
    message = f"{_position(index, wanted.shape)}: you have {have}; expected {want}."
    if verdicts.doubtful.flat[index]:
        return Difference(message, index=index, doubt=verdicts.doubt)
    if advice := rounding_advice(own, wanted, tolerance):
        return Difference(f"{message} It seems {advice}.", f"it is {advice}", index)
    return Difference(message + _tally(int(verdicts.right.sum()), wanted.size), index=index)


def rounding_advice(own: NDArray[Any], wanted: NDArray[Any], tolerance: Tolerance) -> str:
    """Say that wrong numbers are rounded too far, if they would be right were any rounding accepted."""
    with np.errstate(all="ignore"):
        values = as_floats(wanted)
        if (values == np.round(values.real)).all():  # Nobody rounds a count.
            return ""
    if any(isinstance(entry, Decimal | Fraction) for entry in wanted.flat[:1]):  # No number of digits is enough.
        return ""
    if not agree(own, wanted, replace(tolerance, digits=1)).all():
        return ""
    if agree(own, wanted, replace(tolerance, digits=tolerance.fewest_digits)).all():
        return "rounded too far: keep its decimals"
    return f"rounded too far: keep at least {tolerance.fewest_digits} significant digits"


def _shape_difference(own: NDArray[Any], wanted: NDArray[Any], tolerance: Tolerance) -> Difference:
    shapes = f"you have {_describe(own)}; expected {_describe(wanted)}"
    if own.size == wanted.size:
        for layout in (own, own.T):
            if agree(layout.reshape(wanted.shape), wanted, tolerance).all():
                return Difference(f": right values, wrong shape: {shapes}.", "the shape is wrong")
    return Difference(f": {shapes}.", "the shape is wrong")


def _describe(array: NDArray[Any]) -> str:
    if array.ndim == 0:
        return "one number"
    if array.ndim == 1:
        return f"a vector of {array.size}"
    return f"a {' × '.join(map(str, array.shape))} array"


def _position(index: int, shape: tuple[int, ...]) -> str:
    place = [int(each) for each in np.unravel_index(index, shape)] if shape else []
    if not place:
        return ""
    if len(place) == 1:
        return f", entry {place[0] + 1}"
    if len(place) == 2:
        return f", row {place[0] + 1}, column {place[1] + 1}"
    return f", at `{place}`"


def _tally(right: int, total: int) -> str:
    """Say how much of an array is right, after its first wrong entry has been named."""
    wrong = total - right
    if total == 1:
        return ""
    if wrong == 1:
        return " The other entry is right." if right == 1 else f" The other {right} entries are right."
    return f" {wrong} of the {total} entries differ." if right else f" All {total} entries differ."


def spell_pair(own: Any, wanted: Any) -> tuple[str, str]:
    """Write two different numbers with enough digits to tell them apart."""
    for digits in (10, ALL_DIGITS):
        pair = _spell(own, digits), _spell(wanted, digits)
        if pair[0] != pair[1]:
            break
    return pair


def _spell(number: Any, digits: int) -> str:
    if isinstance(number, bool | np.bool_):
        return str(number)
    if isinstance(number, int | np.integer) and abs(int(number)) < 10**60:
        return str(int(number))
    if isinstance(number, Decimal):
        return str(number)[:60]
    if isinstance(number, np.float32 | np.float16):
        return str(number)
    value = as_float(number)
    return format(value if value.imag else value.real, f".{digits}g")
