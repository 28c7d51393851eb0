"""Watch a run from outside, and stop it at the limits that the kernel does not enforce."""

import contextlib
import signal
import stat
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from grader.observation import Ending
from grader.refusal import Refusal

from .folder import RunFolder
from .limits import Limits

_TICK = 0.04
_GRACE = 0.5


class MachineFault(Refusal):
    """The grader or its machine failed. It says nothing about the student's work."""


class Process(Protocol):
    pid: int
    on_pause: Callable[[], None]
    """Called when the process stops itself, where that can be noticed."""

    def wait(self, timeout: float | None) -> int | None:
        """The exit status, negative for a signal, or None if it still runs after `timeout` seconds."""


@dataclass(frozen=True)
class _Clock:
    cpu: float
    wall: float
    queued: float


def supervise(
    process: Process, folder: RunFolder, limits: Limits, step_limits: Callable[[], Limits | None] = lambda: None
) -> tuple[int, Ending | None]:
    """Wait for the end of a run. Returns its exit status, and the limit at which it was stopped, if any.

    `step_limits` gives limits of time whenever the run has begun a new step, and else None.
    """
    whole = step = _Clock(0, time.monotonic(), 0), limits
    watched: psutil.Process | None = None
    while (status := process.wait(_TICK)) is None:
        try:
            if watched is None:
                watched = psutil.Process(process.pid)
                loaded = watched.memory_info().rss
            now = _Clock(sum(watched.cpu_times()[:2]), time.monotonic(), _queued(watched.pid))
            if begun := step_limits():
                step = now, begun
            if limit := _late(now, *whole) or _late(now, *step) or _passed(watched, loaded, folder, limits):
                return _stop(process, watched, ask=limit in ("time", "wall")), limit
        except psutil.Error:  # It is ending.
            continue
    return status, None


def _late(now: _Clock, start: _Clock, limits: Limits) -> Ending | None:
    if now.cpu - start.cpu > limits.cpu:
        return "time"
    return "wall" if (now.wall - start.wall) - (now.queued - start.queued) > limits.wall else None


def _passed(watched: psutil.Process, loaded: int, folder: RunFolder, limits: Limits) -> Ending | None:
    if watched.num_threads() > limits.threads:
        return "threads"
    # A confined run meets its rlimit first. This is for the unconfined, with room for libraries paged in late.
    if watched.memory_info().rss - loaded > (limits.memory + 256) * 2**20:
        return "memory"
    if folder.printed() > limits.output * 2**10:
        return "output"
    return "disk" if folder.is_overfull(limits, _unlinked(watched.pid)) else None


def _stop(process: Process, watched: psutil.Process, ask: bool) -> int:
    with contextlib.suppress(psutil.Error):
        if ask and hasattr(signal, "SIGXCPU"):
            watched.send_signal(signal.SIGXCPU)
            if (status := process.wait(_GRACE)) is not None:
                return status
        watched.kill()
    return process.wait(None) or 0


def _queued(pid: int) -> float:
    """Seconds for which the run was ready but had no core, so that a busy machine times nobody out."""
    waits = [0]
    with contextlib.suppress(OSError):
        waits += [int(path.read_text().split()[1]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return max(waits) / 1e9


def _unlinked(pid: int) -> int:
    sizes = {}
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            status = descriptor.stat()
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
