"""Sum up an image that is too large to record cell by cell. Each function takes rows, columns and colour channels."""

import math
from typing import Any

_MOST_BLOCKS = 100
_SAMPLED_CELLS = 1000
_MOST_TILES = 32
_PROJECTIONS = 2


def block_means(values: Any) -> Any:
    """Return the means of at most 100 by 100 blocks. They are the same from either end, so a flip stays a flip."""
    return _means_along(_means_along(values, 0), 1)


def _means_along(values: Any, axis: int) -> Any:
    import numpy as np

    size = values.shape[axis]
    if size <= _MOST_BLOCKS:
        return values
    # A cell that lies across the border of two blocks counts for both, by its share.
    borders = np.linspace(0, size, _MOST_BLOCKS, endpoint=False)
    cells = borders.astype(int)
    shares = (borders - cells)[:, None, None]
    values = np.moveaxis(values, axis, 0)

    def block_sums(addends: Any) -> Any:
        return np.add.reduceat(addends, cells, axis=0) + np.diff(shares * addends[cells], axis=0, append=0)

    known = np.isfinite(values)
    with np.errstate(all="ignore"):
        if known.all():
            means = block_sums(values) / (size / _MOST_BLOCKS)
        else:
            means = block_sums(np.nan_to_num(values)) / block_sums(known.astype(float))
    return np.moveaxis(means, 0, axis)


def sample(values: Any) -> Any:
    """Return some cells, at places that depend only on the size and that fall in step with no pattern."""
    import numpy as np

    steps = np.arange(_SAMPLED_CELLS)
    rows = (steps * math.sqrt(2) % 1 * values.shape[0]).astype(int)
    columns = (steps * math.sqrt(3) % 1 * values.shape[1]).astype(int)
    return values[rows, columns]


def projections(values: Any) -> Any:
    """Return two sums for each of at most 32 by 32 tiles, in which each value has a weight of its own.

    So cells that change places change the sums. The squares of a sum's weights add up to 1, so that the errors of
    rounded cells move it by about as much as they move one cell.
    """
    import numpy as np

    rows, columns, channels = values.shape
    height, width = math.ceil(rows / _MOST_TILES), math.ceil(columns / _MOST_TILES)
    padded = np.pad(values, ((0, -rows % height), (0, -columns % width), (0, 0)))
    padded[np.isnan(padded)] = 0
    tiles = padded.reshape(len(padded) // height, height, -1, width, channels).swapaxes(1, 2)
    size = height * width * channels
    weights = _scattered(size * _PROJECTIONS).reshape(size, _PROJECTIONS)
    with np.errstate(all="ignore"):
        return tiles.reshape(-1, size) @ (weights / np.sqrt((weights**2).sum(axis=0)))


def _scattered(count: int) -> Any:
    """Return numbers from -1 to 1 without a pattern, the same everywhere.

    They come from SplitMix64's mixing function, since a generator of numpy's would count as the student's.
    """
    import numpy as np

    bits = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return bits / 2.0**63 - 1
