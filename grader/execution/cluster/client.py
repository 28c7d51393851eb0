"""The executor that has students' runs made on a cluster.

Each run is a Dask task that may go to any admitted worker. Dask chooses one, moves waiting tasks to idle workers, and
runs a task again if its worker dies. A task is submitted anew only for what Dask does not do: to keep it from a worker
whose machine failed it, to free it from a paused worker, or to offer it to new workers when the old ones have all gone.
"""

import contextlib
import hashlib
import re
import threading
import time
import uuid
import weakref
from collections.abc import Callable, Mapping, Sequence

from grader.execution.executor import Executor
from grader.execution.runs.kinds import run_to_plain
from grader.execution.runs.run import Run
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation

from . import worker
from .members import POLL_SECONDS, Member, Members
from .scheduler import Scheduler, Unanswered, WorkersDied
from .wire import Reply, Request, pack, unpack

_MOST_FAILURES = 5
_FEWEST_SLOTS = 16
_SAFE_ADDRESS = re.compile(r"(tls|wss)://|\w+://(127\.[\d.]+|localhost|\[::1\]):")


class Cluster:
    """Observes as `executor` would, but confined on workers. Any number of threads may share it.

    Give it students only: the reference and its variants are for `executor` itself. If the cluster is lost, `observe`
    raises `SystemExit`, which no check takes for a verdict, and leaving the `with` block raises the reason.
    """

    def __init__(self, address: str, executor: Executor, tell: Callable[[str], None]) -> None:
        self._address = address
        self._executor = executor
        self._tell = tell
        self._command = uuid.uuid4().hex
        self._packed_runs: weakref.WeakKeyDictionary[Run, tuple[str, bytes]] = weakref.WeakKeyDictionary()
        self._sending = threading.Lock()

    def __enter__(self) -> "Cluster":
        with contextlib.ExitStack() as stack:
            self._scheduler = Scheduler(self._address)
            stack.callback(self._scheduler.close)
            if not _SAFE_ADDRESS.match(self._scheduler.address):
                self._tell(f"{self._address} has no TLS: whoever can reach it can read the work and change the grades.")
            self._members = Members(self._scheduler, self._command, self._executor, self._tell)
            stack.callback(self._members.release)
            if not self._members.wait_for_usable():
                raise MachineFault(self._members.lost)
            self._open = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._open.close()
        if self._members.lost and kind is SystemExit:
            advice = "The results so far are kept, and nobody else has one. Run the command again."
            raise MachineFault(f"{self._members.lost}\n{advice}")

    @property
    def slots(self) -> int:
        """How many students to keep in flight: one is judged while another runs, and workers may still join."""
        return max(_FEWEST_SLOTS, 2 * self._members.threads)

    def prepare(self, submission: Submission, run: Run) -> None:
        """Do nothing: no work is sent ahead, since this is also called with the reference."""

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        """Have a worker make a run, and the `others` that may share its process."""
        with contextlib.suppress(FileMissing, FileAmbiguous):
            if program := run.runtime(submission).program:
                self._members.require(program)
        runs = [run, *others]
        packed = [self._packed(each) for each in runs]
        request = Request(
            student=submission.student,
            files=dict(submission.files),
            given=sorted(submission.given),
            links=list(submission.links),
            runs=[digest for digest, _ in packed],
            shown=shown,
        )
        reply = self._reply(request, dict(packed), avoid=set())
        # A batch system that ends a job signals its runs too, so a signal counts only when it comes again.
        if any(map(_met_a_signal, reply.observed.values())):
            reply = self._reply(request, dict(packed), avoid={reply.worker})
        if reply.outcome == "file missing":
            raise FileMissing(reply.message)
        if reply.outcome == "file ambiguous":
            raise FileAmbiguous(reply.message)
        return {runs[position]: seen for position, seen in reply.observed.items()}

    def _packed(self, run: Run) -> tuple[str, bytes]:
        """Return a run's digest, and the run as plain data."""
        if run not in self._packed_runs:
            packed = pack(run_to_plain(run))
            self._packed_runs[run] = hashlib.sha256(packed).hexdigest(), packed
        return self._packed_runs[run]

    def _reply(self, request: Request, runs: Mapping[str, bytes], avoid: set[str]) -> Reply:
        """Submit a request until a worker has done it. The addresses in `avoid` are used only if there is no other."""
        failures, last = 0, ""
        while failures < _MOST_FAILURES:
            usable = self._members.wait_for_usable()
            if not usable:
                raise SystemExit
            allowed = [each for each in usable if each.address not in avoid] or usable
            try:
                self._send_runs(runs, allowed)
                reply = self._submit(request, allowed)
            except Unanswered:
                time.sleep(POLL_SECONDS)  # Until the list of workers shows why.
                continue
            except WorkersDied as died:
                failures, last = failures + died.count, f"as {died}"
                continue
            except Exception as error:
                time.sleep(2 * POLL_SECONDS)  # If a worker or the scheduler has gone, that is known by then.
                failures, last = failures + 1, f"with: {error} {error.__cause__ or ''}".strip()
                continue
            member = next(each for each in allowed if each.address == reply.worker)
            if reply.outcome == "not set up":
                self._members.forget(member)
            elif reply.outcome == "fault":
                self._members.note_failure(member, request.student, reply.message)
                avoid.add(member.address)
            else:
                member.failed_on.clear()
                return reply
            failures, last = failures + 1, f"on {member.name}: {reply.message}"
        raise MachineFault(f"A run failed on the cluster {_MOST_FAILURES} times, last {last}")

    def _send_runs(self, runs: Mapping[str, bytes], members: Sequence[Member]) -> None:
        """Send each worker those of the runs that it lacks, so that hidden inputs travel to it once."""
        for member in members:
            if not runs.keys() <= member.runs:
                self._send_runs_to(member, runs)

    def _send_runs_to(self, member: Member, runs: Mapping[str, bytes]) -> None:
        with self._sending:
            if new := {digest: packed for digest, packed in runs.items() if digest not in member.runs}:
                self._scheduler.call(
                    member.address, lambda: self._members.has(member), worker.learn, self._command, new
                )
                member.runs.update(new)

    def _submit(self, request: Request, allowed: Sequence[Member]) -> Reply:
        """Have Dask run the task on one of the `allowed` workers. Raises `Unanswered` if it cannot any more."""
        key = f"observe-{uuid.uuid4().hex}"

        def can_finish() -> bool:
            if key in self._members.paused_tasks:
                return False
            return any(self._members.has(each) and each.usable for each in allowed)

        addresses = [each.address for each in allowed]
        packed = self._scheduler.task(key, addresses, can_finish, worker.observe, self._command, pack(request))
        return unpack(packed, Reply)


def _met_a_signal(seen: Observation) -> bool:
    return seen.ending == "signal" or any(step.ending == "signal" for step in (*seen.cells, *seen.returned))
