"""Put the date forward when the reference is run again under another seed, to show an answer that depends on it.

Students' runs have the seed 0, and the true date.
"""

import datetime
import gc
import os
import time
from collections.abc import Callable
from typing import Any

# Each seed gives another year, month, day of the week and hour.
_SECONDS_AHEAD = int(os.environ.get("PYTHONHASHSEED", 0)) * (400 * 24 + 5) * 3600


def install() -> None:
    if not _SECONDS_AHEAD:
        return
    true_time_ns, strftime = time.time_ns, time.strftime
    replacements = {
        "time_ns": lambda: true_time_ns() + _SECONDS_AHEAD * 10**9,
        "time": lambda: time.time_ns() / 1e9,
        "strftime": lambda form, moment=None: strftime(form, moment or time.localtime()),
        **{name: _now_by_default(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")},
    }
    vars(time).update(replacements)
    _set_class_method(datetime.date, "today", lambda cls: cls.fromtimestamp(time.time()))
    _set_class_method(datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(time.time(), tz))
    _set_class_method(datetime.datetime, "utcnow", lambda cls: cls.now())  # Runs are in UTC.


def _now_by_default(convert: Callable[[float], Any]) -> Callable[..., Any]:
    return lambda seconds=None: convert(time.time() if seconds is None else seconds)


def _set_class_method(kind: type, name: str, function: Callable[..., Any]) -> None:
    """Change a class that is written in C. A subclass in its place would break pandas, which is compiled against it."""
    import ctypes

    gc.get_referents(vars(kind))[0][name] = classmethod(function)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
