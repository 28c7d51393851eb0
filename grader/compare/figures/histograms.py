"""Recognise a histogram of the same values, under any sensible bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.compare.numbers import Array, equal
from grader.finding import Finding
from grader.observation import Axes, Series

from .drawings import coordinates
from .match import Match, Outcome, swapped_legend, undecided, wrong
from .positions import names_at, numbers_named, plain_name, spell

_FEWEST_BINS = 3
_LEAST_COVERED = 0.95
# Shares of the range, and of the number of values, that are rounding error.
_ON_THE_EDGE = 1e-7
_SAME_SHARE = 1e-6


@dataclass(frozen=True, eq=False)
class Bins:
    """A series, read as a histogram."""

    axes: Axes
    series: Series
    edges: Array
    heights: Array
    turned: bool = False

    @property
    def area(self) -> float:
        return float(self.heights @ np.diff(self.edges))

    @property
    def total(self) -> int | None:
        """The number of values, if the heights are counts."""
        if (self.heights % 1).any() or equal(self.area, 1.0) or self.heights.sum() in (1, 100):
            return None
        return int(self.heights.sum())

    @cached_property
    def shares(self) -> Array:
        """The share of its values that lies below each edge."""
        is_density = (self.heights % 1).any() and not any(equal(self.heights.sum(), sum) for sum in (1.0, 100.0))
        amounts = self.heights * np.diff(self.edges) if is_density or equal(self.area, 1.0) else self.heights
        return np.concatenate([[0], np.cumsum(amounts) / amounts.sum()])

    @cached_property
    def values(self) -> Array | None:
        """The values that it counts, if they are known, and it is neither weighted nor cumulative."""
        values = np.array(self.series.counted)
        return values if len(values) and _counts(self, values) else None


def read_bins(axes: Axes, series: Series) -> Bins | None:
    """Read bars, an outline of steps, or a line through the tops of the bins. Return None if it is none of those."""
    x, y = coordinates(series)
    if series.horizontal:
        x, y = y, x
    if len(x) < 1 or series.decoration or not np.isfinite([x, y]).all():
        return None
    if series.kind == "bars" and len(series.edges) == len(x) + 1 and not _are_named_bars(axes, series):
        edges, heights = np.array(series.edges), y
    elif series.kind == "area":
        edges, heights = _under_outline(x, y)
    else:
        named = numbers_named(names_at(x, axes.y if series.horizontal else axes.x, series.kind))
        centres = x if named is None else named
        edges, heights = _around(np.sort(centres)), y[np.argsort(centres)]
    if len(edges) < 2 or (np.diff(edges) <= 0).any() or (heights < 0).any() or not heights.any():
        return None
    return Bins(axes, series, edges, heights, turned=series.horizontal)


def _are_named_bars(axes: Axes, series: Series) -> bool:
    """Tell whether its bars stand at 0, 1, 2 and on, each over a label."""
    x = coordinates(series)[1 if series.horizontal else 0]
    axis = axes.y if series.horizontal else axes.x
    return not series.counted and bool(names_at(x, axis, "bars")) and x[0] == 0


def histogram_of(axes: Axes, series: Series) -> Bins | None:
    """Return the bins of a series of the reference's, if it is a histogram and no other kind of bars or area."""
    if series.kind not in ("bars", "area") or _are_named_bars(axes, series):
        return None
    if series.kind == "bars" and not series.edges:
        return None
    bins = read_bins(axes, series)
    return bins if bins and (series.edges or len(bins.heights) >= _FEWEST_BINS) else None


def _around(centres: Array) -> Array:
    if len(centres) < 2:
        return np.empty(0)
    half = np.diff(centres).min() / 2
    return np.concatenate([[centres[0] - half], (centres[:-1] + centres[1:]) / 2, [centres[-1] + half]])


def _under_outline(x: Array, y: Array) -> tuple[Array, Array]:
    """Return the edges and heights under an outline, each of whose segments is level or upright."""
    is_level = np.diff(x) != 0
    if not is_level.any() or np.diff(y)[is_level].any():
        return np.empty(0), np.empty(0)
    edges = np.unique(x)
    bins = np.searchsorted(edges, np.minimum(x[:-1], x[1:])[is_level])
    # The outline may come back along the base, so a bin's height is that of its highest segment.
    heights = np.zeros(len(edges) - 1)
    np.maximum.at(heights, bins, y[1:][is_level])
    return edges, heights


def find_histogram(wanted: Bins, panels: Sequence[Axes]) -> tuple[Outcome, list[Bins]]:
    """Return where the student shows a histogram of the same values, or why not; and the bins of those that do."""
    drawn = [bins for axes in panels for series in axes.series if (bins := read_bins(axes, series))]
    same = [bins for bins in drawn if _has_same_values(bins, wanted)]
    faults = [_bins_fault(bins, wanted) or _legend_fault(bins, wanted) for bins in same]
    if right := [bins for bins, fault in zip(same, faults, strict=True) if not fault]:
        return [_match(bins, wanted) for bins in right], right
    if same:
        return min(filter(None, faults), key=lambda fault: fault.credit is not None), []
    return _explain(wanted, [bins for bins in drawn if bins.series.kind in ("bars", "area")]), []


def _match(bins: Bins, wanted: Bins) -> Match:
    return Match(bins.axes, tops(bins), turned=bins.turned != wanted.turned)


def tops(bins: Bins) -> Array:
    """Return the horizontal and the vertical coordinates of the tops of the bins that hold anything."""
    if bins.series.kind == "bars":
        points = coordinates(bins.series)
        return np.asarray(points[:, points[0 if bins.turned else 1] > 0])
    points = np.array([(bins.edges[:-1] + bins.edges[1:]) / 2, bins.heights])[:, bins.heights > 0]
    return points[::-1] if bins.turned else points


