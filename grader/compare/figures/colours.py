"""Compare what the colours of a scatter show: groups, such as clusters, or an amount. The palette is free."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from grader.compare.numbers import Array
from grader.finding import Finding
from grader.observation import Axes

from .colour_scales import are_from_palette, channels, follows, is_in_same_order, is_same_amount, places_on_scales
from .dots import Dot, Dots, are_mostly_unique, dots_at, has_colours, lone_dots
from .drawings import Drawing, drawings_in, joined
from .match import undecided

# With more colours they show an amount, and no groups.
_MOST_GROUPS = 20
# Smaller series are marks, such as an optimum, or were drawn point by point in whichever colour came next.
_SMALLEST_SERIES = 3
_MOST_COMPARED_POINTS = 300


def colour_doubt(wanted: Sequence[Drawing], panels: Sequence[Axes]) -> Finding | None:
    """Ask a person if the reference's points have several colours, and the student's show something else or nothing.

    The colours may be the answer, or mere decoration.
    """
    scatters = [each for each in wanted if each.kind == "points" and len(each.x) >= _SMALLEST_SERIES]
    if not scatters or not all(map(has_colours, scatters)):
        return None
    scatters = _without_marks(scatters)
    points = joined(scatters, "points")
    right = lone_dots(points, scatters)
    colours = _colours(right.values())
    own = [each for axes in panels for each in drawings_in(axes) if each.series.marked]
    if len(set(colours)) < 2 or not all(map(has_colours, own)):
        return None
    by_panel = [dict(dots_at(points, [each for each in own if each.axes is axes])) for axes in panels]
    is_scale = _is_scale(list(right.values()))
    # Where most points have a colour of their own, any other scale would make the same groups.
    if not (is_scale and are_mostly_unique(colours)) and _shows_same_groups(by_panel, right):
        return None
    if not is_scale:
        return undecided("The colours of the points do not part them into the same groups as the solution's do.")
    if _shows_same_amount(by_panel, right, points):
        return None
    return undecided("The colours of the points do not show the same amount as the solution's do.")


def _without_marks(scatters: list[Drawing]) -> list[Drawing]:
    """Leave out what only marks something among coloured points, such as the centres of clusters.

    That is a scatter with at most one point for each colour of the rest, or of one colour beside one of several.
    """
    shared = [each for each in scatters if len(set(each.series.colours)) < len(each.x)]
    groups = len({colour for each in shared for colour in each.series.colours})
    scatters = [each for each in scatters if each in shared or len(each.x) > groups]
    return [each for each in scatters if len(set(each.series.colours)) > 1] or scatters


def _colours(dots: Iterable[Dot]) -> list[int]:
    return [dot.colour for dot in dots]


def _is_scale(dots: Sequence[Dot]) -> bool:
    """Tell whether the colours show an amount: they are many, or most points have their own place on a scale."""
    colours = _colours(dots)
    if len(set(colours)) > _MOST_GROUPS:
        return True
    amounts = _recorded_amounts(dots)
    if amounts is None:
        places = places_on_scales(colours)
        return are_mostly_unique(colours) and bool(places) and not any(map(_are_evenly_spread, places))
    return are_mostly_unique(amounts.tolist()) and not are_from_palette(colours) and not _only_count(amounts)


def _are_evenly_spread(places: Array) -> bool:
    """Tell whether colours were picked from a map at equal steps, which only keeps them apart."""
    return bool(np.ptp(np.diff(np.unique(places))) <= 1)


def _only_count(amounts: Array) -> bool:
    """Tell whether the amounts only number the points, as those of `c=range(n)` do."""
    different = np.unique(amounts)
    return different[0] in (0, 1) and bool((np.diff(different) == 1).all())


def _recorded_amounts(dots: Sequence[Dot]) -> Array | None:
    """Return the amounts, if all are on record and of one scatter. Each further scatter has a scale of its own."""
    if any(dot.amount is None or dot.drawing is not dots[0].drawing for dot in dots):
        return None
    return np.array([dot.amount for dot in dots], dtype=float)


def _possible_amounts(dots: Sequence[Dot]) -> list[Array]:
    """Return the amounts that are on record, or else each that the colours may stand for."""
    amounts = _recorded_amounts(dots)
    return places_on_scales(_colours(dots)) if amounts is None else [amounts]


def _shows_same_groups(panels: Sequence[Dots], wanted: Dots) -> bool:
    """Tell whether the groups are told apart by the colours of a panel, or by series, as markers or panels do it."""
    by_colour = [{index: dot.colour for index, dot in dots.items()} for dots in panels]
    by_series = {index: (dot.drawing, dot.colour) for dots in panels for index, dot in dots.items()}
    return _are_same_groups(by_series, wanted) or any(_are_same_groups(each, wanted) for each in by_colour)


def _are_same_groups(own: Mapping[int, Hashable], wanted: Dots) -> bool:
    pairs = {(own.get(index), dot.colour) for index, dot in wanted.items()}
    own_groups = {group for group, _ in pairs}
    return None not in own_groups and len(pairs) == len(own_groups) == len(set(_colours(wanted.values())))


def _shows_same_amount(panels: Sequence[Dots], wanted: Dots, points: Drawing) -> bool:
    """Tell whether a panel's colours follow the reference's scale. One that only repeats x or y is not asked for."""
    indices = list(wanted)[:: 1 + len(wanted) // _MOST_COMPARED_POINTS]
    right = [wanted[index] for index in indices]
    are_many = len(set(_colours(wanted.values()))) > _MOST_GROUPS
    if any(_repeats(right, along[indices], are_many) for along in (points.x, points.y)):
        return True
    shown = [[own[index] for index in indices] for own in panels if all(index in own for index in indices)]
    return any(_is_same_scale(own, right, are_many) for own in shown if len(set(_colours(own))) > 1)


def _repeats(dots: Sequence[Dot], along: Array, are_many: bool) -> bool:
    """Tell whether the colours only repeat one coordinate of the points."""
    if are_many:
        return follows(channels(_colours(dots)), along[:, None])
    return any(is_same_amount(amounts, along) for amounts in _possible_amounts(dots))


def _is_same_scale(own: Sequence[Dot], right: Sequence[Dot], are_many: bool) -> bool:
    """Among many colours the order of the points tells an amount. A few may be in the same order by chance."""
    if are_many:
        own_amounts, right_amounts = _recorded_amounts(own), _recorded_amounts(right)
        if own_amounts is not None and right_amounts is not None:
            return is_in_same_order(own_amounts, right_amounts)
        if follows(channels(_colours(own)), channels(_colours(right))):
            return True
    return any(is_same_amount(one, other) for one in _possible_amounts(own) for other in _possible_amounts(right))
