"""Blank figures with axes, built before the fork, for each run's first plots.

They are handed out only where matplotlib would have built the same: with default options and unchanged settings.
"""

import functools
from types import ModuleType
from typing import Any

from ..recorders import figures


def prepare(pyplot: ModuleType, count: int) -> None:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.gridspec import GridSpec, SubplotSpec

    spares = [(figure := pyplot.Figure(), figure.add_subplot()) for _ in range(count)]
    for figure, axes in spares:
        figure.delaxes(axes)
    settings = dict.copy(pyplot.rcParams)
    new_manager = pyplot.new_figure_manager
    defaults = {"dpi": None, "facecolor": None, "edgecolor": None, "frameon": True, "FigureClass": pyplot.Figure}

    def unchanged() -> bool:
        return all(dict.get(pyplot.rcParams, name) is value for name, value in settings.items() if name != "backend")

    def manager(number: int, *args: Any, figsize: Any = None, **options: Any) -> Any:
        plain_size = figsize is None or (isinstance(figsize, tuple) and len(figsize) == 2 and None not in figsize)
        plain = options.keys() == defaults.keys() and all(options[name] is defaults[name] for name in defaults)
        if not (spares and plain and plain_size and not args and unchanged()):
            return new_manager(number, *args, figsize=figsize, **options)
        figure, axes = spares.pop()
        if figsize:
            figure.set_size_inches(figsize, forward=False)
        figure.add_subplot = functools.partial(first_axes, figure, axes)
        figures.follow(figure)
        return FigureCanvasAgg.new_manager(figure, number)

    def first_axes(figure: Any, axes: Any, /, *args: Any, **options: Any) -> Any:
        del figure.add_subplot
        if args in ((), (111,), (1, 1, 1)):
            args = (GridSpec(1, 1, figure)[0],)
        plain = all(name in ("sharex", "sharey") and value is None for name, value in options.items())
        if not (plain and [type(arg) for arg in args] == [SubplotSpec] and unchanged()):
            return figure.add_subplot(*args, **options)
        axes.set_subplotspec(args[0])
        return figure.add_subplot(axes)

    vars(pyplot)["new_figure_manager"] = manager
