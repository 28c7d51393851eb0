"""The other forms that may stand for a table, and those that a table may stand for."""

import contextlib
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.sandbox.codec import Table, vector_of

from .kinds import Kind, as_list, kind_of, number_array, sort_key
from .row_labels import is_numbered

_WIDEST_ROW = 1000


def labels_of(table: Table) -> list[Any]:
    """Return the labels of the rows, which are their numbers if they have no others."""
    return list(range(table.length)) if table.labels is None else table.labels


def as_table(seen: Any, expected: Table, oriented: bool) -> Table | None:
    """Return the student's value as a table of the expected sort, or None if it cannot stand for one."""
    if isinstance(seen, Table):
        return _as_same_sort(seen, expected)
    if expected.names is None:
        return _as_series(seen, oriented)
    if isinstance(seen, dict):
        return _frame_from_dict(seen)
    if is_numbered(expected.names) and kind_of(seen) == Kind.SEQUENCE:
        return _frame_from_rows(as_list(seen), len(expected.names))
    return None


def _as_same_sort(seen: Table, expected: Table) -> Table:
    """A frame of one column and a series stand for each other."""
    if seen.names is None and expected.names is not None:
        unnamed = seen.name is None and len(expected.names) == 1
        return replace(seen, names=expected.names if unnamed else [seen.name])
    if seen.names is not None and expected.names is None and len(seen.names) == 1:
        return replace(seen, names=None, name=seen.names[0])
    return seen


def _as_series(seen: Any, oriented: bool) -> Table | None:
    if isinstance(seen, Table):
        return seen if seen.names is None else None
    if isinstance(seen, dict):
        return Table([vector_of(list(seen.values()))], labels=list(seen), length=len(seen))
    numbers = number_array(seen)
    if numbers is not None and numbers.squeeze().ndim <= 1 and (numbers.ndim == 1 or not oriented):
        return Table([numbers.ravel()], length=numbers.size)
    items = as_list(seen)
    return Table([vector_of(list(items))], length=len(items)) if kind_of(items) == Kind.SEQUENCE else None


def _frame_from_dict(seen: dict[Any, Any]) -> Table | None:
    """Take a dict of columns, such as `to_dict` gives."""
    columns = [column for each in seen.values() if (column := _as_series(each, oriented=False))]
    if len(columns) != len(seen) or len({sort_key(labels_of(column)) for column in columns}) != 1:
        return None
    return replace(columns[0], columns=[column.columns[0] for column in columns], names=list(seen), dtypes=())


def _frame_from_rows(rows: Any, width: int) -> Table | None:
    if kind_of(rows) != Kind.SEQUENCE:
        return None
    rows = [as_list(row) for row in rows]
    if width == 1:
        rows = [row if kind_of(row) == Kind.SEQUENCE else [row] for row in rows]
    if any(kind_of(row) != Kind.SEQUENCE for row in rows) or len(set(map(len, rows))) > 1:
        return None
    columns = [vector_of(list(column)) for column in zip(*rows, strict=True)]
    return Table(columns, names=list(range(len(columns))), length=len(rows))


def as_plain(seen: Table, expected: Any) -> Any:
    """Return the student's table in the form of a reference that is none: a dict by its labels, or its values."""
    if isinstance(expected, dict):
        keys = labels_of(seen) if seen.names is None else seen.names
        items = as_list(seen.columns[0]) if seen.names is None else [_column(seen, each) for each in seen.columns]
        with contextlib.suppress(TypeError, ValueError):  # A label that no dict can hold.
            by_label = dict(zip(keys, items, strict=True))
            if len(by_label) == len(keys):
                return by_label
        return seen
    if len({column.dtype for column in seen.columns}) == 1 and (numbers := number_array(seen)) is not None:
        return numbers
    if seen.names is None:
        return as_list(seen.columns[0])
    return list(zip(*map(as_list, seen.columns), strict=True))


def _column(frame: Table, values: NDArray[Any]) -> Table:
    return replace(frame, columns=[values], names=None)


def with_labels_as_columns(table: Table, names: list[Any]) -> Table | None:
    """Return the table as `reset_index` would, under the names of a frame that has as many columns. Else None."""
    depth = len(table.label_names)
    if table.labels is None or len(names) != len(table.columns) + depth:
        return None
    if depth == 1:
        levels = [table.labels]
    elif all(isinstance(label, tuple) and len(label) == depth for label in table.labels):
        levels = [[label[level] for label in table.labels] for level in range(depth)]
    else:
        return None
    own = [*table.label_names, *(table.names or [table.name])]
    # What has no name, or a name that only says how it was computed, takes one that is still free.
    known = set(map(sort_key, names))
    taken = set(map(sort_key, own))
    free = (name for name in names if sort_key(name) not in taken)
    renamed = [name if sort_key(name) in known else next(free, name) for name in own]
    return Table([*map(vector_of, levels), *table.columns], renamed, length=table.length)


def with_labels_of(seen: Table, expected: Table) -> Table | None:
    """Return the student's table under the expected labels, for the rows or columns whose own are of another form.

    A month may be a date, a number or a name, and `pivot_table` may add a level to its columns. Else None.
    """
    relabelled = seen
    if _are_other_forms(seen.labels, expected.labels):
        relabelled = replace(relabelled, labels=expected.labels)
    if _are_other_forms(seen.names, expected.names):
        relabelled = replace(relabelled, names=expected.names)
    return None if relabelled is seen else relabelled


def _are_other_forms(own: list[Any] | None, wanted: list[Any] | None) -> bool:
    if not own or not wanted or len(own) != len(wanted) or is_numbered(own):
        return False
    return set(map(_form, own)).isdisjoint(map(_form, wanted))


def _form(label: Any) -> tuple[Kind, bool]:
    """Return a label's kind, and whether it is a word. A period and an interval are text, but no words."""
    return kind_of(label), isinstance(label, str) and label[:1].isalpha()


def as_one_row(table: Table) -> Table | None:
    """Return a frame of one row as it is, and a series with labels as the row that `loc` takes it from. Else None."""
    if table.length == 1 and len(table.columns) > 1:
        return table
    if len(table.columns) != 1 or is_numbered(table.labels) or table.length > _WIDEST_ROW:
        return None
    return Table([table.columns[0][n : n + 1] for n in range(table.length)], names=table.labels, length=1)


def take_rows(table: Table, positions: list[int]) -> Table:
    """Return these rows of a table, in this order."""
    labels, chosen = labels_of(table), np.array(positions, dtype=int)
    columns = [column[chosen] for column in table.columns]
    return replace(table, columns=columns, labels=[labels[n] for n in positions], length=len(positions))
