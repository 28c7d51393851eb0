"""Compare what the colours of a scatter show: groups, such as clusters, or an amount. The palette is free."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from grader.compare.numbers import Array
from grader.finding import Finding
from grader.observation import Axes

from .drawings import Drawing, coordinates, drawings_in, index_in, joined
from .match import undecided

# With more colours they show an amount, and no groups.
_MOST_GROUPS = 20
# Smaller series are marks, such as an optimum, or were drawn point by point in whichever colour came next.
_SMALLEST_SERIES = 3
_MOST_COMPARED_POINTS = 300
# Neighbours on a scale differ by under this share of what any two points do.
_NEIGHBOURLY = 0.2


def colour_doubt(wanted: Sequence[Drawing], panels: Sequence[Axes]) -> Finding | None:
    """Ask a person if the reference's points have several colours, and the student's show something else or nothing.

    The colours may be the answer, or mere decoration.
    """
    scatters = [each for each in wanted if each.kind == "points" and len(each.x) >= _SMALLEST_SERIES]
    if not scatters or not all(map(_has_colours, scatters)):
        return None
    # Beside a scatter of several colours, one of a single colour is no further group: it marks the centres, say.
    scatters = [each for each in scatters if len(set(each.series.colours)) > 1] or scatters
    points = joined(scatters, "points")
    # Which of two points at one place lies on top is chance, so those are left out.
    groups = {index: colours[0] for index, colours in _colours_at(points, scatters).items() if len(colours) == 1}
    own = [each for axes in panels for each in drawings_in(axes) if each.series.marked]
    if len(set(groups.values())) < 2 or not all(map(_has_colours, own)):
        return None
    by_panel, by_series = _groupings(points, own)
    count = len(set(groups.values()))
    # Where most points have a colour of their own, any other scale would make the same groups.
    may_be_groups = count <= max(_MOST_GROUPS, len(groups) / 2)
    if may_be_groups and any(_are_same_groups(each, groups) for each in (*by_panel, by_series)):
        return None
    if count <= _MOST_GROUPS:
        return undecided("The colours of the points do not part them into the same groups as the solution's do.")
    if _shows_same_amount(by_panel, groups, points):
        return None
    return undecided("The colours of the points do not show the same amount as the solution's do.")


def _has_colours(drawing: Drawing) -> bool:
    """Octave's figures have none on record."""
    return len(drawing.series.colours) in (1, len(drawing.series.x))


def _colours_at(points: Drawing, drawings: Sequence[Drawing]) -> dict[int, list[int]]:
    """Return, by the index of each of `points`, the colours in which the drawings show it. The last lies on top."""
    found: dict[int, list[int]] = {}
    for drawing in drawings:
        x, y = coordinates(drawing.series)
        colours = np.broadcast_to(drawing.series.colours, x.shape)
        for index, colour in zip(index_in(points, x, y).tolist(), colours.tolist(), strict=True):
            if index >= 0:
                found.setdefault(index, []).append(colour)
    return found


def _groupings(points: Drawing, drawings: Sequence[Drawing]) -> tuple[list[dict[int, int]], Mapping[int, Hashable]]:
    """Return the ways to read groups: by the colours of each panel, and by series, as markers or panels part them."""
    by_panel: dict[int, dict[int, int]] = {}
    by_series: dict[int, tuple[int, int]] = {}
    for number, drawing in enumerate(drawings):
        for index, colours in _colours_at(points, [drawing]).items():
            by_panel.setdefault(id(drawing.axes), {})[index] = colours[-1]
            by_series[index] = number, colours[-1]
    return list(by_panel.values()), by_series


def _are_same_groups(own: Mapping[int, Hashable], wanted: Mapping[int, int]) -> bool:
    pairs = {(own.get(index), colour) for index, colour in wanted.items()}
    own_groups = {group for group, _ in pairs}
    return None not in own_groups and len(pairs) == len(own_groups) == len(set(wanted.values()))


def _shows_same_amount(panels: Sequence[Mapping[int, int]], wanted: Mapping[int, int], points: Drawing) -> bool:
    """Tell whether a panel's colours follow the reference's scale. One that only repeats x or y is not asked for."""
    indices = list(wanted)[:: 1 + len(wanted) // _MOST_COMPARED_POINTS]
    scale = _channels([wanted[index] for index in indices])
    if any(_follows(scale, along[indices, None]) for along in (points.x, points.y)):
        return True
    shown = [own for own in panels if all(index in own for index in indices)]
    return any(_follows(_channels([own[index] for index in indices]), scale) for own in shown)


def _channels(colours: Sequence[int]) -> Array:
    """Return a row of red, green and blue for each colour."""
    return np.array([(colour >> 16, colour >> 8 & 255, colour & 255) for colour in colours], dtype=float)


def _follows(colours: Array, scale: Array) -> bool:
    """Tell whether points that are neighbours on a scale have like colours. Each has a row for each point."""
    on_scale, in_colour = (np.abs(each[:, None] - each).sum(axis=2) for each in (scale, colours))
    np.fill_diagonal(on_scale, np.inf)
    from_neighbour = in_colour[np.arange(len(colours)), on_scale.argmin(axis=1)]
    return bool(from_neighbour.mean() < _NEIGHBOURLY * in_colour.mean())
