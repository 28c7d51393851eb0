"""Limits on processor time within a run, after which the run goes on. They need no signal that Windows lacks."""

import _thread
import signal
import threading
import time

_TICK = 0.05
_deadlines: list[float] = []


class OutOfTime(BaseException):
    """Not an `Exception`, so that the student's `except Exception` lets it pass."""


class Limit:
    """Raises `OutOfTime` in the code that it surrounds, again and again, once the seconds are used up."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.used = 0.0

    def __enter__(self) -> "Limit":
        self._started, self._depth = time.process_time(), len(_deadlines)
        _deadlines.append(self._started + self._seconds)
        return self

    def __exit__(self, *_: object) -> None:
        del _deadlines[self._depth :]
        self.used = time.process_time() - self._started


def start() -> None:
    signal.signal(signal.SIGINT, _interrupt)
    threading.Thread(target=_watch, daemon=True).start()


def _expired() -> bool:
    return time.process_time() > min(_deadlines[:], default=float("inf"))


def _watch() -> None:
    while True:
        time.sleep(_TICK)
        if _expired():
            _thread.interrupt_main()


def _interrupt(*_: object) -> None:
    if _expired():
        raise OutOfTime
