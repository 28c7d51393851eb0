"""How one printed answer is computed from earlier ones."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from grader.compare.numbers import Array


@dataclass(frozen=True)
class Formula:
    """The function that a rubric gives as `follows=`, whose parameters name the labels of its sources."""

    function: Callable[..., object]
    parameters: tuple[str, ...]

    @classmethod
    def of(cls, function: Callable[..., object]) -> "Formula":
        return cls(function, tuple(inspect.signature(function).parameters))

    def sources(self, labels: Iterable[str]) -> list[str]:
        """Return the labels that the parameters name: `Q1_3` names `Q1.3`."""
        named = {re.sub(r"\W", "_", label): label for label in labels}
        if unknown := [name for name in self.parameters if name not in named]:
            raise ValueError(f"follows= names {unknown[0]}, which no `printed` check reads")
        return [named[name] for name in self.parameters]

    def __call__(self, values: Sequence[Array]) -> object:
        """Compute the answer, or None if the values do not fit: the wrong shape, say, or a matrix with no inverse."""
        try:
            with np.errstate(all="ignore"):
                return self.function(*values)
        except (ValueError, IndexError, ArithmeticError, TypeError):
            return None
