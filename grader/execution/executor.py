"""Make one run of one submission, from a fresh folder to an observation."""

import contextlib
import importlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Ending, Observation

from .environments.environment import Environment
from .folder import RunFolder
from .fork_server import ForkServerStarter
from .jobs import HiddenInputGate, Job
from .limits import Limits
from .raw_output import RawOutput
from .runs.context import RunContext
from .runs.run import Run
from .runtime import Runtime
from .supervision import MachineFault, Process, supervise
from .unconfined import SubprocessStarter

_SIGKILL = 9
_DISK_MARGIN = 2**20


def why_unconfinable() -> str | None:
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        for binding in ("landlock", "syscalls"):
            importlib.import_module(f"grader.sandbox.confine.{binding}")
    except Exception as error:  # Each binding raises its own kinds when the kernel or the system lacks its part.
        return f"confinement needs Landlock (Linux 5.13 or later) and libseccomp: {error}"
    return None


class Observing(Protocol):
    """What marking needs of an executor, whether it runs here, on a cluster, or only remembers."""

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
        self._scratch = scratch = Path(tempfile.mkdtemp(prefix="grader-", dir=within)).resolve()
        self._user, self._crowded = user, crowded
        if user:
            scratch.chmod(0o711)
        self._starter = (
            ForkServerStarter(python, scratch, watch, private, user, lean=bool(crowded))
            if confined
            else SubprocessStarter(python, scratch, watch)
        )

    def __enter__(self) -> "Executor":
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self._starter.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def prepare(self, submission: Submission, run: Run) -> None:
        """Start loading, in the background, the libraries that this run will need."""
        with contextlib.suppress(FileMissing, FileAmbiguous):
            self._starter.prepare(run.runtime(submission))

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        """Make a run, and the `others` that may share its process: a host's calls, or a script's hidden runs.

        Without `shown`, and on hidden runs, nothing is recorded that only a feedback page needs.
        """
        settings = {"shown": shown and not run.hidden, "confined": self.confined}
        return run.observe(RunContext(submission, run, others, self.inputs, self.watch, settings, self._execute))

    def _execute(self, files: Mapping[str, bytes], runtime: Runtime, job: Job) -> Sequence[RawOutput]:
        try:
            with RunFolder(self._scratch, self._user) as folder:
                folder.fill(files)
                job.write(folder, self.confined)
                folder.lend()
                with self._starter.start(folder.path, runtime) as process:
                    gate = job.gate(folder, process.pid)
                    process.on_pause = gate.on_pause
                    status, stopped = self._supervise(process, folder, job, gate)
                return gate.outputs(status, self._verdict_on(folder, job.limits, status, stopped), self.confined)
        except OSError as error:
            raise MachineFault(f"A run could not be set up or read: {error}") from error
        finally:
            if self._closed:  # The run was cut short by an interrupt, and must not become a result.
                raise SystemExit

    def _supervise(
        self, process: Process, folder: RunFolder, job: Job, gate: HiddenInputGate
    ) -> tuple[int, Ending | None]:
        ended: Ending | None = None

        def at_each_look() -> Limits | None:
            nonlocal ended
            if self._crowded and not ended and self._crowded(process.pid):
                ended = "memory"
                with contextlib.suppress(ProcessLookupError):
                    os.kill(process.pid, _SIGKILL)
            return gate.step_limits()

        status, stopped = supervise(process, folder, job.limits, at_each_look)
        return status, ended or stopped

    def _verdict_on(self, folder: RunFolder, limits: Limits, status: int, stopped: Ending | None) -> Ending | None:
        """The limit that the run passed, checked again so that it does not hang on when the supervisor last looked."""
        if shutil.disk_usage(self._scratch).free < _DISK_MARGIN:
            raise MachineFault(f"The disk that holds {self._scratch.parent} is full.")
        if folder.is_overfull(limits):
            return "disk"
        stopped = stopped or ("output" if folder.printed() > limits.output * 2**10 else None)
        if self.confined and status == -_SIGKILL and not stopped:
            raise MachineFault("A run was killed from outside, perhaps because the machine is short of memory.")
        return stopped
