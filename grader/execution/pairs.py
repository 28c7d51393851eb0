"""Run tests in one process and the student's code in another, and watch the two from outside.

Each has a folder of its own, and both come from a starter, so neither is ever a copy of the other. Two pipes join them.
"""

import contextlib
import dataclasses
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from grader.observation import Ending

from .folder import RunFolder
from .jobs import Job
from .limits import Limits
from .raw_output import MAX_RECORD
from .runtime import Runtime
from .stopwatch import Reading
from .supervision import SECONDS_BETWEEN_LOOKS, Process, Supervised, Watch, stop

Pipes = tuple[int, int]
"""The descriptors from which a process reads and to which it writes."""
Start = Callable[[Path, Runtime, Pipes], AbstractContextManager[Process]]

_STEP = b'"step": "'
_SECONDS_TO_END = 2
_LONGEST_GAP = 0.25


@dataclass(frozen=True, kw_only=True)
class PairJob(Job):
    """The job of the work's process, with that of the tests' process. Doing it gives what each left, in that order."""

    tests: Job
    joint_steps: Mapping[str, Limits]
    """Limits of time for both processes together, by the step that the tests' process is at."""
    test_files: Mapping[str, bytes]
    test_runtime: Runtime


@dataclass
class Side:
    """One of the two processes."""

    job: Job
    folder: RunFolder
    process: Process
    status: int | None = None
    stopped: Ending | None = None
    _watch: Watch | None = field(default=None, repr=False)

    def has_ended(self, within: float = 0) -> bool:
        if self.status is None:
            self.status = self.process.wait(within)
        return self.status is not None

    def look(self, crowded: Callable[[int], bool] | None) -> Ending | None:
        """Return the limit of its own that it has passed, if any."""
        if self.has_ended():
            return None
        with contextlib.suppress(psutil.Error):  # It is ending.
            if not self._watch:
                self._watch = Watch(psutil.Process(self.process.pid), self.folder, self.job.limits, self.job.steps)
            return "memory" if crowded and crowded(self.process.pid) else self._watch.passed_limit()
        return None

    @property
    def seconds(self) -> float:
        return self._watch.stopwatch.reading.cpu if self._watch else 0

    def is_at_work(self) -> bool:
        """Tell whether it computes or queues for a core. Only Linux says so reliably."""
        with contextlib.suppress(psutil.Error):
            if sys.platform == "linux" and self._watch and self.status is None:
                return self._watch.process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return False

    def stop(self, reason: Ending | None) -> None:
        """End it, unless it has ended. Without a reason it is only no longer needed."""
        if self.has_ended():
            return
        try:
            status = stop(self.process, psutil.Process(self.process.pid), ask=reason in ("time", "wall"))
        except psutil.Error:
            status = self.process.wait(None) or 0
        self.status, self.stopped = status if reason else 0, reason

    def seen(self, step_seconds: Mapping[str, float] | None = None) -> Supervised:
        if step_seconds is None and self._watch:
            step_seconds = self._watch.step_seconds
        return Supervised(self.status or 0, self.stopped, self.seconds, step_seconds)


@contextlib.contextmanager
def started(
    start: Start, job: PairJob, runtime: Runtime, work_folder: RunFolder, tests_folder: RunFolder, confined: bool
) -> Iterator[tuple[Side, Side]]:
    """Start both processes, and yield the work's and the tests'. The work's folder is ready."""
    request = {**job.tests.request, "shared_folder": os.path.realpath(work_folder.path / "work")}
    tests_job = dataclasses.replace(job.tests, request=request)
    tests_folder.fill(job.test_files)
    tests_job.write(tests_folder, confined)
    tests_folder.lend()
    with contextlib.ExitStack() as processes:
        work_reads, tests_write = os.pipe()
        tests_read, work_writes = os.pipe()
        try:
            tests = processes.enter_context(start(tests_folder.path, job.test_runtime, (tests_read, tests_write)))
            work = processes.enter_context(start(work_folder.path, runtime, (work_reads, work_writes)))
        finally:  # Or neither would notice the other's end.
            for descriptor in (work_reads, tests_write, tests_read, work_writes):
                os.close(descriptor)
        yield Side(job, work_folder, work), Side(job.tests, tests_folder, tests)


def supervise_pair(
    work: Side, tests: Side, steps: Mapping[str, Limits], crowded: Callable[[int], bool] | None
) -> tuple[Supervised, Supervised]:
    """Wait for the end of the tests' process, and stop both if either, or the two together, pass a limit."""
    clock = _Clock(work, tests, steps)
    while not tests.has_ended(within=SECONDS_BETWEEN_LOOKS):
        passed = work.look(crowded) or tests.look(crowded) or clock.look()
        if passed:
            work.stop(passed)
            tests.stop(passed)
    if not work.has_ended(within=_SECONDS_TO_END):
        work.stop(None)
    return work.seen(), tests.seen(clock.step_seconds)


class _Clock:
    """Times each test. It follows the record of the tests' process, which the student's code cannot write."""

    def __init__(self, work: Side, tests: Side, steps: Mapping[str, Limits]) -> None:
        self.step_seconds: dict[str, float] = {}
        self._work = work
        self._tests = tests
        self._steps = steps
        self._record_read = 0
        self._step = ""
        self._start = self._now = Reading()
        self._looked_at = time.monotonic()

    def look(self) -> Ending | None:
        """Return the limit of time that the present step has passed, if any."""
        cpu, looked_at = self._work.seconds + self._tests.seconds, time.monotonic()
        # Each waits for the other, so time by the clock counts only while neither has anything to do.
        is_idle = cpu == self._now.cpu and not self._work.is_at_work() and not self._tests.is_at_work()
        waited = min(looked_at - self._looked_at, _LONGEST_GAP) if is_idle else 0
        self._now, self._looked_at = Reading(cpu, self._now.wall + waited), looked_at
        news = self._tests.folder.channel("record", MAX_RECORD, self._record_read)
        news = news[: news.rfind(b"\n") + 1]
        self._record_read += len(news)
        if _STEP in news:
            self._step, self._start = news.rpartition(_STEP)[2].partition(b'"')[0].decode(), self._now
        if self._step not in self._steps:
            return None
        self.step_seconds[self._step] = max(cpu - self._start.cpu, self.step_seconds.get(self._step, 0))
        return self._now.passed(self._start, self._steps[self._step])
