"""Look up how each point of the reference's scatters is shown: in which colour and size, and by which series."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from .curves import shows_same_data
from .drawings import Drawing, coordinates, index_in


class Dot(NamedTuple):
    """How one point is shown."""

    colour: int
    amount: float | None
    """The value from which its colour was chosen, if that is on record."""
    size: float
    """Its area, or 0 if that is not on record."""
    drawing: Drawing


Dots = Mapping[int, Dot]
"""How each of the reference's points is shown, by its index."""


def has_colours(drawing: Drawing) -> bool:
    """Octave's figures have none on record."""
    return len(drawing.series.colours) in (1, len(drawing.series.x))


def dots_at(points: Drawing, drawings: Sequence[Drawing]) -> Iterator[tuple[int, Dot]]:
    """Yield the index of each of `points` that the drawings show, and how they do. The last lies on top."""
    for drawing in drawings:
        count = len(drawing.series.x)
        colours = np.broadcast_to(drawing.series.colours, count).tolist()
        amounts = drawing.series.amounts or [None] * count
        sizes = np.resize(drawing.series.sizes, count).tolist()
        for index, colour, amount, size in zip(_indices(points, drawing), colours, amounts, sizes, strict=True):
            if index >= 0:
                yield index, Dot(colour, amount, size, drawing)


def _indices(points: Drawing, drawing: Drawing) -> list[int]:
    """Return the index among `points` of each point of its series, or -1."""
    x, y = coordinates(drawing.series)
    indices = index_in(points, x, y)
    # The same points have other coordinates if they are rounded, or stand over labels in another order.
    if (indices < 0).any() and len(x) == len(points.x) and shows_same_data(drawing, points):
        indices[np.lexsort((x, y))] = np.lexsort((points.x, points.y))
    return list(indices.tolist())


def lone_dots(points: Drawing, drawings: Sequence[Drawing]) -> Dots:
    """Leave out the points that share a place, since it is chance which of them lies on top."""
    dots = list(dots_at(points, drawings))
    counts = Counter(index for index, _ in dots)
    return {index: dot for index, dot in dots if counts[index] == 1}


def are_mostly_unique(values: Sequence[Hashable]) -> bool:
    return 2 * list(Counter(values).values()).count(1) > len(values)
