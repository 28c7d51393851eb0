"""Look for one of the reference's images or heat maps among the student's. Colour maps are free."""

from collections.abc import Sequence

import numpy as np

from grader.compare.number_differences import spell_pair
from grader.compare.numbers import DEFAULT, Array, Context, agree, equal
from grader.finding import Finding, quoted
from grader.observation import Axes, Grid

from .cells import (
    are_rounded_alike,
    cells_of,
    flipped,
    levels_of,
    lost_in_record,
    may_be_one_triangle,
    same_cells,
    single_cells_differ,
)
from .match import Match, Outcome, undecided, wrong
from .positions import names_at, plain_name

_LEAST_CONTRAST = 0.02


def find_grid(wanted: Grid, model: Axes, panels: Sequence[Axes]) -> Outcome:
    """Return where the student shows it, or how the likeliest of their grids differs."""
    outcomes = [(_compare(grid, axes, wanted, model), grid, axes) for axes in panels for grid in axes.grids]
    if matches := [Match(axes, grid_points(grid)) for fault, grid, axes in outcomes if fault is None]:
        return matches
    faults = [(fault, grid) for fault, grid, _ in outcomes if fault]
    if not faults:
        return wrong("The figure shows no image or heat map.")
    return min(faults, key=lambda pair: (pair[0].credit is not None, not pair[0].cause, _gap(pair[1], wanted)))[0]


def grid_points(grid: Grid) -> Array:
    """Return points that are spread over a grid, for telling how much of it is in view."""
    x, y = np.array([grid.x, grid.y], dtype=float)
    shares = np.linspace(0.05, 0.95, 10 if np.isfinite([x, y]).all() else 0)
    return np.array([x[0] + shares * (x[1] - x[0]), y[0] + shares * (y[1] - y[0])])


def _gap(grid: Grid, wanted: Grid) -> float:
    if grid.shape != wanted.shape:
        return np.inf
    return float(np.nansum(np.abs(cells_of(grid) - cells_of(wanted))))


def _compare(grid: Grid, axes: Axes, wanted: Grid, model: Axes) -> Finding | None:
    own, right, levels = cells_of(grid), cells_of(wanted), levels_of(grid, wanted)
    size, wanted_size = (grid.rows, grid.columns), (wanted.rows, wanted.columns)
    names, wanted_names = _names(grid, axes), _names(wanted, model)
    in_order = _in_order_of(wanted_names, own, names)
    if in_order is not None:
        own, size = in_order, wanted_size
    if size == wanted_size and (same_cells(own, right, levels) or are_rounded_alike(grid, wanted)):
        if grid.contrast < _LEAST_CONTRAST < wanted.contrast / 10:
            message = "The limits of the colour scale make the whole image one colour."
            return wrong(message, advice="Leave out `vmin` and `vmax`.", cause="flat")
        return _fine_difference(grid, wanted) if in_order is None else None
    if in_order is None and size == wanted_size and same_cells(own[::-1], right, levels):
        return _upside_down(grid, wanted)
    if size == wanted_size and same_cells(own[:, ::-1], right, levels):
        return wrong("The image is mirrored from left to right.", cause="mirrored")
    if size == wanted_size[::-1] and any(same_cells(each.swapaxes(0, 1), right, levels) for each in (own, own[::-1])):
        return wrong("The image is transposed: its rows should be its columns.", cause="transposed")
    if size != wanted_size:
        if grid.mesh and wanted.mesh and not any(wanted_names) and equal(grid_points(grid), grid_points(wanted)):
            return undecided("The heat map covers the right range, but with other cells than the solution's.")
        return wrong("The image has {} × {} cells; expected {} × {}.".format(*size, *wanted_size))
    if own.shape != right.shape:
        if _is_coloured_in(own, right):
            return undecided("The image may be the right values, already turned into colours.")
        return wrong("The image is in colour, and should not be." if grid.shape[2] > 1 else "The image has no colours.")
    if may_be_one_triangle(grid, wanted):
        return undecided("The heat map shows one triangle of a table that is too large to compare cell by cell.")
    if right.shape[2] == 1 and np.ptp(np.nan_to_num(own)) and same_cells(_stretched(own), _stretched(right)):
        return undecided("The image looks right, but its values are on another scale than the solution's.")
    return wrong(_first_difference(own, right, wanted, wanted_names if in_order is not None else None))


