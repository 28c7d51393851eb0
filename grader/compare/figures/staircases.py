"""Recognise a step function, whether it is drawn as steps through a few points or as a line through many."""

from typing import NamedTuple

import numpy as np

from grader.compare.numbers import Array, equal

from .drawings import Drawing, coordinates

# A share of the width. Points this close are samples, and the true jump lies anywhere between two of them.
_NARROW = 0.025


class _Staircase(NamedTuple):
    """The level stretches of a line, from left to right."""

    levels: Array
    starts: Array
    ends: Array


def is_same_staircase(drawing: Drawing, wanted: Drawing) -> bool:
    """Tell whether at least one of two lines is drawn as steps, and both have the same levels and jumps."""
    if drawing.kind != "line" or wanted.kind != "line" or not (drawing.series.steps or wanted.series.steps):
        return False
    narrow = _NARROW * np.ptp(wanted.x)
    own, right = _staircase(drawing, narrow), _staircase(wanted, narrow)
    if own is None or right is None or not equal(own.levels, right.levels):
        return False
    slack = max(_sample_spacing(drawing, narrow), _sample_spacing(wanted, narrow))
    jumps_agree = np.abs(own.ends[:-1] - right.ends[:-1]) <= slack + 1e-9 * narrow
    ends_agree = abs(own.starts[0] - right.starts[0]) <= narrow and abs(own.ends[-1] - right.ends[-1]) <= narrow
    return bool(jumps_agree.all() and ends_agree)


def _sample_spacing(drawing: Drawing, narrow: float) -> float:
    """Return how far apart the samples of a function lie, or 0 if the points are few or at whole numbers."""
    widest = float(np.diff(drawing.x).max(initial=0))
    return widest if widest <= narrow and (drawing.x % 1).any() else 0


def _staircase(drawing: Drawing, narrow: float) -> _Staircase | None:
    """Return the level stretches, or None if the line slopes anywhere but in a narrow jump."""
    x, y = _corners(drawing)
    widths, rises = np.diff(x), np.diff(y)
    if not np.isfinite([x, y]).all() or (widths < 0).any() or (widths[rises != 0] > narrow).any():
        return None
    firsts = np.flatnonzero(np.r_[True, rises != 0])
    lasts = np.r_[firsts[1:] - 1, len(x) - 1]
    wide = x[lasts] > x[firsts]
    return _Staircase(y[firsts][wide], x[firsts][wide], x[lasts][wide]) if wide.any() else None


def _corners(drawing: Drawing) -> tuple[Array, Array]:
    """Return the points through which the line is drawn."""
    x, y = coordinates(drawing.series)
    if not drawing.series.steps:
        return x, y
    jumps = {"pre": x[:-1], "mid": (x[:-1] + x[1:]) / 2, "post": x[1:]}[drawing.series.steps]
    return np.r_[x[0], np.repeat(jumps, 2), x[-1]], np.repeat(y, 2)
