"""Recognise a smooth curve that is drawn through other points than the reference's."""

from typing import Literal

import numpy as np

from grader.compare.numbers import UNROUNDED, Array, Context, agree, equal

from .drawings import Drawing, coordinates

# All these are shares of the curve's width or height.
_SMOOTH = 0.02
"""The furthest that a point of a smooth curve lies from the line between its neighbours."""
_SAME = 1e-4
_COARSEST = 0.05
"""The furthest that a line through few points may cut a corner."""
_NARROW = 0.025
"""The widest stretch of a line that can stand for a jump."""
_SAME_PATH = 0.01
_WHOLE = 0.95
_MOST = 0.75

_STRAIGHT_ON = 1e-9
_FEWEST_POINTS = 8
_POINTS_TRIED = 200
_SEGMENTS_TRIED = 5000


def resampled(drawing: Drawing, wanted: Drawing, is_fit: bool) -> Literal["whole", "most", ""]:
    """Say how much of the wanted line is drawn through other points. A line that `is_fit` lies over other data."""
    if drawing.kind != "line" or wanted.kind != "line" or wanted.names or min(len(drawing.x), len(wanted.x)) < 2:
        return ""
    if _has_same_corners(drawing, wanted):
        return "whole"
    if doubles_back(wanted):
        return "whole" if _is_same_path(drawing, wanted) else ""
    if doubles_back(drawing) or (not is_fit and _are_readings(drawing, wanted)):
        return ""
    own, right = _as_shown(drawing, wanted), _as_shown(wanted, wanted)
    if not np.isfinite(own).all() or not np.isfinite(right).all() or not (np.diff(right[0]) > 0).all():
        return ""
    covered = (min(own[0, -1], right[0, -1]) - max(own[0, 0], right[0, 0])) / np.ptp(right[0])
    if covered < _MOST or not _is_same_function(own, right):
        return ""
    return "whole" if covered >= _WHOLE or (is_fit and is_straight(wanted)) else "most"


def doubles_back(drawing: Drawing) -> bool:
    """Tell whether it is a line that runs both to the left and to the right."""
    x = coordinates(drawing.series)[0]
    steps = np.diff(x[np.isfinite(x)])
    return drawing.kind == "line" and bool((steps > 0).any() and (steps < 0).any()) and not _is_retraced(drawing)


def _is_retraced(drawing: Drawing) -> bool:
    """Tell whether it is a straight line, which looks the same in any order. A few points may lie so by chance."""
    is_fit = any(each.kind == "points" for each in drawing.axes.series)
    return (is_fit or len(drawing.x) > _FEWEST_POINTS) and is_straight(drawing)


def is_straight(drawing: Drawing) -> bool:
    if not np.ptp(drawing.x):
        return False
    between_ends = np.interp(drawing.x, drawing.x[[0, -1]], drawing.y[[0, -1]])
    return _is_near(drawing.y, between_ends, _SAME * np.ptp(drawing.y))


def _is_near(seen: Array, wanted: Array, slack: Array | float) -> bool:
    return bool(agree(seen, wanted, UNROUNDED, Context(slack=slack)).all())


