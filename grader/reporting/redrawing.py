"""Draw a figure from its recorded data, for runs that cannot draw, as under Octave."""

import contextlib
import io
import math
import re
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.observation import Axes, Series

_MOST_AXES = 9
_MOST_SERIES = 200
_MOST_POINTS = 100_000
_DENSE = 1000
_LONGEST_TEXT = 80
_NO_GLYPH = re.compile(r"[^ -~\xa0-\u017f\u03b1-\u03c9]")  # Of which matplotlib might warn on the terminal.
_lock = threading.Lock()  # matplotlib's fonts are shared by all threads.


def redrawn(recorded: Sequence[Axes]) -> bytes | None:
    """Return a PNG of the panels, or None if the figure is too large or cannot be drawn."""
    series = [each for axes in recorded for each in axes.series]
    points = sum(len(each.x) for each in series) + sum(len(grid.values) for axes in recorded for grid in axes.grids)
    if not 0 < len(recorded) <= _MOST_AXES or len(series) > _MOST_SERIES or points > _MOST_POINTS:
        return None
    from matplotlib.figure import Figure

    columns = math.ceil(math.sqrt(len(recorded)))
    rows = math.ceil(len(recorded) / columns)
    with _lock, contextlib.suppress(ValueError, ArithmeticError):
        figure = Figure((5 + 2 * columns, 2 + 2.5 * rows))
        for number, axes in enumerate(recorded, 1):
            _draw_panel(figure.add_subplot(rows, columns, number), axes)
        figure.subplots_adjust(hspace=0.5, wspace=0.35)
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=72)
        return png.getvalue()
    return None


def _draw_panel(target: Any, axes: Axes) -> None:
    for grid in axes.grids:
        cells = np.array(grid.values, float).reshape(grid.shape)[..., 0]
        target.imshow(cells, aspect="auto", extent=(0.5, grid.columns + 0.5, grid.rows + 0.5, 0.5))
    for series in axes.series:
        _draw_series(target, series)
    texts = {target.set_title: axes.title, target.set_xlabel: axes.x.label, target.set_ylabel: axes.y.label}
    for write, text in texts.items():
        write(_NO_GLYPH.sub(" ", text[:_LONGEST_TEXT]), parse_math=False)


def _draw_series(target: Any, series: Series) -> None:
    x, y = np.array(series.x, float), np.array(series.y, float)
    if series.kind == "bars":  # As thick lines, which cost far less than rectangles.
        thickness = max(1, 150 / max(len(x), 8))
        if series.horizontal:
            target.hlines(y, 0, x, linewidth=thickness)
        else:
            target.vlines(x, 0, y, linewidth=thickness)
    elif series.kind == "points":
        target.plot(x, y, ".")
    else:
        target.plot(x, y, ".-" if series.marked else "-", linewidth=1.5 if len(x) < _DENSE else 0.5)
