"""The numbers in free text, each with the precision at which it is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from numpy.typing import ArrayLike

from .number_tokens import NUMBER, to_number
from .numbers import Context, agree
from .tolerance import ALL_DIGITS, Tolerance

_AS_WRITTEN = Tolerance(relative=1e-12, absolute=0, digits=ALL_DIGITS)


@dataclass(frozen=True)
class Written:
    """A number as it stands in a text."""

    value: float
    unit: float
    """The worth of its last digit."""
    digits: int
    """Significant ones. A whole number counts one fewer, since small ones stand in any text."""
    offset: int

    def could_be(self, values: ArrayLike) -> bool:
        """Tell whether it is one of the values, rounded."""
        return bool(agree(self.value, values, _AS_WRITTEN, Context(slack=0.501 * self.unit)).any())


def numbers_in(text: str) -> Iterator[Written]:
    """Yield the numbers in a text, in order."""
    for match in re.finditer(NUMBER, text):
        _, digits, exponent = Decimal(match[0].replace("−", "-")).as_tuple()
        unit = 10.0 ** min(exponent, 300) if isinstance(exponent, int) else 0
        significant = len(digits) - 1 if unit >= 1 else len(digits)
        yield Written(to_number(match[0]), unit, digits=significant, offset=match.start())
