"""Look for one of the reference's images or heat maps among the student's. Colour maps are free."""

from collections.abc import Sequence

import numpy as np

from grader.compare.number_differences import spell_pair
from grader.compare.numbers import DEFAULT, Array, Context, agree, equal
from grader.finding import Finding, quoted
from grader.observation import Axes, Grid

from .match import Match, Outcome, undecided, wrong
from .positions import names_at, plain_name

_LEVELS = 255
_LEAST_CONTRAST = 0.02
# The record keeps seven digits of the largest value.
_RECORDED = 2e-6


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


def _cells(grid: Grid) -> Array:
    return np.array(grid.values, dtype=float).reshape(grid.shape)


def _sample(grid: Grid) -> Array:
    return np.array(grid.sample, dtype=float).reshape(-1, 1, grid.shape[2])


def _gap(grid: Grid, wanted: Grid) -> float:
    if grid.shape != wanted.shape:
        return np.inf
    return float(np.nansum(np.abs(_cells(grid) - _cells(wanted))))


def _compare(grid: Grid, axes: Axes, wanted: Grid, model: Axes) -> Finding | None:
    own, right = _cells(grid), _cells(wanted)
    size, wanted_size = (grid.rows, grid.columns), (wanted.rows, wanted.columns)
    names, wanted_names = _names(grid, axes), _names(wanted, model)
    in_order = _in_order_of(wanted_names, own, names)
    if in_order is not None:
        own, size = in_order, wanted_size
    if size == wanted_size and _same(own, right):
        if grid.contrast < _LEAST_CONTRAST < wanted.contrast / 10:
            message = "The limits of the colour scale make the whole image one colour."
            return wrong(message, advice="Leave out `vmin` and `vmax`.", cause="flat")
        if in_order is None and grid.sample and wanted.sample and _single_cells_differ(grid, wanted):
            return undecided("The image is right at a coarse scale, but its single cells are not the solution's.")
        return None
    if in_order is None and size == wanted_size and _same(own[::-1], right):
        return _upside_down(grid, wanted)
    if size == wanted_size and _same(own[:, ::-1], right):
        return wrong("The image is mirrored from left to right.", cause="mirrored")
    if size == wanted_size[::-1] and any(_same(each.swapaxes(0, 1), right) for each in (own, own[::-1])):
        return wrong("The image is transposed: its rows should be its columns.", cause="transposed")
    if size != wanted_size:
        if grid.mesh and wanted.mesh and not any(wanted_names) and equal(grid_points(grid), grid_points(wanted)):
            return undecided("The heat map covers the right range, but with other cells than the solution's.")
        return wrong("The image has {} × {} cells; expected {} × {}.".format(*size, *wanted_size))
    if own.shape != right.shape:
        if _is_coloured_in(own, right):
            return undecided("The image may be the right values, already turned into colours.")
        return wrong("The image is in colour, and should not be." if grid.shape[2] > 1 else "The image has no colours.")
    if right.shape[2] == 1 and np.ptp(np.nan_to_num(own)) and _same(_stretched(own), _stretched(right)):
        return undecided("The image looks right, but its values are on another scale than the solution's.")
    return wrong(_first_difference(own, right, wanted, wanted_names if in_order is not None else None))


def _single_cells_differ(grid: Grid, wanted: Grid) -> bool:
    """Tell whether a large image has other cells, though the means of its blocks are within a level."""
    own, right = _sample(grid), _sample(wanted)
    if not _same(own, right, may_be_rounded=True):
        return True
    # If the sampled cells are exact, no rounding explains a difference in a mean.
    return _same(own, right, may_be_rounded=False) and not _same(_cells(grid), _cells(wanted), may_be_rounded=False)


def _same(own: Array, right: Array, may_be_rounded: bool | None = None) -> bool:
    """Tell whether the cells are equal. A picture may be in 0 to 1 or in 0 to 255, where it is rounded.

    Without `may_be_rounded`, the cells tell whether one of the two is.
    """
    if own.shape != right.shape:
        return False
    if _is_one_triangle(own, right):
        right = np.where(np.isnan(own), np.nan, right)
    largest = np.abs(np.nan_to_num(right)).max()
    if equal(own, right, DEFAULT, Context(slack=np.full(right.shape, _RECORDED * largest))):
        return True
    own_levels, right_levels = _as_levels(own), _as_levels(right)
    if own_levels is None or right_levels is None:
        return False
    # Only what was rounded to whole levels may be off, and then by less than one.
    if may_be_rounded is None:
        may_be_rounded = _is_whole(own_levels) != _is_whole(right_levels) or max(right.shape) >= 100
    slack = 1 - 1e-3 if may_be_rounded else 1e-3
    return bool(agree(own_levels, right_levels, DEFAULT, Context(slack=slack)).all())


def _as_levels(cells: Array) -> Array | None:
    """Return a picture's cells from 0 to 255, or None if they span too little of that to be a picture's."""
    if np.isnan(cells).any() or cells.min() < 0 or cells.max() > _LEVELS:
        return None
    levels = cells * _LEVELS if cells.max() <= 1 else cells
    return levels if np.ptp(levels) >= _LEVELS / 4 else None


def _is_whole(levels: Array) -> bool:
    return bool(agree(levels, levels.round(), DEFAULT, Context(slack=1e-3)).all())


def _is_one_triangle(own: Array, right: Array) -> bool:
    """Tell whether it leaves out only what a symmetric table, such as one of correlations, shows twice."""
    hidden = np.isnan(own)
    if not hidden.any() or len(own) != own.shape[1] or not equal(right, right.swapaxes(0, 1)):
        return False
    twice = (hidden & hidden.swapaxes(0, 1))[..., 0]
    return not twice[~np.eye(len(twice), dtype=bool)].any()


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
    if grid.mesh or wanted.mesh:
        return None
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
    differs = ~agree(own, right, DEFAULT, Context(slack=_RECORDED * np.abs(np.nan_to_num(right)).max()))
    place = np.unravel_index(np.argmax(differs), differs.shape)
    row, column = place[0] * wanted.rows // right.shape[0] + 1, place[1] * wanted.columns // right.shape[1] + 1
    have, want = spell_pair(own[place], right[place])
    if names:
        cell = f"row {quoted(names[0][place[0]])}, column {quoted(names[1][place[1]])}"
        return f"The heat map has {have} at {cell}; expected {want}."
    where = "at" if right.shape[:2] == (wanted.rows, wanted.columns) else "around"
    return f"The image has {have} {where} row {row}, column {column}; expected {want}."
