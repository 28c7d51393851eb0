"""Compare the amount that the sizes of a scatter's markers show, as with `s=amount`. The unit is free."""

from collections.abc import Sequence

import numpy as np

from grader.compare.numbers import Array
from grader.finding import Finding
from grader.observation import Axes

from .colour_scales import is_in_same_order, is_same_amount
from .dots import are_mostly_unique, dots_at, has_colours, lone_dots
from .drawings import Drawing, drawings_in, joined
from .match import undecided

# Among more sizes, the order of the points tells an amount. Fewer may be in the same order by chance.
_FEW = 20
# An amount may set the area of a marker or its width.
_POWERS = (1, 0.5, 2)


def size_doubt(wanted: Sequence[Drawing], panels: Sequence[Axes]) -> Finding | None:
    """Ask a person if the points of a reference's scatter differ in size, and the student's do so otherwise or not.

    The sizes may be the answer, or mere decoration.
    """
    scatters = [each for each in wanted if len(set(each.series.sizes)) > 1 and has_colours(each)]
    if not scatters:
        return None
    points = joined(scatters, "points")
    right = lone_dots(points, scatters)
    indices, sizes = list(right), np.array([dot.size for dot in right.values()])
    if len(set(sizes)) < 2 or any(_repeats(sizes, along[indices]) for along in (points.x, points.y)):
        return None
    for axes in panels:
        own = dict(dots_at(points, [each for each in drawings_in(axes) if each.series.marked and has_colours(each)]))
        if own.keys() >= right.keys() and _show_the_same(np.array([own[index].size for index in indices]), sizes):
            return None
    return undecided("The sizes of the points do not show the same amount as the solution's do.")


def _repeats(sizes: Array, along: Array) -> bool:
    """Tell whether the sizes only repeat one coordinate of the points. Any two sizes would seem to."""
    return len(sizes) > 2 and _is_same_scale(sizes, along)


def _show_the_same(own: Array, right: Array) -> bool:
    """Sizes that many points share may stand for kinds, in any order. On a scale, more must be larger."""
    kinds = len(set(right))
    if kinds <= _FEW and not are_mostly_unique(right.tolist()):
        return len(set(zip(own, right, strict=True))) == len(set(own)) == kinds
    return bool(own[right.argmax()] > own[right.argmin()]) and _is_same_scale(own, right)


def _is_same_scale(own: Array, right: Array) -> bool:
    if min(len(set(own)), len(set(right))) > _FEW and is_in_same_order(own, right):
        return True
    return any(is_same_amount(own**power, right) for power in _POWERS)
