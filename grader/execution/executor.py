"""Make one run of one submission, from a fresh folder to an observation."""

import contextlib
import dataclasses
import importlib
import shutil
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Ending, Observation

from .environments.environment import Environment
from .folder import RunFolder
from .fork_server import ForkServerStarter
from .jobs import Job
from .limits import Limits
from .pairs import PairJob, started, supervise_pair
from .raw_output import RawOutput
from .runs.context import RunContext
from .runs.run import Run
from .runtime import Runtime
from .scratch import Scratch
from .shortcuts.workbooks import write_workbooks
from .speed import slowness
from .supervision import MachineFault, supervise
from .unconfined import SubprocessStarter

_SIGKILL = 9
_DISK_MARGIN = 2**20
# A run this long may move a limit, so the speed of the machine that made it matters.
_LONG_SECONDS = 0.3


def why_unconfinable() -> str | None:
    """Say why runs cannot be confined on this machine, or return None if they can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        for binding in ("landlock", "syscalls"):
            importlib.import_module(f"grader.sandbox.confine.{binding}")
    except Exception as error:  # Each binding raises its own kinds when the kernel or the system lacks its part.
        return f"confinement needs Landlock (Linux 5.13 or later) and libseccomp: {error}"
    return None


class Observing(Protocol):
    """What grading needs of an executor, whether it runs here, on a cluster, or only remembers."""

    def prepare(self, submission: Submission, run: Run) -> None: ...

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]: ...


class Executor:
    """Observes submissions to one assignment. Any number of threads may share it."""

    def __init__(
        self,
        inputs: Mapping[str, bytes],
        watch: Collection[str],
        confined: bool,
        private: Collection[Path] = (),
        python: Environment | None = None,
        user: int | None = None,
        within: Path | None = None,
        crowded: Callable[[int], bool] | None = None,
    ) -> None:
        """`inputs` join every run's folder; calls to `watch` are recorded; no run may be able to read `private`.

        Root can have confined runs made as `user`. They then need no Landlock, if file modes close all that is private.
        `within` is the folder for temporary files.

        `crowded` is for a machine with less memory than the limits allow, where runs must go one at a time. It is
        asked about a run's process again and again, and if it says so, that run ends as having run out of memory.
        """
        self.inputs, self.watch, self.confined = inputs, watch, confined
        self.python = python = python or Environment.own()
        self._closed = False
        self._scratch = Scratch(within)
        scratch = self._scratch.path
        self._user, self._crowded = user, crowded
        if user:
            scratch.chmod(0o711)
        self._starter = (
            ForkServerStarter(
                python, scratch, watch, private, user, lean=bool(crowded), workbooks=write_workbooks(inputs, scratch)
            )
            if confined
            else SubprocessStarter(python, scratch, watch)
        )

    def __enter__(self) -> "Executor":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._starter.close()
        self._scratch.close()

    def prepare(self, submission: Submission, run: Run) -> None:
        """Start loading, in the background, the libraries that this run will need."""
        with contextlib.suppress(FileMissing, FileAmbiguous):
            for runtime in run.runtimes(submission):
                self._starter.prepare(runtime)

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        """Make a run, and the `others` that may share its process: a host's calls, or a script's hidden runs.

        Without `shown`, and on hidden runs, nothing is recorded that only a feedback page needs.
        """
        settings = {"shown": shown and not run.hidden, "confined": self.confined, "loops": run.loops}
        context = RunContext(submission, run, others, self.inputs, self.watch, settings, self._execute)
        return _with_slowness(run.observe(context))

    def _execute(self, files: Mapping[str, bytes], runtime: Runtime, job: Job) -> Sequence[RawOutput]:
        """Do one job, in a fresh folder with these files."""
        try:
            with RunFolder(self._scratch.path, self._user) as folder:
                folder.fill(files)
                job.write(folder, self.confined)
                folder.lend()
                if isinstance(job, PairJob):
                    return self._execute_pair(job, runtime, folder)
                with self._starter.start(folder.path, runtime) as process:
                    gate = job.gate(folder, process.pid)
                    process.on_pause = gate.on_pause
                    seen = supervise(process, folder, job.limits, steps=job.steps, crowded=self._crowded)
                stopped = self._passed_limit(folder, job.limits, seen.status, seen.stopped)
                return [
                    dataclasses.replace(output, seconds=seen.seconds, step_seconds=seen.step_seconds or {})
                    for output in gate.outputs(seen.status, stopped, self.confined)
                ]
        except OSError as error:
            raise MachineFault(f"A run could not be set up or read: {error}") from error
        finally:
            if self._closed:  # The run was cut short by an interrupt, and must not become a result.
                raise SystemExit

    def _execute_pair(self, job: PairJob, runtime: Runtime, folder: RunFolder) -> Sequence[RawOutput]:
        """Do the job of the work, whose folder is ready, beside that of its tests. Return what each left."""
        with RunFolder(self._scratch.path, self._user) as other:
            with started(self._starter.start, job, runtime, folder, other, self.confined) as (work, tests):
                supervised = supervise_pair(work, tests, job.joint_steps, self._crowded)
            outputs = []
            for side, seen in zip((work, tests), supervised, strict=True):
                stopped = self._passed_limit(side.folder, side.job.limits, seen.status, seen.stopped)
                output = side.job.gate(side.folder, pid=0).outputs(seen.status, stopped, self.confined)[0]
                outputs.append(dataclasses.replace(output, seconds=seen.seconds, step_seconds=seen.step_seconds or {}))
            return outputs

    def _passed_limit(self, folder: RunFolder, limits: Limits, status: int, stopped: Ending | None) -> Ending | None:
        """Return the limit that a run passed. It is checked again, since the last look may have been too early."""
        if shutil.disk_usage(self._scratch.path).free < _DISK_MARGIN:
            raise MachineFault(f"The disk that holds {self._scratch.path.parent} is full.")
        if folder.is_overfull(limits):
            return "disk"
        if not stopped and folder.printed() > limits.output * 2**10:
            return "output"
        if self.confined and status == -_SIGKILL and not stopped:
            raise MachineFault("A run was killed from outside, perhaps because the machine is short of memory.")
        return stopped


def _with_slowness(observed: dict[Run, Observation]) -> dict[Run, Observation]:
    """Note how slow the machine is, if a run took long. After a time-out, that is measured afresh."""
    if any(seen.ran_out_of_time for seen in observed.values()):
        measured = slowness(within=1)
    elif any(seconds > _LONG_SECONDS for seen in observed.values() for seconds in seen.timing.seconds.values()):
        measured = slowness(within=60)
    else:
        return observed
    return {run: replace(seen, timing=replace(seen.timing, slowness=measured)) for run, seen in observed.items()}
