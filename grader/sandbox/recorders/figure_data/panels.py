"""Read each pair of axes of a figure."""

from typing import Any

from . import details, tags
from .axis import MOST_POINTS, coordinates, read_axis
from .series import read_series

_BLANK_AXIS = {"label": "", "low": None, "high": None}
_LONGEST_FAULT = 300


def read(figure: Any) -> list[dict[str, Any]]:
    """Return the fields of an `Axes` for each pair of axes that shows something."""
    panels = []
    insets = [inset for axes in figure.axes if axes.get_visible() for inset in axes.child_axes]
    for axes in (*figure.axes, *insets):
        try:
            if axes.get_visible() and not _is_colour_bar(axes) and axes.has_data():
                panels.append(_read_panel(figure, axes))
        except Exception as error:  # Reading must never be what stops a student's program.
            fault = f"{type(error).__name__}: {error}"[:_LONGEST_FAULT]
            panels.append({"x": _BLANK_AXIS, "y": _BLANK_AXIS, "series": [], "fault": fault})
    return panels


def _is_colour_bar(axes: Any) -> bool:
    """One that was drawn into axes of the code's own making, with `cax=`, lacks the label."""
    return axes.get_label() == "<colorbar>" or hasattr(axes, "_colorbar")


def _read_panel(figure: Any, axes: Any) -> dict[str, Any]:
    panel: dict[str, Any] = {
        "title": axes.get_title() or _shared_text(figure, "title"),
        "x": read_axis(axes, axes.xaxis, _shared_text(figure, "xlabel")),
        "y": read_axis(axes, axes.yaxis, _shared_text(figure, "ylabel")),
        "series": [],
        "invisible": [],
        "texts": [text.get_text() for text in axes.texts if text.get_visible()],
        "ornate": _is_ornate(axes),
        "unread": [],
    }
    if axes.name == "polar":  # Angles come round again, so none is out of view.
        panel["polar"] = True
        panel["x"].update(low=None, high=None)
    if tags.are_details_wanted():
        panel.update(details.read_details(axes))
    for series, can_be_seen in read_series(axes):
        if len(series["x"]) > MOST_POINTS:
            panel["unread"].append(f"a series of more than {MOST_POINTS:,} points")
        series.update(x=coordinates(axes.xaxis, series["x"]), y=coordinates(axes.yaxis, series["y"]))
        along = axes.yaxis if series.get("horizontal") else axes.xaxis
        for field in series.keys() & {"edges", "counted"}:
            series[field] = [value for value in coordinates(along, series[field]) if value is not None]
        panel["series" if can_be_seen else "invisible"].append(series)
    return panel


def _shared_text(figure: Any, kind: str) -> str:
    """Return the figure's own title or label. `get_suptitle` and its like came only with matplotlib 3.8."""
    text = getattr(figure, f"_sup{kind}", None)
    return str(text.get_text()) if text else ""


def _is_ornate(axes: Any) -> bool:
    """Tell whether something may be singled out in a way that the series do not show: by a shape, colour or size."""
    bars = [patch for container in axes.containers for patch in container if hasattr(patch, "get_width")]
    if len(axes.patches) > len(bars) or len({bar.get_facecolor() for bar in bars}) > 1:
        return True
    return any(
        len(collection.get_facecolor()) > 1 or len(getattr(collection, "get_sizes", tuple)()) > 1
        for collection in axes.collections
    )
