"""Draw a figure from its recorded data, for a language whose runs cannot draw."""

import contextlib
import io
import math
import re
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.observation import Axes

_AXES = 9
_SERIES = 200
_POINTS = 100_000
_DENSE = 1000
_WORDS = 80
_NO_GLYPH = re.compile(r"[^ -~\xa0-\u017f\u03b1-\u03c9]")  # Of which matplotlib might warn on the terminal.
_lock = threading.Lock()  # matplotlib's fonts are shared by all threads.


def redrawn(recorded: Sequence[Axes]) -> bytes | None:
    """A PNG, or None if the figure is too large or cannot be drawn."""
    series = [each for axes in recorded for each in axes.series]
    if not 0 < len(recorded) <= _AXES or len(series) > _SERIES or sum(len(s.x) for s in series) > _POINTS:
        return None
    from matplotlib.figure import Figure

    columns = math.ceil(math.sqrt(len(recorded)))
    rows = math.ceil(len(recorded) / columns)
    with _lock, contextlib.suppress(ValueError, ArithmeticError):
        figure = Figure((5 + 2 * columns, 2 + 2.5 * rows))
        for number, axes in enumerate(recorded, 1):
            _draw(figure.add_subplot(rows, columns, number), axes)
        figure.subplots_adjust(hspace=0.5, wspace=0.35)
        figure.savefig(png := io.BytesIO(), format="png", dpi=72)
        return png.getvalue()
    return None


def _draw(target: Any, axes: Axes) -> None:
    for series in axes.series:
        x, y = np.array(series.x, float), np.array(series.y, float)
        if series.kind == "bars":
            target.vlines(x, 0, y, linewidth=max(1, 150 / max(len(x), 8)))
        else:
            style = ("." if series.marked else "") + ("" if series.kind == "points" else "-")
            target.plot(x, y, style or ".", linewidth=1.5 if len(x) < _DENSE else 0.5)
    words = {target.set_title: axes.title, target.set_xlabel: axes.x.label, target.set_ylabel: axes.y.label}
    for write, text in words.items():
        write(_NO_GLYPH.sub(" ", text[:_WORDS]), parse_math=False)
