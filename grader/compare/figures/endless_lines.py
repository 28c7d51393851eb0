"""Compare a straight line without ends, as `axline` draws it, with any other line."""

from dataclasses import replace

import numpy as np

from grader.compare.numbers import UNROUNDED, Array, Context, agree, equal
from grader.finding import Finding
from grader.observation import Axis

from .drawings import Drawing, drawings_in, is_guide
from .match import Match, undecided

# Shares of the height and of the width of the reference's line.
_SAME = 1e-4
_MOST = 0.75
_POINTS_TRIED = 20


def heights(line: Drawing, x: Array) -> Array:
    """Return the heights of an endless line, which is straight on the scales of its panel."""
    ends, tops = _as_shown(line.x, line.axes.x), _as_shown(line.y, line.axes.y)
    shown = tops[0] + (_as_shown(x, line.axes.x) - ends[0]) * (tops[-1] - tops[0]) / (ends[-1] - ends[0])
    return _as_data(shown, line.axes.y)


def _as_shown(values: Array, axis: Axis) -> Array:
    return np.log(values) if axis.logarithmic else values


def _as_data(shown: Array, axis: Axis) -> Array:
    return np.exp(shown) if axis.logarithmic else shown


def over_the_data(line: Drawing) -> Drawing:
    """Return the stretch of an endless line that is asked for: where it crosses the data, or else is in view."""
    in_view = _in_view(line) or line
    data = [each.points for each in drawings_in(line.axes) if not is_guide(each) and not each.series.endless]
    if not data:
        return in_view
    points = np.concatenate(data, axis=1)
    return _within(in_view, np.array([points.min(axis=1), points.max(axis=1)]).T) or in_view


def _in_view(line: Drawing) -> Drawing | None:
    return _within(line, np.array([(axis.low, axis.high) for axis in (line.axes.x, line.axes.y)], dtype=float))


def _within(line: Drawing, box: Array) -> Drawing | None:
    """Return the stretch between its two points that lies in a box, which has a row of limits for x and one for y."""
    ends, tops = _as_shown(line.x, line.axes.x), _as_shown(line.y, line.axes.y)
    crossings = ends[0] + (_as_shown(box[1], line.axes.y) - tops[0]) * (ends[-1] - ends[0]) / (tops[-1] - tops[0])
    limits = np.array([line.x[[0, -1]], box[0], np.sort(_as_data(crossings, line.axes.x))])
    x = np.array([np.nanmax(limits[:, 0]), np.nanmin(limits[:, 1])])
    return replace(line, x=x, y=heights(line, x)) if x[0] < x[1] else None


def compare_endless(drawing: Drawing, wanted: Drawing) -> Match | Finding | None:
    """Compare two drawings of which at least one is an endless line."""
    if not is_line(drawing) or not is_line(wanted):
        return None
    if drawing.series.endless:
        if not _lies_on(wanted, drawing):
            return None
        # It runs through all of its panel, so no limits crop it. They can only miss it.
        return Match(drawing.axes) if _in_view(drawing) else Match(drawing.axes, wanted.points)
    if not _lies_on(drawing, wanted):
        return None
    start, end = max(drawing.x[0], wanted.x[0]), min(drawing.x[-1], wanted.x[-1])
    if end - start < _MOST * np.ptp(wanted.x):
        return undecided("The line is right, but is drawn over a shorter range than the solution's.")
    x = np.linspace(start, end, _POINTS_TRIED + 2)[1:-1]
    return Match(drawing.axes, np.array([x, heights(wanted, x)]))


def is_line(drawing: Drawing) -> bool:
    """Tell whether it is a line, with or without ends, that has some width."""
    return (drawing.kind == "line" or drawing.series.endless) and len(drawing.x) > 1 and bool(np.ptp(drawing.x))


def _lies_on(line: Drawing, endless: Drawing) -> bool:
    right = heights(endless, line.x)
    # Any two points lie on a straight line, so between them it must be straight on the same scales.
    if len(line.x) == 2 and _scales(line) != _scales(endless):
        middle = np.array([line.x.mean()])
        if not equal(heights(line, middle), heights(endless, middle)):
            return False
    own_shown, right_shown = _as_shown(line.y, endless.axes.y), _as_shown(right, endless.axes.y)
    if agree(own_shown, right_shown, UNROUNDED, Context(slack=_SAME * np.ptp(own_shown))).all():
        return True
    return not line.series.endless and equal(line.y, right)


def _scales(line: Drawing) -> tuple[bool, bool]:
    return line.axes.x.logarithmic, line.axes.y.logarithmic
