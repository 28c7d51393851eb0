"""Read a line that `axline` drew. It keeps a point and a slope, and finds its ends only when it is drawn."""

import math
from typing import Any


def is_endless(line: Any) -> bool:
    """Tell whether `axline` drew it, through points of the data and on scales that a record can name."""
    if not hasattr(line, "_xy1") or line._transform is not line.axes.transData:
        return False
    return {line.axes.get_xscale(), line.axes.get_yscale()} <= {"linear", "log"}


def read_endless(line: Any) -> dict[str, Any]:
    """Return the fields of a `Series` that place it. A level or upright one gets those of `axhline` or `axvline`."""
    axes = line.axes
    x, y = map(float, axes.transScale.transform(line._xy1))
    if line._xy2 is None:
        slope = float(line._slope)
    else:
        other_x, other_y = map(float, axes.transScale.transform(line._xy2))
        slope = (other_y - y) / (other_x - x) if other_x != x else math.inf
    to_data = axes.transScale.inverted()
    if math.isinf(slope):
        return {"x": [to_data.transform((x, y))[0]] * 2, "y": [0, 1]}
    if slope == 0:
        return {"x": [0, 1], "y": [to_data.transform((x, y))[1]] * 2}
    ends = axes.transScale.transform(axes.viewLim.get_points())[:, 0]
    points = to_data.transform([(end, slope * end + (y - slope * x)) for end in ends])
    return {"x": points[:, 0], "y": points[:, 1], "endless": True}
