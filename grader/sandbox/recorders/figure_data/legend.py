"""Read the names that a legend gives to series which have no label of their own.

`legend(["a", "b"])` and seaborn's `hue` leave the series unnamed, so they are paired with the entries as a reader pairs
them: by their look.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any


def names_in_legend(axes: Any) -> dict[int, str]:
    """Return, by the id of a line, scatter or container of bars, the entry of the legend that only it looks like."""
    legend = axes.get_legend() or next(iter(axes.figure.legends), None)
    if legend is None:
        return {}
    # An entry that is the label of a series in another panel is about that one.
    taken = {each.get_label() for other in axes.figure.axes if other is not axes for each, _ in _drawn(other)}
    entries: defaultdict[Hashable, list[str]] = defaultdict(list)
    for handle, text in zip(getattr(legend, "legend_handles", ()), legend.get_texts(), strict=False):
        if text.get_text() not in taken:
            entries[_look(handle)].append(text.get_text())
    series: defaultdict[Hashable, list[int]] = defaultdict(list)
    for each, artist in _drawn(axes):
        series[_look(artist)].append(id(each))
    return {ids[0]: entries[look][0] for look, ids in series.items() if look and len(ids) == len(entries[look]) == 1}


def _drawn(axes: Any) -> list[tuple[Any, Any]]:
    """Return each series, with the artist that has its look."""
    # seaborn adds empty lines, from which it makes its legend.
    drawn = [(line, line) for line in axes.lines if len(line.get_xdata())]
    drawn += [(collection, collection) for collection in axes.collections]
    return drawn + [(bars, bars[0]) for bars in axes.containers if getattr(bars, "patches", None)]


def _look(artist: Any) -> Hashable:
    """Return what a reader tells it from others by, or None if it has no one look."""
    from matplotlib.collections import PathCollection
    from matplotlib.colors import to_hex
    from matplotlib.lines import Line2D
    from matplotlib.patches import Rectangle

    if isinstance(artist, Line2D):
        return "line", to_hex(artist.get_color()), artist.get_linestyle(), str(artist.get_marker())
    if isinstance(artist, Rectangle):
        return "bars", to_hex(artist.get_facecolor()), artist.get_hatch()
    if isinstance(artist, PathCollection) and artist.get_array() is None and len(artist.get_facecolor()) == 1:
        return "points", to_hex(artist.get_facecolor()[0])  # type: ignore[arg-type]
    return None
