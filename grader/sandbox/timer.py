"""Limits on processor time within a run, after which the run goes on. They need no signal that Windows lacks."""

import _thread
import contextlib
import signal
import threading
import time
from collections.abc import Iterator

from . import record

MOST_LOADING_SECONDS = 30
"""How much time for loading libraries a run gets on top of its limits."""
_MOST_LOADS = 500
_SECONDS_BETWEEN_LOOKS = 0.05

_deadlines: list[float] = []
_loads = 0
_loaded_seconds = 0.0
_loading_since: float | None = None


class OutOfTime(BaseException):
    """Not an `Exception`, so that the student's `except Exception` lets it pass."""


class Limit:
    """Raises `OutOfTime` in the code that it surrounds, again and again, once the seconds are used up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.used = 0.0

    def __enter__(self) -> "Limit":
        self._started = _own_time()
        self._depth = len(_deadlines)
        _deadlines.append(self._started + self._seconds)
        return self

    def __exit__(self, *_: object) -> None:
        del _deadlines[self._depth :]
        self.used = _own_time() - self._started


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
    _loading_since = since = time.process_time()
    record.emit("Loading", loading=True)
    try:
        yield
    finally:
        _loaded_seconds += time.process_time() - since
        _loading_since = None
        record.emit("Loading", loading=False)


def _own_time() -> float:
    """Return the processor time that the process has used, less that for loading libraries."""
    now, since = time.process_time(), _loading_since
    loaded = _loaded_seconds if since is None else _loaded_seconds + now - since
    return now - min(loaded, MOST_LOADING_SECONDS)


def _expired() -> bool:
    return _own_time() > min(_deadlines[:], default=float("inf"))


def _watch() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        if _expired():
            _thread.interrupt_main()


def _interrupt(*_: object) -> None:
    if _expired():
        raise OutOfTime
