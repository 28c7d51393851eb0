"""Read the lines, points, bars and areas of a pair of axes."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from .axis import MOST_POINTS
from .endless_lines import is_endless, read_endless
from .ink import NOTHING, Background, is_inked, is_shown
from .legend import names_in_legend
from .tags import are_details_wanted, tags_of

Read = tuple[dict[str, Any], bool]
"""The fields of a `Series`, in matplotlib's own coordinates, and whether it can be seen."""
_Names = Mapping[int, str]
"""The names that the legend gives, by the id of a series."""

_MOST_OUTLINES = 10
# The colours of more points tell their amount well enough.
_MOST_AMOUNTS = 1000
# In points. Anything finer leaves no mark on a pixel.
_THINNEST = 0.02
_FAINTEST_LINE = 0.02
_STEPS = {"steps": "pre", "steps-pre": "pre", "steps-mid": "mid", "steps-post": "post"}


def read_series(axes: Any) -> Iterator[Read]:
    """Yield the lines, then the collections, the bars and shapes, and the points that annotations refer to."""
    background = Background(axes)
    names = names_in_legend(axes) if are_details_wanted() else {}
    yield from _lines(axes, background, names)
    yield from _collections(axes, background, names)
    yield from _bars(axes, background, names)
    yield from _outlines(axes, names)
    yield from _pointers(axes)


def _tagged(artist: Any, names: _Names) -> dict[str, Any]:
    """Return the fields that were noted when it was drawn, and its name in the legend."""
    tags = tags_of(artist)
    fields = {name: value for name, value in tags.items() if name in ("decoration", "horizontal", "edges", "counted")}
    if are_details_wanted():
        label = tags.get("label") or str(artist.get_label() or "")
        fields["label"] = names.get(id(artist), label) if not label or label.startswith("_") else label
    return fields


def _lines(axes: Any, background: Background, names: _Names) -> Iterator[Read]:
    from matplotlib.container import ErrorbarContainer

    caps = {id(cap) for each in axes.containers if isinstance(each, ErrorbarContainer) for cap in each.lines[1]}
    for line in filter(is_shown, axes.lines):
        x, y = line.get_xydata().T
        joined = line.get_linestyle() not in NOTHING and line.get_linewidth() > 0 and is_inked(line.get_color())
        markers = marked(line, min(len(x), MOST_POINTS))
        if markers and not is_inked(line.get_markerfacecolor(), line.get_markeredgecolor()):
            markers = []
        if not joined and not markers:
            continue
        colours = []
        if joined and line.get_linewidth() >= _THINNEST and (line.get_alpha() or 1) >= _FAINTEST_LINE:
            colours.append(line.get_color())
        if markers and line.get_markersize() >= _THINNEST:
            colours += [line.get_markerfacecolor(), line.get_markeredgecolor()]
        kind = "line" if joined else "points"
        if line.get_transform() is not axes.transData:
            kind = "guide"
        series = {
            "label": str(line.get_label()),
            **_tagged(line, names),
            "kind": kind,
            "x": x,
            "y": y,
            "marked": markers,
        }
        if is_endless(line):
            series.update(read_endless(line))
        if are_details_wanted():
            series["steps"] = _STEPS.get(line.get_drawstyle(), "")
            series["colours"] = packed(line.get_markerfacecolor()) if markers else []
            series["sizes"] = _areas([line.get_markersize() ** 2]) if markers else []
        if id(line) in caps:
            series["decoration"] = True
        yield series, bool(colours) and background.shows([line], *colours, alpha=line.get_alpha())


def marked(line: Any, count: int) -> list[int]:
    """Return the indices of those of a line's first `count` points that have a marker."""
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
    return [int(index) for index in np.arange(len(line.get_xydata()))[every] if index < count]


def _collections(axes: Any, background: Background, names: _Names) -> Iterator[Read]:
    import numpy as np
    from matplotlib.collections import LineCollection, PathCollection, QuadMesh

    for collection in filter(is_shown, axes.collections):
        colours = collection.get_facecolor(), collection.get_edgecolor()
        by_value = collection.get_array() is not None  # Those colours are chosen only when it is drawn.
        if isinstance(collection, QuadMesh) or not (by_value or is_inked(*colours)):
            continue
        can_be_seen = by_value or background.shows([collection], *colours)
        if isinstance(collection, PathCollection):
            sizes = collection.get_sizes()
            if len(sizes) and not sizes.any():
                continue
            x, y = np.ma.filled(np.ma.asarray(collection.get_offsets(), float), np.nan).T
            markers = list(range(min(len(x), MOST_POINTS)))
            series = {**_tagged(collection, names), "kind": "points", "x": x, "y": y, "marked": markers}
            if are_details_wanted():
                series["colours"] = _colours_of_points(collection)
                series["amounts"] = _amounts_of_points(collection, len(x))
                series["sizes"] = _areas(sizes)
            yield series, can_be_seen
            continue
        if isinstance(collection, LineCollection):  # Stems from a base line, error bars, or a curve in pieces.
            pieces = [piece for piece in collection.get_segments() if len(piece)]
            if 0 < len(pieces) <= _MOST_OUTLINES and all(len(piece) > 2 for piece in pieces):  # Whole curves.
                for piece in pieces:
                    yield (
                        {**_tagged(collection, names), "kind": "line", "x": piece[:, 0], "y": piece[:, 1]},
                        can_be_seen,
                    )
                continue
            outlines = [np.concatenate(pieces)] if pieces else []
        else:
            outlines = [np.asarray(path.vertices) for path in collection.get_paths()[:_MOST_OUTLINES]]
        for outline in outlines:
            series = {**_tagged(collection, names), "kind": "area", "x": outline[:, 0], "y": outline[:, 1]}
            if collection.get_transform() is not axes.transData:
                series["decoration"] = True
            yield series, can_be_seen


