"""Read a histogram, drawn as bars or as an outline, and tell which values it counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grader.compare.figures.histograms import read_bins
from grader.observation import Axes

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
    found = (read_bins(axes, series) for series in axes.series if series.kind in ("bars", "area"))
    return [Histogram(bins.edges, bins.heights) for bins in found if bins and len(bins.heights) > 1]
