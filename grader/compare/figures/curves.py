"""Look for one of the reference's lines, scatters or series of bars among the student's."""

from collections.abc import Sequence

import numpy as np

from grader.compare.doubts import Doubt
from grader.compare.number_differences import compare
from grader.compare.numbers import Array, equal
from grader.finding import Finding, quoted

from . import positions
from .drawings import Drawing, coordinates, is_guide, joined, lies_within
from .endless_lines import compare_endless
from .match import Match, Outcome, swapped_legend, undecided, wrong
from .resampled import doubles_back, resampled
from .staircases import is_same_staircase

# With more points, a shift by one cannot be seen.
_FEW = 20
_GIVE_BOTH = "Give `plot` the horizontal values, then the vertical."
# In years: no time zone is further from UTC.
_FOURTEEN_HOURS = 14.1 / 24 / 365


def find_curve(wanted: Drawing, drawings: Sequence[Drawing], beside: Sequence[Drawing]) -> Outcome:
    """Return where the student shows it, or a finding if one of their drawings is almost it. It may be neither.

    `beside` is all that the reference's panel shows.
    """
    matches: list[Match] = []
    faults: list[Finding] = []
    for drawing in drawings:
        outcome = _compare(drawing, wanted, is_fit=any(each.kind != "line" for each in beside))
        if isinstance(outcome, Finding):
            faults.append(outcome)
        elif outcome and (fault := _fault_in(outcome, drawing, wanted, drawings, beside)):
            faults.append(fault)
        elif outcome:
            matches.append(outcome)
    if not matches and not faults and wanted.kind == "points":
        matches = _in_other_groups(wanted, drawings, beside)
    if matches or not faults:
        return matches
    return min(faults, key=lambda fault: fault.credit is not None)