def is_sampled(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether both are lines, and the wanted one is a smooth function whose points a student may choose."""
    if drawing.kind != "line" or wanted.kind != "line" or wanted.names or _are_readings(drawing, wanted):
        return False
    if doubles_back(drawing) or doubles_back(wanted) or len(wanted.x) < 2 or not (np.diff(wanted.x) > 0).all():
        return False
    return _is_smooth(np.array([wanted.x, wanted.y]))


def _is_smooth(points: Array) -> bool:
    height, bends = np.ptp(points[1]), _bends(points)
    if bends.max() <= _SAME * height:
        return True
    # A step or a peak does not make a curve noise, so the sharpest tenth of the bends is left out.
    return points.shape[1] >= _FEWEST_POINTS and bool(np.quantile(bends, 0.9) <= _SMOOTH * height)


def _are_readings(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether the points are data, such as one for each day, and not samples of a function. Then each counts."""
    if wanted.along.dates:
        return True
    if (wanted.x % 1).any():
        return False
    return len(wanted.x) > 2 and not (drawing.x % 1).any()


def _as_shown(drawing: Drawing, wanted: Drawing) -> Array:
    """Return its distinct points on the reference's scales."""
    x, first = np.unique(drawing.x, return_index=True)
    y = drawing.y[first]
    with np.errstate(all="ignore"):
        return np.array([np.log(x) if wanted.axes.x.logarithmic else x, np.log(y) if wanted.axes.y.logarithmic else y])


def _is_same_function(own: Array, right: Array) -> bool:
    height = np.ptp(right[1])
    bends = _bends(right)
    is_line = bends.max() <= _SAME * height
    if not _is_smooth(right):
        return False
    x, y = own[:, (own[0] >= right[0, 0]) & (own[0] <= right[0, -1])]
    # Between two of the reference's points, the true curve strays from their line by less than they bend.
    after = np.clip(np.searchsorted(right[0], x), 1, right.shape[1] - 1)
    doubt = np.maximum(bends[after - 1], bends[after])
    if not _is_near(y, np.interp(x, *right), doubt + _SAME * height):
        return False
    inside = (right[0] >= own[0, 0]) & (right[0] <= own[0, -1])
    corners = _SAME * height if is_line else _COARSEST * height + 2 * bends[inside] + _jumps(own, right)[inside]
    return _is_near(np.interp(right[0, inside], *own), right[1, inside], corners)


def _jumps(own: Array, right: Array) -> Array:
    """Return, at each of the reference's points, how far the student's line rises there in one narrow stretch.

    A jump, as of a step function, is drawn as a slope between the two points beside it, wherever those lie.
    """
    widths, rises = np.abs(np.diff(own))
    stretch = np.clip(np.searchsorted(own[0], right[0]) - 1, 0, len(widths) - 1)
    return np.where(widths[stretch] <= _NARROW * np.ptp(right[0]), rises[stretch], 0)


def _bends(points: Array) -> Array:
    """Return how far each point lies from the line between its neighbours."""
    x, y = points
    if len(x) < 3:
        return np.zeros(len(x))
    between = y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    return np.asarray(np.pad(np.abs(y[1:-1] - between), 1, mode="edge"))


def _has_same_corners(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether two lines differ only by points on their straight stretches, as two ROC curves may."""
    size = np.ptp(wanted.points, axis=1, keepdims=True)
    if not size.all():
        return False
    origin = wanted.points.min(axis=1, keepdims=True)
    own, right = (_corners((coordinates(each.series) - origin) / size) for each in (drawing, wanted))
    return equal(own, right, UNROUNDED) or equal(own[:, ::-1], right, UNROUNDED)


def _corners(points: Array) -> Array:
    """Return the ends of a line, and the points at which it turns."""
    points = points[:, np.r_[True, np.diff(points).any(axis=0)]]
    steps = np.diff(points)
    steps /= np.hypot(*steps)
    turns = ~(np.abs(np.diff(steps)).max(axis=0) <= _STRAIGHT_ON)
    return points[:, np.r_[True, turns, True]] if points.shape[1] > 1 else points


def _is_same_path(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether two lines that are no functions of x, such as orbits, each run along the other."""
    own, right = (coordinates(each.series) for each in (drawing, wanted))
    size = np.ptp(right, axis=1, keepdims=True)
    if not (np.isfinite(own).all() and np.isfinite(right).all() and size.all()):
        return False
    own, right = own / size, right / size
    bend = np.abs(np.diff(right, 2)).max(initial=0) / 2
    if right.shape[1] < _FEWEST_POINTS or bend > _SMOOTH:
        return False
    return _furthest(own, right) <= bend + _SAME and _furthest(right, own) <= _SAME_PATH


def _furthest(points: Array, path: Array) -> float:
    """Return the greatest distance of any of the points from the path. Of very many, an even sample is tried."""
    points, path = _sample(points, _POINTS_TRIED), _sample(path, _SEGMENTS_TRIED)
    steps = np.diff(path)[:, None]
    offsets = points[:, :, None] - path[:, None, :-1]
    along = np.clip((offsets * steps).sum(axis=0) / np.maximum((steps**2).sum(axis=0), 1e-300), 0, 1)
    return float(np.hypot(*(offsets - along * steps)).min(axis=1).max())


def _sample(points: Array, most: int) -> Array:
    return points[:, np.linspace(0, points.shape[1] - 1, min(most, points.shape[1])).round().astype(int)]
