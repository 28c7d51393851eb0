"""Decide whether a student's figures show all that the reference's do, and if not, say how they differ.

`panels` goes through the reference. `drawings` reads series as curves, whichever library drew them, and `positions`
what their places along the axis stand for. `curves`, `resampled`, `endless_lines`, `histograms`, `grids` and `boxes`
each look for one kind of thing, and give a `Match` or a finding. `view`, `axis_labels` and `colours` then judge how a
match is presented.
"""

from .panels import compare_figures, shows_anything

__all__ = ["compare_figures", "shows_anything"]
