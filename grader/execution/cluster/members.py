"""Decide which of a cluster's workers may run student code: those that would give the grades of this machine."""

import contextlib
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from grader.execution.environments import inventory
from grader.execution.executor import Executor
from grader.execution.runtime import Program

from . import worker
from .scheduler import Scheduler, within
from .wire import Libraries, Setup, Survey, pack, unpack

POLL_SECONDS = 0.25
_RELEASE_SECONDS = 5
_STUDENTS_IN_A_ROW = 3


@dataclass(eq=False)
class Member:
    """A worker, as one command knows it."""

    address: str
    name: str
    threads: int
    status: str = "running"
    """As Dask has it."""
    admitted: bool = False
    refusal: str = ""
    programs: dict[str, str] = field(default_factory=dict)
    """The versions of the other languages' interpreters."""
    runs: set[str] = field(default_factory=set)
    """The digests of the runs that it has been sent."""
    failed_on: set[str] = field(default_factory=set)
    """The students on whom it has failed since it last succeeded."""

    @property
    def usable(self) -> bool:
        return self.status == "running" and self.admitted and not self.refusal


class Members:
    """Examines each worker when it joins, and notices when the command cannot go on. Threads may share it."""

    def __init__(self, scheduler: Scheduler, command: str, local: Executor, tell: Callable[[str], None]) -> None:
        self._scheduler = scheduler
        self._command = command
        self._tell = tell
        self._engine = inventory.engine()
        self._inventory = inventory.inventory(local.python)
        self._programs: dict[str, str] = {}
        libraries = Libraries(inventory.exact_requirements(local.python), self._inventory[inventory.PYTHON])
        self._libraries = pack(libraries)
        self._setup = pack(Setup(libraries, dict(local.inputs), sorted(local.watch), seed=local.python.seed))
        self._by_address: dict[str, Member] = {}
        self._changed = threading.Condition()
        self._ended = threading.Event()
        self._may_return = False
        """Whether a good worker has left, which Dask or a batch system may be restarting."""
        self.lost = ""
        """Why the command cannot go on, once that is so."""
        self.paused_tasks: Collection[str] = ()
        """The keys of the tasks that wait on paused workers."""
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def threads(self) -> int:
        """How many threads there are on the workers that have not been refused."""
        with self._changed:
            return sum(each.threads for each in self._by_address.values() if not each.refusal)

    def wait_for_usable(self) -> list[Member]:
        """Return the workers that can take a task, as soon as there is one. Return none if the command has ended."""
        with self._changed:
            while not self._ended.is_set():
                if usable := [each for each in self._by_address.values() if each.usable]:
                    return usable
                self._changed.wait()
        return []

    def has(self, member: Member) -> bool:
        """Tell whether the worker is still there, and the command still going."""
        return self._by_address.get(member.address) is member and not self._ended.is_set()

    def require(self, program: Program) -> None:
        """Refuse, from now on, workers with another version of it. Until it is needed, they can grade Python."""
        with self._changed:
            if program.name not in self._programs:
                self._programs |= inventory.version_of(program)
                for each in self._by_address.values():
                    self._compare_programs(each)

    def note_failure(self, member: Member, student: str, fault: str) -> None:
        """Count a fault of a worker's machine. One student's work may be the cause, but not that of several."""
        member.failed_on.add(student)
        if len(member.failed_on) >= _STUDENTS_IN_A_ROW:
            self._refuse(member, f"it failed on {_STUDENTS_IN_A_ROW} students in a row: {fault}")

    def forget(self, member: Member) -> None:
        """Have a worker examined and set up again, since it was restarted or long idle."""
        with self._changed:
            if self.has(member):
                del self._by_address[member.address]

    def release(self) -> None:
        """End the command, and have each worker end its processes and delete its files."""
        self._end(lost="")
        wanted = within(_RELEASE_SECONDS)

        def release_one(address: str) -> None:
            with contextlib.suppress(Exception):  # One that cannot be reached releases itself when it has been idle.
                self._scheduler.call(address, wanted, worker.end, self._command)

        if self._scheduler.is_connected:
            with ThreadPoolExecutor() as pool:
                pool.map(release_one, list(self._by_address))

    def _follow(self) -> None:
        """Keep the list of workers up to date, and end the command when none can be expected."""
        address, patience = self._scheduler.given_address, self._scheduler.patience
        is_hopeful = within(patience)
        while not self._ended.is_set():
            try:
                present = self._scheduler.workers()
                paused = [each for each in present if present[each]["status"] == "paused"]
                self.paused_tasks = self._scheduler.tasks_on(paused)
            except Exception as error:
                self._end(f"The scheduler at {address} has gone away: {error}.")
                return
            with self._changed:
                self._update(present)
                members = self._by_address.values()
                if any(each.status == "running" and not each.refusal for each in members):
                    is_hopeful = within(patience)
                elif members and not self._may_return and all(each.refusal for each in members):
                    self._end(f"No worker at {address} can be used: each was refused, as said above.")
                elif not is_hopeful():
                    advice = f"Start one with `dask worker {address}`."
                    self._end(f"The scheduler at {address} has had no usable worker for {patience:g} s. {advice}")
            self._ended.wait(POLL_SECONDS)

    def _update(self, present: Mapping[str, Mapping[str, Any]]) -> None:
        """Drop the workers that have left, and start to examine those that are new."""
        for address in self._by_address.keys() - present.keys():
            gone = self._by_address.pop(address)
            if gone.admitted and not gone.refusal:
                self._may_return = True
                self._tell(f"Worker {gone.name} has left. Its unfinished runs are made again on another.")
        for address, about in present.items():
            if address not in self._by_address:
                name = address if about["name"] == address else f"{about['name']} ({address})"
                self._by_address[address] = Member(address, name, threads=about["nthreads"])
                threading.Thread(target=self._admit, args=[self._by_address[address]], daemon=True).start()
            self._by_address[address].status = about["status"]
        self._changed.notify_all()

    def _admit(self, member: Member) -> None:
        try:
            reason = self._examine_and_set_up(member)
        except Exception as error:
            time.sleep(2 * POLL_SECONDS)  # One that has only left is dropped by then, and not refused.
            reason = f"the grader failed there ({type(error).__name__}: {error}). Install this version of it."
        with self._changed:
            if reason:
                self._refuse(member, reason)
            else:
                member.admitted = True
                self._compare_programs(member)
            self._changed.notify_all()

    def _examine_and_set_up(self, member: Member) -> str:
        """Return why the worker is of no use, or nothing. Only one that has passed gets the inputs."""

        def call(*arguments: Any) -> Any:
            return self._scheduler.call(member.address, lambda: self.has(member), *arguments)

        survey = unpack(call(worker.survey, self._engine, self._libraries), Survey)
        if survey.refusal:
            return survey.refusal
        if differences := inventory.differences(survey.inventory, self._inventory):
            advice = "Install the same versions there; --requirements makes every worker do so for the libraries."
            return f"it has {differences}. {advice}"
        member.programs = survey.programs
        return str(call(worker.begin, self._command, self._setup))

    def _compare_programs(self, member: Member) -> None:
        theirs = {name: version for name, version in member.programs.items() if name in self._programs}
        differences = inventory.differences(theirs, self._programs)
        if member.admitted and differences:
            self._refuse(member, f"it has {differences}. Install the same version there.")

    def _refuse(self, member: Member, reason: str) -> None:
        with self._changed:
            if self.has(member) and not member.refusal:
                member.refusal = reason
                self._tell(f"Worker {member.name} is refused: {reason}")

    def _end(self, lost: str) -> None:
        with self._changed:
            if not self._ended.is_set():
                self.lost = lost
                self._ended.set()
            self._changed.notify_all()
