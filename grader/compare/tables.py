"""Find the first difference between two tables: in their columns, their rows, their cells, or their order."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from grader.sandbox.codec import Table, vector_of

from . import times
from .doubts import Doubt
from .formatting import code, counted
from .kinds import as_list, number_array, sort_key
from .mismatch import Mismatch
from .numbers import Context, Verdicts, judge
from .pairing import Pairing, pair_up
from .row_labels import Given, Meaning, has_plain_integers, is_numbered, meaning_of_index
from .table_excerpts import Marks, excerpt
from .table_forms import as_one_row, labels_of, take_rows, with_labels_as_columns, with_labels_of
from .tolerance import Tolerance

_MOST_MARKS = 200
_TEXT_DTYPES = ("object", "str", "string")


class Comparer(Protocol):
    """What compares the answer of which a table is a part."""

    tolerance: Tolerance
    any_order: bool | None
    same_types: bool

    @property
    def context(self) -> Context: ...

    @property
    def given(self) -> Given: ...

    def part(self, seen: Any, expected: Any) -> Mismatch | None: ...


@dataclass(frozen=True)
class TableComparer:
    """Decides how two tables are to be compared: by the labels of their rows, or without."""

    values: Comparer
    from_dict: bool = False
    """The student gave a dict. Its keys are labels, and it has no order unless the rubric asks for one."""

    def mismatch(self, seen: Table, expected: Table) -> Mismatch | None:
        """Return the first difference, or None if the student's table is right."""
        meaning = self._meaning(seen, expected)
        mismatch = self._compare(seen, expected, labelled=meaning != Meaning.ROW_NUMBERS)
        if mismatch is None or mismatch.doubt:
            return mismatch
        if meaning == Meaning.UNKNOWN:
            unlabelled = self._compare(seen, expected, labelled=False)
            if unlabelled is None or unlabelled.doubt:
                return replace(mismatch, doubt=Doubt.ROW_LABELS)
            return unlabelled
        return mismatch if self.values.same_types else replace(mismatch, doubt=self._of_form(seen, expected, meaning))

    def _of_form(self, seen: Table, expected: Table, meaning: Meaning) -> Doubt | None:
        """Return the doubt about two unequal tables that hold the same in different forms, or None if they do not."""
        if self._differ_by_reset_index(seen, expected):
            return Doubt.LABELS_AS_COLUMNS
        if relabelled := with_labels_of(seen, expected):
            keeps_labels = meaning == Meaning.LABELS and relabelled.labels is seen.labels
            if self._may_be_equal(relabelled, expected, labelled=keeps_labels):
                return Doubt.FORM_OF_LABELS
        rows = as_one_row(seen), as_one_row(expected)
        if seen.length != expected.length and rows[0] and rows[1] and self._may_be_equal(rows[0], rows[1]):
            return Doubt.ROW_AS_SERIES
        return None

    def _may_be_equal(self, seen: Table, expected: Table, labelled: bool = False) -> bool:
        mismatch = self._compare(seen, expected, labelled)
        return mismatch is None or mismatch.doubt is not None

    def _compare(self, seen: Table, expected: Table, labelled: bool) -> Mismatch | None:
        any_order = self.values.any_order
        if self.from_dict and seen.labels is not None and any_order is None:
            any_order = True
        return _Tables(self.values, seen, expected, labelled, any_order).mismatch()

    def _meaning(self, seen: Table, expected: Table) -> Meaning:
        if not has_plain_integers(expected) or (self.from_dict and seen.labels is not None):
            return Meaning.LABELS
        meaning = meaning_of_index(expected, self.values.given)
        if expected.names is not None or is_numbered(expected.labels) or is_numbered(seen.labels):
            return meaning
        # Both series have integers of their own. A student who only renumbered the rows would have none.
        if meaning == Meaning.UNKNOWN and not self.values.given.could_number(expected.labels or []):
            return Meaning.LABELS
        if meaning == Meaning.ROW_NUMBERS and has_plain_integers(seen):
            return meaning if self.values.given.could_number(seen.labels or []) else Meaning.UNKNOWN
        return meaning

    def _differ_by_reset_index(self, seen: Table, expected: Table) -> bool:
        """Tell whether they would be equal if the labels of one were columns, as they are in the other."""
        own = with_labels_as_columns(seen, expected.names or []) or seen
        wanted = with_labels_as_columns(expected, seen.names or []) or expected
        if own is seen and wanted is expected:
            return False
        return self._may_be_equal(own, wanted)


