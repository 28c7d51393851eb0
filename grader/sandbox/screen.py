"""Fit matplotlib to a place without a screen: code that opens windows on a laptop runs here too, and opens none."""

import functools
from types import ModuleType
from typing import Any

from . import imports
from .recorders import figures


def install() -> None:
    imports.when_loaded("matplotlib.pyplot", _fit_pyplot)


def _fit_pyplot(pyplot: ModuleType) -> None:
    from matplotlib.backend_bases import FigureCanvasBase, FigureManagerBase
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    pyplot.switch_backend("agg")
    # A window toolkit that the student's laptop has is no reason to fail here.
    vars(pyplot)["switch_backend"] = functools.wraps(pyplot.switch_backend)(lambda *_, **__: None)
    vars(pyplot)["show"] = functools.wraps(pyplot.show)(lambda *_, **__: figures.show())
    FigureManagerBase.show = lambda _: None  # type: ignore[method-assign,assignment]

    # As with a window, `draw_idle` only asks for a drawing. That is made when the code wants the pixels.
    def draw_idle(canvas: Any, *_: Any, **__: Any) -> None:
        canvas._awaits_drawing = True

    def after_drawing(method: Any) -> Any:
        @functools.wraps(method)
        def read_pixels(canvas: Any, *args: Any, **kwargs: Any) -> Any:
            if vars(canvas).pop("_awaits_drawing", False):
                canvas.draw()
            return method(canvas, *args, **kwargs)

        return read_pixels

    draw: Any = FigureCanvasAgg.draw

    @functools.wraps(draw)
    def draw_now(canvas: Any) -> None:
        canvas._awaits_drawing = False
        draw(canvas)

    FigureCanvasBase.draw_idle = draw_idle  # type: ignore[method-assign,assignment]
    FigureCanvasAgg.draw = draw_now  # type: ignore[method-assign]
    for name in ("buffer_rgba", "tostring_argb", "tostring_rgb"):
        if hasattr(FigureCanvasAgg, name):
            setattr(FigureCanvasAgg, name, after_drawing(getattr(FigureCanvasAgg, name)))
