"""Read the series of a panel as curves from left to right, whichever way they were drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from grader.compare.numbers import UNROUNDED, Array, agree, equal
from grader.observation import Axes, Axis, Series

from .positions import names_at, numbers_named

# An error bar of seaborn's, with its caps and the gaps between them.
_LONGEST_TICK_MARK = 8


@dataclass(frozen=True, eq=False)
class Drawing:
    """Values over positions, sorted by position and without gaps."""

    axes: Axes
    series: Series
    kind: str
    """That of the series; but an area is a "shading" up from a base, a "layer" of a stack, or the "edge" of a band."""
    x: Array
    y: Array
    turned: bool = False
    """Its positions lie along the vertical axis."""

    @classmethod
    def of(cls, axes: Axes, series: Series, kind: str, x: Array, y: Array, turned: bool = False) -> "Drawing":
        known = np.isfinite(x) & np.isfinite(y)
        order = np.lexsort((y[known], x[known]))
        return cls(axes, series, kind, x[known][order], y[known][order], turned)

    @property
    def along(self) -> Axis:
        """The axis of its positions."""
        return self.axes.y if self.turned else self.axes.x

    @property
    def points(self) -> Array:
        """Its horizontal and its vertical coordinates."""
        return np.array([self.y, self.x] if self.turned else [self.x, self.y])

    @property
    def legend(self) -> str:
        return "" if self.series.label.startswith("_") else self.series.label

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The label of each position, if each has one."""
        return names_at(self.x, self.along, self.kind)

    @cached_property
    def numbered(self) -> "Drawing | None":
        """The same over the numbers or dates that its labels spell, if they all do."""
        numbers = numbers_named(self.names)
        if numbers is None:
            return None
        return Drawing.of(self.axes, self.series, self.kind, numbers, self.y, self.turned)

    @property
    def level(self) -> tuple[str, float] | None:
        """The axis and the value that a level or upright line marks."""
        if self.kind in ("points", "bars") or len(self.x) < 2:
            return None
        if np.ptp(self.y) == 0:
            return "y", float(self.y[0])
        if np.ptp(self.x) == 0:
            return "x", float(self.x[0])
        return None

    def on_its_side(self) -> "Drawing":
        """Return the same points, with the other axis taken for that of the positions."""
        return Drawing.of(self.axes, self.series, self.kind, self.y, self.x, not self.turned)

    def scaled(self, factor: float) -> "Drawing":
        """Return the same line, so many times as high."""
        heights = tuple(None if value is None else value * factor for value in self.series.y)
        return replace(self, series=msgspec.structs.replace(self.series, y=heights), y=self.y * factor)

    def without_zeros(self) -> "Drawing":
        return replace(self, x=self.x[self.y != 0], y=self.y[self.y != 0])


def coordinates(series: Series) -> Array:
    """Return its x and its y coordinates in the order of drawing, with NaN for a gap."""
    return np.array([series.x, series.y], dtype=float)


def drawings_in(axes: Axes, series: Sequence[Series] | None = None) -> list[Drawing]:
    """Return a drawing for each of a panel's series that shows data, and two for a band."""
    drawings: list[Drawing] = []
    for each in axes.series if series is None else series:
        x, y = coordinates(each)
        if each.decoration or each.kind == "note" or not (np.isfinite(x) & np.isfinite(y)).any():
            continue
        if each.kind == "line" and len(x) == 1 and not each.marked:  # A line through one point leaves no mark.
            continue
        if each.kind == "area" and len(x) > 2:
            drawings += _areas(axes, each, below=drawings)
        elif each.horizontal:
            drawings.append(Drawing.of(axes, each, each.kind, y, x, turned=True))
        else:
            drawings.append(Drawing.of(axes, each, each.kind, x, y))
    return drawings


def is_guide(drawing: Drawing) -> bool:
    """Tell whether it is a ruled line or a mark, such as an average or a diagonal, and no series of values."""
    is_diagonal = len(drawing.x) == 2 and bool((drawing.x == drawing.y).all())
    if drawing.kind == "guide":
        return is_diagonal or not drawing.series.endless
    if drawing.kind == "line" and is_diagonal:
        return True
    if drawing.level:
        return len(drawing.x) == 2 or drawing.kind != "line"
    x, y = coordinates(drawing.series)
    if drawing.kind != "line" or len(x) > _LONGEST_TICK_MARK or drawing.series.marked or not np.isnan(x).any():
        return False
    return not np.nan_to_num(np.diff(x) * np.diff(y)).any()


