"""Observe students on the workers of a Dask cluster. Judging, and all that knows an answer, stays here."""

import contextlib
import re
import sys
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from grader.execution.environments import inventory
from grader.execution.executor import Executor
from grader.execution.runs.run import Run
from grader.execution.runtime import Program
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation

from . import worker
from .scheduler import Scheduler
from .wire import RunNumbers

_POLL_SECONDS = 0.25
_RELEASE_SECONDS = 5
_TRIES = 5
_FAULTS = 3
_FEWEST_SLOTS = 16
_SAFE_ADDRESS = re.compile(r"(tls|wss)://|\w+://(127\.[\d.]+|localhost|\[::1\]):")
_SAME = "Install the same versions there; --requirements makes every worker do so for the libraries."


@dataclass(eq=False)
class _Worker:
    address: str
    name: str
    threads: int
    running: bool = True
    admitted: bool = False
    refusal: str = ""
    programs: dict[str, str] = field(default_factory=dict)
    tasks: int = 0
    runs: set[int] = field(default_factory=set)
    """The numbers of the runs that it has been given."""
    failed_on: set[str] = field(default_factory=set)
    """The students on whom it has failed since it last succeeded."""

    @property
    def usable(self) -> bool:
        return self.running and self.admitted and not self.refusal


class Cluster:
    """Observes as `executor` would, but confined on workers. Any number of threads may share it.

    Give it students only: the reference and its variants are for `executor` itself. If the cluster is lost, `observe`
    raises `SystemExit`, which no check takes for a verdict, and leaving the `with` block raises the reason.
    """

    def __init__(
        self, address: str, executor: Executor, tell: Callable[[str], None] = lambda text: print(text, file=sys.stderr)
    ) -> None:
        self._address, self._executor, self._tell = address, executor, tell
        self._command = uuid.uuid4().hex
        self._engine, self._inventory = inventory.engine(), inventory.inventory(executor.python)
        self._pins = "\n".join(inventory.exact_requirements(executor.python))
        self._programs: dict[str, str] = {}
        self._numbers = RunNumbers()
        self._workers: dict[str, _Worker] = {}
        self._may_return = False
        """Whether a good worker has left, which Dask or a batch system may be restarting."""
        self._changed = threading.Condition()
        self._ended, self._lost = threading.Event(), ""

    def __enter__(self) -> "Cluster":
        self._scheduler = Scheduler(self._address)
        try:
            if not _SAFE_ADDRESS.match(self._scheduler.address):
                self._tell(f"{self._address} has no TLS: whoever can reach it can read the work and change the grades.")
            threading.Thread(target=self._follow, daemon=True).start()
            with self._changed:
                self._changed.wait_for(lambda: self._usable() or self._ended.is_set())
            if self._lost:
                raise MachineFault(self._lost)
        except BaseException:
            self.__exit__(None)
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        lost = self._lost
        self._end("")
        wanted = self._scheduler.within(_RELEASE_SECONDS)

        def release(each: _Worker) -> None:
            with contextlib.suppress(Exception):  # One that cannot be reached releases itself when it has been idle.
                self._scheduler.call(each.address, wanted, worker.end, self._command)

        if self._scheduler.is_connected:
            with ThreadPoolExecutor(_FEWEST_SLOTS) as pool:
                pool.map(release, list(self._workers.values()))
        self._scheduler.close()
        if lost and kind is SystemExit:
            raise MachineFault(f"{lost}\nThe results so far are kept, and nobody else has one. Run the command again.")

    @property
    def slots(self) -> int:
        """Students to keep in flight: one is judged while another runs, and workers may still join."""
        with self._changed:
            return max(_FEWEST_SLOTS, 2 * sum(each.threads for each in self._workers.values() if not each.refusal))

    def prepare(self, submission: Submission, run: Run) -> None:
        """Nothing is sent ahead, since this is also called with the reference."""

    def observe(self, submission: Submission, run: Run, *others: Any, **options: Any) -> dict[Run, Observation]:
        with contextlib.suppress(FileMissing, FileAmbiguous):
            if program := run.runtime(submission).program:
                self._require(program)
        parcel, runs = self._numbers.pack(((submission, run, *others), options))
        tried: list[_Worker] = []
        observed = self._outcome(submission.student, parcel, runs, tried)
        # A batch system that ends a job signals its runs too, so a signal counts only when it comes again.
        endings: list[str] = [each.ending for each in observed.values()]
        endings += [step.ending for each in observed.values() for step in (*each.cells, *each.returned)]
        if "signal" in endings:
            return self._outcome(submission.student, parcel, runs, tried[-1:])
        return observed

    def _outcome(
        self, student: str, parcel: bytes, runs: dict[int, bytes], tried: list[_Worker]
    ) -> dict[Run, Observation]:
        while len(tried) < _TRIES:
            tried.append(chosen := self._choose(tried))
            if isinstance(reply := self._ask(chosen, parcel, runs), bytes):
                chosen.runs.update(runs)
                chosen.failed_on.clear()
                if isinstance(outcome := self._numbers.unpack(reply), Exception):
                    raise outcome
                return dict(outcome)
            fault = reply
            chosen.failed_on.add(student)
            if len(chosen.failed_on) >= _FAULTS and self._has(chosen):
                self._refuse(chosen, f"it failed on {_FAULTS} students in a row: {fault}")
        raise MachineFault(f"A run failed on the cluster {_TRIES} times, last on {chosen.name}: {fault}")

    def _choose(self, tried: list[_Worker]) -> _Worker:
        """Wait for a worker with room. Each gets one task ahead, so that it never waits for the network."""
        with self._changed:
            while not self._ended.is_set():
                usable = self._usable()
                untried = [each for each in usable if each not in tried] or usable
                if free := [each for each in untried if each.tasks <= each.threads]:
                    chosen = min(free, key=lambda each: each.tasks / each.threads)
                    chosen.tasks += 1
                    return chosen
                self._changed.wait()
        raise SystemExit

    def _ask(self, chosen: _Worker, parcel: bytes, runs: dict[int, bytes]) -> bytes | str:
        """The packed outcome, or what went wrong."""
        news = {number: packed for number, packed in runs.items() if number not in chosen.runs}
        try:
            reply: bytes | str | None = self._scheduler.task(
                chosen.address,
                lambda: self._has(chosen) and chosen.running,
                worker.observe,
                self._command,
                parcel,
                news,
            )
        except Exception as error:
            time.sleep(2 * _POLL_SECONDS)  # If the worker or the scheduler has gone, that is known by then.
            reply = f"{error} {error.__cause__ or ''}".strip()
        finally:
            with self._changed:
                chosen.tasks -= 1
                self._changed.notify_all()
        if reply is None:  # It was restarted, or long idle. Forgotten, it is admitted anew.
            with self._changed:
                if self._has(chosen):
                    del self._workers[chosen.address]
        return reply or "it had lost the inputs"

    def _follow(self) -> None:
        """Keep track of the workers, and end the command when it cannot go on."""
        patience = self._scheduler.patience
        hopeful = self._scheduler.within(patience)
        while not self._ended.is_set():
            try:
                if not self._scheduler.is_connected:
                    raise OSError("the connection closed")
                present = self._scheduler.workers()
            except Exception as error:
                return self._end(f"The scheduler at {self._address} has gone away: {error}.")
            with self._changed:
                self._note(present)
                known = list(self._workers.values())
                if any(each.running and not each.refusal for each in known):
                    hopeful = self._scheduler.within(patience)
                elif known and not self._may_return and all(each.refusal for each in known):
                    return self._end(f"No worker at {self._address} can be used: each was refused, as said above.")
                elif not hopeful():
                    return self._end(
                        f"The scheduler at {self._address} has had no usable worker for {patience:g} s. "
                        f"Start one with `dask worker {self._address}`."
                    )
            self._ended.wait(_POLL_SECONDS)
        return None

    def _note(self, present: dict[str, dict[str, Any]]) -> None:
        for address in self._workers.keys() - present.keys():
            if (gone := self._workers.pop(address)).admitted and not gone.refusal:
                self._may_return = True
                self._tell(f"Worker {gone.name} has left. Its unfinished runs are made again on another.")
        for address, about in present.items():
            if address not in self._workers:
                name = address if about["name"] == address else f"{about['name']} ({address})"
                self._workers[address] = _Worker(address, name, about["nthreads"])
                threading.Thread(target=self._admit, args=[self._workers[address]], daemon=True).start()
            self._workers[address].running = about["status"] == "running"
        self._changed.notify_all()

    def _admit(self, new: _Worker) -> None:
        try:
            reason = self._set_up(new)
        except Exception as error:
            time.sleep(2 * _POLL_SECONDS)  # One that has only gone is forgotten by then, and not refused.
            reason = f"the grader failed there ({type(error).__name__}: {error}). Install this version of it."
        with self._changed:
            if reason:
                self._refuse(new, reason)
            else:
                new.admitted = True
                self._compare_programs(new)
            self._changed.notify_all()

    def _set_up(self, new: _Worker) -> str:
        """Returns why the worker is of no use. Only one that has passed gets the inputs."""

        def call(*arguments: Any) -> Any:
            return self._scheduler.call(new.address, lambda: self._has(new), *arguments)

        if isinstance(survey := call(worker.survey, self._engine, self._pins, self._inventory[inventory.PYTHON]), str):
            return survey
        python, theirs, new.programs = survey
        if differences := inventory.differences(theirs, self._inventory):
            return f"it has {differences}. {_SAME}"
        local = self._executor
        setting = worker.Setting(dict(local.inputs), set(local.watch), replace(python, seed=local.python.seed))
        return str(call(worker.begin, self._command, setting))

    def _require(self, program: Program) -> None:
        """Only now, so that a worker without it can grade Python."""
        with self._changed:
            if program.name not in self._programs:
                self._programs |= inventory.version_of(program)
                for each in self._workers.values():
                    self._compare_programs(each)

    def _compare_programs(self, each: _Worker) -> None:
        theirs = {name: version for name, version in each.programs.items() if name in self._programs}
        if each.admitted and (differences := inventory.differences(theirs, self._programs)):
            self._refuse(each, f"it has {differences}. Install the same version there.")

    def _refuse(self, each: _Worker, reason: str) -> None:
        with self._changed:
            if self._has(each) and not each.refusal:
                each.refusal = reason
                self._tell(f"Worker {each.name} is refused: {reason}")

    def _has(self, each: _Worker) -> bool:
        return self._workers.get(each.address) is each and not self._ended.is_set()

    def _usable(self) -> list[_Worker]:
        return [each for each in self._workers.values() if each.usable]

    def _end(self, lost: str) -> None:
        with self._changed:
            if not self._ended.is_set():
                self._lost = lost
                self._ended.set()
            self._changed.notify_all()
