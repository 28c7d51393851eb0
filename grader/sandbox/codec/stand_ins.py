"""What the grader gets in place of values whose own types it does not rebuild."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any


class Other:
    """A value that is not plain data. It equals nothing."""

    def __init__(self, kind: str) -> None:
        self.kind = kind


class TooLarge(Other):
    """A value that was not recorded, because of its size."""

    def __init__(self, kind: str, crowded_out: bool) -> None:
        self.crowded_out = crowded_out
        """It is within the limit, but earlier values had filled the record."""
        why = "that is too large beside the others" if crowded_out else "that is too large or refers to itself"
        super().__init__(f"{kind} {why}")


class Drained(list[Any]):
    """The items of a generator or a view, which cannot be indexed."""


class Listed(list[Any]):
    """The items of a range or a deque."""


class Named(tuple[Any, ...]):
    """The items of a named tuple."""

    type_name: str
    fields: tuple[str, ...]

    def __new__(cls, items: Iterable[Any], type_name: str = "", fields: tuple[str, ...] = ()) -> "Named":
        named = super().__new__(cls, items)
        named.type_name, named.fields = type_name, fields
        return named


class FineDatetime(datetime):
    """A pandas `Timestamp` that is finer than a microsecond."""

    nanosecond = 0


@dataclass(eq=False)
class Table:
    """A frame or a series, for a reader without pandas. To numpy it is its values."""

    columns: list[Any]
    """A numpy vector for each column."""
    names: list[Any] | None = None
    """The labels of the columns, or None for a series."""
    labels: list[Any] | None = None
    """The labels of the rows, or None if the rows are only numbered from 0."""
    label_names: tuple[Any, ...] = (None,)
    """The name of each level of the rows' labels."""
    name: Any = None
    """That of a series."""
    dtypes: tuple[str, ...] = ()
    """The type of each column, as pandas calls it."""
    length: int = 0

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        import numpy as np

        if self.names is None:
            return np.asarray(self.columns[0], dtype)
        if not self.columns:
            return np.empty((self.length, 0), dtype)
        numeric = all(column.dtype.kind in "biufc" for column in self.columns)
        return np.asarray(np.column_stack([each if numeric else each.astype(object) for each in self.columns]), dtype)
