"""Compare dates, times and durations, whether Python, numpy or pandas holds them."""

from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np

from .numbers import UNROUNDED, equal

_MICROSECOND = timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1)
_NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9, "m": 60 * 10**9, "h": 3600 * 10**9}
_NANOSECONDS |= {"D": 24 * _NANOSECONDS["h"], "W": 168 * _NANOSECONDS["h"]}


class Reading(NamedTuple):
    """A date, a time or a duration in one form. A date is its midnight."""

    nanoseconds: int
    """By the local clock."""
    has_zone: bool = False
    offset: int = 0
    """The zone's distance from UTC, in microseconds."""


def is_not_a_time(value: object) -> bool:
    """Tell whether the value is numpy's missing date or duration."""
    return isinstance(value, np.datetime64 | np.timedelta64) and bool(np.isnat(value))


def read(value: Any) -> Reading:
    """Bring a date, a time of day or a duration into the form in which it is compared."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return Reading(_numpy_nanoseconds(value))
    if isinstance(value, timedelta):
        return Reading(value // _MICROSECOND * 1000)
    if isinstance(value, time):
        value = datetime.combine(_EPOCH, value)
    elif isinstance(value, date) and not isinstance(value, datetime):
        value = datetime.combine(value, time())
    clock = (value.replace(tzinfo=None) - _EPOCH) // _MICROSECOND * 1000 + getattr(value, "nanosecond", 0)
    offset = value.utcoffset()
    return Reading(clock) if offset is None else Reading(clock, has_zone=True, offset=offset // _MICROSECOND)


def _numpy_nanoseconds(value: Any) -> int:
    if np.datetime_data(value.dtype)[0] not in _NANOSECONDS:  # Months, years, and what is finer than any clock.
        coarse = np.datetime_data(value.dtype)[0] in ("Y", "M")
        value = value.astype(f"{value.dtype.kind}8[{'s' if coarse else 'ns'}]")
    unit, count = np.datetime_data(value.dtype)
    return int(value.astype("int64")) * count * _NANOSECONDS[unit]


def same_duration(seen: Any, expected: Any) -> bool:
    """Tell whether two durations are equal, but for how each was rounded to microseconds."""
    own, wanted = read(seen).nanoseconds, read(expected).nanoseconds
    return abs(own - wanted) <= 1000 and equal(own / 1e9, wanted / 1e9, UNROUNDED)


def zone_remark(seen: Reading, expected: Reading) -> str:
    """Say how two times differ, if their time zones are the cause."""
    if seen.has_zone != expected.has_zone:
        return " Yours has a time zone." if seen.has_zone else " Yours has no time zone."
    if seen.nanoseconds - 1000 * seen.offset == expected.nanoseconds - 1000 * expected.offset:
        return " That is the same instant, but in another time zone."
    return ""


def spell(value: Any) -> str:
    """Write a date, a time or a duration as a person would."""
    if is_not_a_time(value):
        return "NaT"
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    if isinstance(value, np.timedelta64):
        microseconds, rest = divmod(read(value).nanoseconds, 1000)
        return str(value) if rest or abs(microseconds) > 10**19 else str(timedelta(microseconds=microseconds))
    if nanosecond := getattr(value, "nanosecond", 0):
        return f"{value} and {nanosecond} ns"
    return str(value).removesuffix(" 00:00:00")
