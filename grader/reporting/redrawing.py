"""Draw a figure from its recorded data, for runs that cannot draw, as under Octave."""

import contextlib
import io
import math
import re
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.observation import Axes, Axis, Series

_MOST_AXES = 9
_MOST_SERIES = 200
_MOST_POINTS = 100_000
_MOST_TICKS = 50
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
    bars = [series for series in axes.series if series.kind == "bars"]
    for number, series in enumerate(axes.series):
        if series.kind == "bars":
            _draw_bars(target, series, bars, colour=f"C{number % 10}")
        else:
            _draw_series(target, series, colour=f"C{number % 10}")
    _set_axis(target, "x", axes.x)
    _set_axis(target, "y", axes.y)
    target.set_title(_plain(axes.title))
    if any(series.label for series in axes.series):
        target.legend(loc="upper right", fontsize="small")


def _set_axis(target: Any, letter: str, axis: Axis) -> None:
    target.set(**{f"{letter}label": _plain(axis.label)})
    if axis.logarithmic and getattr(target.dataLim, f"{letter}max") > 0:
        target.set(**{f"{letter}scale": "log"})
    ticks = [(at, text) for at, text in zip(axis.tick_positions, axis.ticks, strict=False) if at is not None]
    if 0 < len(ticks) <= _MOST_TICKS:
        getattr(target, f"set_{letter}ticks")([at for at, _ in ticks], [_plain(text) for _, text in ticks])
    if axis.fixed and axis.low != axis.high and not (axis.logarithmic and (axis.low or 0) <= 0):
        target.set(**{f"{letter}lim": (axis.low, axis.high)})


def _plain(text: str) -> str:
    """Return text that matplotlib draws as it is: a dollar sign would start a formula."""
    return _NO_GLYPH.sub(" ", text[:_LONGEST_TEXT]).replace("$", r"\$")


def _draw_series(target: Any, series: Series, colour: str) -> None:
    x, y = np.array(series.x, float), np.array(series.y, float)
    style = {"color": colour, "label": _plain(series.label)}
    if series.endless and len(x) == 2:  # Its points may lie far above or below the data, and must not set the limits.
        from matplotlib.lines import Line2D

        target.add_artist(Line2D(x, y, color=colour, label=style["label"]))
    elif series.kind == "guide" and len(x) == 2:  # Its other coordinate runs from 0 to 1 across the axes.
        if x[0] == x[1]:
            target.axvline(x[0], **style)
        else:
            target.axhline(y[0], **style)
    elif series.kind == "points":
        target.plot(x, y, ".", **style)
    else:
        target.plot(x, y, ".-" if series.marked else "-", linewidth=1.5 if len(x) < _DENSE else 0.5, **style)


def _draw_bars(target: Any, series: Series, all_bars: Sequence[Series], colour: str) -> None:
    """Draw a series of bars, beside any others that stand at the same positions."""
    from matplotlib.collections import PolyCollection  # One of these costs far less than a rectangle for each bar.

    def positions_of(bars: Series) -> tuple[float | None, ...]:
        return bars.y if bars.horizontal else bars.x

    positions = np.array(positions_of(series), float)
    lengths = np.array(series.x if series.horizontal else series.y, float)
    group = [each for each in all_bars if positions_of(each) == positions_of(series)]
    gaps = np.diff(np.unique(positions[np.isfinite(positions)]))
    room = gaps.min() if len(gaps) else 1
    if not series.edges:  # A histogram's bars touch.
        room *= 0.8
    width = room / len(group)
    starts = positions - room / 2 + width * [each is series for each in group].index(True)
    across = np.stack([starts, starts, starts + width, starts + width], axis=1)
    along = np.stack([np.zeros_like(lengths), lengths, lengths, np.zeros_like(lengths)], axis=1)
    corners = np.stack([along, across] if series.horizontal else [across, along], axis=2)
    target.add_collection(PolyCollection(list(corners), facecolor=colour, label=_plain(series.label)))
    target.autoscale_view()
