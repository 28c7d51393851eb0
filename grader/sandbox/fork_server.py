"""The fork server: it imports the libraries once, and each run gets a confined copy of it.

The server forks one *lane* for each run that may go on at the same time, and a lane forks one child after
another. Only the child learns where its run is, so neither server nor lane ever holds a submission or a
hidden input.
"""

import json
import os
import signal
import socket
import traceback
from pathlib import Path
from typing import Any, NoReturn

from . import libraries, session
from .confine import file_attributes, process
from .recorders import refusals
from .runners.table import RUNNERS
from .shortcuts import collector, workbooks
from .suites.work import stops


def main(settings: dict[str, Any]) -> None:
    """Get ready, and then fork a lane for each socket that the grader sends."""
    control = socket.socket(fileno=settings["control"])
    collector.pause()
    # These come first, so that a watched function still sees the student's code as its caller.
    refusals.watch()
    file_attributes.install()
    libraries.prepare(settings["libraries"], settings["watch"], warm=True)
    workbooks.prepare(settings["workbooks"])
    readable = process.readable_paths(settings["packages"])
    confinement = process.Confinement(readable, settings["user"], may_execute=settings["may_execute"])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    collector.resume_before_forking()
    _send(control, readable=readable)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            if _fork() == 0:
                control.close()
                _lane(channel, confinement)
    os._exit(0)


def _fork() -> int:
    parent = os.getpid()
    pid = os.fork()
    if pid == 0:
        process.die_with(parent)
    return pid


def _lane(channel: socket.socket, confinement: process.Confinement) -> NoReturn:
    """Fork one child after another, and tell the grader when each pauses and how it ends."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        while True:
            pid = _fork()
            if pid == 0:
                _child(channel, confinement)
            _, status, usage = os.wait4(pid, os.WUNTRACED)
            while os.WIFSTOPPED(status):
                _send(channel, paused=True)
                _, status, usage = os.wait4(pid, os.WUNTRACED)
            _send(channel, status=os.waitstatus_to_exitcode(status), cpu=usage.ru_utime + usage.ru_stime)
    finally:
        os._exit(0)


def _child(channel: socket.socket, confinement: process.Confinement) -> NoReturn:
    """Wait to be told a run's folder, and make that run."""
    try:
        folder, pipes, _, _ = socket.recv_fds(channel, 8192, 2)
        if not folder:
            os._exit(0)
        if pipes:
            stops.keep_pipes(*pipes)
        request = session.enter(Path(os.fsdecode(folder)))
        confinement.confine_run(request["limits"], RUNNERS[request["kind"]].grants(request))
        _send(channel, pid=os.getpid(), cpu=request["limits"]["cpu"])
    except Exception:
        _send(channel, fault=traceback.format_exc())
        os._exit(1)
    # From here on nothing that the student's code does can pass for a fault of the sandbox.
    channel.close()
    session.run(request)


def _send(channel: socket.socket, **message: object) -> None:
    channel.send(json.dumps(message).encode())
