"""A shortcut: the hidden runs of a script follow its public run in one process, which saves most of the forks."""

import json
import os
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from grader.execution.folder import RunFolder
from grader.execution.jobs import HiddenInputGate, Job
from grader.execution.raw_output import RawOutput
from grader.execution.runs.context import RunContext
from grader.execution.runs.run import Run
from grader.observation import Ending, Observation
from grader.source.files import sources

from . import switch
from .sharing_rules import may_share


@dataclass(frozen=True)
class FollowUpRun:
    """A hidden run of the same script, to be made in the same process if all before it end normally."""

    request: Mapping[str, object]
    """Where its request differs from that of the first run."""
    stdin: str
    files: Mapping[str, bytes]


@dataclass(frozen=True)
class SharedJob(Job):
    """A script's job, with the runs that follow it."""

    follow_ups: Sequence[FollowUpRun] = ()

    @property
    def has_hidden_inputs(self) -> bool:
        return True

    def gate(self, folder: RunFolder, pid: int) -> HiddenInputGate:
        return SharedProcess(self, folder, pid)


def observe_sharing(
    context: RunContext, job: Job, root: str, followers: Mapping[Run, Sequence[str]]
) -> dict[Run, Observation]:
    """Do a script's job, and after it the runs of `followers`, each with its arguments.

    They share its process if that is safe. One that does not come to its normal end there is made again by itself.
    """
    if switch.are_on() and context.settings["confined"] and may_share(sources(context.submission, context.run.entry)):
        follow_ups = [_follow_up(context.alone(run), args, root) for run, args in followers.items()]
        request = {**job.request, "follow_ups": len(follow_ups)}
        job = SharedJob(request, job.limits, stdin=job.stdin, follow_ups=follow_ups)
    outputs = context.on(context.files(root))(job)
    first = outputs[0].observation()
    rest = [output.observation() for output in outputs[1:]] if isinstance(job, SharedJob) else []
    shared = {run: seen for run, seen in zip(followers, rest, strict=False) if seen.finished}
    observed = {context.run: first}
    for run in followers:
        if run in shared:
            observed[run] = msgspec.structs.replace(shared[run], shared=True)
        else:
            observed |= run.observe(context.alone(run))
    return observed


def _follow_up(context: RunContext, args: Sequence[str], root: str) -> FollowUpRun:
    return FollowUpRun({"args": args, "inputs": context.input_names()}, context.run.stdin, context.files(root))


class SharedProcess(HiddenInputGate):
    """Follows a process through its follow-up runs. Each run is read whole before the next one's input exists."""

    def __init__(self, job: SharedJob, folder: RunFolder, pid: int) -> None:
        super().__init__(job, folder, pid)
        self._follow_ups = job.follow_ups
        self._done: list[RawOutput] = []
        self._over = False

    def on_pause(self) -> None:
        """Take the output of the run that has ended, and set up the next."""
        folder, limits, request = self._folder, self._job.limits, b""
        within_limits = not folder.is_overfull(limits) and folder.printed() <= limits.output * 2**10
        if within_limits and not self._over and len(self._done) < len(self._follow_ups):
            follow_up = self._follow_ups[len(self._done)]
            self._done.append(self._output(0, None))
            try:
                folder.refill(follow_up.files, follow_up.stdin)
                request = json.dumps(follow_up.request).encode()
            except (OSError, RecursionError):
                # What the run left cannot be cleared away, so the rest are made separately.
                self._over = True
        (folder.path / "calls").write_bytes(request)
        os.kill(self._pid, signal.SIGCONT)

    def outputs(self, status: int, stopped: Ending | None, confined: bool) -> Sequence[RawOutput]:
        return self._done if self._over else [*self._done, self._output(status, stopped)]
