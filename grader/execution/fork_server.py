"""The grader's side of the fork servers: confined runs that start in milliseconds."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from .environments import environment
from .environments.environment import Environment
from .runtime import Runtime
from .supervision import MachineFault

_START_SECONDS = 300


class _Lane:
    """A connection on which one run goes at a time. While one does, it stands for that run's process."""

    def __init__(self, channel: socket.socket) -> None:
        self.channel = channel
        self.pid = 0
        self._cpu = 0.0
        self.on_pause: Callable[[], None] = lambda: None

    def start(self, folder: Path, pipes: Sequence[int]) -> None:
        socket.send_fds(self.channel, [os.fsencode(folder)], pipes)
        reply = _receive(self.channel, _START_SECONDS) or {}
        if "pid" not in reply:
            raise MachineFault(f"The sandbox did not start: {reply.get('fault', reply)}")
        self.pid, self._cpu = reply["pid"], reply["cpu"]

    def wait(self, timeout: float | None) -> int | None:
        reply = _receive(self.channel, timeout)
        if reply is None:
            return None
        if "paused" in reply:
            self.on_pause()
            return self.wait(timeout)
        self.pid, self.on_pause = 0, lambda: None
        # The kernel's own limit on processor time ends a run with SIGKILL too.
        if reply["status"] == -signal.SIGKILL and reply["cpu"] > self._cpu:
            return -signal.SIGXCPU
        return int(reply["status"])


class _Server:
    """One fork server: a process that has loaded a runtime, and forks a lane for each run that goes on at once."""

    def __init__(self, python: Environment, scratch: Path, **settings: object) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._log = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115
        self._lock = threading.Lock()
        self._readable: list[str] = []
        self.idle: list[_Lane] = []
        self.busy: set[_Lane] = set()
        with theirs:
            self.process = subprocess.Popen(
                python.command(mode="fork_server", control=theirs.fileno(), **settings),
                env=environment.variables(scratch, python.seed),
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def lane(self, private: Collection[Path]) -> _Lane:
        """Return a free lane. Raises `MachineFault` if runs could read one of the `private` paths."""
        with self._lock:
            if self.idle:
                return self.idle.pop()
            self._readable = self._readable or self._await_ready()
            for path in private:
                exposed = [root for root in self._readable if path.resolve().is_relative_to(root)]
                if exposed:
                    raise MachineFault(f"Student code could read {path}, since it lies in {exposed[0]}. Move it.")
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                socket.send_fds(self._control, [b"L"], [theirs.fileno()])
            return _Lane(ours)

    def _await_ready(self) -> list[str]:
        """Wait until the server has loaded, and return the paths that its runs can read."""
        with contextlib.suppress(MachineFault):
            if reply := _receive(self._control, _START_SECONDS):
                return list(reply["readable"])
        self._log.seek(0)
        raise MachineFault(f"The sandbox did not start: {self._log.read().decode(errors='replace')[-1500:]}")

    def close(self) -> None:
        self.process.kill()  # Its lanes and their runs die with it.
        self.process.wait()
        self._log.close()
        for channel in (self._control, *(lane.channel for lane in self.idle)):
            channel.close()


class ForkServerStarter:
    """Starts each run from the fork server of its runtime."""

    def __init__(
        self,
        python: Environment,
        scratch: Path,
        watch: Collection[str],
        private: Collection[Path],
        user: int | None,
        lean: bool,
        workbooks: Sequence[str],
    ) -> None:
        """If `lean`, only the servers in use are kept, so runs must go one at a time."""
        self._python, self._user, self._lean = python, user, lean
        self._scratch, self._watch, self._private = scratch, watch, [*private, scratch]
        self._workbooks = workbooks
        self._servers: dict[Runtime, _Server] = {}
        self._lock = threading.Lock()

    def prepare(self, runtime: Runtime) -> None:
        """Start the server for a runtime, without waiting for it."""
        self._server(runtime)

    @contextlib.contextmanager
    def start(self, folder: Path, runtime: Runtime, pipes: Sequence[int] = ()) -> Iterator[_Lane]:
        """Yield a run's process. `pipes` lead to the other process of a pair."""
        server = self._server(runtime)
        lane = server.lane(self._private)
        server.busy.add(lane)
        try:
            lane.start(folder, pipes)
            yield lane
        except BaseException:
            lane.channel.close()
            if lane.pid:
                with contextlib.suppress(OSError):
                    os.kill(lane.pid, signal.SIGKILL)
            raise
        finally:
            server.busy.discard(lane)
        server.idle.append(lane)

    def _server(self, runtime: Runtime) -> _Server:
        """Return the server for a runtime. One that has died is replaced."""
        with self._lock:
            if runtime in self._servers and self._servers[runtime].process.poll() is not None:
                self._servers.pop(runtime).close()
            if runtime not in self._servers:
                if self._lean:
                    for unused in [key for key, server in self._servers.items() if not server.busy]:
                        self._servers.pop(unused).close()
                self._servers[runtime] = _Server(
                    self._python,
                    self._scratch,
                    libraries=runtime.libraries,
                    may_execute=runtime.program is not None,
                    watch=sorted(self._watch),
                    user=self._user,
                    workbooks=self._workbooks,
                )
            return self._servers[runtime]

    def close(self) -> None:
        for server in self._servers.values():
            server.close()


def _receive(channel: socket.socket, timeout: float | None) -> dict[str, Any] | None:
    """Return the next message, or None if none comes within `timeout` seconds."""
    waiting = select.poll()
    waiting.register(channel, select.POLLIN)
    if not waiting.poll(None if timeout is None else timeout * 1000):
        return None
    message = channel.recv(2**16)
    if not message:
        raise MachineFault("The sandbox's server ended unexpectedly.")
    return dict(json.loads(message))
