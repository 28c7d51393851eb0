"""The numbers in free text, each with the precision at which it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from .printed_values import NUMBER, to_number


@dataclass(frozen=True)
class Written:
    value: float
    unit: float
    """The worth of its last digit."""
    digits: int
    """Significant ones. A whole number counts one fewer, since small ones stand in any text."""
    offset: int

    def could_be(self, values: ArrayLike) -> bool:
        """Whether it is one of the values, rounded."""
        return bool((np.abs(np.asarray(values) - self.value) <= 0.501 * self.unit + 1e-12 * abs(self.value)).any())


def numbers_in(text: str) -> Iterator[Written]:
    for match in re.finditer(NUMBER, text):
        _, digits, exponent = Decimal(match[0].replace("−", "-")).as_tuple()
        unit = 10.0 ** min(exponent, 300) if isinstance(exponent, int) else 0
        yield Written(to_number(match[0]), unit, len(digits) - (unit >= 1), match.start())
