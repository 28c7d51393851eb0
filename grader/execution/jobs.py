"""What one process is asked to do, and the handing over of hidden inputs in the middle of it."""

import json
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.observation import Ending

from .folder import RunFolder
from .raw_output import MAX_ARRAYS, MAX_RECORD, RawOutput
from .runs.run import Limits

_STDERR = 2**14
_STEP = b'"step": "'
_HIDDEN_CALLS = _STEP + b'hidden calls"'


@dataclass(frozen=True)
class FollowUpRun:
    """A hidden run of the same script, to be made in the same process if all before it end normally."""

    args: Sequence[str]
    stdin: str
    files: Mapping[str, bytes]


@dataclass(frozen=True)
class Job:
    request: Mapping[str, object]
    limits: Limits
    stdin: str = ""
    hidden_calls: bytes = b""
    steps: Mapping[str, Limits] = field(default_factory=dict)
    """Limits of time for each cell and function, should the sandbox's own timer be unable to stop one."""
    encores: Sequence[FollowUpRun] = ()

    def write(self, folder: RunFolder, confined: bool) -> None:
        present = {"stdin": bool(self.stdin), "hidden_calls": bool(self.hidden_calls or self.encores)}
        request = {**self.request, **present, "encores": len(self.encores), "limits": vars(self.limits)}
        (folder.path / "request").write_bytes(json.dumps(request).encode())
        if self.stdin:
            (folder.path / "stdin").write_bytes(self.stdin.encode())
        if (
            self.hidden_calls or self.encores
        ):  # Unconfined code could read them anyway, and cannot pause on every system.
            (folder.path / "calls").write_bytes(b"" if confined else self.hidden_calls)


Execute = Callable[[Job], Sequence[RawOutput]]
"""Do a job. Returns what it left before its hidden calls and after them, or what each of its runs left."""


class HiddenInputGate:
    """Follows a job's process. All that the student may see is read before a hidden input exists for it to echo."""

    def __init__(self, job: Job, folder: RunFolder, pid: int) -> None:
        self._job, self._folder, self._pid = job, folder, pid
        self._public: RawOutput | None = None
        self._read = 0

    def seal(self) -> None:
        if self._job.hidden_calls and self._public is None:
            self._public = self._channels(0, "disk" if self._folder.is_overfull(self._job.limits) else None)
            (self._folder.path / "calls").write_bytes(self._job.hidden_calls)
            os.kill(self._pid, signal.SIGCONT)

    def step_limits(self) -> Limits | None:
        if not self._job.steps:
            return None
        news = self._folder.channel("record", MAX_RECORD, self._read)
        self._read += news.rfind(b"\n") + 1
        _, found, rest = news[: news.rfind(b"\n")].rpartition(_STEP)
        return self._job.steps.get(rest[:200].partition(b'"')[0].decode(errors="replace")) if found else None

    def channels(self, status: int, stopped: Ending | None, confined: bool) -> Sequence[RawOutput]:
        if self._public is not None:
            rest = self._folder.channel("record", MAX_RECORD, len(self._public.record))
            return self._public, RawOutput(rest, status=status, stopped=stopped)
        whole = self._channels(status, stopped)
        before, found, after = whole.record.partition(_HIDDEN_CALLS)
        if confined or not found:
            return whole, RawOutput(b"")
        public = RawOutput(before, arrays=whole.arrays, written=whole.written)
        return public, RawOutput(after, status=status, stopped=stopped)

    def _channels(self, status: int, stopped: Ending | None) -> RawOutput:
        folder = self._folder
        return RawOutput(
            folder.channel("record", MAX_RECORD),
            folder.text("stdout", self._job.limits.output * 2**10),
            folder.text("stderr", _STDERR),
            folder.channel("arrays", MAX_ARRAYS),
            status,
            stopped,
            {} if stopped == "disk" else folder.written(),
        )


class SharedProcess(HiddenInputGate):
    """Follows a process through its encores. Each run is read whole before the next one's input exists."""

    def __init__(self, job: Job, folder: RunFolder, pid: int) -> None:
        super().__init__(job, folder, pid)
        self._done: list[RawOutput] = []
        self._over = False

    def seal(self) -> None:
        folder, limits, request = self._folder, self._job.limits, b""
        within_limits = not folder.is_overfull(limits) and folder.printed() <= limits.output * 2**10
        if within_limits and not self._over and len(self._done) < len(self._job.encores):
            encore = self._job.encores[len(self._done)]
            self._done.append(self._channels(0, None))
            try:
                folder.refill(encore.files, encore.stdin)
                request = json.dumps(encore.args).encode()
            except (
                OSError,
                RecursionError,
            ):  # What the run left cannot be cleared away, so the rest are made separately.
                self._over = True
        (folder.path / "calls").write_bytes(request)
        os.kill(self._pid, signal.SIGCONT)

    def channels(self, status: int, stopped: Ending | None, confined: bool) -> Sequence[RawOutput]:
        return self._done if self._over else [*self._done, self._channels(status, stopped)]
