"""Find numbers anywhere in what a program prints, when no label says where they are."""

import re
from collections import Counter

import numpy as np

from grader import numbers_in

# Solving ill-conditioned equations in another order, or in another basis, moves a result by about this share.
NOISE = 2e-5
LONGEST_LEAD = 200


class Printout:
    """The numbers in a program's output, each with the precision at which it is written."""

    def __init__(self, text: str) -> None:
        numbers = list(numbers_in(text))
        self._text = text
        self._values = np.array([number.value for number in numbers])
        self._digits = np.array([number.digits for number in numbers])
        self._offsets = np.array([number.offset for number in numbers], dtype=int)
        # How far rounding may have moved each. A whole number is taken as exact, or 0 would stand for much.
        self._rounding = np.array([number.unit / 2 if number.unit < 1 else 0 for number in numbers])

    def shows(self, values: np.ndarray, *, digits: int) -> bool:
        """Tell whether each value stands somewhere, correctly rounded to at least so many significant digits."""
        return all(self._offsets_of(value, digits).size for value in values.flat)

    def has_others(self, known: np.ndarray, *, between: tuple[float, float]) -> bool:
        """Tell whether a fraction in this range stands somewhere that is no rounding of a known value."""
        low, high = between
        is_other = (self._rounding > 0) & (self._values >= low) & (self._values <= high)
        for value in known.flat:
            is_other &= ~self._is_near(value)
        return bool(is_other.any())

    @property
    def is_abridged(self) -> bool:
        """Whether an array or a frame is printed with dots in place of some entries."""
        return re.search(r"\d,?\s+\.\.\.,?\s+-?\d", self._text) is not None

    def leads(self, value: float) -> list[str]:
        """List what stands before the value on its line, wherever it is shown."""
        leads = [self._text[max(offset - LONGEST_LEAD, 0) : offset] for offset in self._offsets_of(value, digits=3)]
        return [lead.rpartition("\n")[2] for lead in leads]

    def has_whole(self, number: object) -> bool:
        """Tell whether this is a whole number that stands somewhere."""
        return isinstance(number, int) and abs(number) < 2**53 and bool((self._values == number).any())

    def has_together(self, counts: np.ndarray) -> bool:
        """Tell whether these counts stand in any order with few numbers between them, as in a table with headings."""
        wanted = Counter(counts.ravel().tolist())
        if wanted[0] <= 2:  # A `Counter` leaves out what it never met.
            del wanted[0]
        starts = np.flatnonzero(np.isin(self._values, counts))
        return any(wanted <= Counter(self._values[start : start + 2 * counts.size].tolist()) for start in starts)

    def _offsets_of(self, value: float, digits: int) -> np.ndarray:
        return np.asarray(self._offsets[self._is_near(value) & (self._digits >= digits)])

    def _is_near(self, value: float) -> np.ndarray:
        return np.asarray(np.abs(self._values - value) <= self._rounding + NOISE * abs(value))
