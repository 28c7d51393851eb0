"""Redraw a plain figure of lines and points as SVG, for a small part of what matplotlib's own drawing costs.

Positions and ticks are matplotlib's. Whatever is not known to come out the same is left for it to draw.
"""

import contextlib
import sys
import zlib
from collections.abc import Iterator
from html import escape
from typing import Any

from ..recorders.figure_data import NOTHING, marked
from . import drawable

_MOST_POINTS = 2000
_DASHES = {"-": (), "--": (3.7, 1.6), "-.": (6.4, 1.6, 1, 1.6), ":": (1, 1.65)}
# SVG's letters for the codes of a matplotlib path. Any other code closes the path.
_STEPS = {1: "M", 2: "L", 3: "Q", 4: "C"}
_TICK = 3.5
_TICK_OPTIONS = {"gridOn", "tick1On", "tick2On", "label1On", "label2On"}
_DIGIT_WIDTH = 6.4
_LETTER_WIDTH = 0.62  # As a share of the font's size.
_GRID_ZORDER = 1.5

_Ticks = list[tuple[float, str]]
"""The position and the text of each tick on an axis."""


class _NotPlain(Exception):
    """The figure has a part that only matplotlib can draw."""


def svg(figure: Any) -> bytes | None:
    """Return the figure as SVG, or None if it is not plain."""
    with contextlib.suppress(Exception):
        return "".join(_figure(figure)).encode()
    return None


def _require(*conditions: object) -> None:
    if not all(conditions):
        raise _NotPlain


def _figure(figure: Any) -> Iterator[str]:
    _require(drawable.has_default_settings(), drawable.has_fixed_layout(figure))
    _require(len(figure.axes) == 1, figure.get_children() == [figure.patch, *figure.axes])
    width, height = figure.get_size_inches() * 72
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}pt" height="{height:.0f}pt" '
    yield f'viewBox="0 0 {width:.1f} {height:.1f}" font-family="DejaVu Sans,Verdana,sans-serif" font-size="10">'
    yield f'<rect width="100%" height="100%" {_paint("fill", figure.get_facecolor())}/>'
    yield from _Plot(figure.axes[0], width, height).parts()
    yield "</svg>"


