"""Load the libraries, and use them once, before the fork."""

import contextlib
import functools
import importlib
import io
import sys
from typing import Any

from .. import import_log
from ..recorders import figure_data
from . import drawable, figure_pool, svg_figure, svg_renderer, switch


def load(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(ImportError):  # The student's own import will say so.
            if name == "seaborn":
                _load_seaborn()
            else:
                importlib.import_module(name)
    if not set(names) <= set(switch.NEEDED_LIBRARIES):
        switch.note_preloaded()


def exercise(spare_figures: int) -> None:
    """Do typical work, so that no run pays for lazy imports, font look-ups or unspecialised bytecode."""
    for name in ("argparse", "csv", "encodings.utf_8_sig"):
        importlib.import_module(name)
    for _ in range(2):
        if numpy := sys.modules.get("numpy"):
            table = numpy.genfromtxt(io.StringIO("x,y\n1,2000\n3,5.5"), delimiter=",", skip_header=1)
            str([str(numpy.linalg.inv(table.T @ table)), table.astype(int)])
        if pandas := sys.modules.get("pandas"):
            str(pandas.read_csv(io.StringIO("x,y\n1,2\n3,5"))["y"].to_numpy())
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        _exercise_plotting(pyplot)
        figure_pool.prepare(pyplot, spare_figures)


def _exercise_plotting(pyplot: Any) -> None:
    svg_renderer.measure_common_letters()
    pyplot.plot([1990, 1991, 1992], [120.0, 85.0, 99.0], "o-", label="y")
    if pandas := sys.modules.get("pandas"):
        with contextlib.suppress(Exception):  # Pinned versions may not plot together, and the course may not need it.
            pandas.Series([100, 90], index=[1990, 1992]).plot()
    pyplot.title("y")
    pyplot.xlabel("x")
    pyplot.ylabel("y")
    pyplot.legend()
    pyplot.tight_layout()
    for _ in range(3):
        drawable.is_sure_to_save(pyplot.gcf(), {})
        figure_data.read(pyplot.gcf())
        svg_figure.svg(pyplot.gcf())
    pyplot.close()


def _load_seaborn() -> None:
    """Load seaborn, without giving its colour maps to code that has not imported it."""
    import matplotlib

    before = set(matplotlib.colormaps)
    importlib.import_module("seaborn")
    added = set(matplotlib.colormaps) - before
    registry: Any = type(matplotlib.colormaps)
    look_up = registry.__getitem__

    @functools.wraps(look_up)
    def look_up_if_imported(colormaps: Any, name: Any) -> Any:
        if isinstance(name, str) and name in added and not import_log.would_be_loaded("seaborn"):
            switch.give_up_if_preloaded()
        return look_up(colormaps, name)

    registry.__getitem__ = look_up_if_imported
