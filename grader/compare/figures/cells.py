"""Tell whether two images or heat maps have the same cells. A picture may run from 0 to 1 or from 0 to 255."""

from typing import NamedTuple

import msgspec
import numpy as np

from grader.compare.numbers import DEFAULT, Array, Context, agree, equal
from grader.observation import Grid

# The record keeps seven digits of the largest value.
_RECORDED = 2e-6
_LEVELS = 255
# These are in levels. Rounding to whole ones moves a cell by under one, and to three decimals of 0 to 1 by an eighth.
_UNROUNDED = 1e-3
_FINELY_ROUNDED = 0.15
_ROUNDED = 1 - _UNROUNDED
# Rounding moves a projection by this many times the largest error of a cell in about one case of a billion.
_PROJECTED_ERRORS = 6.5


class Levels(NamedTuple):
    """How the cells of two pictures are compared as levels from 0 to 255."""

    own_factor: float
    right_factor: float
    slack: float


def cells_of(grid: Grid) -> Array:
    """Return its cells, or for a large one the means of its blocks."""
    return np.array(grid.values, dtype=float).reshape(grid.shape)


def _sample(grid: Grid) -> Array:
    return np.array(grid.sample, dtype=float).reshape(-1, 1, grid.shape[2])


def levels_of(grid: Grid, wanted: Grid) -> Levels | None:
    """Return how to compare their `cells_of` as levels, or None unless both are pictures."""
    own, right = _factor_to_levels(grid), _factor_to_levels(wanted)
    if own is None or right is None:
        return None
    # Only what was rounded to whole levels may be off, and a mean does not tell whether its cells were.
    is_large = wanted.shape[:2] != (wanted.rows, wanted.columns)
    may_be_rounded = is_large or _is_whole(own * cells_of(grid)) != _is_whole(right * cells_of(wanted))
    return Levels(own, right, _ROUNDED if may_be_rounded else _UNROUNDED)


def _factor_to_levels(grid: Grid) -> float | None:
    """Return what brings a picture's cells to 0 to 255, or None if they span too little of that to be a picture's."""
    cells = np.array(grid.values + grid.sample, dtype=float)
    if np.isnan(cells).any() or cells.min() < 0 or cells.max() > _LEVELS:
        return None
    factor = _LEVELS if cells.max() <= 1 else 1
    return factor if factor * np.ptp(cells) >= _LEVELS / 4 else None


def _is_whole(levels: Array) -> bool:
    return bool(agree(levels, levels.round(), DEFAULT, Context(slack=_UNROUNDED)).all())


def same_cells(own: Array, right: Array, levels: Levels | None = None) -> bool:
    """Tell whether the cells are equal: as they are, or else as `levels`."""
    if own.shape != right.shape:
        return False
    if _is_one_triangle(own, right):
        right = np.where(np.isnan(own), np.nan, right)
    if equal(own, right, DEFAULT, Context(slack=np.full(right.shape, lost_in_record(right)))):
        return True
    if levels is None:
        return False
    return bool(agree(levels.own_factor * own, levels.right_factor * right, DEFAULT, Context(slack=levels.slack)).all())


def lost_in_record(values: Array) -> float:
    """Return the most by which recording may have changed one of the values."""
    return _RECORDED * _largest(values)


def _largest(values: Array) -> float:
    return float(np.abs(np.nan_to_num(values)).max())


def _is_one_triangle(own: Array, right: Array) -> bool:
    """Tell whether it leaves out only what a symmetric table, such as one of correlations, shows twice."""
    hidden = np.isnan(own)
    if not hidden.any() or len(own) != own.shape[1] or not equal(right, right.swapaxes(0, 1)):
        return False
    twice = (hidden & hidden.swapaxes(0, 1))[..., 0]
    return not twice[~np.eye(len(twice), dtype=bool)].any()


def are_rounded_alike(grid: Grid, wanted: Grid) -> bool:
    """Tell whether the sampled cells of a large grid are right but rounded, and that explains its means."""
    if not wanted.sample or grid.shape != wanted.shape or not same_cells(_sample(grid), _sample(wanted)):
        return False
    slack = 2 * _largest(_sample(grid) - _sample(wanted))
    return bool(agree(cells_of(grid), cells_of(wanted), DEFAULT, Context(slack=slack)).all())


def may_be_one_triangle(grid: Grid, wanted: Grid) -> bool:
    """Tell whether a large table is one triangle of the right one, but for the blocks that the diagonal cuts."""
    own, right = cells_of(grid), cells_of(wanted)
    if not wanted.sample or own.shape != right.shape or not _is_one_triangle(own, right):
        return False
    rows, columns = np.indices(own.shape[:2])
    return same_cells(np.where(np.abs(rows - columns)[..., None] > 1, own, right), right)


def flipped(mesh: Grid) -> Grid:
    """Return a mesh as it would be recorded if it were upside down."""
    values = tuple(cells_of(mesh)[::-1].ravel().tolist())
    return msgspec.structs.replace(
        mesh, values=values, sample=mesh.flipped_sample, projections=mesh.flipped_projections
    )


def single_cells_differ(grid: Grid, wanted: Grid) -> bool:
    """Tell whether a large image has other cells, though the means of its blocks are within a level."""
    if not grid.sample or not wanted.sample:
        return False
    own, right, levels = _sample(grid), _sample(wanted), levels_of(grid, wanted)
    rounded = unrounded = None
    if levels:
        one_is_whole = _is_whole(levels.own_factor * own) != _is_whole(levels.right_factor * right)
        rounded = levels._replace(slack=_ROUNDED if one_is_whole else _FINELY_ROUNDED)
        unrounded = levels._replace(slack=_UNROUNDED)
    if not same_cells(own, right, rounded):
        return True
    # If the sampled cells are not rounded to levels, that does not explain a difference in a mean.
    same_means = same_cells(cells_of(grid), cells_of(wanted), unrounded) or are_rounded_alike(grid, wanted)
    if not same_means and same_cells(own, right, unrounded):
        return True
    return _projections_differ(grid, wanted, levels.own_factor / levels.right_factor if levels else 1)


def _projections_differ(grid: Grid, wanted: Grid, factor: float) -> bool:
    """Tell whether a tile differs by more than the rounding that the sample shows. `factor` rescales the student's."""
    if not wanted.projections or len(grid.projections) != len(wanted.projections):
        return False
    own, right = np.array([grid.projections, wanted.projections], dtype=float)
    error = _largest(factor * _sample(grid) - _sample(wanted))
    slack = _PROJECTED_ERRORS * error + max(lost_in_record(right), lost_in_record(cells_of(wanted)))
    return _largest(factor * own - right) > slack