def _has_same_values(bins: Bins, wanted: Bins) -> bool:
    if equal(bins.edges, wanted.edges) and equal(bins.heights, wanted.heights):
        return True
    if wanted.series.counted and wanted.values is None:
        return False
    if not _is_scaled_as_histogram(bins) or not _is_scaled_as_histogram(wanted):
        return False
    if wanted.values is not None:
        return _counts(bins, wanted.values)
    if bins.total and wanted.total and bins.total != wanted.total:
        return False
    if bins.values is not None:
        return _counts(wanted, bins.values) and _covered(wanted, bins.values) >= _LEAST_COVERED
    # Automatic bins follow the values, so values that are shifted or scaled give the same heights.
    is_automatic = all(each.series.edges and (each.edges % 0.5).any() for each in (bins, wanted))
    if is_automatic and len(bins.heights) > _FEWEST_BINS and equal(bins.shares, wanted.shares):
        return equal(bins.edges, wanted.edges)
    return _could_hold(bins, wanted) and _could_hold(wanted, bins)


def _is_scaled_as_histogram(bins: Bins) -> bool:
    """Tell whether the heights are counts, shares, percentages or densities; among several, perhaps a part of those."""
    if bins.values is not None or not (bins.heights % 1).any():
        return True
    if any(equal(bins.heights.sum(), sum) for sum in (1.0, 100.0)) or equal(bins.area, 1.0):
        return True
    return sum(bool(series.edges) for series in bins.axes.series) > 1


def _below(values: Array, edges: Array) -> tuple[Array, Array]:
    """Return the fewest and the most values that lie below each edge. One on an edge may count for either side."""
    slack = _ON_THE_EDGE * np.ptp(edges)
    fewest, most = np.searchsorted(values, edges - slack), np.searchsorted(values, edges + slack)
    return fewest.astype(float), most.astype(float)


def _counts(bins: Bins, values: Array) -> bool:
    """Tell whether it counts those of these sorted values that lie in its range."""
    fewest, most = _below(values, bins.edges)
    inside = most[-1] - fewest[0]
    if not inside or bins.total not in (None, inside):
        return False
    below = fewest[0] + bins.shares * inside
    slack = _SAME_SHARE * inside
    return bool(((fewest - slack <= below) & (below <= most + slack)).all())


def _covered(bins: Bins, values: Array) -> float:
    fewest, most = _below(values, bins.edges)
    return float((most[-1] - fewest[0]) / len(values))


def _could_hold(bins: Bins, other: Bins) -> bool:
    """Tell whether the share below each of its edges lies between the other's shares at the edges on either side."""
    fewest, most = (index.astype(int) for index in _below(other.edges, bins.edges))
    last = len(other.edges) - 1
    low, high = other.shares[np.clip(fewest - 1, 0, last)], other.shares[np.clip(most, 0, last)]
    # At an edge that both have, the shares must agree; but a last bin also holds the values on its far edge.
    shared = (most > fewest) & (fewest < last)
    shared[-1] = False
    exact = other.shares[np.clip(fewest, 0, last)]
    low, high = np.where(shared, exact, low), np.where(shared, exact, high)
    return bool(((low - _SAME_SHARE <= bins.shares) & (bins.shares <= high + _SAME_SHARE)).all())


def _bins_fault(bins: Bins, wanted: Bins) -> Finding | None:
    """Return what is wrong with the bins of a histogram of the right values."""
    filled, wanted_filled = np.count_nonzero(bins.heights), np.count_nonzero(wanted.heights)
    if int(filled) < min(_FEWEST_BINS, int(wanted_filled)):
        message = "The histogram has too few bins to show the shape of the values."
        return wrong(message, advice="Use more bins, over the range of the values.", cause="few bins")
    if wanted.values is None:
        return None
    covered = _covered(bins, wanted.values) / _covered(wanted, wanted.values)
    if covered < _LEAST_COVERED:
        message = f"The bins hold only {covered:.0%} of the values."
        return wrong(message, advice="Let them cover the whole range.", cause="bins too narrow")
    if bins.heights.size > max(len(wanted.values), 10 * len(wanted.heights)):
        return undecided("The histogram has more bins than there are values.")
    return None


def _legend_fault(bins: Bins, wanted: Bins) -> Finding | None:
    own, right = bins.series.label, wanted.series.label
    others = {plain_name(series.label) for series in wanted.axes.series if series.edges} - {plain_name(right)}
    if own and right and "_" not in (own[0], right[0]) and plain_name(own) in others:
        return swapped_legend(own, right)
    return None


def _explain(wanted: Bins, drawn: Sequence[Bins]) -> Finding:
    if not drawn:
        return wrong("The figure shows no histogram.")
    if wanted.series.counted and wanted.values is None:
        if any(equal(bins.series.counted, wanted.series.counted) and bins.values is None for bins in drawn):
            return undecided("The histogram is weighted or cumulative, and its bins are not the solution's.")
        return wrong("The histogram's heights are not the solution's, which are weighted or cumulative.")
    closest = min(drawn, key=lambda bins: float(np.abs(bins.edges[[0, -1]] - wanted.edges[[0, -1]]).sum()))
    return wrong(f"The histogram is of other values: it {_describe(closest)}; the solution's {_describe(wanted)}.")


def _describe(bins: Bins) -> str:
    axis = bins.axes.y if bins.turned else bins.axes.x
    middle = spell(float(np.interp(0.5, bins.shares, bins.edges)), axis)
    counted = f"counts {bins.total:,}" if bins.total else "runs"
    return f"{counted} from {spell(bins.edges[0], axis)} to {spell(bins.edges[-1], axis)}, half below about {middle}"
