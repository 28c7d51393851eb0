"""Write the ticks, numbers and grid of an axis as SVG. matplotlib would build five artists for each tick."""

import math
import sys
from typing import Any, NamedTuple

from . import drawable

_MOST_TICKS = 60
_TICK_LENGTH = 3.5
_TICK_WIDTH = 0.8
_NUMBER_GAP = _TICK_LENGTH + 3.5
# From the middle of a line of digits down to its baseline, as a share of the font's size.
_BASELINE_DROP = 0.28
# Options whose effect is read from the first tick.
_KNOWN_OPTIONS = ("gridOn", "grid_", "tick1On", "tick2On", "label1On", "label2On", "labelsize", "labelrotation")
# How far the middle of a number lies to the right of its anchor, as a share of its width.
_SHIFTS = {"left": 0.5, "center": 0.0, "right": -0.5}


class NotPlain(Exception):
    """The figure has a part that is left to `savefig`."""


def require(*conditions: object) -> None:
    """Leave the figure to `savefig` unless all of these hold."""
    if not all(conditions):
        raise NotPlain


class _Number(NamedTuple):
    """The text of a tick. The width and height are those of the box around it once it is turned."""

    text: str
    width: float
    height: float


def draw_axis(axis: Any, renderer: Any) -> None:
    """Draw an axis at the bottom or the left, all but its label, which is only put in its place."""
    model = _model_tick(axis)
    is_x = axis is axis.axes.xaxis
    (left, bottom), (right, top) = axis.axes.bbox.get_points()
    # SVG measures downwards.
    bottom, top = renderer.height - bottom, renderer.height - top
    places, texts = _ticks(axis, *((left, right) if is_x else (bottom, top)))
    if is_x:
        grid = [f"M{x:.1f} {top:.1f}V{bottom:.1f}" for x in places]
        marks = [f"M{x:.1f} {bottom:.1f}v{_TICK_LENGTH}" for x in places]
    else:
        grid = [f"M{left:.1f} {y:.1f}H{right:.1f}" for y in places]
        marks = [f"M{left:.1f} {y:.1f}h-{_TICK_LENGTH}" for y in places]
    if model.gridline.get_visible():
        renderer.writer.element("path", d="".join(grid), attrib=_stroke_of(model.gridline))
    renderer.writer.element("path", d="".join(marks), stroke="#000", attrib={"stroke-width": str(_TICK_WIDTH)})

    style = model.label1
    numbers = [_measured(text, style, renderer) for text in texts] if style.get_visible() else []
    for place, number in zip(places, numbers, strict=False):
        shift = _SHIFTS[style.get_horizontalalignment()] * number.width
        if is_x:
            _write(number, style, renderer, x=place + shift, y=bottom + _NUMBER_GAP + number.height / 2)
        else:
            _write(number, style, renderer, x=left - _NUMBER_GAP + shift, y=place + 1)
    depth = max((_NUMBER_GAP + (each.height if is_x else each.width) for each in numbers), default=_TICK_LENGTH)
    if is_x and axis._autolabelpos:
        axis.label.set_y(renderer.height - bottom - depth - axis.labelpad)
    elif axis._autolabelpos:
        axis.label.set_x(left - depth - axis.labelpad)


def _model_tick(axis: Any) -> Any:
    """Return the first tick, which the others must all look like."""
    require(axis.get_scale() == "linear", axis.get_label_position() in ("bottom", "left"))
    require(type(axis.get_minor_locator()).__name__ == "NullLocator", not axis.offsetText.get_text())
    require(all(option.startswith(_KNOWN_OPTIONS) for option in axis._major_tick_kw))
    # Labels that were aligned across several axes.
    require(len(axis.figure._align_label_groups[axis.axis_name].get_siblings(axis.axes)) == 1)
    model = axis.majorTicks[0]
    require(len({_looks(tick) for tick in axis.majorTicks}) == 1)
    require(model.tick1line.get_visible(), not model.tick2line.get_visible(), not model.label2.get_visible())
    text = model.label1
    require(_is_black(text.get_color()), _is_black(model.tick1line.get_markeredgecolor()), text.get_alpha() is None)
    require(text.get_fontweight() == text.get_fontstyle() == "normal", text.get_fontfamily() == ["sans-serif"])
    require(text.get_verticalalignment() in ("top", "center_baseline"), not text.get_bbox_patch())
    require(not text.get_rotation() or (axis.axis_name == "x" and text.get_rotation_mode() in ("default", None)))
    return model


