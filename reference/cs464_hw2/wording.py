"""Show a student's numbers beside the right ones."""

import numpy as np
from numpy.typing import ArrayLike


def beside(seen: ArrayLike, wanted: ArrayLike, source: str = "expected") -> str:
    """Return a sentence such as "You have `[1. 2.]`; expected `[1. 3.]`."."""
    return f"You have `{_on_one_line(seen)}`; {source} `{_on_one_line(wanted)}`."


def _on_one_line(numbers: ArrayLike) -> str:
    return " ".join(np.array2string(np.squeeze(numbers), precision=5, threshold=20).split())
