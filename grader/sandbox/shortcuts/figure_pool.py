"""Build blank figures with axes before the fork, for each run's first plots.

They are handed out only where matplotlib would have built the same: with default options and unchanged settings.
"""

import functools
from types import ModuleType
from typing import Any

from ..recorders import figures
from . import drawable, late_layout, switch


def prepare(pyplot: ModuleType, count: int) -> None:
    """Build `count` figures, and have pyplot take its new ones from them."""
    vars(pyplot)["new_figure_manager"] = _Pool(pyplot, count).new_figure_manager


class _Pool:
    """Spare figures, each with a pair of axes that is not yet added to it."""

    def __init__(self, pyplot: ModuleType, count: int) -> None:
        self._build_manager = pyplot.new_figure_manager
        self._defaults = {
            "dpi": None,
            "facecolor": None,
            "edgecolor": None,
            "frameon": True,
            "FigureClass": pyplot.Figure,
        }
        self._spares = []
        for _ in range(count):
            figure = pyplot.Figure()
            axes = figure.add_subplot()
            figure.delaxes(axes)
            late_layout.prepare(figure, axes)
            self._spares.append((figure, axes))

    def new_figure_manager(self, number: int, *args: Any, figsize: Any = None, **options: Any) -> Any:
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        is_plain = not args and _is_plain_size(figsize) and self._are_default(options)
        if not (self._spares and switch.is_on() and is_plain and drawable.has_default_settings()):
            return self._build_manager(number, *args, figsize=figsize, **options)
        figure, axes = self._spares.pop()
        if figsize:
            figure.set_size_inches(figsize, forward=False)
        figure.add_subplot = functools.partial(_add_first_axes, figure, [axes])
        late_layout.offer(figure)
        figures.follow(figure)
        return FigureCanvasAgg.new_manager(figure, number)

    def _are_default(self, options: dict[str, Any]) -> bool:
        return options.keys() == self._defaults.keys() and all(options[key] is self._defaults[key] for key in options)


def _is_plain_size(size: Any) -> bool:
    if size is None:
        return True
    if not isinstance(size, tuple) or len(size) != 2:
        return False
    return all(isinstance(inches, int | float) and 0 < inches < 1000 for inches in size)


def _add_first_axes(figure: Any, spare: list[Any], /, *args: Any, **options: Any) -> Any:
    """Stand in for a spare figure's `add_subplot`, once."""
    from matplotlib.gridspec import GridSpec, SubplotSpec

    vars(figure).pop("add_subplot", None)
    place = args
    if all(type(arg) is int for arg in args) and args in ((), (111,), (1, 1, 1)):
        place = (GridSpec(1, 1, figure)[0],)
    has_no_options = all(name in ("sharex", "sharey") and value is None for name, value in options.items())
    is_plain = has_no_options and [type(each) for each in place] == [SubplotSpec]
    if not (spare and is_plain and drawable.has_default_settings()):
        return figure.add_subplot(*args, **options)
    axes = spare.pop()
    axes.set_subplotspec(place[0])
    return figure.add_subplot(axes)
