"""Decide whether a pair of axes shows the reference's curve, and if not, say how it differs."""

import re

import numpy as np

from grader.finding import Finding, quoted
from grader.observation import Axes, Axis, Series

from .printed_values import Array

_GIST = "the figure does not show the data"
_FEW = 20  # With more points, a shift by one cannot be seen.


def curve_fault(axes: Axes, model: Axes) -> Finding | None:
    wanted = _points(model.series[0])
    drawings = [(series, _points(series)) for series in (*axes.series, *_pieced_together(axes))]
    matches = [(series, points) for series, points in drawings if _same(points, wanted, axes.x)]
    if not matches and _in_other_groups(axes, model):
        matches = [(model.series[0], wanted)]
    if not matches:
        return _difference(axes, model, [points for _, points in drawings], wanted)
    if not any((axes.x.shows(x) & axes.y.shows(y)).any() for _, (x, y) in matches):
        return Finding(0, "The curve lies outside the axes' limits.", "Do not fix the limits.", _GIST, "out of view")
    if all(_doubles_back(series) for series, _ in matches) and not _doubles_back(model.series[0]):
        message = "The points are right, but the line joins them out of order."
        return Finding(0, message, "Plot them from left to right.", _GIST, "out of order")
    if not _close(wanted[0], wanted[1]) and any(_close(points[1], wanted[0]) for _, points in drawings):
        message = f"{quoted(model.x.label or 'x')} is drawn as a second curve, and not along the horizontal axis."
        return Finding(0, message, "Give `plot` the horizontal values, then the vertical.", _GIST, "two curves")
    if all(_misread(points[0], wanted[0], axes.x) for _, points in matches):
        gist = "the curve is drawn over positions and not over its own values, so a person will look"
        message = f"The curve starts at {matches[0][1][0, 0]:g}, and not at {wanted[0, 0]:g}. A person will look."
        return Finding(None, message, "Give `plot` the horizontal values, then the vertical.", gist)
    return None


def _misread(x: Array, wanted: Array, axis: Axis) -> bool:
    """Whether positions stand where a reader would take them for the values, as 0 to 5 for 1 to 6."""
    if axis.ticks or axis.categories or len(x) > _FEW or _close(x, wanted) or (x % 1).any():
        return False
    return bool(wanted[0] <= x[-1] and x[0] <= wanted[-1])


def _in_other_groups(axes: Axes, model: Axes) -> bool:
    """Whether it scatters the same points in more or fewer calls, such as one for each colour."""
    if model.series[0].kind != "points":
        return False
    drawn, known = (
        [{f"{x:.6g} {y:.6g}" for x, y in _points(series).T} for series in each.series if series.kind == "points"]
        for each in (axes, model)
    )
    every = set().union(*known)
    return known[0] <= set().union(*(group for group in drawn if group <= every))


def _pieced_together(axes: Axes) -> list[Series]:
    """A curve that is drawn point by point, or piece by piece."""
    pieces = [series for series in axes.series if len(series.x) <= 2 and series.kind not in ("guide", "note")]
    points = dict.fromkeys(point for series in pieces for point in zip(series.x, series.y, strict=True))
    return [Series("points", tuple(x for x, _ in points), tuple(y for _, y in points))] if len(pieces) > 1 else []


def _points(series: Series) -> Array:
    """From left to right, so that the order of plotting does not matter."""
    x, y = np.array([series.x, series.y], dtype=float)
    order = np.lexsort((y, x))
    x, y = x[order], y[order]
    if series.kind == "area" and len(x):  # The outline runs along the data and back along the base.
        x, starts = np.unique(x, return_index=True)
        y = np.fmax.reduceat(y, starts)
    return np.array([x, y])


def _doubles_back(series: Series) -> bool:
    steps = np.diff(np.array(series.x, dtype=float))
    return series.kind == "line" and bool((steps > 0).any() and (steps < 0).any())


def _close(seen: Array, wanted: Array) -> bool:
    if seen.shape != wanted.shape:
        return False
    near = np.abs(seen - wanted) <= 1e-8 + 1e-6 * np.abs(wanted)
    return bool((near | (np.isnan(seen) & np.isnan(wanted))).all())


def _same(points: Array, wanted: Array, axis: Axis) -> bool:
    x, y = points
    if len(x) != wanted.shape[1]:
        return False
    # Text that starts with a number, such as "1855" or "1855-56", stands for that number.
    named = [re.match(r"\s*-?\d+(\.\d+)?", text) for text in axis.categories]
    if len(named) == len(x) and all(named):
        x = np.array([float(match[0]) for match in named if match])
        x, y = np.sort(x), y[np.argsort(x)]
    return _close(y, wanted[1]) and _stands_for(x, wanted[0])


def _stands_for(x: Array, wanted: Array) -> bool:
    if _close(x, wanted):
        return True
    # Evenly spaced values make the same picture when they are drawn as positions from 0 or 1.
    steps = np.diff(wanted)
    if np.allclose(steps, steps[:1]) and any(np.allclose(x, np.arange(len(x)) + first) for first in (0, 1)):
        return True
    # Years that are drawn as dates, or as steps, arrive with a fraction.
    return bool((x % 1).any() and (np.floor(x + 0.01) == wanted).all())


def _difference(axes: Axes, model: Axes, drawings: list[Array], wanted: Array) -> Finding:
    if any(_same(points[::-1, np.lexsort(points)], wanted, axes.y) for points in drawings):
        message = f"The axes are the wrong way round: {quoted(model.x.label or 'x')} belongs on the horizontal one."
        return Finding(0, message, "`plot` takes the horizontal values first.", _GIST, "swapped axes")
    if axes.y.categories and not model.y.categories:
        message = "The values on the vertical axis are text, so they are spaced in the order met and not by size."
        return Finding(0, message, "Convert them to numbers before plotting.", _GIST, "text axis")
    points = max(drawings, key=np.size, default=np.empty((2, 0)))
    if points.shape != wanted.shape:
        return Finding(0, f"The figure shows {points.shape[1]} points; the data has {wanted.shape[1]}.", gist=_GIST)
    if _close(points[1], wanted[1]) and axes.x.categories:
        return Finding(0, "The values stand over the wrong labels of the horizontal axis.", gist=_GIST)
    index = int(np.argmin(np.isclose(points, wanted, rtol=1e-6).all(axis=0)))
    at, target = ("({:g}, {:g})".format(*each[:, index]) for each in (points, wanted))
    return Finding(0, f"Point {index + 1} of the curve is at {at}; expected {target}.", gist=_GIST)
