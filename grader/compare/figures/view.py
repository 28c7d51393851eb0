"""Judge whether the limits, ticks and scales of a panel let a reader see data that it holds."""

import re
from collections.abc import Sequence

import numpy as np

from grader.compare.numbers import Array
from grader.finding import Finding, quoted
from grader.observation import Axes, Axis

from .match import Match, only_one_is_polar, wrong

_FRAME_COSTS = 0.4
_LEAST_IN_VIEW = 0.9
# Shares of an axis: about four pixels of matplotlib's usual figure, and ten times the least that is then asked.
_FLAT = 0.01
_NOT_FLAT = 0.1
_FREE_LIMITS = "Do not fix the limits."


def view_faults(match: Match, model: Axes, points: Array | None, same_scale: bool | None) -> list[Finding]:
    """Return what is wrong with the view of a match. `points` are where the reference has the same in its panel."""
    axes, faults = match.axes, []
    if axes.polar != model.polar:
        return [only_one_is_polar()]
    wanted_axes = (model.y, model.x) if match.turned else (model.x, model.y)
    if same_scale is not False:
        faults += _scale_faults(axes, wanted_axes, same_scale)
    if match.points is None or points is None or not (match.points.size and points.size):
        return faults
    in_view, wanted_in_view = _share_in_view(match.points, axes), _share_in_view(points, model)
    if wanted_in_view and not in_view:
        return [wrong("The curve lies outside the axes' limits.", advice=_FREE_LIMITS, cause="out of view")]
    wanted_points = points[::-1] if match.turned else points
    for own, axis, right, wanted in zip(match.points, (axes.x, axes.y), wanted_points, wanted_axes, strict=True):
        if np.ptp(own) and _share_of_axis(own, axis) < _FLAT and _share_of_axis(right, wanted) > _NOT_FLAT:
            message = "The axes' limits are so wide that the data is flattened, and its shape cannot be seen."
            return [wrong(message, advice=_FREE_LIMITS, cause="flat")]
    if in_view < _LEAST_IN_VIEW * wanted_in_view:
        gist = "the axes' limits hide a part of the curve"
        faults.append(_frame_fault(f"{gist.capitalize()}.", advice=_FREE_LIMITS, gist=gist, cause="cropped"))
    if match.by_position and _are_misnamed(axes.x.ticks, points[0]):
        faults.append(
            _frame_fault(
                f"The horizontal axis is marked from {quoted(axes.x.ticks[0])}, but the data lie elsewhere.",
                advice="Take the ticks from the data.",
                gist="the horizontal axis is marked with other values than the data's",
                cause="wrong ticks",
            )
        )
    return faults


def _frame_fault(message: str, *, advice: str, gist: str, cause: str) -> Finding:
    return Finding(1 - _FRAME_COSTS, message, advice=advice, gist=gist, cause=cause)


def _scale_faults(axes: Axes, wanted_axes: tuple[Axis, Axis], same_scale: bool | None) -> list[Finding]:
    """Where the rubric is silent, only the reference's choice of a logarithmic axis suggests that the task asks it."""
    for name, axis, wanted in zip(("horizontal", "vertical"), (axes.x, axes.y), wanted_axes, strict=True):
        if same_scale and axis.logarithmic != wanted.logarithmic:
            gist = f"the {name} axis should be {'logarithmic' if wanted.logarithmic else 'linear'}"
            advice = "Look at `xscale` and `yscale`."
            return [_frame_fault(f"{gist.capitalize()}.", advice=advice, gist=gist, cause="scale")]
        if wanted.logarithmic and not axis.logarithmic:
            gist = f"the solution's {name} axis is logarithmic and yours is not, so a person will look"
            private = "`figure(..., same_scale=True)` or `same_scale=False` decides this for everyone."
            return [Finding(None, f"{gist.capitalize()}.", gist=gist, private=private)]
    return []


def _share_in_view(points: Array, axes: Axes) -> float:
    return float((axes.x.shows(points[0]) & axes.y.shows(points[1])).mean()) if points.size else 0


def _share_of_axis(values: Array, axis: Axis) -> float:
    """Return how much of the axis the values take up. One that reaches 0 unasked, as for bars, is no fault."""
    if axis.low is None or axis.high is None or axis.low >= axis.high:
        return 1
    if axis.logarithmic:
        positive = values[values > 0]
        if not len(positive) or axis.low <= 0:
            return 1
        return float(np.ptp(np.log(positive)) / (np.log(axis.high) - np.log(axis.low)))
    share = float(np.ptp(values) / (axis.high - axis.low))
    if axis.fixed or axis.dates:
        return share
    return max(share, min(float(np.abs(values).max() / (axis.high - axis.low)), _NOT_FLAT))


def _are_misnamed(ticks: Sequence[str], values: Array) -> bool:
    """Tell whether most ticks are numbers written like the data's, yet outside their range."""
    digits = len(f"{values.max():.0f}")
    named = [int(match[0]) for tick in ticks if (match := re.match(rf"[0-9]{{{digits}}}(?![0-9])", tick))]
    outside = [number for number in named if not values.min() - 1 <= number <= values.max() + 1]
    return 2 * len(outside) > len(ticks)