def _colours_of_points(collection: Any) -> list[int]:
    if collection.get_array() is not None:
        return packed(collection.to_rgba(collection.get_array()))
    return packed(collection.get_facecolor()) or packed(collection.get_edgecolor())


def _amounts_of_points(collection: Any, count: int) -> list[float | None]:
    """Return the values from which the colours were chosen, if each point has one."""
    import numpy as np

    amounts = tags_of(collection).get("amounts", collection.get_array())
    if amounts is None or np.shape(amounts) != (count,) or count > _MOST_AMOUNTS:
        return []
    values = np.ma.filled(np.ma.asarray(amounts, float), np.nan).tolist()
    return [value if math.isfinite(value) else None for value in values]


def _areas(sizes: Any) -> list[float]:
    """Return the sizes of markers, or just one if all are alike. One that cannot be drawn counts as 0."""
    import numpy as np

    areas = np.nan_to_num(np.asarray(sizes, float)[:MOST_POINTS], posinf=0).clip(min=0)
    return list((areas if (areas != areas[:1]).any() else areas[:1]).tolist())


def packed(colours: Any) -> list[int]:
    """Return one colour or many, each as 0xRRGGBB."""
    from matplotlib.colors import to_rgba_array

    channels = (to_rgba_array(colours)[:MOST_POINTS, :3] * 255).round().astype(int)
    return list((channels @ [0x10000, 0x100, 1]).tolist())


def _bars(axes: Any, background: Background, names: _Names) -> Iterator[Read]:
    from matplotlib.container import BarContainer

    for container in axes.containers:
        if not isinstance(container, BarContainer):
            continue
        bars = [bar for bar in container if bar.axes and is_shown(bar)]
        colours = list({colour for bar in bars for colour in (bar.get_facecolor(), bar.get_edgecolor())})
        if not bars or not is_inked(colours):
            continue
        horizontal = container.orientation == "horizontal"
        starts, widths, bases, lengths = zip(*(_measure(bar, horizontal) for bar in bars), strict=True)
        centres = [start + width / 2 for start, width in zip(starts, widths, strict=True)]
        series = {
            "kind": "bars",
            "x": lengths if horizontal else centres,
            "y": centres if horizontal else lengths,
            "marked": _odd_one([bar.get_facecolor() for bar in bars[:MOST_POINTS]]),
            "edges": _shared_edges(starts, widths),
            **_tagged(container, names),
            "horizontal": horizontal,
        }
        if any(bases):
            series["bases"] = [base if math.isfinite(base) else None for base in bases[:MOST_POINTS]]
        yield series, background.shows(bars, colours)


def _measure(bar: Any, horizontal: bool) -> tuple[float, ...]:
    """Return where a bar starts across its length, its width, its base and its length."""
    if horizontal:
        return tuple(map(float, (bar.get_y(), bar.get_height(), bar.get_x(), bar.get_width())))
    return tuple(map(float, (bar.get_x(), bar.get_width(), bar.get_y(), bar.get_height())))


def _shared_edges(starts: tuple[float, ...], widths: tuple[float, ...]) -> list[float]:
    """Return the edges of bars that touch, as a histogram's do, or else nothing."""
    for start, width, following in zip(starts, widths, starts[1:], strict=False):
        if not abs(start + width - following) <= 1e-6 * width:
            return []
    return [*starts, starts[-1] + widths[-1]] if len(starts) > 1 else []


def _odd_one(colours: list[object]) -> list[int]:
    """Return the place of the one colour that differs, if all the others are alike."""
    counts = Counter(colours)
    lone = [index for index, colour in enumerate(colours) if counts[colour] == 1]
    return lone if len(counts) == 2 and len(lone) == 1 else []


def _outlines(axes: Any, names: _Names) -> Iterator[Read]:
    from matplotlib.patches import Polygon, StepPatch

    for patch in filter(is_shown, axes.patches):
        if isinstance(patch, Polygon):
            x, y = patch.get_xy().T
            series = {**_tagged(patch, names), "kind": "area", "x": x, "y": y}
            if patch.get_data_transform() is not axes.transData:
                series["decoration"] = True
            yield series, True
        elif isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            centres = (edges[:-1] + edges[1:]) / 2
            horizontal = patch.orientation == "horizontal"
            x, y = (heights, centres) if horizontal else (centres, heights)
            yield (
                {**_tagged(patch, names), "kind": "bars", "x": x, "y": y, "edges": edges, "horizontal": horizontal},
                True,
            )


def _pointers(axes: Any) -> Iterator[Read]:
    for text in filter(is_shown, axes.texts):
        if getattr(text, "xycoords", None) == "data":
            x, y = axes.convert_xunits(text.xy[0]), axes.convert_yunits(text.xy[1])
            yield {"kind": "note", "x": [x], "y": [y], "marked": [0], "label": text.get_text()}, True
