"""Adapters for pandas: frames, series, indexes, and the kinds of column that numpy lacks.

To the grader a frame or a series is a `Table`, and a column or an index is the sequence of its values.
"""

import contextlib
import math
import sys
from datetime import datetime, timedelta
from typing import Any

from .adapter import Adapter, Decoder, Encoder
from .arrays import vector_of
from .dtypes import dtype_named
from .stand_ins import Table
from .times import rebuild_zone, with_nanoseconds, zone_name


def _pandas() -> Any:
    import pandas as pd

    return pd


def _values_of(column: Any) -> Any:
    """Return what a series or an index holds: a numpy array if its dtype is numpy's, or else a pandas array."""
    return column.to_numpy() if isinstance(column.dtype, sys.modules["numpy"].dtype) else column.array


def _as_vector(values: Any) -> Any:
    """Return a decoded column as a numpy vector."""
    import numpy as np

    if isinstance(values, list):
        return vector_of(values)
    if not isinstance(values, np.ndarray) or values.ndim != 1:
        raise ValueError("this is no column")
    return values


def _is_numbering(index: Any) -> bool:
    """Tell whether an index is the one that pandas makes when it is given none."""
    is_range = isinstance(index, _pandas().RangeIndex)
    return is_range and index.name is None and index.start == 0 and index.step == 1


def _encode_index(index: Any, encoder: Encoder) -> Any:
    pd = _pandas()
    content: dict[str, Any] = {"names": encoder.each(index.names)}
    if isinstance(index, pd.RangeIndex):
        content["range"] = encoder.encode(range(index.start, index.stop, index.step))
    elif isinstance(index, pd.MultiIndex):
        content["levels"] = [encoder.encode(_values_of(index.get_level_values(n))) for n in range(index.nlevels)]
    else:
        content["values"] = encoder.encode(_values_of(index))
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex) and index.freq:
        content["frequency"] = index.freqstr
    return {"index": content}


def _decode_index(content: Any, decoder: Decoder) -> Any:
    if decoder.native:
        return _rebuild_index(content, decoder)
    if "levels" in content:
        return list(zip(*(_items_of(level) for level in decoder.each(content["levels"])), strict=True))
    return decoder.decode(content["range"] if "range" in content else content["values"])


def _items_of(values: Any) -> list[Any]:
    """Return a column's entries. For times, `tolist` would give bare numbers of nanoseconds."""
    vector = _as_vector(values)
    return list(vector if vector.dtype.kind in "mM" else vector.tolist())


def _rebuild_index(content: Any, decoder: Decoder) -> Any:
    pd, names = _pandas(), decoder.each(content["names"])
    if "range" in content:
        return pd.RangeIndex.from_range(decoder.decode(content["range"]), name=names[0])
    if "levels" in content:
        levels = [pd.Index(each, dtype=each.dtype, tupleize_cols=False) for each in decoder.each(content["levels"])]
        return pd.MultiIndex.from_arrays(levels, names=names)
    values = decoder.decode(content["values"])
    index = pd.Index(values, dtype=values.dtype, name=names[0], tupleize_cols=False)
    if "frequency" in content:
        with contextlib.suppress(ValueError):  # A calendar with its own holidays has no name, but its dates cross.
            index.freq = content["frequency"]
    return index


def _encode_rows(table: Any, encoder: Encoder) -> dict[str, Any]:
    return {} if _is_numbering(table.index) else {"index": _encode_index(table.index, encoder)}


def _encode_series(series: Any, encoder: Encoder) -> Any:
    content = {
        "values": encoder.encode(_values_of(series)),
        "dtype": str(series.dtype),
        **_encode_rows(series, encoder),
    }
    if series.name is not None:
        content["name"] = encoder.encode(series.name)
    return {"series": content}


def _encode_frame(frame: Any, encoder: Encoder) -> Any:
    columns = [column for _, column in frame.items()]
    content = {
        "names": _encode_index(frame.columns, encoder),
        "columns": [encoder.encode(_values_of(column)) for column in columns],
        "dtypes": [str(column.dtype) for column in columns],
        "length": len(frame),
    }
    return {"frame": content | _encode_rows(frame, encoder)}


def _decode_series(content: Any, decoder: Decoder) -> Any:
    values, name = decoder.decode(content["values"]), decoder.decode(content.get("name"))
    if decoder.native:
        return _pandas().Series(values, decoder.decode(content.get("index")), dtype=values.dtype, name=name)
    table = Table([_as_vector(values)], name=name, dtypes=(str(content["dtype"]),), length=len(values))
    return _with_labels(table, content, decoder)


def _decode_frame(content: Any, decoder: Decoder) -> Any:
    names, columns, length = decoder.decode(content["names"]), decoder.each(content["columns"]), content["length"]
    if decoder.native:
        pd = _pandas()
        # pandas would guess another dtype for a bare column of objects.
        kept = [pd.Series(column, dtype=object) if column.dtype == object else column for column in columns]
        by_position = dict(enumerate(kept))
        frame = pd.DataFrame(by_position, index=pd.RangeIndex(length))
        frame.columns = names
        if "index" in content:
            frame.index = decoder.decode(content["index"])
        return frame
    dtypes = tuple(map(str, content["dtypes"]))
    table = Table([_as_vector(column) for column in columns], _items_of(names), dtypes=dtypes, length=int(length))
    if not len(names) == len(columns) == len(dtypes) or table.length < 0:
        raise ValueError("the columns and their names do not pair up")
    if not columns:
        decoder.unfold(table.length)
    return _with_labels(table, content, decoder)


