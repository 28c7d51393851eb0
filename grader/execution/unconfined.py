"""Unconfined runs, each in a new interpreter: for one's own code, on any operating system."""

import contextlib
import subprocess
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from .environments import environment
from .environments.environment import Environment
from .runtime import Runtime
from .supervision import MachineFault


class _Interpreter:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self._process = process
        self.pid = process.pid
        self.on_pause: Callable[[], None] = lambda: None

    def wait(self, timeout: float | None) -> int | None:
        try:
            return self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            return None


class SubprocessStarter:
    def __init__(self, python: Environment, scratch: Path, watch: Collection[str]) -> None:
        self._python = python
        self._scratch, self._watch = scratch, sorted(watch)
        self._running: set[subprocess.Popen[bytes]] = set()

    @contextlib.contextmanager
    def start(self, folder: Path, runtime: Runtime) -> Iterator[_Interpreter]:
        command = self._python.command(
            mode="unconfined", folder=str(folder), libraries=runtime.libraries, watch=self._watch
        )
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                command,
                env=environment.variables(self._scratch, self._python.seed),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self._running.add(process)
        try:
            while not (folder / "started").exists():
                if process.poll() is not None and not (folder / "started").exists():
                    raise MachineFault(f"Python did not start: {(folder / 'log').read_text(errors='replace')[-1500:]}")
                time.sleep(0.005)
            yield _Interpreter(process)
        finally:
            process.kill()
            process.wait()
            self._running.discard(process)

    def prepare(self, runtime: Runtime) -> None:
        """Each run loads its own."""

    def close(self) -> None:
        for process in list(self._running):
            process.kill()
