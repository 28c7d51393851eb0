"""Say how the student's drawings differ from one of the reference's that is not among them."""

from collections.abc import Sequence

import numpy as np

from grader.compare.number_differences import spell_pair
from grader.compare.numbers import agree, equal
from grader.finding import Finding, quoted
from grader.observation import Axes

from . import positions
from .axis_labels import are_swapped
from .curves import shows_same_data
from .drawings import Drawing, drawings_in, is_guide
from .endless_lines import heights, is_line
from .match import only_one_is_polar, undecided, wrong
from .resampled import is_sampled, is_straight

_MOST_OF_THE_RANGE = 0.75
_NOUNS = {
    "points": "scatter",
    "bars": "series of bars",
    "edge": "band or set of error bars",
    "shading": "filled area",
    "layer": "filled area",
    "guide": "line",
}


def explain_missing(wanted: Drawing, spare: Sequence[Drawing], panels: Sequence[Axes], alone: bool) -> Finding:
    """Return the finding for it. `spare` are the drawings that show nothing else that the reference has.

    It is `alone` if the reference shows nothing else.
    """
    if finding := _unseen(wanted, panels) or _other_form(wanted, spare):
        return finding
    noun = _NOUNS.get(wanted.kind, "curve")
    name = f"the {noun} {quoted(wanted.legend)}" if wanted.legend and not alone else f"the {noun}"
    if message := _gap_to_endless(wanted, spare, name):
        return wrong(message)
    if wanted.series.endless:
        start, end = _spell_point(wanted, 0), _spell_point(wanted, -1)
        return wrong(f"The figure lacks {name} through {start} and {end}.")
    comparable = [each for each in spare if (each.kind == "edge") == (wanted.kind == "edge") and each.kind != "guide"]
    if wanted.level and wanted.legend and not alone:
        return wrong(f"The figure lacks {name}, at {wanted.level[0]} = {wanted.level[1]:.6g}.")
    if not comparable and not alone:
        start = _spell_point(wanted, 0)
        return wrong(f"The figure lacks {name} that starts at {start}.", advice="Draw every series that is asked for.")
    closest = min(comparable, key=lambda each: _distance(each, wanted), default=None)
    if closest and closest.axes.y.categories and not closest.turned and not wanted.axes.y.categories:
        message = "The values on the vertical axis are text, so they are spaced in the order met and not by size."
        return wrong(message, advice="Convert them to numbers before plotting.", cause="text axis")
    if closest and is_sampled(closest, wanted) and not equal(closest.x, wanted.x):
        return wrong(_widest_gap(closest, wanted, name))
    if not closest or len(closest.x) != len(wanted.x):
        count = len(closest.x) if closest else 0
        where = "" if alone else f" for {name}"
        return wrong(f"The figure shows {count} points{where}; the data has {len(wanted.x)}.")
    return wrong(_first_difference(closest, wanted, name))


def _unseen(wanted: Drawing, panels: Sequence[Axes]) -> Finding | None:
    for axes in panels:
        if any(shows_same_data(each, wanted) for each in drawings_in(axes, axes.invisible)):
            message = "The data is drawn in the colour of the background, or too faintly to be seen."
            return wrong(message, advice="Choose a colour that stands out.", cause="invisible")
    return None


def _other_form(wanted: Drawing, spare: Sequence[Drawing]) -> Finding | None:
    """Return the finding for the same data on its side, on another scale, or in a form that is not read."""
    for drawing in spare:
        same_count = len(drawing.x) == len(wanted.x)
        upright = drawing.on_its_side() if drawing.turned == wanted.turned else drawing
        if same_count and drawing.kind != "guide" and _has_same_points(upright, wanted):
            return _on_its_side(drawing, wanted)
        if drawing.axes.polar != wanted.axes.polar:
            return only_one_is_polar()
        if drawing.kind == "guide" and not drawing.level and not drawing.series.endless and is_straight(wanted):
            return undecided("A line is placed in a way that the grader cannot read, and may be the right one.")
        if same_count and _has_logarithms(drawing, wanted):
            return undecided("The figure shows the logarithms of the values, and not a logarithmic axis.")
    if wanted.kind == "bars" and _is_regrouped(wanted, spare):
        return undecided("The bars may be right, but are grouped in another way than the solution's.")
    return None


def _has_logarithms(drawing: Drawing, wanted: Drawing) -> bool:
    if not wanted.axes.y.logarithmic or (wanted.y <= 0).any():
        return False
    return any(equal(drawing.y, logarithm(wanted.y)) for logarithm in (np.log, np.log2, np.log10))


def _has_same_points(drawing: Drawing, wanted: Drawing) -> bool:
    own = drawing.numbered or drawing
    return equal(own.y, wanted.y) and (equal(own.x, wanted.x) or positions.stand_in_for(own.x, wanted.x))


