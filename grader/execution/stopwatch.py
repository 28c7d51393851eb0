"""Count, from outside, the time that is a run's own: not what a busy machine or the loading of libraries takes."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from grader.observation import Ending
from grader.sandbox.timer import MOST_LOADING_SECONDS

from .limits import Limits

# A longer gap between two looks means that the grader was held up too, as when the machine sleeps or swaps.
_LONGEST_GAP = 0.25
# Where the system does not say how long a process queued for a core, one that has computed this recently is at work.
_AT_WORK_SECONDS = 1.0
# Such a process may also be sleeping in short naps, so a part of its time counts all the same.
_SHARE_AT_WORK = 0.1


@dataclass(frozen=True)
class Reading:
    """The seconds that a run has used so far."""

    cpu: float = 0
    wall: float = 0

    def passed(self, start: "Reading", limits: Limits) -> Ending | None:
        """Return the limit of time that has been passed since `start`, if one has."""
        if self.cpu - start.cpu > limits.cpu:
            return "time"
        if self.wall - start.wall > limits.wall:
            return "wall"
        return None


class Stopwatch:
    """Follows one process. Its first reading is 0, so what the process did to get ready does not count."""

    def __init__(self, process: psutil.Process) -> None:
        self.reading = Reading()
        self._process = process
        self._cpu = self._cpu_now()
        self._queued = _queued(process.pid)
        self._looked_at = self._computed_at = time.monotonic()
        self._loading = 0.0

    def look(self, loading: bool) -> Reading:
        """Add the time since the last look, unless the run says that it was `loading` a library."""
        cpu, queued, now = self._cpu_now(), _queued(self._process.pid), time.monotonic()
        computed, elapsed = cpu - self._cpu, now - self._looked_at
        if computed > 0:
            self._computed_at = now
        if queued is not None and self._queued is not None:
            # The system adds a wait when it is over, so this can be below 0, which makes up for earlier looks.
            waited = min(elapsed - max(0, queued - self._queued), _LONGEST_GAP)
        elif now - self._computed_at < _AT_WORK_SECONDS:
            waited = min(elapsed, _LONGEST_GAP) * _SHARE_AT_WORK
        else:
            waited = min(elapsed, _LONGEST_GAP)
        self._cpu, self._queued, self._looked_at = cpu, queued, now
        if loading and self._loading < MOST_LOADING_SECONDS:  # The run's word is taken only so far.
            self._loading += max(computed, waited)
        else:
            self.reading = Reading(self.reading.cpu + computed, self.reading.wall + waited)
        return self.reading

    def _cpu_now(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system


def _queued(pid: int) -> float | None:
    """Return the seconds for which a process was ready but had no core, or None if the system does not tell."""
    waits = []
    with contextlib.suppress(OSError, IndexError):  # A thread has ended.
        for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
            waits.append(int(path.read_text().split()[1]) / 1e9)
    return max(waits, default=None)
