"""Describe what a scikit-learn model is fitted on and predicts, in a form that no scaling or order of rows changes."""

import base64
import itertools
import math
import weakref
import zlib
from numbers import Real
from typing import Any

# Of a larger table only the shape is recorded.
MOST_ROWS, MOST_COLUMNS = 2000, 32
# The tables' values may take so many bytes of the record.
_MOST_VALUES = 6_000_000
_LONGEST_SETTING = 40

_recorded_values = 0
_next_number = itertools.count()
_number_of_model: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()


def signature(table: Any, labels: Any = None) -> tuple[str, Any]:
    """Return a checksum of the ranks in each column, and the order of rows in which it was taken.

    `labels` settle the order of equal rows.
    """
    import numpy as np

    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in np.asarray(table, float).T], "<i4")
    sort_keys = list(ranks) if labels is None else [labels, *ranks]
    order = np.lexsort(sort_keys)
    return f"{zlib.crc32(ranks[:, order].tobytes()):08x}", order


def fitting(model: Any, X: Any, y: Any, *_: Any, **__: Any) -> dict[str, Any]:
    """Describe a call of `fit`, and give the model a new number."""
    import numpy as np

    _number_of_model[model] = next(_next_number)
    settings = {name: _as_setting(value) for name, value in model.get_params(deep=False).items()}
    classes = np.unique(np.ravel(y), return_inverse=True)[1]
    return {"settings": settings, **_describe_rows(model, X, classes)}


def predicting(result: Any, method: str, model: Any, X: Any) -> dict[str, Any]:
    """Describe a call of `predict` or `decision_function` that gave this result."""
    import numpy as np

    if method == "predict":
        return _describe_rows(model, X, np.searchsorted(model.classes_, result))
    return _describe_rows(model, X, np.ravel(result) > 0)


def _describe_rows(model: Any, X: Any, classes: Any) -> dict[str, Any]:
    import numpy as np

    rows, columns = np.shape(X)
    description = {"model": _number_of_model[model], "shape": [rows, columns]}
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        return description
    checksum, order = signature(X, classes)
    values = _packed(np.asarray(X, "<f8")[order])
    return {**description, "signature": checksum, "classes": classes[order].astype(int).tolist(), "values": values}


def _packed(table: Any) -> str:
    """Return a table's values, compressed and as text, or nothing once the record holds too many."""
    global _recorded_values
    if _recorded_values > _MOST_VALUES:
        return ""
    text = base64.b64encode(zlib.compress(table.T.tobytes(), 3)).decode()
    _recorded_values += len(text)
    return text


def _as_setting(value: object) -> float | str:
    """Turn a parameter into a number or short text. JSON has no infinity, so that is text."""
    if isinstance(value, Real) and math.isfinite(value):
        return float(value)
    return str(value)[:_LONGEST_SETTING]