def _on_its_side(drawing: Drawing, wanted: Drawing) -> Finding:
    message = f"The axes are the wrong way round: {quoted(wanted.axes.x.label or 'x')} belongs on the horizontal one."
    if are_swapped(drawing.axes, wanted.axes):
        gist = "the figure is true to its labels but lies on its side, so a person will look at it"
        return Finding(None, f"{gist.capitalize()}.", advice=message, gist=gist)
    return wrong(message, advice="`plot` takes the horizontal values first.", cause="swapped axes")


def _is_regrouped(wanted: Drawing, spare: Sequence[Drawing]) -> bool:
    """Tell whether what the reference's legend names is on the student's axis, with the same values at it."""
    name = positions.plain_name(wanted.legend)
    values = [
        value
        for bars in spare
        if bars.kind == "bars" and bars.names and set(bars.names).isdisjoint(wanted.names)
        for label, value in zip(bars.names, bars.y, strict=True)
        if not name or positions.plain_name(label) == name
    ]
    return len(spare) > 1 and bool(values) and bool(agree(np.array(values)[:, None], wanted.y).any(axis=0).all())


def _distance(drawing: Drawing, wanted: Drawing) -> tuple[bool, int, bool, float]:
    """Order drawings by how likely each is to be the student's try at the wanted one."""
    other_name = not wanted.legend or positions.plain_name(drawing.legend) != positions.plain_name(wanted.legend)
    surplus = abs(len(drawing.x) - len(wanted.x))
    gap = 0 if surplus else float(np.abs(drawing.y - wanted.y).sum())
    return other_name, surplus, drawing.kind != wanted.kind, gap


def _widest_gap(drawing: Drawing, wanted: Drawing, name: str) -> str:
    """Say where two curves differ most. Their points are not compared one by one, since those are free."""
    start, end = drawing.x[[0, -1]]
    inside = (wanted.x >= start) & (wanted.x <= end)
    if inside.mean() < _MOST_OF_THE_RANGE:
        return f"You draw {name} from {start:.6g} to {end:.6g}; expected {wanted.x[0]:.6g} to {wanted.x[-1]:.6g}."
    x, right = wanted.x[inside], wanted.y[inside]
    own = np.interp(x, drawing.x, drawing.y)
    index = np.argmax(np.abs(own - right))
    return f"At x = {x[index]:.6g}, {name} is at {own[index]:.6g}; expected {right[index]:.6g}."


def _gap_to_endless(wanted: Drawing, spare: Sequence[Drawing], name: str) -> str:
    """Say where the likeliest of the student's lines strays most, if it or the wanted one is endless."""
    lines = [each for each in spare if is_line(each) and not is_guide(each)]
    if not is_line(wanted) or not (wanted.series.endless or all(each.series.endless for each in lines)):
        return ""
    gaps = []
    for line in lines:
        if line.series.endless:
            x, own, right = wanted.x, heights(line, wanted.x), wanted.y
        else:
            x, own, right = line.x, line.y, heights(wanted, line.x)
        index = np.argmax(np.abs(own - right))
        gaps.append((abs(own[index] - right[index]), x[index], own[index], right[index]))
    if not gaps:
        return ""
    _, place, height, right_height = min(gaps)
    have, want = spell_pair(height, right_height)
    return f"At x = {positions.spell(place, wanted.along)}, {name} is at {have}; expected {want}."


def _first_difference(drawing: Drawing, wanted: Drawing, name: str) -> str:
    if drawing.names and wanted.names:
        own = {positions.plain_name(label): value for label, value in zip(drawing.names, drawing.y, strict=True)}
        for label, value in zip(wanted.names, wanted.y, strict=True):
            if positions.plain_name(label) not in own:
                return f"In {name}, nothing stands at {quoted(label)}."
            if not equal(own[positions.plain_name(label)], value):
                have, want = spell_pair(own[positions.plain_name(label)], value)
                return f"In {name}, the value at {quoted(label)} is {have}; expected {want}."
    if drawing.names and equal(drawing.y, wanted.y):
        return "The values stand over the wrong labels of the horizontal axis."
    differs = ~agree(drawing.y, wanted.y)
    if not differs.any():
        differs = drawing.x != wanted.x
    index = int(np.argmax(differs))
    have, want = _spell_point(drawing, index), _spell_point(wanted, index)
    if have == want:  # They differ only in digits that a point is not written with.
        have, want = (f"({each.x[index]:.15g}, {each.y[index]:.15g})" for each in (drawing, wanted))
    return f"Point {index + 1} of {name} is at {have}; expected {want}."


def _spell_point(drawing: Drawing, index: int) -> str:
    place = quoted(drawing.names[index]) if drawing.names else positions.spell(drawing.x[index], drawing.along)
    return f"({place}, {drawing.y[index]:.7g})"
