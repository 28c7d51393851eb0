"""Python values as JSON, both for arguments going in and for results coming out. It never uses pickle.

None, truth values, text and ordinary numbers are JSON's own. Any other value is `{tag: content}`, which the adapter
of its type writes and reads. To add a type, write an `Adapter` and give it a row in `ADAPTERS`.
"""

from typing import Any

from . import arrays, containers, dtypes, scalars, tables, tensors, times
from .adapter import MAX_BYTES, MAX_ITEMS, Decoder, Encoder, LimitReached, Registry
from .arrays import vector_of
from .stand_ins import Drained, FineDatetime, Listed, Named, Other, Table, TooLarge

__all__ = [
    "LIMIT",
    "MAX_BYTES",
    "Drained",
    "FineDatetime",
    "Listed",
    "Named",
    "Other",
    "Room",
    "Table",
    "TooLarge",
    "as_array",
    "decode",
    "encode",
    "vector_of",
]

RUN_BYTES = 40 * 2**20
_SMALL = 2**14
LIMIT = (
    f"A value may hold {MAX_BYTES // 2**20} MB of arrays and text, or {MAX_ITEMS:,} other items, "
    f"and all the results from one file {RUN_BYTES // 2**20} MB."
)

# The first row that takes a value's type encodes it, so a subclass stands above its base.
ADAPTERS = Registry(
    times.NUMPY_TIME,
    arrays.SCALAR,
    scalars.BOOL,
    scalars.INT,
    scalars.FLOAT,
    scalars.COMPLEX,
    scalars.FRACTION,
    scalars.DECIMAL,
    scalars.TEXT,
    scalars.BYTEARRAY,
    scalars.BYTES,
    tables.MISSING,
    times.TIMESTAMP,
    times.DATETIME,
    times.DATE,
    times.TIME,
    times.PANDAS_TIMEDELTA,
    times.TIMEDELTA,
    times.PERIOD,
    tables.INTERVAL,
    arrays.MASKED,
    arrays.MATRIX,
    arrays.ARRAY,
    tensors.TENSOR,
    tables.FRAME,
    tables.SERIES,
    tables.INDEX,
    tables.CATEGORICAL,
    tables.DATETIMES,
    tables.EXTENSION,
    dtypes.DTYPE,
    containers.COUNTER,
    containers.ORDERED_DICT,
    containers.DEFAULT_DICT,
    containers.DICT,
    containers.LIST,
    containers.TUPLE,
    containers.SET,
    containers.FROZENSET,
    containers.RANGE,
    containers.DEQUE,
    containers.DRAINED,
    scalars.OTHER,
)


def encode(value: object, drain: bool = False, limit: int = MAX_BYTES) -> Any:
    """Turn a value into JSON data. What no adapter takes becomes `{"other": its type}`, which equals nothing.

    Only with `drain` are iterators read, since that uses them up. A value of more than `limit` bytes is never cut:
    it is replaced as a whole, and decodes to a `TooLarge`.
    """
    try:
        return Encoder(ADAPTERS, limit, drain).encode(value)
    except LimitReached:
        return _too_large(value)


class Room:
    """Encodes the values of one run, which share its record. Small ones always fit."""

    def __init__(self) -> None:
        self._left = RUN_BYTES

    def encode(self, value: object, drain: bool = False) -> Any:
        """Encode a value as `encode` does, unless it is large and earlier ones have filled the record."""
        encoder = Encoder(ADAPTERS, MAX_BYTES, drain)
        try:
            data = encoder.encode(value)
        except LimitReached:
            return _too_large(value)
        if encoder.spent > max(self._left, _SMALL):
            return _too_large(value, crowded_out=True)
        self._left -= encoder.spent
        return data


def _too_large(value: object, crowded_out: bool = False) -> Any:
    return {"other": {"too_large": type(value).__name__[:60], "crowded_out": crowded_out}}


def decode(data: Any, native: bool) -> Any:
    """Turn JSON data into a value.

    With `native` it has its own type again, as an argument must. Without, the data is not trusted and no library but
    numpy is imported, so that a frame, say, comes back as a `Table`.
    """
    return Decoder(ADAPTERS, native).decode(data)


def as_array(value: object) -> Any:
    """Return the entries of an array, a table or their like as a numpy array, or None for any other type."""
    if isinstance(value, Table):
        return value.__array__()
    adapter = ADAPTERS.for_type(type(value))
    return adapter.as_array(value) if adapter.as_array else None