class _Plot:
    """One pair of axes, measured in points from the top left of the figure."""

    def __init__(self, axes: Any, width: float, height: float) -> None:
        _require(type(axes).__name__ == "Axes", axes.axison, axes.get_visible(), axes.get_frame_on())
        _require(axes.get_aspect() == "auto", axes.get_box_aspect() is None, not axes.get_axes_locator())
        _require(not axes.get_legend(), not axes.child_axes, not axes.get_title("left"), not axes.get_title("right"))
        _require(all(spine.get_visible() and spine.get_position() == ("outward", 0) for spine in axes.spines.values()))
        _require(all(_is_black(each.get_edgecolor()) and each.get_linewidth() == 0.8 for each in axes.spines.values()))
        _require(all(each.get_bounds() is None and each.get_linestyle() == "solid" for each in axes.spines.values()))
        _require(axes.title.get_position()[0] == 0.5, axes.xaxis.get_label_position() == "bottom")
        _require(axes.yaxis.get_label_position() == "left", axes.xaxis.labelpad == axes.yaxis.labelpad == 4)
        self.axes = axes
        self._width, self._height = width, height
        box = axes.get_position(original=True)
        self.left, self.right = box.x0 * width, box.x1 * width
        self.bottom, self.top = (1 - box.y0) * height, (1 - box.y1) * height
        self._xlim, self._ylim = axes.get_xlim(), axes.get_ylim()

    def x(self, values: Any) -> Any:
        return self.left + (values - self._xlim[0]) / (self._xlim[1] - self._xlim[0]) * (self.right - self.left)

    def y(self, values: Any) -> Any:
        return self.bottom + (values - self._ylim[0]) / (self._ylim[1] - self._ylim[0]) * (self.top - self.bottom)

    def parts(self) -> Iterator[str]:
        """Yield the SVG elements, from the back to the front."""
        axes = self.axes
        x_ticks = [(self.x(at), text) for at, text in _ticks(axes.xaxis, self._xlim)]
        y_ticks = [(self.y(at), text) for at, text in _ticks(axes.yaxis, self._ylim)]
        # The element is left open, for each use to add its own attributes.
        frame = f'<path d="M{self.left:.1f} {self.top:.1f}H{self.right:.1f}V{self.bottom:.1f}H{self.left:.1f}Z"'
        yield f'<clipPath id="c">{frame}/></clipPath>{frame} {_paint("fill", axes.get_facecolor())}/>'
        yield f'<g clip-path="url(#c)">{self._contents(x_ticks, y_ticks)}</g>'
        marks = [f"M{x:.1f} {self.bottom:.1f}v{_TICK}" for x, _ in x_ticks]
        marks += [f"M{self.left:.1f} {y:.1f}h-{_TICK}" for y, _ in y_ticks]
        yield f'<g fill="none" stroke="#000" stroke-width=".8">{frame}/><path d="{"".join(marks)}"/></g>'
        yield from self._texts(x_ticks, y_ticks)

    def _contents(self, x_ticks: _Ticks, y_ticks: _Ticks) -> str:
        """Return the grid and the series, in the order in which matplotlib stacks them."""
        grid = []
        if _has_grid(self.axes.xaxis):
            grid += [f"M{x:.1f} {self.top:.1f}V{self.bottom:.1f}" for x, _ in x_ticks]
        if _has_grid(self.axes.yaxis):
            grid += [f"M{self.left:.1f} {y:.1f}H{self.right:.1f}" for y, _ in y_ticks]
        layers = [(_GRID_ZORDER, f'<path d="{"".join(grid)}" stroke="#b0b0b0" stroke-width=".8"/>')]
        for artist in self.axes._children:
            if artist.get_visible():
                layers.append((artist.get_zorder(), "".join(self._series(artist))))
        layers.sort(key=lambda layer: layer[0])
        return "".join(text for _, text in layers)

    def _texts(self, x_ticks: _Ticks, y_ticks: _Ticks) -> Iterator[str]:
        """Yield the ticks' numbers, the title and the labels. The offsets are those of matplotlib's default style."""
        for x, text in x_ticks:
            yield f'<text x="{x:.1f}" y="{self.bottom + 14.6:.1f}" text-anchor="middle">{text}</text>'
        for y, text in y_ticks:
            yield f'<text x="{self.left - 2 * _TICK:.1f}" y="{y + 3.8:.1f}" text-anchor="end">{text}</text>'
        x_label, y_label = self.axes.xaxis.label, self.axes.yaxis.label
        centre = (self.left + self.right) / 2
        margin = 13 + _DIGIT_WIDTH * max((len(text) for _, text in y_ticks), default=0)
        middle = (self.top + self.bottom) / 2
        x_label_y = self.bottom + 21 + 0.76 * x_label.get_fontsize()
        # Text that may pass the edge is cut off in some pictures, and whole in tight ones.
        across = 2 * min(centre, self._width - centre)
        _require(_fits(self.axes.title, length=across, height=self.top - 6))
        _require(_fits(x_label, length=across, height=self._height - self.bottom - 21))
        _require(_fits(y_label, length=2 * min(middle, self._height - middle), height=self.left - margin + 4))
        _require(margin - 6 <= self.left)
        yield _label(self.axes.title, x=centre, y=self.top - 6, angle=0)
        yield _label(x_label, x=centre, y=x_label_y, angle=0)
        yield _label(y_label, x=max(self.left - margin, y_label.get_fontsize()), y=middle, angle=90)

    def _series(self, artist: Any) -> Iterator[str]:
        _require(not artist.get_path_effects())
        return {"Line2D": self._line, "PathCollection": self._scatter}[type(artist).__name__](artist)

    def _line(self, line: Any) -> Iterator[str]:
        _require(line.get_transform() is self.axes.transData, line.get_drawstyle() == "default")
        _require(line.get_fillstyle() == "full", isinstance(line.get_markevery(), int | list | None))
        points = self._placed(line.get_xydata())
        alpha, width = line.get_alpha(), line.get_linewidth()
        if line.get_linestyle() not in NOTHING:
            dashes = " ".join(f"{each * width:.1f}" for each in _DASHES[line.get_linestyle()]) or "none"
            yield f'<polyline points="{" ".join(points)}" fill="none" {_paint("stroke", line.get_color(), alpha)} '
            yield f'stroke-width="{width:.2f}" stroke-dasharray="{dashes}" stroke-linejoin="round"/>'
        chosen = [points[index] for index in marked(line, len(points))]
        if chosen:
            _require(line.get_marker() != ",")
            yield _markers(
                chosen,
                _outline(line._marker.get_path(), line._marker.get_transform(), line.get_markersize()),
                face=line.get_markerfacecolor(),
                edge=line.get_markeredgecolor(),
                width=line.get_markeredgewidth(),
                alpha=alpha,
            )

    def _scatter(self, dots: Any) -> Iterator[str]:
        _require(dots.get_offset_transform() is self.axes.transData, dots.get_array() is None, not dots.get_hatch())
        # Dots that differ in shape, size or colour fail to unpack, and so are left to matplotlib.
        (path,), (area,), (width,) = dots.get_paths(), dots.get_sizes(), dots.get_linewidth()
        (face,), (edge,) = (each if len(each) else ["none"] for each in (dots.get_facecolor(), dots.get_edgecolor()))
        outline = _outline(path, dots.get_transform(), area**0.5)
        yield _markers(self._placed(dots.get_offsets()), outline, face=face, edge=edge, width=width, alpha=None)

    def _placed(self, pairs: Any) -> list[str]:
        """Return points of the data as SVG coordinates. A gap in them is not plain."""
        numpy = sys.modules["numpy"]
        x, y = numpy.ma.filled(pairs, numpy.nan).T
        x, y = self.x(x), self.y(y)
        _require(len(x) <= _MOST_POINTS, (abs(x) + abs(y) < 1e6).all())
        return [f"{a:.1f} {b:.1f}" for a, b in zip(x.tolist(), y.tolist(), strict=True)]


