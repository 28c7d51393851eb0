"""Read a histogram, drawn as bars or as an outline, and tell which values it counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grader.observation import Axes, Series

# The share of all values that may lie in other bins than the histogram has them in.
_MISPLACED = 0.005


@dataclass(frozen=True)
class Histogram:
    """A drawn histogram: the edges of its bins, and the height between each two."""

    edges: np.ndarray
    heights: np.ndarray

    def counts(self, values: ArrayLike) -> bool:
        """Tell whether it is a histogram of these values, as counts or densities. Over half must lie in its range."""
        values = np.ravel(values)
        # The outer edges are the extreme values, but for rounding.
        slack = 1e-9 * (self.edges[-1] - self.edges[0])
        counts, _ = np.histogram(values, [self.edges[0] - slack, *self.edges[1:-1], self.edges[-1] + slack])
        if counts.sum() <= len(values) / 2 or self.heights.sum() <= 0:
            return False
        differences = np.abs(counts / counts.sum() - self.heights / self.heights.sum())
        return bool(differences.sum() / 2 < _MISPLACED)


def histograms_in(axes: Axes) -> list[Histogram]:
    """Return the series of one plot that can be read as histograms."""
    found = map(_as_histogram, axes.series)
    return [histogram for histogram in found if histogram]


def _as_histogram(series: Series) -> Histogram | None:
    x, y = np.array([series.x, series.y], dtype=float)
    if len(x) < 2 or not np.isfinite([x, y]).all():
        return None
    if series.kind == "bars":
        return _from_bars(x, y)
    if series.kind == "area":
        return _from_outline(x, y)
    return None


def _from_bars(centres: np.ndarray, heights: np.ndarray) -> Histogram | None:
    if not (np.diff(centres) > 0).all():
        return None
    half_width = (centres[1] - centres[0]) / 2
    inner_edges = (centres[:-1] + centres[1:]) / 2
    return Histogram(np.array([centres[0] - half_width, *inner_edges, centres[-1] + half_width]), heights)


def _from_outline(x: np.ndarray, y: np.ndarray) -> Histogram | None:
    """Read an outline of steps, each of whose segments is level or upright."""
    is_level = np.diff(x) != 0
    if not is_level.any() or np.diff(y)[is_level].any():
        return None
    edges = np.unique(x)
    bins = np.searchsorted(edges, np.minimum(x[:-1], x[1:])[is_level])
    # The outline may come back along the base, so a bin's height is that of its highest segment.
    heights = np.zeros(len(edges) - 1)
    np.maximum.at(heights, bins, y[1:][is_level])
    return Histogram(edges, heights)
