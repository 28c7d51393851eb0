"""Tell the labels of a table's rows, which are part of the answer, from the row numbers that a filter left over."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import numpy as np

from grader.sandbox.codec import Table

# Integers that start this high, in a table far shorter, are years or ids.
_HIGH = 1000
# The names that `value_counts` gives its result, whose labels are the values that it counted.
_TALLIES = ("count", "proportion")
_MOST_ITEMS = 100_000


class Meaning(Enum):
    """What the index of the reference's table stands for."""

    LABELS = auto()
    ROW_NUMBERS = auto()
    UNKNOWN = auto()


@dataclass
class Given:
    """What the code's inputs say about where integer labels could come from."""

    rows: int = 0
    """The length of the longest table, list or file."""
    keys: set[int] = field(default_factory=set)
    """The integers that label the entries of a series or a dict, or that a list holds."""

    @classmethod
    def among(cls, inputs: Iterable[Any]) -> "Given":
        """Look through decoded arguments, and the bytes of files."""
        given = cls()
        for each in inputs:
            given._add(each)
        return given

    def _add(self, value: Any) -> None:
        if isinstance(value, Table):
            self.rows = max(self.rows, value.length)
            # A frame's own unnamed integers may themselves be left over, from a sample or a split.
            if value.names is None or is_named(value):
                self._add_keys(value.labels or ())
        elif isinstance(value, str | bytes):
            self.rows = max(self.rows, len(value.splitlines()))
        elif isinstance(value, dict):
            self._add_keys(value)
            for item in value.values():
                self._add(item)
        elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
            self.rows = max(self.rows, len(value))
            self._add_keys(value[:_MOST_ITEMS])
            for item in value[:_MOST_ITEMS]:
                if isinstance(item, Table):
                    self._add(item)

    def _add_keys(self, items: Iterable[Any]) -> None:
        self.keys.update(int(item) for item in items if isinstance(item, int | np.integer))

    def could_number(self, labels: list[int]) -> bool:
        """Tell whether these could be the numbers of rows of an input."""
        return min(labels) >= 0 and max(labels) < self.rows


def is_named(table: Table) -> bool:
    """Tell whether any level of the table's index has a name."""
    return any(name is not None for name in table.label_names)


def is_numbered(labels: list[Any] | None) -> bool:
    """Tell whether labels only count from 0."""
    return labels is None or all(type(label) is int and label == n for n, label in enumerate(labels))


def has_plain_integers(table: Table) -> bool:
    """Tell whether the rows have integers beside them, and no name that says what those are."""
    return not is_named(table) and all(type(label) is int for label in table.labels or ())


def meaning_of_index(table: Table, given: Given) -> Meaning:
    """Decide what an index of plain integers stands for."""
    labels = table.labels
    if table.names is None and isinstance(table.name, str) and table.name in _TALLIES:
        return Meaning.LABELS
    if not labels or is_numbered(labels):
        return Meaning.ROW_NUMBERS
    are_keys = given.keys.issuperset(labels)
    if given.could_number(labels):
        return Meaning.UNKNOWN if are_keys else Meaning.ROW_NUMBERS
    if are_keys or min(labels) < 0 or min(labels) >= max(_HIGH, 10 * given.rows):
        return Meaning.LABELS
    return Meaning.UNKNOWN
