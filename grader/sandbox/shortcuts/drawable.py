"""Tell, without drawing it, that matplotlib is sure to be able to draw a figure.

Some mistakes, such as a formula that cannot be parsed, raise their error only when the figure is drawn. So drawing may
be left out only for a figure that is made wholly of parts known to raise none.
"""

import sys
from numbers import Integral, Real
from typing import Any

_MOST_PIXELS = 4000
_MOST_POINTS = 20_000
_LARGEST_NUMBER = 1e15
_LOCATORS = ("AutoLocator", "MaxNLocator", "FixedLocator", "NullLocator", "StrCategoryLocator")
_FORMATTERS = ("ScalarFormatter", "NullFormatter")
LABELLING_FORMATTERS = ("FixedFormatter", "StrCategoryFormatter")

_default_values: list[Any] = []
_backend_position = 0


def remember_settings(matplotlib: Any) -> None:
    """Take matplotlib's present settings for the default ones."""
    global _backend_position
    _backend_position = list(dict.keys(matplotlib.rcParams)).index("backend")
    # Code may change a list in place.
    _default_values[:] = [value[:] if isinstance(value, list) else value for value in _values_of_settings()]


def has_default_settings() -> bool:
    return _values_of_settings() == _default_values


def _values_of_settings() -> list[Any]:
    """Return matplotlib's settings but for the backend. Its own methods, which `dict.copy` calls, are far slower."""
    values = list(dict.values(sys.modules["matplotlib"].rcParams))
    del values[_backend_position]
    return values


def is_sure_to_save(figure: Any, options: dict[str, Any]) -> bool:
    """Tell whether `savefig` with these options would raise no error, and leave the figure as it is."""
    try:
        return _options_are_plain(figure, options) and has_default_settings() and _figure_is_plain(figure)
    except Exception:  # Whatever it is, matplotlib will say it better.
        return False


def has_fixed_layout(figure: Any) -> bool:
    """Tell whether drawing leaves the axes where they are."""
    return type(figure.get_layout_engine()).__name__ in ("NoneType", "PlaceHolderLayoutEngine")


def _options_are_plain(figure: Any, options: dict[str, Any]) -> bool:
    dpi = options.get("dpi", figure.dpi)
    if not options.keys() <= {"format", "dpi", "bbox_inches"} or not isinstance(dpi, Real):
        return False
    fits = all(10 <= inches * dpi <= _MOST_PIXELS for inches in figure.get_size_inches())
    return fits and float(dpi) >= 30 and options.get("bbox_inches") in (None, "tight")


def _figure_is_plain(figure: Any) -> bool:
    if type(figure).__name__ != "Figure" or not has_fixed_layout(figure):
        return False
    # The first child is the background.
    others = [child for child in figure.get_children()[1:] if child not in figure.axes]
    return all(map(_axes_are_plain, figure.axes)) and all(map(_text_is_plain, others))


def _axes_are_plain(axes: Any) -> bool:
    if type(axes).__name__ not in ("Axes", "AxesSubplot") or axes.child_axes or axes.get_axes_locator():
        return False
    if axes.get_aspect() != "auto" or axes.get_box_aspect() is not None:
        return False
    legend = axes.get_legend()
    if legend and not (_legend_stays_near(legend) and all(map(_text_is_plain, [legend.get_title(), *legend.texts]))):
        return False
    return (
        all(map(_text_is_plain, (axes.title, axes._left_title, axes._right_title)))
        and all(map(_artist_is_plain, axes._children))
        and _axis_is_plain(axes.xaxis, axes.get_xlim())
        and _axis_is_plain(axes.yaxis, axes.get_ylim())
    )


def _legend_stays_near(legend: Any) -> bool:
    """Tell whether the legend lies close to its axes. One that is far away makes a tight picture too large."""
    anchor = legend._bbox_to_anchor
    return isinstance(legend._loc, int) and (anchor is None or abs(anchor.get_points()).max() < _MOST_PIXELS)


def _axis_is_plain(axis: Any, limits: tuple[float, float]) -> bool:
    if axis.get_scale() != "linear" or not all(abs(limit) < _LARGEST_NUMBER for limit in limits):
        return False
    for ticker in (axis.major, axis.minor):
        locator, formatter = type(ticker.locator).__name__, type(ticker.formatter).__name__
        if locator not in _LOCATORS or formatter not in (*_FORMATTERS, *LABELLING_FORMATTERS):
            return False
        if locator != "NullLocator" and not _has_default_steps(ticker.locator):
            places = ticker.locator()  # Its options are the student's, and may be wrong.
            if len(places) > 1000 or not all(map(words_are_plain, ticker.formatter.format_ticks(places))):
                return False
        elif formatter in LABELLING_FORMATTERS:
            return False
    return _text_is_plain(axis.label) and isinstance(axis.labelpad, Real)


def _has_default_steps(locator: Any) -> bool:
    return type(locator).__name__ == "AutoLocator" and locator._nbins == "auto"


def _artist_is_plain(artist: Any) -> bool:
    if artist.get_path_effects() or artist.get_agg_filter() or not artist.get_clip_on():
        return False
    kind = type(artist).__name__
    if kind == "Line2D":
        to_rgba = sys.modules["matplotlib.colors"].to_rgba
        for colour in (artist.get_color(), artist.get_markerfacecolor(), artist.get_markeredgecolor()):
            to_rgba(colour)
        plain_dashes = _dashes_are_plain(artist._dash_pattern)
        plain_marks = _marks_are_plain(artist) and 0 <= artist.get_markersize() < 1000
        return plain_dashes and plain_marks and _points_are_plain(artist.get_xydata())
    if kind == "PathCollection":
        plain_colours = artist.get_array() is None and not artist.get_hatch()
        plain_points = _points_are_plain(artist.get_sizes()) and _points_are_plain(artist.get_offsets())
        return plain_colours and plain_points and all(map(_dashes_are_plain, artist.get_linestyle()))
    if kind == "Rectangle":
        plain_pattern = not artist.get_hatch() and _dashes_are_plain(artist._dash_pattern)
        return plain_pattern and _points_are_plain(artist.get_bbox().get_points())
    return False


def _marks_are_plain(line: Any) -> bool:
    """Tell whether `markevery` picks all points, every so many, or some that the line has."""
    picked, count = line.get_markevery(), len(line.get_xydata())
    if type(picked) is list:
        return bool(picked) and all(_is_whole(each) and -count <= each < count for each in picked)
    return picked is None or (_is_whole(picked) and picked > 0)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


def _dashes_are_plain(pattern: tuple[float, Any]) -> bool:
    _, lengths = pattern
    return lengths is None or (len(lengths) % 2 == 0 and all(length > 0 for length in lengths))


def _points_are_plain(points: Any) -> bool:
    return len(points) <= _MOST_POINTS and not (abs(points) > _LARGEST_NUMBER).any()


def _text_is_plain(text: Any) -> bool:
    if type(text).__name__ != "Text":
        return False
    if not text.get_text():
        return True
    if text.get_usetex() or text.get_path_effects() or text.get_bbox_patch() or text.get_wrap():
        return False
    # A title or label that was moved far away makes a tight picture too large.
    is_near = all(abs(coordinate) < _MOST_PIXELS for coordinate in text.get_position())
    has_default_font = text.get_fontproperties().get_file() is None and text.get_fontsize() < 100
    return is_near and has_default_font and words_are_plain(text.get_text())


def words_are_plain(words: str) -> bool:
    """Tell whether the text holds no formula, which lies between two dollar signs."""
    return words.count("$") < 2 and len(words) < 500 and words.replace("\n", "").isprintable()
