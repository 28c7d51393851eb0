"""Write the arguments of a call as MATLAB code."""

from collections.abc import Sequence

import numpy as np


def cell_array(items: Sequence[object]) -> str:
    """Return the code for a cell array of these values."""
    return "{" + ", ".join(map(_literal, items)) + "}"


def _literal(value: object) -> str:
    """Return the code for a value. Text goes as its bytes, so that nothing in it needs escaping."""
    if isinstance(value, str):
        return f"char({list(value.encode())})"
    if isinstance(value, dict):
        fields = (f"{_literal(str(key))}, {cell_array([each])}" for key, each in value.items())
        return f"struct({', '.join(fields)})"
    if isinstance(value, list | tuple) and not all(isinstance(each, int | float) for each in value):
        return cell_array(value)
    array = np.atleast_2d(np.asarray([] if value is None else value))
    entries = " ".join(map(repr, array.astype(float).ravel("F").tolist()))
    matrix = f"reshape([{entries}], {list(array.shape)})"
    return f"logical({matrix})" if array.dtype == bool else matrix
