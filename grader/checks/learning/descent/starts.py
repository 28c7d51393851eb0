"""Turn the recorded starts of the descent loops into descents, joining the epochs of one."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from grader.checks.notebooks.rows import Positions
from grader.compare.numbers import Array
from grader.observation import Stack

from .loops import Loop
from .placing import columns_from, rows_in
from .scopes import Start

_ROWS_IN_CHECKSUM = 500


@dataclass(frozen=True, eq=False)
class Descent:
    """One descent, from its first weights to its last. What could not be told is None."""

    stack: Stack
    """The first line of its loop."""
    cell: int
    rate: float | None
    penalty: float | None
    batch: int | None
    """The number of rows in a step, if the loop sees it as a number."""
    draws_batches: bool
    """Whether its steps are on different rows."""
    steps: int | None
    """How many it would take if it were not shortened. A `while` loop does not say, and nor do epochs."""
    settings: Mapping[str, float]
    """Every number that its loop saw after one turn, by the student's names."""
    goes_on_from_the_last: bool
    """Whether it began with the weights on which the descent before it ended."""
    w: Array | None
    """Its last weights, after any separate intercept."""
    table: Array | None
    """The rows on which it descends, with the student's columns."""
    _design: Callable[[], Array] = field(repr=False)
    _known: dict[tuple[object, ...], Any] = field(repr=False)
    """What has been worked out of each table, of which hundreds of descents share a few."""

    def rows_in(self, table: Array) -> Positions | None:
        """Return the positions of its rows, if all are in the table. It may use any of the columns, in any order.

        If the table has at most 500 rows and no value twice in a column, the student may have scaled them too.
        """
        if self.table is None:
            return None
        own = self.table
        rows: Positions | None = self._once("rows", table, lambda: rows_in(own, table))
        return rows

    def is_on(self, table: Array) -> bool:
        """Tell whether its rows are those of the table, in any order."""
        if self.table is None or len(self.table) != len(table):
            return False
        rows = self.rows_in(table)
        return rows is not None and len(np.unique(rows)) == len(table)

    def weights_for(self, table: Array) -> Array | None:
        """Return its last weights for the columns of a table that holds its rows, and has a column of ones.

        `table @ weights` is then what the student's model gives, whatever their order and scaling of the columns.
        """
        matrix = self._once("columns", table, lambda: columns_from(self._design(), table))
        if matrix is None or self.w is None or matrix.shape[1] != len(self.w):
            return None
        return np.asarray(matrix @ self.w)

    @cached_property
    def _checksum(self) -> tuple[int, int]:
        """Tells its table from the others of a run. A long one is told by some of its rows."""
        assert self.table is not None
        return len(self.table), hash(self.table[:: len(self.table) // _ROWS_IN_CHECKSUM + 1].tobytes())

    def _once(self, what: str, table: Array, work_out: Callable[[], Any]) -> Any:
        own = None if self.table is None else self._checksum
        key = what, self.stack, own, id(table)
        if key not in self._known:
            self._known[key] = table, work_out()  # Holding the table keeps its id from being used again.
        return self._known[key][1]


def descents_of(starts: Iterable[Start], loops: Mapping[str, Loop]) -> tuple[list[Descent], set[str]]:
    """Return the descents in the order in which they ended, and the keys of the loops that count their epochs."""
    found: list[Descent] = []
    epochs: set[str] = set()
    known: dict[tuple[object, ...], Any] = {}
    previous: Start | None = None
    for start in starts:
        loop = loops.get(start.event.key)
        if loop is None or len(start.turns) < 2 or not start.event.ended:
            continue
        descent = _descent(start, loop, found[-1] if found else None, known)
        outer = start.event.outer
        if outer and previous and previous.event.outer == outer and _is_next_epoch(descent, found[-1]):
            epochs.add(outer[0])
            found[-1] = replace(found[-1], w=descent.w, steps=None)
        else:
            found.append(descent)
        previous = start
    return found, epochs


def _descent(start: Start, loop: Loop, previous: Descent | None, known: dict[tuple[object, ...], Any]) -> Descent:
    form, settings = loop.form, start.turns[1].settings
    table = _table(start, loop)
    first_weights = form.weights_in(start.turns[0])
    batch = _agreed(loop.batch_names, {name: value // 1 for name, value in settings.items()})

    def design() -> Array:
        if table is not None and loop.takes_rows_from_its_table:
            return form.with_intercept(form.batching.layout.design(table))
        return np.vstack([step.X for step in max(loop.steps, key=lambda steps: len(steps[0].y))])

    return Descent(
        stack=start.stack,
        cell=start.event.cell,
        rate=_agreed(loop.rate_names, settings),
        penalty=_agreed(loop.penalty_names, settings),
        batch=None if batch is None else int(batch),
        draws_batches=loop.draws_batches,
        steps=start.event.planned,
        settings=settings,
        goes_on_from_the_last=previous is not None and _are_equal(previous.w, first_weights),
        w=form.weights_in(start.last),
        table=table,
        _design=design,
        _known=known,
    )


def _agreed(names: set[str], settings: Mapping[str, float]) -> float | None:
    """Return the value of a setting, if all the names that it may have agree on it."""
    values = {settings[name] for name in names if name in settings}
    return values.pop() if len(values) == 1 else None


def _table(start: Start, loop: Loop) -> Array | None:
    """Return the table that a start descends on, if all that its batches may come from are equally long."""
    arrays = start.turns[1].arrays
    tables = [arrays[name] for name in sorted(loop.table_names) if name in arrays]
    if tables and not loop.draws_batches:
        # Every step picks the same rows, so the others of its table play no part.
        table = loop.form.batching.layout.upright(tables[0])
        rows = loop.form.batching.pick.rows(start.turns[1])
        if rows is None or (not isinstance(rows, slice) and rows.max() >= len(table)):
            return None
        return table[rows]
    if loop.takes_rows_from_its_table:
        tables = [loop.form.batching.layout.upright(table) for table in tables]
    else:
        tables = [table if len(table) >= table.shape[-1] else table.T for table in tables if table.ndim == 2]
    return tables[0] if len({len(table) for table in tables}) == 1 else None


def _are_equal(w: Array | None, other: Array | None) -> bool:
    return w is not None and other is not None and np.array_equal(w, other, equal_nan=True)


def _is_next_epoch(descent: Descent, previous: Descent) -> bool:
    if not (descent.goes_on_from_the_last and descent.draws_batches):
        return False
    return (descent.rate, descent.penalty, descent.batch) == (previous.rate, previous.penalty, previous.batch)