def _looks(tick: Any) -> tuple[object, ...]:
    """Return all that code commonly sets on a single tick."""
    text, grid = tick.label1, tick.gridline
    shown = (tick.get_visible(), text.get_visible(), tick.tick1line.get_visible(), grid.get_visible())
    font = (text.get_fontproperties(), str(text.get_color()), text.get_rotation(), text.get_horizontalalignment())
    return (*shown, *font, str(grid.get_color()), grid.get_linewidth(), str(tick.tick1line.get_markeredgecolor()))


def _ticks(axis: Any, start: float, end: float) -> tuple[list[float], list[str]]:
    """Return the places and the texts of the ticks in view, on an axis that is drawn from `start` to `end`."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    # Code of the student's own would be called more often than `savefig` calls it.
    require(_is_matplotlibs_own(locator), _is_matplotlibs_own(formatter))
    values = locator()
    require(len(values) <= _MOST_TICKS)
    texts = [str(text) for text in formatter.format_ticks(values)]
    require(not formatter.get_offset(), all(drawable.words_are_plain(text) and "\n" not in text for text in texts))
    first, last = axis.get_view_interval()
    shares = [(value - first) / (last - first) for value in values]
    in_view = [(share, text) for share, text in zip(shares, texts, strict=True) if -1e-10 <= share <= 1 + 1e-10]
    return [start + share * (end - start) for share, _ in in_view], [text for _, text in in_view]


def _is_matplotlibs_own(ticker: Any) -> bool:
    """Tell whether a locator or formatter runs no code but matplotlib's, which makes a function of a list of labels."""
    if type(ticker).__name__ == "FuncFormatter":
        return bool(getattr(ticker.func, "func", ticker.func).__qualname__ == "Axis._format_with_dict")
    return type(ticker).__module__.startswith("matplotlib.")


def _measured(text: str, style: Any, renderer: Any) -> _Number:
    size = style.get_fontsize()
    length = renderer.get_text_width_height_descent(text, style.get_fontproperties(), False)[0]
    angle = math.radians(style.get_rotation())
    cosine, sine = abs(math.cos(angle)), abs(math.sin(angle))
    return _Number(text, width=length * cosine + size * sine, height=length * sine + size * cosine)


def _write(number: _Number, style: Any, renderer: Any, x: float, y: float) -> None:
    """Write a number around its middle."""
    require(number.width / 2 - 1 <= x <= renderer.width - number.width / 2 + 1)
    require(y + number.height / 2 <= renderer.height + 1)
    size = style.get_fontsize()
    renderer.writer.element(
        "text",
        number.text,
        y=f"{_BASELINE_DROP * size:.1f}",
        transform=f"translate({x:.1f} {y:.1f})rotate({-style.get_rotation():g})",
        style=f"font:{size:g}px DejaVu Sans,Verdana,sans-serif;text-anchor:middle",
    )


def _stroke_of(line: Any) -> dict[str, str]:
    colours = sys.modules["matplotlib.colors"]
    require(line.get_linestyle() != "None")
    _, dashes = line._dash_pattern
    *shares, opacity = colours.to_rgba(line.get_color(), line.get_alpha())
    return {
        "stroke": colours.to_hex(shares),
        "stroke-opacity": f"{opacity:.2g}",
        "stroke-width": f"{line.get_linewidth():.2f}",
        "stroke-dasharray": " ".join(f"{length:.2f}" for length in dashes or ()) or "none",
    }


def _is_black(colour: Any) -> bool:
    return bool(sys.modules["matplotlib.colors"].to_rgba(colour) == (0, 0, 0, 1))