def shows_same_data(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether the two have the same values over the same positions."""
    return isinstance(_compare(drawing, wanted, is_fit=False), Match)


def _compare(drawing: Drawing, wanted: Drawing, is_fit: bool) -> Match | Finding | None:
    if wanted.level and drawing.level and (is_guide(wanted) or is_guide(drawing)):
        same = wanted.level[0] == drawing.level[0] and equal(drawing.level[1], wanted.level[1])
        return Match(drawing.axes) if same else None
    if drawing.series.endless or wanted.series.endless:
        return compare_endless(drawing, wanted)
    if "guide" in (drawing.kind, wanted.kind):
        return None
    if drawing.turned != wanted.turned and wanted.kind != "bars" and not wanted.names:
        return None
    outcome = _compare_points(drawing, wanted)
    if not outcome and _may_differ_by_zeros(drawing, wanted):
        outcome = _compare_points(drawing.without_zeros(), wanted.without_zeros())
    if outcome:
        return outcome
    if is_same_staircase(drawing, wanted):
        return Match(drawing.axes, wanted.points)
    share = resampled(drawing, wanted, is_fit)
    if share == "most":
        return undecided("The curve is right, but is drawn over a shorter range than the solution's.")
    return Match(drawing.axes, wanted.points) if share else None


def _may_differ_by_zeros(drawing: Drawing, wanted: Drawing) -> bool:
    """A bar of no height and no bar look the same, and a cumulative distribution may or may not be drawn from 0."""
    if len(drawing.x) == len(wanted.x) or not wanted.y.any():
        return False
    is_cumulative = wanted.y[-1] == 1 and bool((np.diff(wanted.y) >= 0).all())
    is_from_zero = any(len(each.x) > 1 and each.y[0] == 0 and each.x[0] == each.x[1] for each in (drawing, wanted))
    return "bars" in (drawing.kind, wanted.kind) or (is_cumulative and is_from_zero)


def _compare_points(drawing: Drawing, wanted: Drawing) -> Match | Finding | None:
    if len(drawing.x) != len(wanted.x):
        return None
    match = Match(drawing.axes, drawing.points, turned=drawing.turned != wanted.turned)
    if drawing.names and wanted.names:
        own_names, own_values = _by_name(drawing)
        names, values = _by_name(wanted)
        if own_names == names:
            return match if equal(own_values, values) else None
    if wanted.names and not wanted.numbered:
        return _compare_with_other_names(drawing, wanted, match)
    own, right = drawing.numbered or drawing, wanted.numbered or wanted
    if equal(own.y, right.y) and _same_positions(own, right):
        return match
    if not equal(drawing.y, right.y):
        return None
    if drawing.numbered:
        # On a numeric axis, labels such as "1k" or "10%" say less than the positions under them.
        is_numeric = not drawing.along.categories and drawing.kind != "bars"
        return match if is_numeric and positions.same_coordinates(drawing.x, right.x) else None
    if positions.stand_in_for(drawing.x, right.x):
        return Match(match.axes, match.points, turned=match.turned, by_position=True)
    if positions.are_dates(wanted.along) and (drawing.names or np.abs(drawing.x - right.x).max() < _FOURTEEN_HOURS):
        return undecided("The values are right, but their dates are written in another way, or in another time zone.")
    return None


def _by_name(drawing: Drawing) -> tuple[list[str], Array]:
    pairs = sorted(zip(map(positions.plain_name, drawing.names), drawing.y, strict=True))
    return [name for name, _ in pairs], np.array([value for _, value in pairs])


def _same_positions(drawing: Drawing, wanted: Drawing) -> bool:
    x, right = drawing.x, wanted.x
    if positions.same_coordinates(x, right):
        return True
    own_dates, right_dates = positions.are_dates(drawing.along), positions.are_dates(wanted.along)
    if own_dates and right_dates:
        return positions.same_periods(x, right)
    if right_dates:
        return positions.are_years_of(right, x)
    if equal(x, right) or (own_dates and positions.are_years_of(x, right)):
        return True
    # Bars stand a little to one side when they share a position with others.
    shift = x - right
    beside = len(x) > 1 and abs(shift[0]) <= np.diff(right).min() / 2
    return "bars" in (drawing.kind, wanted.kind) and beside and positions.same_coordinates(x - shift[0], right)


def _compare_with_other_names(drawing: Drawing, wanted: Drawing, match: Match) -> Match | Finding | None:
    """Compare with values that stand over words, where the student's have other labels or none."""
    if not equal(np.sort(drawing.y), np.sort(wanted.y)):
        return None
    if drawing.names:
        paired = [_index_of(name, wanted.names) for name in drawing.names]
        known = [(own, right) for own, right in enumerate(paired) if right is not None]
        if not equal([drawing.y[own] for own, _ in known], [wanted.y[right] for _, right in known]):
            return None
        if len({right for _, right in known}) == len(wanted.names):
            return match
        return undecided("The values are right, but their labels are not those of the solution.")
    if wanted.kind != "bars" and not wanted.along.categories and positions.same_coordinates(drawing.x, wanted.x):
        return match if equal(drawing.y, wanted.y) else None
    may_be_named = drawing.axes.texts or any(not each.label.startswith("_") for each in drawing.axes.series)
    if may_be_named or drawing.along.ticks or drawing.x[0] >= 1:
        return undecided("The values are right, but the axis does not name each of them.")
    message = f"The values stand over numbers, and not over their names, such as {quoted(wanted.names[0])}."
    return wrong(message, advice="Label each position along the axis.", cause="unnamed")


def _index_of(name: str, names: Sequence[str]) -> int | None:
    """Return the place of the one label that is the same, or failing that, of which it is a shorter or longer form."""
    same = [index for index, each in enumerate(names) if positions.plain_name(each) == positions.plain_name(name)]
    like = same or [index for index, each in enumerate(names) if positions.is_same_name(name, each)]
    return like[0] if len(like) == 1 else None


def _fault_in(
    match: Match, drawing: Drawing, wanted: Drawing, drawings: Sequence[Drawing], beside: Sequence[Drawing]
) -> Finding | None:
    """Return what is wrong with a drawing although it has the right points."""
    same_panel = [each for each in drawings if each.axes is drawing.axes]
    if fault := _order_fault(drawing, wanted) or _legend_fault(drawing, wanted, beside):
        return fault
    if _is_covered(drawing, same_panel) and not _is_covered(wanted, beside):
        message = "The bars are drawn on top of one another, so that some are hidden."
        return wrong(message, advice="Stack them with `bottom=`, or put them side by side.", cause="covered")
    if drawing.series.endless or wanted.series.endless:
        return None
    if (difference := compare(drawing.y, wanted.y)) and difference.doubt == Doubt.WHOLE_UNITS:
        return undecided(f"The values agree to six digits, but are off by whole units{difference.message}")
    if not match.by_position:
        return None
    if any(equal(each.y, wanted.x) for each in same_panel) and not any(equal(each.y, wanted.x) for each in beside):
        name = quoted(wanted.along.label or "x")
        message = f"{name} is drawn as a second curve, and not along the horizontal axis."
        return wrong(message, advice=_GIVE_BOTH, cause="two curves")
    right = (wanted.numbered or wanted).x
    is_marked = drawing.along.ticks or drawing.along.categories
    # A reader would take such positions for the values, as 0 to 5 for 1 to 6.
    if not is_marked and len(right) <= _FEW and right[0] <= drawing.x[-1] and drawing.x[0] <= right[-1]:
        return undecided(f"The curve starts at {drawing.x[0]:g}, and not at {right[0]:g}.", advice=_GIVE_BOTH)
    return None


def _order_fault(drawing: Drawing, wanted: Drawing) -> Finding | None:
    if not doubles_back(wanted):
        if doubles_back(drawing) and not wanted.series.endless:
            message = "The points are right, but the line joins them out of order."
            return wrong(message, advice="Plot them from left to right.", cause="out of order")
        return None
    own, right = coordinates(drawing.series), coordinates(wanted.series)
    if drawing.kind != "line" or own.shape != right.shape or equal(own, right) or equal(own[:, ::-1], right):
        return None
    if not equal(drawing.y, wanted.y):  # It is the same path through other points.
        return None
    return undecided("The points are right, but the line joins them in another order than the solution's.")


def _legend_fault(drawing: Drawing, wanted: Drawing, beside: Sequence[Drawing]) -> Finding | None:
    """Return the finding for a series that bears the name of another."""
    name = positions.telling_name(drawing.legend)
    if not name or not wanted.legend or name == positions.plain_name(wanted.legend):
        return None
    namesakes = [each for each in beside if positions.plain_name(each.legend) == name]
    if not namesakes or any(shows_same_data(drawing, each) for each in namesakes):
        return None
    return swapped_legend(drawing.legend, wanted.legend)


def _is_covered(bars: Drawing, drawings: Sequence[Drawing]) -> bool:
    """Tell whether other bars start at the same places."""
    return bars.kind == "bars" and any(
        other.kind == "bars"
        and other.series is not bars.series
        and other.series.bases == bars.series.bases
        and len(other.series.x) == len(bars.series.x) > 1
        and np.array_equal(other.x, bars.x)
        and not np.array_equal(other.y, bars.y)
        and (other.y * bars.y > 0).any()
        for other in drawings
    )


def _in_other_groups(wanted: Drawing, drawings: Sequence[Drawing], beside: Sequence[Drawing]) -> list[Match]:
    """Find the same points scattered in more or fewer calls, such as one for each colour."""
    every = joined([each for each in beside if each.kind == "points"], "points")
    groups = [each for each in drawings if each.series.marked and lies_within(each, every)]
    matches = []
    for axes in {id(group.axes): group.axes for group in groups}.values():
        if lies_within(wanted, joined([group for group in groups if group.axes is axes], "points")):
            matches.append(Match(axes, wanted.points))
    return matches
