"""Read the images, heat maps, boxes and pies of a pair of axes, and name what cannot be read."""

import math
from collections.abc import Iterator
from typing import Any

from .axis import coordinates
from .ink import is_shown
from .large_grids import block_means, projections, sample
from .tags import tags_of

_DIGITS = 7
# All the grids of one run, so that they cannot fill its record.
_MOST_VALUES = 1_800_000
_UNREAD_KINDS = {
    "ContourSet": "contours",
    "Quiver": "arrows",
    "Barbs": "arrows",
    "TriMesh": "a triangular mesh",
    "PatchCollection": "a collection of shapes",
    "EllipseCollection": "a collection of shapes",
}
_values_read = 0


def forget() -> None:
    """Start a new run."""
    global _values_read
    _values_read = 0


def read_details(axes: Any) -> dict[str, Any]:
    """Return those fields of an `Axes` that are details."""
    if axes.name not in ("rectilinear", "polar"):
        return {"unread": [f"a {axes.name.replace('3d', '3D')} plot"]}
    unread = list(_unread(axes))
    grids = []
    for artist in filter(is_shown, (*axes.images, *filter(_is_mesh, axes.collections))):
        if _values_read > _MOST_VALUES:
            unread.append("more images than the grader records")
        elif artist.get_array() is not None and artist.get_array().size:
            grids.append(_grid(axes, artist))
    return {"grids": grids, "boxes": list(_boxes(axes)), "slices": list(_slices(axes)), "unread": sorted(set(unread))}


def _is_mesh(collection: Any) -> bool:
    return hasattr(collection, "get_coordinates")


def _unread(axes: Any) -> Iterator[str]:
    from matplotlib.collections import PolyCollection
    from matplotlib.container import BarContainer
    from matplotlib.patches import FancyArrowPatch, Polygon, Shadow, StepPatch, Wedge

    for collection in filter(is_shown, axes.collections):
        classes = [each.__name__ for each in type(collection).__mro__]
        kinds = [_UNREAD_KINDS[name] for name in classes if name in _UNREAD_KINDS]
        if kinds:
            yield kinds[0]
        elif "unread" in tags_of(collection):
            yield tags_of(collection)["unread"]
        elif type(collection) is PolyCollection and collection.get_array() is not None:
            yield "coloured cells"
    bars = {id(bar) for container in axes.containers if isinstance(container, BarContainer) for bar in container}
    for patch in filter(is_shown, axes.patches):
        if id(patch) in bars or tags_of(patch) or isinstance(patch, Polygon | Shadow | StepPatch | Wedge):
            continue
        if isinstance(patch, FancyArrowPatch):
            yield "arrows"
        # seaborn adds rectangles of no size for its legend, and a shaded span has one coordinate only.
        elif patch.get_data_transform() is axes.transData and patch.get_patch_transform().get_matrix()[0, :2].any():
            yield "shapes"


def _boxes(axes: Any) -> Iterator[dict[str, Any]]:
    for line in filter(is_shown, axes.lines):
        tags = tags_of(line)
        if "quartiles" in tags and all(map(math.isfinite, tags["quartiles"])):
            x, y = line.get_xydata().mean(axis=0)
            position = float(y if tags["horizontal"] else x)
            yield {"position": position, "quartiles": tags["quartiles"], "horizontal": tags["horizontal"]}


def _slices(axes: Any) -> Iterator[dict[str, Any]]:
    from matplotlib.patches import Wedge

    wedges = [patch for patch in axes.patches if isinstance(patch, Wedge) and is_shown(patch)]
    labels = [str(wedge.get_label()) for wedge in wedges]
    legend = axes.get_legend()
    if legend and not any(labels) and len(legend.get_texts()) == len(wedges):
        labels = [text.get_text() for text in legend.get_texts()]
    for wedge, label in zip(wedges, labels, strict=True):
        share = float(wedge.theta2 - wedge.theta1) / 360
        if math.isfinite(share):
            yield {"label": label, "share": share}


