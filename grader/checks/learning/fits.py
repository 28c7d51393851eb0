"""The classifiers that a run fitted, from the watched calls of their `fit`, `predict` and `decision_function`."""

import base64
import zlib
from dataclasses import dataclass, field

import msgspec
import numpy as np
from numpy.typing import NDArray

from grader.compare.numbers import Array
from grader.observation import Observation, Stack
from grader.sandbox.recorders.models import MOST_COLUMNS, MOST_ROWS, signature

Labels = NDArray[np.bool_]


class Rows(msgspec.Struct, frozen=True):
    """A table that a model was given, to be fitted on or to predict."""

    model: int
    """The number of the model, counted in the order of fitting."""
    shape: tuple[int, int]
    signature: str = ""
    """A checksum that no scaling or order of the rows changes. A large table has none."""
    classes: tuple[int, ...] = ()
    """The position, among the model's classes, of each row's label or prediction."""
    settings: dict[str, float | str] | None = None
    """The model's parameters, if it was fitted on these rows."""
    stack: Stack = ()
    values: str = ""
    """The table itself, packed, in the order of `classes`."""

    def table(self) -> Array | None:
        """Unpack the table, or return None if it was not recorded whole."""
        rows, columns = self.shape
        if not (0 < rows <= MOST_ROWS and 0 < columns <= MOST_COLUMNS) or len(self.classes) != rows:
            return None
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(self.values), 8 * rows * columns)
            table = np.frombuffer(data, "<f8").reshape(columns, rows).T
        except (ValueError, zlib.error):
            return None
        return table if np.isfinite(table).all() else None

    def aligned(self, table: Array, labels: Labels) -> Labels | None:
        """Return `labels` in the order of `classes`, if these are the rows of `table`, in any order and scaling."""
        if self.shape != table.shape or len(self.classes) != len(table):
            return None
        checksum, order = signature(table, labels)
        return labels[order] if checksum == self.signature else None


@dataclass(frozen=True)
class Fit:
    """One fitting of a classifier with two classes, and what it was then asked to predict."""

    settings: dict[str, float | str]
    rows: Rows
    predictions: list[Rows] = field(default_factory=list)

    @property
    def stack(self) -> Stack:
        """Where the student's code called `fit`."""
        return self.rows.stack

    def is_on(self, table: Array, labels: Labels) -> bool:
        """Tell whether it was fitted on the rows of this table, in any order and however scaled."""
        return self.rows.aligned(table, labels) is not None

    def positive(self, table: Array, labels: Labels) -> int | None:
        """Return which of its two classes stands for True, if it was fitted on these rows with these labels."""
        for positive, is_second_class in ((1, labels), (0, ~labels)):
            aligned = self.rows.aligned(table, is_second_class)
            if aligned is not None and np.array_equal(aligned, self.rows.classes):
                return positive
        return None

    def confusion(self, table: Array, labels: Labels, positive: int) -> Array | None:
        """Return [[TN, FP], [FN, TP]] of what it predicted for these rows, or None if it was not asked."""
        for prediction in self.predictions:
            actual = prediction.aligned(table, labels)
            if actual is not None:
                predicted = np.array(prediction.classes) == positive
                counts = np.zeros((2, 2))
                np.add.at(counts, (actual.astype(int), predicted.astype(int)), 1)
                return counts
        return None


def fits(seen: Observation) -> list[Fit]:
    """Return the models that a run fitted, in order. Their methods must be in the run's `watch=`."""
    found: list[Fit] = []
    # Each script numbers its models from 0, so a number means the latest model that had it.
    latest: dict[int, Fit] = {}
    for call in seen.calls:
        try:
            rows = msgspec.convert(call.details, Rows)
        except msgspec.ValidationError:  # It is a call of something else than a model.
            continue
        if rows.settings is not None:
            latest[rows.model] = Fit(rows.settings, rows)
            found.append(latest[rows.model])
        elif rows.model in latest:
            latest[rows.model].predictions.append(rows)
    return found
