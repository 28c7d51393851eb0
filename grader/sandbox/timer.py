"""Limits on processor time within a run, after which the run goes on. They need no signal that Windows lacks."""

import _thread
import contextlib
import signal
import threading
from collections.abc import Iterator
from time import process_time, sleep  # Under names of its own, since a test may patch those of `time`.

from . import record

MOST_LOADING_SECONDS = 30
"""How much time for loading libraries a run gets on top of its limits."""
_MOST_LOADS = 500
_SECONDS_BETWEEN_LOOKS = 0.05

_limits: list["Limit"] = []
_loads = 0
_loaded_seconds = 0.0
_loading_since: float | None = None


class OutOfTime(BaseException):
    """Not an `Exception`, so that the student's `except Exception` lets it pass."""


class Limit:
    """Raises `OutOfTime` in the code that it surrounds, again and again, once the seconds are used up."""

    def __init__(self, seconds: float, exact: bool = True) -> None:
        """Unless it is `exact`, its time starts at the next look. Reading the clock costs more than most calls."""
        self.seconds = seconds
        self.started = _own_time() if exact else None

    def __enter__(self) -> "Limit":
        self._depth = len(_limits)
        _limits.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        del _limits[self._depth :]

    def used(self) -> float:
        """Return the seconds that have passed."""
        return 0.0 if self.started is None else _own_time() - self.started


def start() -> None:
    """Begin to enforce each `Limit`."""
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_watch, daemon=True).start()


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """Stop the student's time while a library loads, both here and for the supervisor, which reads the record."""
    global _loads, _loaded_seconds, _loading_since
    if _loading_since is not None or _loads >= _MOST_LOADS:
        yield
        return
    _loads += 1
    _loading_since = since = process_time()
    record.emit("Loading", loading=True)
    try:
        yield
    finally:
        _loaded_seconds += process_time() - since
        _loading_since = None
        record.emit("Loading", loading=False)


def _own_time() -> float:
    """Return the processor time that the process has used, less that for loading libraries."""
    now, since = process_time(), _loading_since
    loaded = _loaded_seconds if since is None else _loaded_seconds + now - since
    return now - min(loaded, MOST_LOADING_SECONDS)


def _expired() -> bool:
    """Start the limits that wait for a look, and tell whether any limit is used up."""
    limits = _limits[:]
    for limit in limits:
        if limit.started is None:
            limit.started = _own_time()
    return any(limit.used() > limit.seconds for limit in limits)


def _watch() -> None:
    while True:
        sleep(_SECONDS_BETWEEN_LOOKS)
        if _expired():
            _thread.interrupt_main()


def _interrupt(*_: object) -> None:
    if _expired():
        raise OutOfTime
