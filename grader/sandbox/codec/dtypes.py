"""The adapter for the dtypes of numpy and pandas. To the grader a dtype is its text, such as "int64"."""

import contextlib
import functools
import sys
from typing import Any

from .adapter import Adapter, Decoder, Encoder
from .scalars import encode_other


def _encode_dtype(dtype: Any, encoder: Encoder) -> Any:
    """Write a dtype by its text. One that cannot be made again from that, as with fields, is no plain value."""
    name = str(dtype)
    if name == "category":
        return {"dtype": {"categories": encoder.encode(dtype.categories), "ordered": bool(dtype.ordered)}}
    library = "numpy" if isinstance(dtype, sys.modules["numpy"].dtype) else "pandas"
    with contextlib.suppress(TypeError, ValueError):
        if dtype_named(name, library) == dtype:
            return {"dtype": {"name": encoder.encode(name), "library": library}}
    return encode_other(dtype, encoder)


def _decode_dtype(content: Any, decoder: Decoder) -> Any:
    if "name" in content:
        return dtype_named(content["name"], content["library"]) if decoder.native else str(content["name"])
    if not decoder.native:
        return "category"
    import pandas as pd

    return pd.CategoricalDtype(decoder.decode(content["categories"]), content["ordered"])


@functools.cache  # pandas finds one by trying every kind in turn.
def dtype_named(name: str, library: str) -> Any:
    """Return the dtype of numpy or of pandas that has this text."""
    if library == "numpy":
        import numpy as np

        return np.dtype(name)
    import pandas as pd

    return pd.api.types.pandas_dtype(name)


DTYPE = Adapter(
    "dtype", ("numpy.dtype", "pandas.api.extensions.ExtensionDtype"), encode=_encode_dtype, decode=_decode_dtype
)
