"""What a scikit-learn model is fitted on and what it predicts, in a form that no scaling or order of rows changes."""

import itertools
import math
import weakref
import zlib
from numbers import Real
from typing import Any

_MOST_ROWS, _MOST_COLUMNS = 2000, 32
_numbers = itertools.count()
_fitted: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()


def signature(table: Any, labels: Any = None) -> tuple[str, Any]:
    """A checksum of the ranks in each column, and the order of rows in which it was taken."""
    import numpy as np

    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in np.asarray(table, float).T], "<i4")
    order = np.lexsort([*([] if labels is None else [labels]), *ranks])
    return f"{zlib.crc32(ranks[:, order].tobytes()):08x}", order


def fitting(model: Any, X: Any, y: Any, *_: Any, **__: Any) -> dict[str, Any]:
    import numpy as np

    _fitted[model] = next(_numbers)
    settings = {name: _plain(value) for name, value in model.get_params(deep=False).items()}
    return {"settings": settings, **_rows(model, X, np.unique(np.ravel(y), return_inverse=True)[1])}


def predicting(result: Any, method: str, model: Any, X: Any) -> dict[str, Any]:
    import numpy as np

    return _rows(model, X, np.searchsorted(model.classes_, result) if method == "predict" else np.ravel(result) > 0)


def _rows(model: Any, X: Any, classes: Any) -> dict[str, Any]:
    import numpy as np

    rows, columns = np.shape(X)
    found = {"model": _fitted[model], "shape": [rows, columns]}
    if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        return found
    checksum, order = signature(X, classes)
    return {**found, "signature": checksum, "classes": classes[order].astype(int).tolist()}


def _plain(value: object) -> object:
    """JSON has no infinity, so that is text."""
    return float(value) if isinstance(value, Real) and math.isfinite(value) else str(value)[:40]