@dataclass(frozen=True)
class _Cells:
    """The verdict on each cell, once the student's rows are matched with the expected ones."""

    rows: list[int]
    """For each expected row, the position of the student's."""
    verdicts: Verdicts


class _Tables:
    """Compares one table with another, and words the difference."""

    def __init__(self, values: Comparer, seen: Table, expected: Table, labelled: bool, any_order: bool | None) -> None:
        self._values, self._seen, self._expected = values, seen, expected
        self._labelled, self._any_order = labelled, any_order
        self._columns = [0]
        """For each expected column, the position of the student's."""

    def mismatch(self) -> Mismatch | None:
        return self._of_columns() or self._of_dtypes() or self._of_rows()

    def _report(self, message: str, gist: str, own: Marks, wanted: Marks, doubt: Doubt | None = None) -> Mismatch:
        shown = excerpt(self._seen, own, wanted, self._labelled), excerpt(self._expected, wanted, own, self._labelled)
        return Mismatch(message, gist, doubt=doubt, tables=shown)

    def _of_columns(self) -> Mismatch | None:
        own, wanted = self._seen.names, self._expected.names
        if own is None or wanted is None:
            if own == wanted:
                return None
            message = f": you have a frame of {counted(len(self._seen.columns), 'column')}; expected a series."
            return self._report(message, "the type of the result is wrong", Marks(), Marks())
        pairing = pair_up(own, wanted, self._values.part)
        marks = Marks(columns=pairing.extra), Marks(columns=pairing.missing)
        if pairing.missing:
            message = f": the column {code(wanted[min(pairing.missing)])} is missing."
            if len(pairing.missing) == len(pairing.extra) == 1:
                message += f" You have {code(own[pairing.extra[0]])}, which is not expected."
            return self._report(message, "a column is missing", *marks)
        if pairing.extra:
            message = f": the column {code(own[min(pairing.extra)])} is not expected."
            return self._report(message, "there is a column too many", *marks)
        self._columns = _partners(pairing)
        if self._values.same_types and (moved := _moved(self._columns)):
            message = f": the columns are in another order. Expected {code(wanted)}."
            return self._report(message, "the columns are out of order", Marks(columns=moved), Marks(columns=moved))
        return None

    def _of_dtypes(self) -> Mismatch | None:
        if not self._values.same_types:
            return None
        if not self._seen.dtypes:
            return None
        for column, own in enumerate(self._columns):
            have, want = self._seen.dtypes[own], self._expected.dtypes[column]
            if _family(have) != _family(want):
                message = f"{self._column_name(column)}: the dtype is {code(have)}; expected {code(want)}."
                return self._report(message, "a dtype is wrong", Marks(columns=[own]), Marks(columns=[column]))
        return None

    def _of_rows(self) -> Mismatch | None:
        in_place = None
        if self._seen.length == self._expected.length and self._labels_agree():
            in_place = self._judge(list(range(self._expected.length)))
            if not in_place.verdicts.wrong.any():
                return self._of_cells(in_place)
        if self._labelled:
            by_label = pair_up(labels_of(self._seen), labels_of(self._expected), self._values.part)
            if by_label.missing or by_label.extra:
                return self._of_labels(by_label)
            rows = _partners(by_label)
        if not self._labelled or len(set(map(sort_key, labels_of(self._expected)))) < self._expected.length:
            own, wanted = self._whole_rows()
            by_content = pair_up(own, wanted, self._values.part)
            if self._seen.length != self._expected.length:
                return self._of_lengths(by_content)
            rows = _partners(by_content)
        matched = self._judge(rows)
        if not matched.verdicts.wrong.any():
            return self._of_order(matched) or self._of_cells(matched)
        # Of two ways to match the rows, the one with fewer wrong cells tells the student more.
        if in_place and in_place.verdicts.wrong.sum() <= matched.verdicts.wrong.sum():
            return self._of_cells(in_place)
        return self._of_cells(matched)

    def _labels_agree(self) -> bool:
        """Tell whether the rows' labels, if they count, are the same and in the same order."""
        if not self._labelled:
            return True
        pairs = zip(labels_of(self._seen), labels_of(self._expected), strict=True)
        return not any(self._values.part(own, wanted) for own, wanted in pairs)

    def _whole_rows(self) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
        """Return the rows of both tables as tuples, each starting with its label if that counts."""

        def rows(table: Table, order: Any) -> list[tuple[Any, ...]]:
            labels = labels_of(table) if self._labelled else [None] * table.length
            return list(zip(labels, *(as_list(_with_one_missing(table.columns[n])) for n in order), strict=True))

        return rows(self._seen, self._columns), rows(self._expected, range(len(self._columns)))

    def _judge(self, rows: list[int]) -> _Cells:
        seen = take_rows(self._seen, rows)
        right = np.zeros((len(rows), len(self._columns)), dtype=bool)
        doubtful = np.zeros_like(right)
        doubt = Doubt.TINY_VALUES
        for column, own in enumerate(self._columns):
            verdicts = self._judge_column(seen.columns[own], self._expected.columns[column])
            right[:, column], doubtful[:, column] = verdicts.right, verdicts.doubtful
            if verdicts.doubtful.any():
                doubt = verdicts.doubt
        return _Cells(rows, Verdicts(right, doubtful, doubt))

    def _judge_column(self, seen: NDArray[Any], expected: NDArray[Any]) -> Verdicts:
        if seen.dtype == expected.dtype != object and (identical := seen == expected).all():
            return Verdicts(identical, ~identical)
        seen, expected = _with_one_missing(seen), _with_one_missing(expected)
        own, wanted = number_array(seen), number_array(expected)
        if own is not None and wanted is not None:
            return judge(own, wanted, self._values.tolerance, self._values.context)
        found = [self._values.part(*pair) for pair in zip(as_list(seen), as_list(expected), strict=True)]
        right = np.array([mismatch is None for mismatch in found], dtype=bool)
        doubts = [mismatch.doubt if mismatch else None for mismatch in found]
        doubtful = np.array([doubt is not None for doubt in doubts], dtype=bool)
        return Verdicts(right, doubtful, next(filter(None, doubts), Doubt.TINY_VALUES))

    def _of_cells(self, cells: _Cells) -> Mismatch | None:
        verdicts = cells.verdicts
        if verdicts.right.all():
            return None
        is_sure = verdicts.wrong.any()
        differing = verdicts.wrong if is_sure else verdicts.doubtful
        places = [(row, column) for row, column in np.argwhere(differing)[:_MOST_MARKS].tolist()]
        own_places = [(cells.rows[row], self._columns[column]) for row, column in places]
        have, want = _entry(self._seen, *own_places[0]), _entry(self._expected, *places[0])
        row, column = places[0]
        message = f", row {self._row_name(self._seen, cells.rows[row])}{self._column_name(column)}"
        alone = self._values.part(have, want)
        message += alone.message if alone and not alone.steps else f": you have {code(have)}; expected {code(want)}."
        if len(places) > 1:
            message += f" {differing.sum()} of the {differing.size} cells differ."
        doubt = None if is_sure else verdicts.doubt
        return self._report(message, "a cell of the table is wrong", Marks(own_places), Marks(places), doubt)

    def _of_labels(self, pairing: Pairing) -> Mismatch:
        missing, extra = (sorted(each)[:_MOST_MARKS] for each in (pairing.missing, pairing.extra))
        if missing and is_numbered(self._seen.labels) and not is_numbered(self._expected.labels):
            message = f": your rows have no labels; expected labels such as {self._row_name(self._expected, 0)}."
        elif not pairing.searched:
            message = f": {self._lengths()}"
        elif missing:
            message = f": the row {self._row_name(self._expected, pairing.missing[0])} is missing."
            if extra and len(pairing.missing) * len(pairing.extra) <= _MOST_MARKS:
                message += f" You have a row {self._row_name(self._seen, extra[0])}, which is not expected."
        else:
            message = f": the row {self._row_name(self._seen, extra[0])} is not expected."
        if self._seen.length == self._expected.length:
            return self._report(message, "the labels of the rows are wrong", Marks(labels=extra), Marks(labels=missing))
        return self._report(message, "the number of rows is wrong", Marks(rows=extra), Marks(rows=missing))

    def _of_lengths(self, pairing: Pairing) -> Mismatch:
        missing, extra = (sorted(each)[:_MOST_MARKS] for each in (pairing.missing, pairing.extra))
        message = f": {self._lengths()}"
        if not missing:
            message += f" Your row {self._row_name(self._seen, extra[0])} is not expected."
        elif not extra:
            message += f" The expected row {self._row_name(self._expected, missing[0])} is missing."
        return self._report(message, "the number of rows is wrong", Marks(rows=extra), Marks(rows=missing))

    def _of_order(self, cells: _Cells) -> Mismatch | None:
        moved = _moved(cells.rows)
        if self._any_order or not moved:
            return None
        doubt = Doubt.ROW_ORDER if self._any_order is None else None
        if doubt is None and self._only_ties_moved():
            doubt = Doubt.TIED_ROWS
        place = f"your row {moved[0] + 1} should be row {cells.rows.index(moved[0]) + 1}"
        if self._labelled:
            have, want = (self._row_name(table, moved[0]) for table in (self._seen, self._expected))
            place = f"row {moved[0] + 1} is {have}; expected {want}"
        marks = Marks(labels=moved[:_MOST_MARKS])
        return self._report(
            f": the rows are right, but in another order: {place}.", "the order is wrong", marks, marks, doubt
        )

    def _only_ties_moved(self) -> bool:
        """Tell whether the expected table is sorted by a column that the student's has in the same order."""
        for column, own in enumerate(self._columns):
            values = self._expected.columns[column]
            keys = [sort_key(value) for value in as_list(values)]
            steps = {before < after for before, after in itertools.pairwise(keys) if before != after}
            if len(steps) == 1 and self._judge_column(self._seen.columns[own], values).right.all():
                return True
        return False

    def _lengths(self) -> str:
        return f"you have {counted(self._seen.length, 'row')}; expected {self._expected.length}."

    def _row_name(self, table: Table, row: int) -> str:
        return code(labels_of(table)[row]) if self._labelled else str(row + 1)

    def _column_name(self, column: int) -> str:
        names = self._expected.names
        return "" if names is None else f", column {code(names[column])}"


def _partners(pairing: Pairing) -> list[int]:
    """Return the student's position for each expected one. Those without a partner are matched in sorted order."""
    pairs = [*pairing.pairs, *zip(pairing.extra, pairing.missing, strict=True)]
    return [own for own, _ in sorted(pairs, key=lambda pair: pair[1])]


def _moved(partners: list[int]) -> list[int]:
    return [position for position, partner in enumerate(partners) if position != partner]


def _entry(table: Table, row: int, column: int) -> Any:
    return as_list(table.columns[column][row : row + 1])[0]


def _with_one_missing(column: NDArray[Any]) -> NDArray[Any]:
    """In a table, None, NaN and NaT all mean that the value is missing."""
    if column.dtype != object:
        return column
    return vector_of([math.nan if cell is None or times.is_not_a_time(cell) else cell for cell in column])  # type: ignore[no-any-return]


def _family(dtype: str) -> str:
    """Return the part of a dtype's name that is the same in every version of pandas, and on every system."""
    if dtype in _TEXT_DTYPES:
        return "text"
    return "int64" if dtype == "int32" else dtype.partition("[")[0]
