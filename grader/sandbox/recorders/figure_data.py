"""Read what a matplotlib figure shows, as plain data and without drawing it."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

_POINTS = 50_000
NOTHING = ("None", "none", "", " ", None)


def read(figure: Any) -> list[dict[str, Any]]:
    found = []
    for axes in figure.axes:
        with contextlib.suppress(Exception):  # Reading must never be what stops a student's program.
            if axes.get_visible() and axes.get_label() != "<colorbar>" and axes.has_data():
                found.append(_axes(figure, axes))
    return found


def _axes(figure: Any, axes: Any) -> dict[str, Any]:
    series = [*_lines(axes), *_collections(axes), *_bars(axes), *_pointers(axes)]
    return {
        "title": axes.get_title() or _shared_text(figure, "title"),
        "x": _axis(axes, axes.xaxis, axes.get_xlim(), _shared_text(figure, "xlabel")),
        "y": _axis(axes, axes.yaxis, axes.get_ylim(), _shared_text(figure, "ylabel")),
        "series": [
            {**each, "x": _numbers(axes.xaxis, each["x"]), "y": _numbers(axes.yaxis, each["y"])} for each in series
        ],
        "texts": [text.get_text() for text in axes.texts if text.get_visible()],
        "ornate": _is_ornate(axes),
    }


def _shared_text(figure: Any, kind: str) -> str:
    """`get_suptitle` and its like came only with matplotlib 3.8, and a pinned environment may be older."""
    text = getattr(figure, f"_sup{kind}", None)
    return str(text.get_text()) if text else ""


def _axis(axes: Any, axis: Any, limits: Any, shared_label: str) -> dict[str, Any]:
    # Twin axes, and those stacked above one another, share an axis of which only one bears the label.
    name = axis.axis_name
    siblings = [axes, *getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)]
    shared = [getattr(each, f"{name}axis") for each in siblings if each.axison]
    labels = [each.get_label_text() for each in shared if each.get_visible() and each.label.get_visible()]
    low, high = _numbers(axis, sorted(limits))
    return {
        "label": next(filter(None, labels), shared_label),
        "low": low,
        "high": high,
        "ticks": _fixed_ticks(axis),
        "categories": [str(text) for text in getattr(axis.get_units(), "_mapping", ())][:_POINTS],
    }


def _fixed_ticks(axis: Any) -> list[str]:
    formatter = axis.get_major_formatter()
    if type(formatter).__name__ not in ("FixedFormatter", "FuncFormatter") or not hasattr(
        axis.get_major_locator(), "locs"
    ):
        return []
    return [str(text) for text in formatter.format_ticks(axis.get_major_locator().locs[:100])]


def _numbers(axis: Any, values: Any) -> list[float | None]:
    """Coordinates, with dates as years and fractions of one."""
    numbers = [float(value) for value in values[:_POINTS]]
    converter = axis.get_converter() if hasattr(axis, "get_converter") else axis.converter
    if re.search("Date|Period", f"{type(converter).__name__} {type(axis.get_major_locator()).__name__}"):
        frequency = getattr(axis, "freq", None) or getattr(axis.axes, "freq", None)
        yearly = str(getattr(frequency, "freqstr", frequency)).startswith(("Y", "A"))  # pandas counts in periods.
        numbers = [1970 + (number if yearly else number / 365.2425) for number in numbers]
    return [number if math.isfinite(number) else None for number in numbers]


def _is_ornate(axes: Any) -> bool:
    """Whether something may be singled out in a way that the series do not show: by a shape, a colour or a size."""
    bars = [patch for container in axes.containers for patch in container if hasattr(patch, "get_facecolor")]
    varied = (
        len(each.get_facecolor()) > 1 or len(getattr(each, "get_sizes", tuple)()) > 1 for each in axes.collections
    )
    return len(axes.patches) > len(bars) or len({bar.get_facecolor() for bar in bars}) > 1 or any(varied)


def _pointers(axes: Any) -> Iterator[dict[str, Any]]:
    """The points that annotations refer to."""
    for text in filter(_seen, axes.texts):
        if getattr(text, "xycoords", None) == "data":
            x, y = axes.convert_xunits(text.xy[0]), axes.convert_yunits(text.xy[1])
            yield {"kind": "note", "x": [x], "y": [y], "marked": [0], "label": text.get_text()}


def _seen(artist: Any) -> bool:
    return bool(artist.get_visible()) and artist.get_alpha() != 0


def _inked(*colours: Any) -> bool:
    """Whether any is not wholly transparent. Each may be one colour or many."""
    from matplotlib.colors import to_rgba_array

    return any(to_rgba_array(colour)[:, 3].any() for colour in colours)


def _lines(axes: Any) -> Iterator[dict[str, Any]]:
    for line in filter(_seen, axes.lines):
        x, y = line.get_xydata().T
        joined = line.get_linestyle() not in NOTHING and line.get_linewidth() > 0 and _inked(line.get_color())
        shown = marked(line, min(len(x), _POINTS))
        if shown and not _inked(line.get_markerfacecolor(), line.get_markeredgecolor()):
            shown = []
        if joined or shown:
            kind = "guide" if line.get_transform() is not axes.transData else "line" if joined else "points"
            yield {"kind": kind, "x": x, "y": y, "marked": shown, "label": str(line.get_label())}


def marked(line: Any, count: int) -> list[int]:
    import numpy as np

    if line.get_marker() in NOTHING or not line.get_markersize():
        return []
    every = line.get_markevery()
    if isinstance(every, int | np.integer):
        every = slice(0, None, every)
    elif isinstance(every, tuple) and not isinstance(every[1], float):
        every = slice(every[0], None, every[1])
    elif not isinstance(every, slice | list | np.ndarray):
        every = slice(None)
    return [int(index) for index in np.arange(count)[every]]


def _collections(axes: Any) -> Iterator[dict[str, Any]]:
    import numpy as np
    from matplotlib.collections import LineCollection, PathCollection

    for collection in filter(_seen, axes.collections):
        if collection.get_array() is None and not _inked(collection.get_facecolor(), collection.get_edgecolor()):
            continue
        if isinstance(collection, PathCollection):
            if len(sizes := collection.get_sizes()) and not sizes.any():
                continue
            x, y = np.ma.filled(np.ma.asarray(collection.get_offsets(), float), np.nan).T
            yield {"kind": "points", "x": x, "y": y, "marked": list(range(min(len(x), _POINTS)))}
        elif isinstance(collection, LineCollection):  # Stems from a base line, or a curve in pieces.
            if pieces := [piece for piece in collection.get_segments() if len(piece)]:
                x, y = np.concatenate(pieces).T
                yield {"kind": "area", "x": x, "y": y}
        else:  # A filled area, by its outline.
            for path in collection.get_paths()[:10]:
                x, y = np.asarray(path.vertices).T
                yield {"kind": "area", "x": x, "y": y}


def _bars(axes: Any) -> Iterator[dict[str, Any]]:
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    for container in axes.containers:
        if isinstance(container, BarContainer) and (bars := [bar for bar in container if bar.axes and _seen(bar)]):
            if not any(_inked(bar.get_facecolor(), bar.get_edgecolor()) for bar in bars):
                continue
            if container.orientation == "horizontal":
                x, y = [bar.get_width() for bar in bars], [bar.get_center()[1] for bar in bars]
            else:
                x, y = [bar.get_center()[0] for bar in bars], [bar.get_height() for bar in bars]
            yield {"kind": "bars", "x": x, "y": y, "marked": _odd_one([bar.get_facecolor() for bar in bars])}
    for patch in filter(_seen, axes.patches):
        if isinstance(patch, Polygon):
            x, y = patch.get_xy().T
            yield {"kind": "area", "x": x, "y": y}
        elif isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            yield {"kind": "bars", "x": (edges[:-1] + edges[1:]) / 2, "y": heights}


def _odd_one(colours: list[object]) -> list[int]:
    """The place of the one colour that differs, if all the others are alike."""
    counts = Counter(colours)
    lone = [index for index, colour in enumerate(colours) if counts[colour] == 1]
    return lone if len(counts) == 2 and len(lone) == 1 else []
