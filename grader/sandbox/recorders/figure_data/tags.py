"""Note on artists, as they are made, what a finished figure no longer tells.

Bars do not say which values a histogram counted, nor lines that they form a box. pandas and seaborn draw through the
same methods of `Axes`, so these notes hold for them too.
"""

import contextlib
import functools
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

from ... import imports

DETAILS = "figure details"
"""A rubric that watches this name gets the details of figures."""

_MOST_COUNTED = 50_000
_TAGS = "_grader_tags"
_wanted = False


def record_details() -> None:
    """From now on, read the details of figures too."""
    global _wanted
    if not _wanted:
        _wanted = True
        imports.when_loaded("matplotlib.axes._axes", _hook)
        imports.when_loaded("seaborn.distributions", _hook_seaborn_histograms)
        imports.when_loaded("seaborn.relational", _hook_seaborn_scatters)


def are_details_wanted() -> bool:
    return _wanted


def tags_of(artist: Any) -> dict[str, Any]:
    """Return the notes on an artist, or on a container of bars."""
    return dict(getattr(artist, _TAGS, ()))


def _tag(artist: Any, **tags: Any) -> None:
    setattr(artist, _TAGS, tags_of(artist) | tags)


def _hook(module: ModuleType) -> None:
    taggers = {"hist": _tag_histogram, "bxp": _tag_boxes, "fill_between": _tag_area, "fill_betweenx": _tag_area}
    for name, tagger in taggers.items():
        setattr(module.Axes, name, _tagging(getattr(module.Axes, name), tagger))


def _hook_seaborn_histograms(module: ModuleType) -> None:
    """seaborn counts the values itself, and draws plain bars."""
    plotter = getattr(module, "_DistributionPlotter", None)
    if plotter and hasattr(plotter, "plot_univariate_histogram"):
        plotter.plot_univariate_histogram = _tagging(plotter.plot_univariate_histogram, _tag_seaborn_histogram)


def _hook_seaborn_scatters(module: ModuleType) -> None:
    """seaborn chooses the colours of `hue` itself."""
    plotter = getattr(module, "_ScatterPlotter", None)
    if plotter and hasattr(plotter, "plot"):
        plotter.plot = _tagging(plotter.plot, _tag_seaborn_scatter)


def _tagging(method: Callable[..., Any], tagger: Callable[..., None]) -> Callable[..., Any]:
    @functools.wraps(method)
    def tagging(self: Any, *args: Any, **kwargs: Any) -> Any:
        result = method(self, *args, **kwargs)
        with contextlib.suppress(Exception):  # Without its notes, an artist is still read by its shape.
            tagger(result, sys._getframe(1), self, *args, **kwargs)
        return result

    return tagging


def _tag_histogram(result: Any, caller: FrameType, axes: Any, x: Any, *args: Any, **options: Any) -> None:
    from matplotlib import cbook

    numpy = sys.modules["numpy"]
    heights, edges, drawn = result
    horizontal = options.get("orientation") == "horizontal"
    # One set of values gives its bars or its outline, and several sets give a list of those.
    artists = [each if hasattr(each, "patches") else each[0] for each in (drawn if heights.ndim > 1 else [drawn])]
    for artist in artists:
        _tag(artist, edges=edges, horizontal=horizontal)
        if hasattr(artist, "patches"):  # The legend takes a histogram's name from its first bar.
            _tag(artist, label=str(artist[0].get_label()))
    if isinstance(x, str):
        x = options["data"][x]
    convert = axes.convert_yunits if horizontal else axes.convert_xunits
    for artist, values in zip(artists, cbook._reshape_2D(x, "x"), strict=True):  # type: ignore[attr-defined]
        if len(values) <= _MOST_COUNTED:
            _tag(artist, counted=numpy.sort(numpy.asarray(convert(values), float)))


def _tag_seaborn_histogram(result: Any, caller: FrameType, plotter: Any, **options: Any) -> None:
    numpy = sys.modules["numpy"]
    variable = plotter.data_variable
    if options["element"] != "bars" or plotter.var_types[variable] != "numeric":
        return
    if "hue" in plotter.variables and options["multiple"] not in ("layer", "stack"):
        return
    axes = plotter.ax or plotter.facets.ax  # That raises if there are several panels.
    groups = [data[variable].dropna() for _, data in plotter.iter_data("hue", reverse=True)]  # As they were drawn.
    for bars, values in zip(axes.containers[-len(groups) :], groups, strict=True):
        if len(values) <= _MOST_COUNTED:
            _tag(bars, counted=numpy.sort(numpy.asarray(values, float)))


def _tag_seaborn_scatter(result: Any, caller: FrameType, plotter: Any, axes: Any, *args: Any) -> None:
    if "hue" in plotter.variables and plotter.var_types["hue"] == "numeric":
        amounts = plotter.comp_data.dropna()["hue"].to_numpy(float)
        if len(amounts):
            _tag(axes.collections[-1], amounts=amounts)


def _tag_boxes(artists: Any, caller: FrameType, axes: Any, bxpstats: Any, *args: Any, **options: Any) -> None:
    for parts in artists.values():
        for artist in parts:
            _tag(artist, decoration=True)
    for median, statistics in zip(artists["medians"], bxpstats, strict=True):
        x = median.get_xydata()[:, 0]
        horizontal = bool(x[0] == x[-1])
        _tag(
            median,
            horizontal=horizontal,
            quartiles=[float(statistics[name]) for name in ("q1", "med", "q3")],
        )


def _tag_area(area: Any, caller: FrameType, *args: Any, **options: Any) -> None:
    module = caller.f_globals["__name__"]
    if module in ("seaborn.relational", "seaborn.regression"):
        _tag(area, decoration=True)  # seaborn adds this band unasked, and from random samples.
    elif module == "seaborn.categorical" or caller.f_code.co_name == "violin":
        _tag(area, unread="violins or letter-value boxes")
