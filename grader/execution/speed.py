"""Measure how fast this machine is at the moment, so that a slow one can give more time."""

import functools
import time

# What the standard machine needs for one round of the work below. An ordinary laptop or server needs less.
_STANDARD_SECONDS = 0.0006
# Windows counts processor time in steps of 16 ms.
_PROBE_SECONDS = 0.06
_MOST_ROUNDS = 2000


def slowness(within: float) -> float:
    """Return how many times as long as the standard machine this one takes, as measured `within` the last seconds."""
    return _measure(within, time.monotonic() // within)


@functools.lru_cache(maxsize=4)
def _measure(*_period: float) -> float:
    """Time fixed work by this thread's own processor time, which waiting for a core does not raise."""
    start = time.thread_time()
    rounds, used = 0, 0.0
    while used < _PROBE_SECONDS and rounds < _MOST_ROUNDS:
        sum(number * number % 7 for number in range(10_000))
        rounds += 1
        used = time.thread_time() - start
    return used / rounds / _STANDARD_SECONDS or 1.0
