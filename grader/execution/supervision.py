"""Watch a run from outside, and stop it at the limits that the kernel does not enforce."""

import contextlib
import signal
import stat
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from grader.observation import Ending
from grader.refusal import Refusal

from .folder import RunFolder
from .limits import Limits
from .raw_output import MAX_RECORD
from .stopwatch import Reading, Stopwatch

SECONDS_BETWEEN_LOOKS = 0.04
_SECONDS_TO_ANSWER = 0.5
# For libraries that are paged in late. A confined run meets its rlimit first, so this is for the unconfined.
_SPARE_MEGABYTES = 256
_STEP = b'"step": "'
_LOADING = b'"loading": '


class MachineFault(Refusal):
    """The grader or its machine failed. It says nothing about the student's work."""


class Process(Protocol):
    """A run's process, however it was started."""

    pid: int
    on_pause: Callable[[], None]
    """Called when the process stops itself, where that can be noticed."""

    def wait(self, timeout: float | None) -> int | None:
        """Return the exit status, negative for a signal, or None if it still runs after `timeout` seconds."""


@dataclass(frozen=True)
class Supervised:
    """What was seen of a process from outside."""

    status: int
    stopped: Ending | None = None
    """The limit at which it was stopped."""
    seconds: float = 0
    step_seconds: Mapping[str, float] | None = None
    """The longest that a step of each name took."""


def supervise(
    process: Process,
    folder: RunFolder,
    limits: Limits,
    *,
    steps: Mapping[str, Limits],
    crowded: Callable[[int], bool] | None = None,
) -> Supervised:
    """Wait for the end of a run, and stop it if it passes `limits` or those of one of its `steps`.

    `crowded` is asked about the process at each look. If it says so, the run ends as having run out of memory.
    """
    watch: Watch | None = None
    stopped: Ending | None = None
    while (status := process.wait(SECONDS_BETWEEN_LOOKS)) is None:
        with contextlib.suppress(psutil.Error):  # It is ending.
            watch = watch or Watch(psutil.Process(process.pid), folder, limits, steps)
            stopped = "memory" if crowded and crowded(process.pid) else watch.passed_limit()
            if stopped:
                status = stop(process, watch.process, ask=stopped in ("time", "wall"))
                break
    if not watch:  # Most runs are over before the first look.
        return Supervised(status)
    return Supervised(status, stopped, seconds=watch.stopwatch.reading.cpu, step_seconds=watch.step_seconds)


class Watch:
    """Measures a run at each look, and follows in its record which step it is at."""

    def __init__(self, process: psutil.Process, folder: RunFolder, limits: Limits, steps: Mapping[str, Limits]) -> None:
        self.process = process
        self.stopwatch = Stopwatch(process)
        self.step_seconds: dict[str, float] = {}
        self._folder = folder
        self._limits = limits
        self._steps = steps
        self._memory_at_start = process.memory_info().rss
        self._record_read = 0
        self._is_loading = False
        self._step = ""
        self._step_start = Reading()

    def passed_limit(self) -> Ending | None:
        """Look at the run, and return the limit that it has passed, if any."""
        return self._passed_time() or self._passed_amount()

    def _passed_time(self) -> Ending | None:
        news = self._new_events()
        was_loading = self._is_loading or _LOADING in news
        if _LOADING in news:
            self._is_loading = news.rpartition(_LOADING)[2].startswith(b"true")
        now = self.stopwatch.look(was_loading)
        if _STEP in news:
            step = news.rpartition(_STEP)[2][:200].partition(b'"')[0].decode(errors="replace")
            if step in self._steps:
                self._step, self._step_start = step, now
        if not self._step:
            return now.passed(Reading(), self._limits)
        self.step_seconds[self._step] = max(now.cpu - self._step_start.cpu, self.step_seconds.get(self._step, 0))
        return now.passed(Reading(), self._limits) or now.passed(self._step_start, self._steps[self._step])

    def _new_events(self) -> bytes:
        """Return the whole lines that the record has gained since the last look."""
        if self._folder.size_of("record") < self._record_read:  # A follow-up run has begun.
            self._record_read = 0
        news = self._folder.channel("record", MAX_RECORD, self._record_read)
        news = news[: news.rfind(b"\n") + 1]
        self._record_read += len(news)
        return news

    def _passed_amount(self) -> Ending | None:
        limits = self._limits
        if self.process.num_threads() > limits.threads:
            return "threads"
        if self.process.memory_info().rss - self._memory_at_start > (limits.memory + _SPARE_MEGABYTES) * 2**20:
            return "memory"
        if self._folder.printed() > limits.output * 2**10:
            return "output"
        if self._folder.is_overfull(limits, _unlinked(self.process.pid)):
            return "disk"
        return None


def stop(process: Process, watched: psutil.Process, ask: bool) -> int:
    """End a run, and return its exit status. If it is asked first, it records the line that it has reached."""
    with contextlib.suppress(psutil.Error):
        if ask and hasattr(signal, "SIGXCPU"):
            watched.send_signal(signal.SIGXCPU)
            status = process.wait(_SECONDS_TO_ANSWER)
            if status is not None:
                return status
        watched.kill()
    return process.wait(None) or 0


def _unlinked(pid: int) -> int:
    """Return the size of the files that a process holds open but has removed."""
    sizes = {}
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            status = descriptor.stat()
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
