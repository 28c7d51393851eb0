"""Unconfined runs, each in a new interpreter: for one's own code, on any operating system."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import psutil

from .environments import environment
from .environments.environment import Environment
from .runtime import Runtime
from .supervision import MachineFault


class _Interpreter:
    """A run's process. On Windows the program that was started may be a launcher, and `pid` that of its child."""

    def __init__(self, process: "subprocess.Popen[bytes]", pid: int) -> None:
        self._process = process
        self.pid = pid
        self.on_pause: Callable[[], None] = lambda: None

    def wait(self, timeout: float | None) -> int | None:
        try:
            return self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            return None


class SubprocessStarter:
    """Starts each run as a new process."""

    def __init__(self, python: Environment, scratch: Path, watch: Collection[str]) -> None:
        self._python = python
        self._scratch, self._watch = scratch, sorted(watch)
        self._running: set[subprocess.Popen[bytes]] = set()

    @contextlib.contextmanager
    def start(self, folder: Path, runtime: Runtime, pipes: Sequence[int] = ()) -> Iterator[_Interpreter]:
        """Yield the process once it has loaded its libraries, and kill it afterwards.

        `pipes` lead to the other process of a pair. They go as standard streams, which every system can pass on.
        """
        command = self._python.command(
            mode="unconfined", folder=str(folder), libraries=runtime.libraries, watch=self._watch, paired=bool(pipes)
        )
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                env=environment.variables(self._scratch, self._python.seed),
                stdin=pipes[0] if pipes else subprocess.DEVNULL,
                stdout=pipes[1] if pipes else log,
                stderr=log,
            )
        self._running.add(process)
        try:
            yield _Interpreter(process, _await_start(process, folder))
        finally:
            _kill(process)
            process.wait()
            self._running.discard(process)

    def prepare(self, runtime: Runtime) -> None:
        """Do nothing: each run loads its own libraries."""

    def close(self) -> None:
        for process in list(self._running):
            _kill(process)


def _await_start(process: "subprocess.Popen[bytes]", folder: Path) -> int:
    """Wait until the student's code is about to start, and return the process id that the interpreter gives."""
    while True:
        has_ended = process.poll() is not None
        with contextlib.suppress(OSError):
            line = (folder / "started").read_text()
            if line.endswith("\n"):
                return int(line)
        if has_ended:
            raise MachineFault(f"Python did not start: {(folder / 'log').read_text(errors='replace')[-1500:]}")
        time.sleep(0.005)


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Kill a process that still runs, and all that it has started."""
    if process.poll() is None:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
        process.kill()
