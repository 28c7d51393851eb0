"""Read the amounts that the colours of points stand for, and tell whether two sets of points show the same one."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from grader.compare.numbers import Array
from grader.sandbox.recorders.figure_data import packed

# A colour map with no more colours than this is a palette of names, and no scale.
_LARGEST_PALETTE = 20
# A share of the range. A colour map has 256 steps, and an amount may be rounded.
_SAME = 0.015
# Neighbours on a scale differ by under this share of what any two points do.
_NEIGHBOURLY = 0.2


def places_on_scales(colours: Sequence[int]) -> list[Array]:
    """Return where the colours lie along each of matplotlib's continuous colour maps that has them all."""
    scales = [each for each in _colour_maps() if len(each) > _LARGEST_PALETTE and each.keys() >= set(colours)]
    return [np.array([scale[colour] for colour in colours], dtype=float) for scale in scales]


def are_from_palette(colours: Sequence[int]) -> bool:
    """Tell whether the colours are all of a map that is made for telling things apart, such as `tab10`."""
    return any(len(each) <= _LARGEST_PALETTE and each.keys() >= set(colours) for each in _colour_maps())


@cache
def _colour_maps() -> list[dict[int, int]]:
    """Return, for each colour map, the place of each of its colours."""
    from matplotlib import colormaps

    maps = []
    for colour_map in colormaps.values():
        colours = packed(colour_map(np.arange(colour_map.N)))
        maps.append({colour: place for place, colour in enumerate(colours)})
    return maps


def is_same_amount(own: Array, right: Array) -> bool:
    """Tell whether two amounts differ only by their unit and direction, or one is on a logarithmic scale."""
    if _is_linear(own, right):
        return True
    return any((one > 0).all() and _is_linear(np.log(one), other) for one, other in ((own, right), (right, own)))


def _is_linear(own: Array, right: Array) -> bool:
    if not (0 < np.ptp(own) < np.inf and 0 < np.ptp(right) < np.inf):
        return False
    own, right = ((each - each.min()) / np.ptp(each) for each in (own, right))
    return any(np.abs(each - right).max() <= _SAME for each in (own, 1 - own))


def is_in_same_order(own: Array, right: Array) -> bool:
    """Tell whether one amount never falls as the other rises, or never rises."""
    return any((np.diff(each[np.lexsort((each, right))]) >= -_SAME * np.ptp(own)).all() for each in (own, -own))


def channels(colours: Sequence[int]) -> Array:
    """Return a row of red, green and blue for each colour."""
    return np.array([(colour >> 16, colour >> 8 & 255, colour & 255) for colour in colours], dtype=float)


def follows(colours: Array, scale: Array) -> bool:
    """Tell whether points that are neighbours on a scale have like colours. Each has a row for each of many points."""
    on_scale, in_colour = (np.abs(each[:, None] - each).sum(axis=2) for each in (scale, colours))
    np.fill_diagonal(on_scale, np.inf)
    from_neighbour = in_colour[np.arange(len(colours)), on_scale.argmin(axis=1)]
    return bool(from_neighbour.mean() < _NEIGHBOURLY * in_colour.mean())
