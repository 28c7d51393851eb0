"""What runs on a cluster's worker: one confined executor for each command that uses the worker.

The asynchronous functions run on the worker's event loop, which must stay free to answer the scheduler.
"""

import asyncio
import atexit
import contextlib
import dataclasses
import platform
import threading
import time
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.execution.environments import inventory
from grader.execution.environments.environment import Environment
from grader.execution.environments.pinning import built_environment
from grader.execution.environments.requirements import Requirements
from grader.execution.executor import Executor, why_unconfinable
from grader.execution.languages import PROGRAMS
from grader.execution.runs.kinds import run_from_plain
from grader.execution.runs.run import Run
from grader.execution.runs.script import Script
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous, FileMissing, Submission

from .wire import Libraries, Reply, Request, Setup, Survey, pack, unpack

# A command that was killed cannot release its workers. One that was only quiet for so long sets them up again.
_IDLE_SECONDS = 600
_LOADED_ENGINE = inventory.engine()


class _Session:
    """What a worker keeps for one command. It closes itself when it has long been idle."""

    def __init__(self, command: str, executor: Executor) -> None:
        self.executor = executor
        self.runs: dict[str, Run] = {}
        """By their digests."""
        self.closed = threading.Event()
        self._lock = threading.Lock()
        self._tasks = 0
        self._last_used = time.monotonic()
        threading.Thread(target=self._close_when_idle, args=[command], daemon=True).start()

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        with self._lock:
            self._tasks += 1
        try:
            yield
        finally:
            with self._lock:
                self._last_used = time.monotonic()
                self._tasks -= 1

    def _close_when_idle(self, command: str) -> None:
        while not self.closed.wait(_IDLE_SECONDS / 10):
            if not self._tasks and time.monotonic() - self._last_used > _IDLE_SECONDS:
                _close(command)


_sessions: dict[str, _Session] = {}


async def survey(engine: str, libraries: bytes) -> bytes:
    """Return a `Survey` of what this worker would run student code with, having installed the `Libraries`."""
    return pack(await asyncio.to_thread(_survey, engine, libraries))


async def begin(command: str, setup: bytes, dask_worker: Any) -> str:
    """Start a command's executor from its `Setup`, and try it. Return why it does not work, or nothing."""
    key = dask_worker.security.tls_worker_key or dask_worker.security.tls_worker_cert or ""
    private = [Path(key)] if key and "\n" not in key else []  # A key may also be given as text.
    within = Path(dask_worker.local_directory)  # Dask clears it, also after a worker that was killed.
    return await asyncio.to_thread(_begin, command, unpack(setup, Setup), private, within)


def learn(command: str, runs: Mapping[str, bytes]) -> None:
    """Keep runs, with their hidden inputs, so that each request need only give their digests."""
    if session := _sessions.get(command):
        session.runs |= {digest: run_from_plain(unpack(packed, dict[str, Any])) for digest, packed in runs.items()}


async def end(command: str) -> None:
    """End a command's processes, and delete its files."""
    await asyncio.to_thread(_close, command)


def observe(command: str, request: bytes) -> bytes:
    """Do a `Request`, and return the `Reply`. This is the task that Dask places."""
    from distributed import get_worker

    address = get_worker().address
    asked = unpack(request, Request)
    session = _sessions.get(command)
    if session is None or not session.runs.keys() >= set(asked.runs):
        return pack(Reply(address, "not set up", message="it had lost the inputs"))
    runs = [session.runs[digest] for digest in asked.runs]
    submission = Submission(asked.student, asked.files, given=frozenset(asked.given), links=tuple(asked.links))
    try:
        with session.in_use():
            observed = session.executor.observe(submission, runs[0], runs[1:], asked.shown)
        return pack(Reply(address, "observed", {n: observed[run] for n, run in enumerate(runs) if run in observed}))
    except FileMissing as missing:
        return pack(Reply(address, "file missing", message=str(missing)))
    except FileAmbiguous as ambiguous:
        return pack(Reply(address, "file ambiguous", message=str(ambiguous)))
    except MachineFault as fault:
        return pack(Reply(address, "fault", message=str(fault)))
    except (Exception, SystemExit):  # The executor exits a run that was cut short, and Dask would exit with it.
        return pack(Reply(address, "fault", message=traceback.format_exc()))


def _survey(engine: str, libraries: bytes) -> Survey:
    for own in (_LOADED_ENGINE, inventory.engine()):  # The files may have changed since they were imported.
        if own != engine:
            advice = "Install this one and restart it."
            return Survey(f"it has another version of the grader ({own}; here: {engine}). {advice}")
    if reason := why_unconfinable():
        return Survey(f"it cannot confine student code: {reason}.")
    try:
        environment = _environment(unpack(libraries, Libraries))
    except MachineFault as fault:
        return Survey(str(fault))
    programs: dict[str, str] = {}
    for program in PROGRAMS:
        with contextlib.suppress(MachineFault):
            programs |= inventory.version_of(program)
    return Survey(inventory=inventory.inventory(environment), programs=programs)


def _environment(libraries: Libraries) -> Environment:
    """Return the environment for student code. Pinned versions always get their own, which has nothing besides."""
    if not libraries.requirements:
        return Environment.own()
    python = "" if libraries.python_version == platform.python_version() else libraries.python_version
    return built_environment(Requirements(tuple(libraries.requirements), python=python))


def _begin(command: str, setup: Setup, private: list[Path], within: Path) -> str:
    python = dataclasses.replace(_environment(setup.libraries), seed=setup.seed)
    executor = Executor(setup.inputs, setup.watch, confined=True, private=private, python=python, within=within)
    _close(command)
    _sessions[command] = _Session(command, executor)
    problem = _try_out(executor)
    if problem:
        _close(command)
    return problem


def _try_out(executor: Executor) -> str:
    """Run an empty program, and return what went wrong, or nothing."""
    run = Script("trial.py")
    try:
        seen = executor.observe(Submission("trial", {run.entry: b"pass"}), run)[run]
    except (MachineFault, SystemExit) as fault:
        return f"it cannot confine student code: {fault}"
    if not seen.finished:
        return f"an empty program failed in its sandbox: {seen.crash or seen.ending}"
    return ""


def _close(command: str) -> None:
    if session := _sessions.pop(command, None):
        session.closed.set()
        with contextlib.suppress(OSError):
            session.executor.__exit__()


@atexit.register
def _close_all() -> None:
    for command in list(_sessions):
        _close(command)
