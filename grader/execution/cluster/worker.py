"""A cluster worker's side: one confined executor for each command that uses the worker."""

import asyncio
import atexit
import contextlib
import platform
import threading
import time
import traceback
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.execution.environments import inventory
from grader.execution.environments.environment import Environment
from grader.execution.environments.pinning import built_environment
from grader.execution.environments.requirements import Requirements
from grader.execution.executor import Executor, why_unconfinable
from grader.execution.languages import PROGRAMS
from grader.execution.runs.script import Script
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous, FileMissing, Submission

from .wire import KnownRuns

# A command that was killed cannot release its workers. One that was only quiet for so long sends its inputs again.
_IDLE_SECONDS = 600
_LOADED = inventory.engine()
_Survey = tuple[Environment, dict[str, str], dict[str, str]]
_sessions: dict[str, "_Session"] = {}


@dataclass(frozen=True)
class Setting:
    inputs: Mapping[str, bytes]
    watch: Collection[str]
    python: Environment


class _Session:
    def __init__(self, command: str, executor: Executor) -> None:
        self.executor, self.runs = executor, KnownRuns()
        self.used, self.busy = time.monotonic(), list[None]()
        self.closed = threading.Event()
        threading.Thread(target=self._expire, args=[command], daemon=True).start()

    def _expire(self, command: str) -> None:
        while not self.closed.wait(_IDLE_SECONDS / 10):
            if not self.busy and time.monotonic() - self.used > _IDLE_SECONDS:
                _close(command)


# The first three run on the worker's event loop, which must stay free to answer the scheduler.


async def survey(engine: str, pins: str, python: str) -> _Survey | str:
    """The environment in which this worker would run student code, its inventory and its programs; or why it cannot."""
    if other := {_LOADED, inventory.engine()} - {engine}:  # The files may have changed since they were imported.
        return f"it has another version of the grader ({other.pop()}; here: {engine}). Install this one and restart it."
    if reason := why_unconfinable():
        return f"it cannot confine student code: {reason}."
    return await asyncio.to_thread(_survey, pins, python)


async def begin(command: str, setting: Setting, dask_worker: Any) -> str:
    """Returns why it cannot, if a first confined run fails."""
    key = dask_worker.security.tls_worker_key or dask_worker.security.tls_worker_cert or ""
    private = [Path(key)] if key and "\n" not in key else []  # A key may also be given as text.
    within = Path(dask_worker.local_directory)  # Dask clears it, also after a worker that was killed.
    executor = Executor(setting.inputs, setting.watch, True, private, setting.python, within=within)
    _close(command)
    _sessions[command] = _Session(command, executor)
    if failed := await asyncio.to_thread(_try_out, executor):
        await end(command)
    return failed


async def end(command: str) -> None:
    await asyncio.to_thread(_close, command)


def observe(command: str, parcel: bytes, runs: Mapping[int, bytes]) -> bytes | str | None:
    """The packed outcome; or what went wrong with this worker; or None, if it does not know the command."""
    if (session := _sessions.get(command)) is None:
        return None
    session.busy.append(None)
    try:
        arguments, options = session.runs.unpack(parcel, runs)
        try:
            return session.runs.pack(session.executor.observe(*arguments, **options))
        except (FileMissing, FileAmbiguous) as verdict:
            return session.runs.pack(verdict)
    except (Exception, SystemExit) as error:  # The executor exits a run that was cut short, and Dask would exit too.
        return str(error) if isinstance(error, MachineFault) else traceback.format_exc()
    finally:
        session.used = time.monotonic()
        session.busy.pop()


def _survey(pins: str, python: str) -> _Survey | str:
    environment = Environment.own()
    if pins:
        interpreter = "" if python == platform.python_version() else python
        try:
            environment = built_environment(Requirements(tuple(pins.splitlines()), python=interpreter))
        except MachineFault as fault:
            return str(fault)
    programs: dict[str, str] = {}
    for program in PROGRAMS:
        with contextlib.suppress(MachineFault):
            programs |= inventory.version_of(program)
    return replace(environment, requirements=None), inventory.inventory(environment), programs


def _try_out(executor: Executor) -> str:
    run = Script("trial.py")
    try:
        seen = executor.observe(Submission("trial", {run.entry: b"pass"}), run)[run]
    except (MachineFault, SystemExit) as fault:
        return f"it cannot confine student code: {fault}"
    return "" if seen.finished else f"an empty program failed in its sandbox: {seen.crash or seen.ending}"


def _close(command: str) -> None:
    if session := _sessions.pop(command, None):
        session.closed.set()
        with contextlib.suppress(OSError):
            session.executor.__exit__()


@atexit.register
def _close_all() -> None:
    for command in list(_sessions):
        _close(command)