def _with_labels(table: Table, content: Any, decoder: Decoder) -> Table:
    lengths = {table.length, *map(len, table.columns)}
    if "index" in content:
        table.labels = _items_of(decoder.decode(content["index"]))
        table.label_names = tuple(decoder.each(content["index"]["index"]["names"]))
        lengths.add(len(table.labels))
    if len(lengths) > 1:
        raise ValueError("the columns differ in length")
    return table


def _encode_categorical(value: Any, encoder: Encoder) -> Any:
    return {"categorical": [encoder.encode(value.categories), encoder.encode(value.codes), bool(value.ordered)]}


def _decode_categorical(content: Any, decoder: Decoder) -> Any:
    categories, codes = decoder.each(content[:2])
    if decoder.native:
        return _pandas().Categorical.from_codes(codes, categories, ordered=content[2])
    return vector_of([*_items_of(categories), math.nan])[_as_vector(codes)].tolist()  # The code -1 means missing.


def _encode_datetimes(value: Any, encoder: Encoder) -> Any:
    """Write times in a zone as UTC and as the local clock shows them, which needs no loop over them."""
    if value.tz is None:
        return encoder.encode(value.to_numpy())
    utc, local = value.tz_convert(None).to_numpy(), value.tz_localize(None).to_numpy()
    fixed = value.tz.utcoffset(None)
    if not zone_name(value.tz) and fixed is None:  # A zone from `dateutil` has no name: each time keeps its offset.
        return encoder.encode(value.to_numpy(object))
    offset = None if fixed is None else fixed.total_seconds()
    return {"datetimes": [encoder.encode(utc), encoder.encode(local), zone_name(value.tz), offset]}


def _decode_datetimes(content: Any, decoder: Decoder) -> Any:
    utc, local = (_as_vector(each) for each in decoder.each(content[:2]))
    if decoder.native:
        return _pandas().array(utc).tz_localize("UTC").tz_convert(rebuild_zone(content[2], content[3], decoder))
    clocks = local.astype("M8[us]")
    nanoseconds = (local - clocks).astype("m8[ns]").astype("int64")
    moments: list[Any] = []
    for clock, offset, rest in zip(clocks.tolist(), (local - utc).astype("m8[s]").tolist(), nanoseconds, strict=True):
        if isinstance(clock, datetime) and isinstance(offset, timedelta):
            zone = rebuild_zone(None, offset.total_seconds(), decoder)
            moments.append(with_nanoseconds(clock.replace(tzinfo=zone), rest))
        else:
            moments.append(math.nan)
    return moments


def _encode_extension(value: Any, encoder: Encoder) -> Any:
    """Write any other kind of column, such as text or integers with gaps, by its dtype's name and its entries."""
    if isinstance(value, _pandas().arrays.NumpyExtensionArray) and value.dtype.name not in ("str", "string"):
        return encoder.encode(value.to_numpy())
    return {"extension": [str(value.dtype), encoder.each(value.to_numpy(object))]}


def _decode_extension(content: Any, decoder: Decoder) -> Any:
    name, items = content[0], decoder.each(content[1])
    if not decoder.native:
        return items
    pd = _pandas()
    if name == "str" and int(pd.__version__.partition(".")[0]) < 3:  # Before 3.0, pandas holds text as objects.
        return vector_of(items)
    return pd.array(items, dtype=dtype_named(name, "pandas"))


def _decode_missing(content: Any, decoder: Decoder) -> Any:
    """To the grader, pandas' missing values are NaN."""
    if not decoder.native:
        return math.nan
    return _pandas().NaT if content == "NaT" else _pandas().NA


def _decode_interval(content: Any, decoder: Decoder) -> Any:
    """To the grader an interval is its text, such as "(0, 10]", whether its ends are integers or floats."""
    left, right, closed = decoder.each(content)
    if decoder.native:
        return _pandas().Interval(left, right, closed)
    ends = (f"{end:.12g}" if isinstance(end, float) else str(end) for end in (left, right))
    brackets = {"left": "[)", "right": "(]", "both": "[]", "neither": "()"}[closed]
    return f"{brackets[0]}{', '.join(ends)}{brackets[1]}"


def _as_array(table: Any) -> Any:
    """Numbers with gaps become floats with NaN, and not objects."""
    entries = table.to_numpy()
    if entries.dtype.kind == "f":  # Asking a frame for its dtypes takes longer than all the rest.
        return entries.astype(float, copy=False)
    dtypes = list(table.dtypes) if table.ndim == 2 else [table.dtype]
    if all(dtype.kind in "biuf" for dtype in dtypes):
        return table.to_numpy(float, na_value=math.nan)
    return entries


FRAME = Adapter("frame", ("pandas.DataFrame",), encode=_encode_frame, decode=_decode_frame, as_array=_as_array)
SERIES = Adapter("series", ("pandas.Series",), encode=_encode_series, decode=_decode_series, as_array=_as_array)
INDEX = Adapter("index", ("pandas.Index",), encode=_encode_index, decode=_decode_index, as_array=_as_array)
CATEGORICAL = Adapter("categorical", ("pandas.Categorical",), encode=_encode_categorical, decode=_decode_categorical)
DATETIMES = Adapter("datetimes", ("pandas.arrays.DatetimeArray",), encode=_encode_datetimes, decode=_decode_datetimes)
EXTENSION = Adapter(
    "extension", ("pandas.api.extensions.ExtensionArray",), encode=_encode_extension, decode=_decode_extension
)
MISSING = Adapter(
    "missing",
    ("pandas.api.typing.NAType", "pandas.api.typing.NaTType"),
    encode=lambda value, _: {"missing": "NaT" if value is _pandas().NaT else "NA"},
    decode=_decode_missing,
)
INTERVAL = Adapter(
    "interval",
    ("pandas.Interval",),
    encode=lambda value, encoder: {"interval": encoder.each([value.left, value.right, value.closed])},
    decode=_decode_interval,
)
