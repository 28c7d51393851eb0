"""The fork server: it imports the libraries once, and each run gets a confined copy of it.

The server forks one *lane* for each run that may go on at the same time, and a lane forks one child after
another. Only the child learns where its run is, so neither server nor lane ever holds a submission or an input.
"""

import gc
import json
import os
import signal
import socket
import traceback
from pathlib import Path
from typing import Any, NoReturn

from . import libraries, session
from .confine import process
from .runners import octave


def main(settings: dict[str, Any]) -> None:
    control = socket.socket(fileno=settings["control"])
    libraries.prepare(settings["libraries"], settings["watch"], warm=True)
    readable = process.readable_paths(settings["packages"])
    process.server(readable, settings["user"], may_execute=settings["may_execute"])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.collect()
    gc.freeze()  # A collection in a child would otherwise touch, and so copy, every page of the libraries.
    gc.set_threshold(50_000)  # A typical run then ends before its first collection.
    _send(control, readable=readable)
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            if _fork() == 0:
                control.close()
                _lane(channel)
    os._exit(0)


def _fork() -> int:
    parent = os.getpid()
    if (pid := os.fork()) == 0:
        process.die_with(parent)
    return pid


def _lane(channel: socket.socket) -> NoReturn:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        while True:
            if (pid := _fork()) == 0:
                _child(channel)
            _, status, usage = os.wait4(pid, os.WUNTRACED)
            while os.WIFSTOPPED(status):
                _send(channel, paused=True)
                _, status, usage = os.wait4(pid, os.WUNTRACED)
            _send(channel, status=os.waitstatus_to_exitcode(status), cpu=usage.ru_utime + usage.ru_stime)
    finally:
        os._exit(0)


def _child(channel: socket.socket) -> NoReturn:
    try:
        folder = channel.recv(8192)
        if not folder:
            os._exit(0)
        request = session.enter(Path(os.fsdecode(folder)))
        process.child(request["limits"], octave.grants(request) if request["kind"] == "octave" else [])
        _send(channel, pid=os.getpid(), cpu=request["limits"]["cpu"])
    except Exception:
        _send(channel, fault=traceback.format_exc())
        os._exit(1)
    # From here on nothing that the student's code does can pass for a fault of the sandbox.
    channel.close()
    session.run(request)


def _send(channel: socket.socket, **message: object) -> None:
    channel.send(json.dumps(message).encode())