def _areas(axes: Axes, series: Series, below: Sequence[Drawing]) -> Iterator[Drawing]:
    """Read an outline, which runs along its top and back along its bottom, or a row of stems or error bars."""
    x, y = coordinates(series)
    turned = series.horizontal or (len(x) % 2 == 0 and bool((y[::2] == y[1::2]).all()))
    outline = Drawing.of(axes, series, "area", *((y, x) if turned else (x, y)), turned)
    positions, starts = np.unique(outline.x, return_index=True)
    bottom, top = np.minimum.reduceat(outline.y, starts), np.maximum.reduceat(outline.y, starts)
    for base in (0, bottom[0], top[0]):
        if ((bottom == base) | (top == base)).all():
            yield Drawing(axes, series, "shading", positions, np.where(bottom == base, top, bottom), turned)
            return
    layers = [each.y for each in below if each.kind in ("shading", "layer") and len(each.y) == len(top)]
    if layers and equal(bottom, np.sum(layers, axis=0), UNROUNDED):
        yield Drawing(axes, series, "layer", positions, top - bottom, turned)
    else:
        yield Drawing(axes, series, "edge", positions, bottom, turned)
        yield Drawing(axes, series, "edge", positions, top, turned)


def joined(parts: Sequence[Drawing], kind: str) -> Drawing:
    """Return one drawing of all their points, each once."""
    x, y = np.unique(np.concatenate([[part.x, part.y] for part in parts], axis=1), axis=1)
    series = Series("bars" if kind == "bars" else "points", (), ())
    return Drawing(parts[0].axes, series, kind, x, y, parts[0].turned)


def joined_bars(drawings: Sequence[Drawing]) -> Drawing | None:
    """Return the bars as one series, if they were drawn in several calls, as for colours, but share no label."""
    bars = [each for each in drawings if each.kind == "bars"]
    if len(bars) < 2 or any(each.series.bases or each.turned != bars[0].turned for each in bars):
        return None
    whole = joined([each.without_zeros() for each in bars], "bars")
    one_each = all(len(each.x) == 1 for each in bars)
    if len(whole.x) and (whole.names or one_each) and len(set(whole.x)) == len(whole.x):
        return whole
    return None


def pieced_together(drawings: Sequence[Drawing]) -> list[Drawing]:
    """Return what was drawn point by point, piece by piece or bar by bar, as a whole."""
    wholes = []
    pieces = [each for each in drawings if len(each.x) <= 2 and each.kind in ("line", "points")]
    if len(pieces) > 1:
        wholes.append(joined(pieces, "points"))
        strands = _strands(pieces)
        if len(strands) > 1:
            wholes += [joined(strand, "points") for strand in strands if len(strand) > 1]
    if bars := joined_bars(drawings):
        wholes.append(bars)
    return wholes


def _strands(pieces: Sequence[Drawing]) -> list[list[Drawing]]:
    """Share out the pieces of several curves. The second piece that starts at a position is of the second curve."""
    strands: dict[int, list[Drawing]] = {}
    started: Counter[float] = Counter()
    for piece in pieces:
        if len(piece.x):
            strands.setdefault(started[piece.x[0]], []).append(piece)
            started[piece.x[0]] += 1
    return list(strands.values())


def lies_within(part: Drawing, whole: Drawing) -> bool:
    """Tell whether each of its points is one of the other's."""
    return len(whole.x) > 0 and bool((index_in(whole, part.x, part.y) >= 0).all())


def index_in(whole: Drawing, x: Array, y: Array) -> NDArray[np.intp]:
    """Return where each of these points stands among those of a drawing that has some, or -1."""
    # Sorted along a slanted direction, equal points are neighbours even where many share an x.
    slant = np.pi * (np.ptp(whole.x) or 1) / (np.ptp(whole.y) or 1)
    keys = whole.x + slant * whole.y
    order = np.argsort(keys)
    after = np.searchsorted(keys[order], x + slant * y)
    nearest = order[np.clip([after - 1, after], 0, len(order) - 1)]
    same = agree(x, whole.x[nearest], UNROUNDED) & agree(y, whole.y[nearest], UNROUNDED)
    return np.select(list(same), list(nearest), default=-1)
