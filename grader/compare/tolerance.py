"""How far a number may be from the reference's: what a rubric states, and what holds where it is silent."""

import math
from dataclasses import dataclass

DEFAULT_DIGITS = 4
ALL_DIGITS = 17
"""As `digits`, this accepts no rounding, since a float has no more."""


@dataclass(frozen=True)
class Tolerance:
    """What a rubric states about comparing numbers. A field that it leaves out follows the answer's type and size."""

    relative: float | None = None
    """The share of the expected number by which the student's may differ."""
    absolute: float | None = None
    """A difference that is always accepted, however small the expected number is."""
    digits: int | None = None
    """A rounded answer is accepted if it is correctly rounded and keeps this many significant digits."""
    oriented: bool = False
    """Whether a row, a column and a flat vector differ."""

    def __post_init__(self) -> None:
        if not (0 <= (self.relative or 0) < 1 and 0 <= (self.absolute or 0) < math.inf and self.fewest_digits >= 1):
            raise ValueError("a tolerance needs 0 <= relative < 1, 0 <= absolute and 1 <= digits")

    @property
    def fewest_digits(self) -> int:
        """The significant digits that a rounded answer must keep."""
        return DEFAULT_DIGITS if self.digits is None else self.digits


DEFAULT = Tolerance()
UNROUNDED = Tolerance(digits=ALL_DIGITS)
"""For numbers that nobody rounds, such as the coordinates of a figure."""
EXACT = Tolerance(relative=0, absolute=0, digits=ALL_DIGITS)


@dataclass(frozen=True, order=True)
class Precision:
    """The differences that arithmetic in one type of float can explain. A coarser type sorts later."""

    relative: float
    floor: float
    """The absolute floor for an answer of size 1."""
    epsilon: float
    """The gap between 1 and the next float."""

    def floor_for(self, size: float) -> float:
        """Return the difference that counts as none in an answer whose largest entry has this size."""
        if size < 1:
            return self.floor * size
        # Large entries leave their rounding errors in the small ones, but must not hide a real value there.
        return min(max(self.floor, 16 * self.epsilon * size), 1000 * self.floor)


DOUBLE = Precision(relative=1e-6, floor=1e-8, epsilon=2.0**-52)
SINGLE = Precision(relative=1e-4, floor=1e-5, epsilon=2.0**-23)
HALF = Precision(relative=1e-2, floor=1e-3, epsilon=2.0**-10)
