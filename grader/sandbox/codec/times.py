"""Adapters for dates, times, durations and periods: those of Python, numpy and pandas."""

from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any

from .adapter import Adapter, Decoder, Encoder
from .stand_ins import FineDatetime


def zone_name(zone: tzinfo | None) -> str | None:
    """Return the name of a zone from `zoneinfo` or `pytz`, such as "Europe/Paris"."""
    name = getattr(zone, "key", None) or getattr(zone, "zone", None)
    return name if isinstance(name, str) else None


def rebuild_zone(name: str | None, offset: float | None, decoder: Decoder) -> tzinfo | None:
    """Rebuild a time zone. The grader needs only its offset in seconds, and looks up no name that a run gives."""
    if name and decoder.native:
        from zoneinfo import ZoneInfo

        return ZoneInfo(name)
    if offset is None:
        return None
    return timezone(timedelta(seconds=offset)) if offset else UTC


def _clock_and_zone(value: datetime | time) -> list[Any]:
    offset = value.utcoffset()
    seconds = None if offset is None else offset.total_seconds()
    return [value.replace(tzinfo=None).isoformat(), value.fold, zone_name(value.tzinfo), seconds]


def _decode_datetime(content: Any, decoder: Decoder, kind: Any = datetime) -> Any:
    clock, fold, name, offset = content
    return kind.fromisoformat(clock).replace(tzinfo=rebuild_zone(name, offset, decoder), fold=fold)


def _encode_timestamp(value: Any, encoder: Encoder) -> Any:
    return {"timestamp": [_clock_and_zone(value.to_pydatetime(warn=False)), value.nanosecond, value.unit]}


def with_nanoseconds(moment: datetime, nanosecond: int) -> datetime:
    """Return what stands for a `Timestamp` in the grader."""
    if not nanosecond:
        return moment
    fine = FineDatetime.combine(moment.date(), moment.timetz())
    fine.nanosecond = int(nanosecond)
    return fine


def _decode_timestamp(content: Any, decoder: Decoder) -> Any:
    clock_and_zone, nanosecond, unit = content
    moment = _decode_datetime(clock_and_zone, decoder)
    if not decoder.native:
        return with_nanoseconds(moment, nanosecond)
    import pandas as pd

    stamp = pd.Timestamp(moment).as_unit(unit)
    return stamp + pd.Timedelta(nanosecond, "ns") if nanosecond else stamp


def _encode_numpy_time(value: Any, encoder: Encoder) -> Any:
    return {"numpy_time": [value.dtype.str, int(value.astype("int64"))]}


def _decode_numpy_time(content: Any, decoder: Decoder) -> Any:
    import numpy as np

    name, ticks = content
    if np.dtype(str(name)).kind not in "mM":
        raise ValueError("this is no type of time")
    return np.int64(int(ticks)).view(str(name))


def _decode_pandas_timedelta(content: Any, decoder: Decoder) -> Any:
    duration = decoder.decode(content)
    if not decoder.native:
        return duration
    import pandas as pd

    return pd.Timedelta(duration)


def _decode_period(content: Any, decoder: Decoder) -> Any:
    """To the grader a period is its text, such as "2024-03", which is how most other ways give a month."""
    text, ordinal, frequency = content
    if not decoder.native:
        return str(text)
    import pandas as pd

    return pd.Period(ordinal=ordinal, freq=frequency)


DATETIME = Adapter(
    "datetime", (datetime,), encode=lambda value, _: {"datetime": _clock_and_zone(value)}, decode=_decode_datetime
)
DATE = Adapter(
    "date",
    (date,),
    encode=lambda value, _: {"date": date.isoformat(value)},
    decode=lambda content, _: date.fromisoformat(content),
)
TIME = Adapter(
    "time",
    (time,),
    encode=lambda value, _: {"time": _clock_and_zone(value)},
    decode=lambda content, decoder: _decode_datetime(content, decoder, time),
)
TIMEDELTA = Adapter(
    "timedelta",
    (timedelta,),
    encode=lambda value, _: {"timedelta": [value.days, value.seconds, value.microseconds]},
    decode=lambda content, _: timedelta(*content),
)
NUMPY_TIME = Adapter(
    "numpy_time", ("numpy.datetime64", "numpy.timedelta64"), encode=_encode_numpy_time, decode=_decode_numpy_time
)
TIMESTAMP = Adapter("timestamp", ("pandas.Timestamp",), encode=_encode_timestamp, decode=_decode_timestamp)
PANDAS_TIMEDELTA = Adapter(
    "pandas_timedelta",
    ("pandas.Timedelta",),
    encode=lambda value, encoder: {"pandas_timedelta": encoder.encode(value.to_timedelta64())},
    decode=_decode_pandas_timedelta,
)
PERIOD = Adapter(
    "period",
    ("pandas.Period",),
    encode=lambda value, _: {"period": [str(value), value.ordinal, value.freqstr]},
    decode=_decode_period,
)
