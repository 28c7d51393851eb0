"""The classifiers that a run fitted, from the watched calls of their `fit`, `predict` and `decision_function`."""

import contextlib
from dataclasses import dataclass, field

import msgspec
import numpy as np
from numpy.typing import NDArray

from grader.compare.printed_values import Array
from grader.observation import Observation
from grader.sandbox.recorders.models import signature


class Rows(msgspec.Struct, frozen=True):
    """A table that a model was given, with the position among the model's classes of each label or prediction."""

    model: int
    shape: tuple[int, int]
    signature: str = ""
    classes: tuple[int, ...] = ()
    settings: dict[str, float | str] | None = None

    def beside(self, table: Array, labels: NDArray[np.bool_]) -> NDArray[np.bool_] | None:
        """`labels` in the order of `classes`, if these are the rows of `table`, in any order and however scaled."""
        if self.shape != table.shape or len(self.classes) != len(table):
            return None
        checksum, order = signature(table, labels)
        return labels[order] if checksum == self.signature else None


@dataclass(frozen=True)
class Fit:
    settings: dict[str, float | str]
    rows: Rows
    predictions: list[Rows] = field(default_factory=list)

    def is_on(self, table: Array, labels: NDArray[np.bool_]) -> bool:
        return self.rows.beside(table, labels) is not None

    def positive(self, table: Array, labels: NDArray[np.bool_]) -> int | None:
        """Which of its two classes stands for True, if it was fitted on these rows with these labels."""
        for index, wanted in ((1, labels), (0, ~labels)):
            if (own := self.rows.beside(table, wanted)) is not None and np.array_equal(own, self.rows.classes):
                return index
        return None

    def confusion(self, table: Array, labels: NDArray[np.bool_], positive: int) -> Array | None:
        """[[TN, FP], [FN, TP]] of what it predicted for these rows, if it was asked."""
        for asked in self.predictions:
            if (actual := asked.beside(table, labels)) is not None:
                cells = 2 * actual + (np.array(asked.classes) == positive)
                return np.bincount(cells, minlength=4).reshape(2, 2).astype(float)
        return None


def fits(seen: Observation) -> list[Fit]:
    """In the order of fitting."""
    found: list[Fit] = []
    latest: dict[int, Fit] = {}  # Each script numbers its models from 0.
    for call in seen.calls:
        with contextlib.suppress(msgspec.ValidationError):
            rows = msgspec.convert(call.details, Rows)
            if rows.settings is not None:
                found.append(Fit(rows.settings, rows))
                latest[rows.model] = found[-1]
            elif rows.model in latest:
                latest[rows.model].predictions.append(rows)
    return found