def _fine_difference(grid: Grid, wanted: Grid) -> Finding | None:
    if single_cells_differ(grid, wanted):
        return undecided("The image is right at a coarse scale, but its single cells are not the solution's.")
    return None


def _stretched(cells: Array) -> Array:
    low, high = np.nanmin(cells, initial=np.inf), np.nanmax(cells, initial=-np.inf)
    return np.asarray(1000 + (cells - low) / ((high - low) or 1) * 100)


def _is_coloured_in(own: Array, right: Array) -> bool:
    """Tell whether the student's has colours for the reference's values, or the other way round."""
    colours, values = (own, right) if own.shape[2] > 1 else (right, own)
    order = np.argsort(values.ravel())
    steps = np.abs(np.diff(colours.reshape(-1, colours.shape[2])[order], axis=0))
    # Along a colour map, colours change little from one value to the next.
    return bool(np.nansum(steps, axis=0).max() <= 4)


def _upside_down(grid: Grid, wanted: Grid) -> Finding | None:
    """A grid whose axis runs the other way shows the same values at the same coordinates."""
    own, right = np.array([grid.y, wanted.y], dtype=float)
    if (own[0] > own[1]) == (right[0] > right[1]):
        return wrong("The image is upside down.", advice="Look at `origin=`.", cause="upside down")
    if grid.mesh:
        return _fine_difference(flipped(grid), wanted)
    if wanted.mesh:
        return _fine_difference(grid, flipped(wanted))
    return undecided("The values are right, but the vertical axis runs the other way than the solution's.")


def _names(grid: Grid, axes: Axes) -> tuple[list[str], list[str]]:
    """Return the labels of its rows and of its columns, where each has one."""
    names = []
    for count, ends, axis in ((grid.shape[0], grid.y, axes.y), (grid.shape[1], grid.x, axes.x)):
        start, end = np.array(ends, dtype=float)
        centres = start + (np.arange(count) + 0.5) / count * (end - start)
        names.append([plain_name(name) for name in names_at(centres, axis, "line")])
    return names[0], names[1]


def _in_order_of(wanted: tuple[list[str], list[str]], cells: Array, names: tuple[list[str], list[str]]) -> Array | None:
    """Return the cells in the order of the reference's labels, if they have the same labels."""
    if not all(wanted) or any(len(set(each)) < len(each) for each in wanted):
        return None
    for (rows, columns), table in ((names, cells), (names[::-1], cells.swapaxes(0, 1))):
        if sorted(rows) == sorted(wanted[0]) and sorted(columns) == sorted(wanted[1]):
            return table[np.ix_(list(map(rows.index, wanted[0])), list(map(columns.index, wanted[1])))]
    return None


def _first_difference(own: Array, right: Array, wanted: Grid, names: tuple[list[str], list[str]] | None) -> str:
    differs = ~agree(own, right, DEFAULT, Context(slack=lost_in_record(right)))
    place = np.unravel_index(np.argmax(differs), differs.shape)
    row, column = place[0] * wanted.rows // right.shape[0] + 1, place[1] * wanted.columns // right.shape[1] + 1
    have, want = spell_pair(own[place], right[place])
    if names:
        cell = f"row {quoted(names[0][place[0]])}, column {quoted(names[1][place[1]])}"
        return f"The heat map has {have} at {cell}; expected {want}."
    where = "at" if right.shape[:2] == (wanted.rows, wanted.columns) else "around"
    return f"The image has {have} {where} row {row}, column {column}; expected {want}."