def _ticks(axis: Any, limits: tuple[float, float]) -> _Ticks:
    """Return the ticks within the limits, at their places in the data."""
    locator, formatter = axis.get_major_locator(), axis.get_major_formatter()
    _require(axis.get_visible(), axis.get_scale() == "linear", type(formatter).__name__ == "ScalarFormatter")
    _require(axis._major_tick_kw.keys() <= _TICK_OPTIONS, type(axis.get_minor_locator()).__name__ == "NullLocator")
    for tick in axis.majorTicks:
        _require(tick.label1.get_visible(), not tick.label2.get_visible(), tick.tick1line.get_visible())
        _require(not tick.label1.get_rotation(), tick.label1.get_fontsize() == 10, not tick.tick2line.get_visible())
        _require(_is_black(tick.label1.get_color()), _is_black(tick.tick1line.get_markeredgecolor()))
        _require(tick.label1.get_fontweight() == "normal")
    places = locator()
    texts = formatter.format_ticks(places)
    low, high = sorted(limits)
    _require(len(places) <= 50, not formatter.get_offset(), "$" not in "".join(texts))
    slack = (high - low) * 1e-10
    return [(at, text) for at, text in zip(places, texts, strict=True) if low - slack <= at <= high + slack]


def _is_black(colour: Any) -> bool:
    return bool(sys.modules["matplotlib"].colors.to_rgba(colour) == (0, 0, 0, 1))


def _fits(text: Any, length: float, height: float) -> bool:
    """Tell whether a line of text has room, by a generous guess at its size."""
    size = text.get_fontsize()
    return not text.get_text() or (_LETTER_WIDTH * size * len(text.get_text()) <= length and 0.8 * size <= height)


def _has_grid(axis: Any) -> bool:
    return bool(axis._major_tick_kw.get("gridOn"))


def _label(text: Any, x: float, y: float, angle: int) -> str:
    words = text.get_text()
    if not words or not text.get_visible():
        return ""
    _require("$" not in words, words.isprintable(), text.get_rotation() == angle, not text.get_usetex())
    _require(text.get_fontstyle() == "normal", text.get_fontfamily() == ["sans-serif"], not text.get_bbox_patch())
    style = f'font-size="{text.get_fontsize():.1f}" font-weight="{escape(str(text.get_fontweight()))}"'
    place = f'transform="translate({x:.1f} {y:.1f})rotate(-{angle})" text-anchor="middle"'
    return f"<text {place} {style} {_paint('fill', text.get_color(), text.get_alpha())}>{escape(words)}</text>"


def _outline(path: Any, transform: Any, size: float) -> str:
    """Return a marker's shape as the steps of an SVG path."""
    scaled = transform + sys.modules["matplotlib"].transforms.Affine2D().scale(size, -size)
    steps = path.iter_segments(scaled, remove_nans=False, simplify=False)
    return "".join(
        _STEPS[code] + " ".join(f"{each:.2f}" for each in corners) if code in _STEPS else "Z" for corners, code in steps
    )


def _markers(points: list[str], outline: str, face: Any, edge: Any, width: float, alpha: float | None) -> str:
    style = f'{_paint("fill", face, alpha)} {_paint("stroke", edge, alpha)} stroke-width="{width:.2f}"'
    shape = f'd="{outline}" {style} stroke-linejoin="round"'
    name = f"m{zlib.crc32(shape.encode()):x}"
    copies = "".join(f'<use href="#{name}" transform="translate({point})"/>' for point in points)
    return f'<defs><path id="{name}" {shape}/></defs>{copies}'


def _paint(what: str, colour: Any, alpha: float | None = None) -> str:
    """Return the attributes that give `what`, which is "fill" or "stroke", a colour."""
    *shares, opacity = sys.modules["matplotlib"].colors.to_rgba(colour, alpha)
    return f'{what}="#{bytes(round(255 * share) for share in shares).hex()}" {what}-opacity="{opacity:.2g}"'
