"""What one process is asked to do, and the handing over of hidden inputs in the middle of it."""

import json
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.observation import Ending
from grader.sandbox.timer import MOST_LOADING_SECONDS

from .folder import RunFolder
from .limits import Limits
from .raw_output import MAX_ARRAYS, MAX_RECORD, RawOutput

_MAX_STDERR = 2**14
_HIDDEN_CALLS = b'"step": "hidden calls"'


@dataclass(frozen=True)
class Job:
    """The work of one process."""

    request: Mapping[str, object]
    """What the sandbox reads. Its `kind` names the runner."""
    limits: Limits
    stdin: str = ""
    hidden_calls: bytes = b""
    steps: Mapping[str, Limits] = field(default_factory=dict)
    """Limits of time for each cell and function, should the sandbox's own timer be unable to stop one."""

    @property
    def has_hidden_inputs(self) -> bool:
        return bool(self.hidden_calls)

    def write(self, folder: RunFolder, confined: bool) -> None:
        """Put into the run's folder what the process reads when it starts."""
        request = {
            "follow_ups": 0,
            **self.request,
            "stdin": bool(self.stdin),
            "hidden_calls": self.has_hidden_inputs,
            # The kernel's own limit on processor time cannot tell the loading of libraries from the rest.
            "limits": vars(self.limits) | {"cpu": self.limits.cpu + MOST_LOADING_SECONDS},
        }
        (folder.path / "request").write_bytes(json.dumps(request).encode())
        if self.stdin:
            (folder.path / "stdin").write_bytes(self.stdin.encode())
        if self.has_hidden_inputs:
            # Unconfined code could read them anyway, and cannot pause on every system.
            (folder.path / "calls").write_bytes(b"" if confined else self.hidden_calls)

    def gate(self, folder: RunFolder, pid: int) -> "HiddenInputGate":
        """Return what follows the process that does this job."""
        return HiddenInputGate(self, folder, pid)


Execute = Callable[[Job], Sequence[RawOutput]]
"""Do a job. Returns what it left before its hidden calls and after them, or what each of its runs left."""


class HiddenInputGate:
    """Follows a job's process. All that the student may see is read before a hidden input exists for it to echo."""

    def __init__(self, job: Job, folder: RunFolder, pid: int) -> None:
        self._job = job
        self._folder = folder
        self._pid = pid
        self._public: RawOutput | None = None

    def on_pause(self) -> None:
        """Take the public output of the process, which has stopped itself, and give it the hidden calls."""
        if self._job.hidden_calls and self._public is None:
            self._public = self._output(0, "disk" if self._folder.is_overfull(self._job.limits) else None)
            (self._folder.path / "calls").write_bytes(self._job.hidden_calls)
            os.kill(self._pid, signal.SIGCONT)

    def outputs(self, status: int, stopped: Ending | None, confined: bool) -> Sequence[RawOutput]:
        """Return what the process, which has ended, left before its hidden calls and after them."""
        if self._public is not None:
            rest = self._folder.channel("record", MAX_RECORD, len(self._public.record))
            return self._public, RawOutput(rest, status=status, stopped=stopped)
        whole = self._output(status, stopped)
        before, found, after = whole.record.partition(_HIDDEN_CALLS)
        if confined or not found:
            return whole, RawOutput(b"")
        public = RawOutput(before, arrays=whole.arrays, written=whole.written)
        return public, RawOutput(after, status=status, stopped=stopped)

    def _output(self, status: int, stopped: Ending | None) -> RawOutput:
        folder = self._folder
        return RawOutput(
            record=folder.channel("record", MAX_RECORD),
            stdout=folder.text("stdout", self._job.limits.output * 2**10),
            stderr=folder.text("stderr", _MAX_STDERR),
            arrays=folder.channel("arrays", MAX_ARRAYS),
            status=status,
            stopped=stopped,
            written={} if stopped == "disk" else folder.written(),
        )
