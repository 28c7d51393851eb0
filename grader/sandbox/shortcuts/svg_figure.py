"""Draw a figure as SVG, for a small part of what `savefig` costs.

matplotlib draws every part but the ticks, which are most of its work, and which `svg_axis` writes instead. A figure
that is not known to come out the same is left to `savefig`.
"""

import contextlib
import io
import sys
from collections.abc import Iterator
from typing import Any

from . import drawable
from .svg_axis import draw_axis, require
from .svg_renderer import new_renderer

_POINTS_AN_INCH = 72
_MOST_POINTS = 2000
_MOST_PARTS = 200
# The same lines and markers then have the same names each time, and the browser sets the text.
_SETTINGS = {"svg.hashsalt": "", "svg.fonttype": "none"}
_SHAPES = ("Polygon", "Rectangle", "Spine")
_COLLECTIONS = ("FillBetweenPolyCollection", "LineCollection", "PathCollection", "PolyCollection")


def svg(figure: Any) -> bytes | None:
    """Return the figure as SVG, or None if it is left to `savefig`."""
    with contextlib.suppress(Exception):
        require(drawable.has_default_settings(), drawable.has_fixed_layout(figure), figure.get_visible())
        with _set_for_svg(figure):
            return _document(figure)
    return None


@contextlib.contextmanager
def _set_for_svg(figure: Any) -> Iterator[None]:
    """Measure the figure in points, and change the settings. `rc_context` would copy all of them."""
    settings = sys.modules["matplotlib"].rcParams
    earlier_settings, earlier_dpi = {name: settings[name] for name in _SETTINGS}, figure.dpi
    dict.update(settings, _SETTINGS)
    figure._set_dpi(_POINTS_AN_INCH, forward=False)
    try:
        yield
    finally:
        figure._set_dpi(earlier_dpi, forward=False)
        dict.update(settings, earlier_settings)


def _document(figure: Any) -> bytes:
    output = io.StringIO()
    width, height = figure.bbox.size
    renderer = new_renderer(width, height, output)
    figure.patch.draw(renderer)
    for part in _from_back_to_front(figure):
        if type(part).__name__ in ("Axes", "AxesSubplot"):
            _draw_axes(part, renderer)
        else:
            _draw_part(part, renderer)
    renderer.finalize()
    document = output.getvalue()
    return document[document.index("<svg ") :].encode()


def _from_back_to_front(parent: Any) -> list[Any]:
    """Return the visible parts of a figure or of its axes, but for the background."""
    parts = [part for part in parent.get_children() if part is not parent.patch and part.get_visible()]
    require(len(parts) <= _MOST_PARTS)
    return sorted(parts, key=lambda part: part.get_zorder())


def _draw_axes(axes: Any, renderer: Any) -> None:
    require(axes.axison, axes.get_frame_on(), not axes.get_axes_locator())
    require(axes.get_aspect() == "auto", axes.get_box_aspect() is None)
    require(all(spine.get_position() == ("outward", 0) for spine in axes.spines.values()))
    axes._unstale_viewLim()
    axes.patch.draw(renderer)
    for part in _from_back_to_front(axes):
        if part is axes.xaxis or part is axes.yaxis:
            draw_axis(part, renderer)
            _draw_part(part.label, renderer)
        else:
            _draw_part(part, renderer)


def _draw_part(part: Any, renderer: Any) -> None:
    """Have matplotlib draw a part that is small as SVG, and lies within the figure."""
    kind = type(part).__name__
    require(not part.get_rasterized(), not part.get_agg_filter(), not part.get_animated())
    if kind in ("Text", "Annotation"):
        if part.get_text():
            _require_plain_words([part])
            part.draw(renderer)
            _require_within_figure(part, part.get_window_extent(renderer))
    elif kind == "Legend":
        _require_plain_words([part.get_title(), *part.texts])
        part.draw(renderer)
        _require_within_figure(part, part.legendPatch.get_bbox())
    else:
        require(_count_points(part) <= _MOST_POINTS, part.get_clip_on())
        part.draw(renderer)


def _count_points(part: Any) -> int:
    kind = type(part).__name__
    if kind == "Line2D":
        return len(part.get_xydata())
    if kind in _SHAPES:
        return len(part.get_path())
    require(kind in _COLLECTIONS)
    return len(part.get_offsets()) + sum(map(len, part.get_paths()))


def _require_plain_words(texts: list[Any]) -> None:
    require(all(drawable.words_are_plain(text.get_text()) and not text.get_usetex() for text in texts))


def _require_within_figure(part: Any, extent: Any) -> None:
    """What passes the edge is cut off in some pictures, and whole in tight ones."""
    (left, bottom), (right, top) = extent.get_points()
    width, height = part.figure.bbox.size
    require(left >= -1, bottom >= -1, right <= width + 1, top <= height + 1)
