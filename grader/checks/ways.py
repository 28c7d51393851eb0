"""Tell what a student did, by trying the right ways and the known wrong ways to do it."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from grader.compare.numbers import equal
from grader.compare.tolerance import ALL_DIGITS, Tolerance
from grader.finding import Finding

_Value = TypeVar("_Value", covariant=True)
_Tried = TypeVar("_Tried")


def close(seen: ArrayLike, wanted: ArrayLike, *, relative: float = 1e-6, absolute: float = 1e-8) -> bool:
    """Tell whether numbers are those that a check has computed itself. Axes of length 1 do not count.

    No rounding is accepted beyond the two tolerances, since two ways may differ by less than a rounding.
    """
    return equal(seen, np.asarray(wanted, dtype=float), Tolerance(relative, absolute, digits=ALL_DIGITS))


def fault(message: str, *, advice: str = "", detail: str = "", credit: float | None = 0, cause: str = "") -> Finding:
    """Make a finding whose message is shown for a hidden input too, so it must say nothing of the data.

    `detail` may: it follows the message only where the run is public.

        fault("The mean is wrong.", detail=f"You have {own}; expected {wanted}.")
    """
    gist = message[:1].lower() + message[1:].removesuffix(".")
    return Finding(credit, f"{message} {detail}".strip(), advice=advice, gist=gist, cause=cause)


@dataclass(frozen=True, eq=False)
class Way(Generic[_Value]):
    """One way to carry out a step. It is a right one, unless `mistake` says what is wrong with it.

    `value` is whatever the check needs to try it: a function, a setting, or the result itself.
    """

    value: _Value
    mistake: str = ""
    """A sentence for the student. As the message of a `fault`, it must say nothing of hidden data."""
    _: KW_ONLY
    advice: str = ""
    credit: float = 0
    """What the work still earns with this mistake."""

    @property
    def finding(self) -> Finding:
        """The finding for work that was done in this way. Its cause is the mistake."""
        if not self.mistake:
            return Finding(1)
        return fault(self.mistake, advice=self.advice, credit=self.credit, cause=self.mistake)


def first_way(ways: Iterable[Way[_Tried]], explains: Callable[[_Tried], object]) -> Way[_Tried] | None:
    """Return the first way whose value explains the student's result, or None.

    List the right ways first:

        MEASURES = [Way(np.mean), Way(np.sum, "The squared errors are summed.", credit=0.5)]
        way = first_way(MEASURES, lambda measure: close(own, measure(squares)))
    """
    for way in ways:
        if explains(way.value):
            return way
    return None