def _grid(axes: Any, artist: Any) -> dict[str, Any]:
    """Return the fields of a `Grid`, with its cells in the order in which they are seen."""
    import numpy as np

    global _values_read
    cells, x, y = _mesh_cells(artist) if _is_mesh(artist) else _image_cells(artist)
    values = np.ma.getdata(cells).astype(float)
    values[np.ma.getmaskarray(cells) | np.isinf(values)] = np.nan
    if values.ndim == 3:
        values = values[..., :3] / (255 if cells.dtype.kind in "iu" else 1)
        contrast = 1.0
        if (values == values[..., :1]).all():
            values = values[..., :1]
    else:
        values, contrast = values[..., None], _contrast(artist, values)
    if (x[0] > x[1]) != bool(axes.xaxis_inverted()):
        values, x = values[:, ::-1], x[::-1]
    if (y[0] < y[1]) != bool(axes.yaxis_inverted()):
        values, y = values[::-1], y[::-1]
    blocks = block_means(values)
    numbers = {"values": _shortened(blocks)}
    if blocks.shape != values.shape:
        numbers.update(sample=sample(values), projections=_shortened(projections(values)))
        if _is_mesh(artist):
            upturned = values[::-1]
            numbers.update(flipped_sample=sample(upturned), flipped_projections=_shortened(projections(upturned)))
    _values_read += sum(each.size for each in numbers.values())
    return {
        "rows": values.shape[0],
        "columns": values.shape[1],
        "shape": blocks.shape,
        "x": coordinates(axes.xaxis, x),
        "y": coordinates(axes.yaxis, y),
        "mesh": _is_mesh(artist),
        "contrast": contrast,
        **{field: _listed(each) for field, each in numbers.items()},
    }


def _shortened(values: Any) -> Any:
    """Round to seven digits of the largest value, which keeps the record short."""
    import numpy as np

    largest = float(np.nan_to_num(abs(values)).max())
    return values.round(_DIGITS - math.ceil(math.log10(largest))) if 1e-12 < largest < 1e12 else values


def _listed(values: Any) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values.ravel().tolist()]


def _image_cells(image: Any) -> tuple[Any, list[float], list[float]]:
    """Return the cells, the coordinates of the first and last column's outer edges, and the same for the rows."""
    left, right, bottom, top = image.get_extent()
    return image.get_array(), [left, right], [top, bottom] if image.origin == "upper" else [bottom, top]


def _mesh_cells(mesh: Any) -> tuple[Any, list[float], list[float]]:
    """Return the same for `pcolormesh`, `hist2d` and seaborn's `heatmap`."""
    corners, cells = mesh.get_coordinates(), mesh.get_array()
    if cells.ndim == 1:  # As before matplotlib 3.8. With Gouraud shading the values lie at the corners.
        rows = corners.shape[0]
        cells = cells.reshape(rows if cells.size == corners[..., 0].size else rows - 1, -1)
    # `meshgrid(indexing="ij")` puts x along the first index.
    if abs(corners[-1, 0, 0] - corners[0, 0, 0]) > abs(corners[0, -1, 0] - corners[0, 0, 0]):
        corners, cells = corners.swapaxes(0, 1), cells.swapaxes(0, 1)
    return cells, [corners[0, 0, 0], corners[0, -1, 0]], [corners[0, 0, 1], corners[-1, 0, 1]]


def _contrast(artist: Any, values: Any) -> float:
    """Return the share of the colour scale between the least and the greatest value."""
    import numpy as np

    known = values[~np.isnan(values)]
    if not known.size or not artist.norm.scaled() or type(artist.norm).__name__ != "Normalize":
        return 1.0
    low, high = np.clip(artist.norm(np.array([known.min(), known.max()])), 0, 1)
    return float(np.nan_to_num(high - low))
