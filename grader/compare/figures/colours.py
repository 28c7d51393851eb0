"""Compare how colours part a scatter into groups, such as clusters. Which colour a group has is free."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from grader.finding import Finding
from grader.observation import Axes

from .drawings import Drawing, coordinates, drawings_in, index_in, joined
from .match import undecided

# With more colours they show an amount, and no groups.
_MOST_GROUPS = 20
# Smaller series are marks, such as an optimum, or were drawn point by point in whichever colour came next.
_SMALLEST_SERIES = 3


def colour_doubt(wanted: Sequence[Drawing], panels: Sequence[Axes]) -> Finding | None:
    """Ask a person if the reference's points are coloured in groups, and the student's in other groups or in none.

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
    if not 1 < len(set(groups.values())) <= _MOST_GROUPS:
        return None
    own = [each for axes in panels for each in drawings_in(axes) if each.series.marked]
    if not all(map(_has_colours, own)) or any(_are_same_groups(each, groups) for each in _groupings(points, own)):
        return None
    return undecided("The colours of the points do not part them into the same groups as the solution's do.")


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


def _groupings(points: Drawing, drawings: Sequence[Drawing]) -> list[Mapping[int, Hashable]]:
    """Return the ways to read groups: by the colours of each panel, and by series, as markers or panels part them."""
    by_panel: dict[int, dict[int, int]] = {}
    by_series: dict[int, tuple[int, int]] = {}
    for number, drawing in enumerate(drawings):
        for index, colours in _colours_at(points, [drawing]).items():
            by_panel.setdefault(id(drawing.axes), {})[index] = colours[-1]
            by_series[index] = number, colours[-1]
    return [*by_panel.values(), by_series]


def _are_same_groups(own: Mapping[int, Hashable], wanted: Mapping[int, int]) -> bool:
    pairs = {(own.get(index), colour) for index, colour in wanted.items()}
    own_groups = {group for group, _ in pairs}
    return None not in own_groups and len(pairs) == len(own_groups) == len(set(wanted.values()))
