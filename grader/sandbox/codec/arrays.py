"""Adapters for numpy's arrays and scalars, each with its dtype."""

import base64
import math
import sys
from typing import Any

from .adapter import Adapter, Decoder, Encoder

# A short array is written as numbers, so that a person can read it in a golden.
_LONGEST_AS_TEXT = 2000
_PACKED_KINDS = "biufcmM"


def _plain(array: Any) -> Any:
    """Return the array without its subclass, whose methods could be the student's."""
    return sys.modules["numpy"].asarray(array)


def _encode_array(value: Any, encoder: Encoder) -> Any:
    array = _plain(value)
    dtype, shape = array.dtype, list(array.shape)
    encoder.spend(array.nbytes)
    if dtype.kind not in _PACKED_KINDS:
        name = [[field, dtype[field].str] for field in dtype.names] if dtype.names else _name_of(dtype)
        return {"array": [name, shape, encoder.each(array.ravel().tolist())]}
    is_short = array.size <= _LONGEST_AS_TEXT and dtype.kind in "biuf" and dtype.itemsize <= 8
    if is_short and sys.modules["numpy"].isfinite(array).all():
        return {"array": [_name_of(dtype), shape, array.ravel().tolist()]}
    return {"array": [_name_of(dtype), shape, base64.b64encode(array.tobytes()).decode()]}


def _name_of(dtype: Any) -> str:
    names = {"b": "bool", "T": "T"}  # T is numpy 2's text of any length.
    return names.get(dtype.kind, str(dtype.str))


def _decode_array(content: Any, decoder: Decoder) -> Any:
    import numpy as np

    name, shape, entries = content
    if not all(type(length) is int and length >= 0 for length in shape):
        raise ValueError("this is no shape")
    if 0 in shape:  # An empty array can have any number of rows.
        decoder.unfold(math.prod(length or 1 for length in shape))
    dtype = np.dtype([tuple(field) for field in name] if isinstance(name, list) else str(name))
    if dtype.kind not in _PACKED_KINDS:
        items = vector_of(decoder.each(entries)).reshape(shape)
        if not decoder.native:
            return items.tolist()
        return items if dtype.kind == "O" else np.array(items.tolist(), dtype).reshape(shape)
    if isinstance(entries, str):
        entries = np.frombuffer(base64.b64decode(entries), dtype)
    return np.array(entries, dtype).reshape(shape)


def vector_of(items: list[Any]) -> Any:
    """Return a vector of objects with these items, even if they are sequences themselves."""
    import numpy as np

    return np.fromiter(items, dtype=object, count=len(items))


def _encode_scalar(value: Any, encoder: Encoder) -> Any:
    """The scalars that behave as Python's own are written as those."""
    dtype = value.dtype
    if dtype.kind not in "iufc" or f"{dtype.kind}{dtype.itemsize}" in ("i8", "f8", "c16"):
        return encoder.encode(value.item())
    return {"scalar": _encode_array(value, encoder)}


def _decode_scalar(content: Any, decoder: Decoder) -> Any:
    """The grader keeps the type of a float, which tells its precision."""
    scalar = decoder.decode(content).reshape(())[()]
    return scalar if decoder.native or scalar.dtype.kind in "fc" else scalar.item()


def _encode_masked(value: Any, encoder: Encoder) -> Any:
    mask = sys.modules["numpy"].ma.getmaskarray(value)
    return {"masked": [_encode_array(value, encoder), _encode_array(mask, encoder)]}


def _decode_masked(content: Any, decoder: Decoder) -> Any:
    """To the grader, a masked entry is NaN."""
    import numpy as np

    data, mask = (np.asarray(part) for part in decoder.each(content))
    if data.shape != mask.shape:
        raise ValueError("the mask does not fit")
    if decoder.native:
        return np.ma.MaskedArray(data, mask)
    if not mask.any():
        return data
    return np.where(mask, np.nan, data if data.dtype.kind in "biufc" else data.astype(object))


def _decode_matrix(content: Any, decoder: Decoder) -> Any:
    import numpy as np

    array = decoder.decode(content)
    return array.view(np.matrix) if decoder.native else array


ARRAY = Adapter("array", ("numpy.ndarray",), encode=_encode_array, decode=_decode_array, as_array=_plain)
SCALAR = Adapter("scalar", ("numpy.generic",), encode=_encode_scalar, decode=_decode_scalar)
MASKED = Adapter("masked", ("numpy.ma.MaskedArray",), encode=_encode_masked, decode=_decode_masked, as_array=_plain)
MATRIX = Adapter(
    "matrix",
    ("numpy.matrix",),
    encode=lambda value, encoder: {"matrix": _encode_array(value, encoder)},
    decode=_decode_matrix,
    as_array=_plain,
)
