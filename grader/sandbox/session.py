"""One run from start to end: take over its folder, run the student's code, record how it ended."""

import atexit
import contextlib
import contextvars
import json
import mmap
import os
import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NoReturn

from . import libraries, record, streams, timer
from .recorders import errors, figures
from .runners import functions, module, octave, report, script
from .shortcuts import reset

_RESERVE = 16 * 2**20


def enter(folder: Path) -> dict[str, Any]:
    """Open the run's channels, which lie outside the part that it may write, and return the request."""
    request: dict[str, Any] = json.loads((folder / "request").read_bytes())
    writing = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    stdin = folder / "stdin" if request.get("stdin") else os.devnull
    for target, (path, flags) in enumerate(
        [(stdin, os.O_RDONLY), (folder / "stdout", writing), (folder / "stderr", writing)]
    ):
        descriptor = os.open(path, flags | getattr(os, "O_BINARY", 0), 0o600)
        os.dup2(descriptor, target)
        os.close(descriptor)
    work = folder / "work"
    record.begin(folder, work)
    if request["hidden_calls"]:
        request["hidden_calls"] = (folder / "calls").open("rb")
    os.chdir(work)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(work)
    return request


def run(request: dict[str, Any]) -> NoReturn:
    status = 1
    try:
        status = _with_encores(request) if request["encores"] else _run(request)
    finally:
        os._exit(status)


def _with_encores(request: dict[str, Any]) -> int:
    """Run the script again on each hidden input that the grader hands over, from as clean a state as can be had."""
    restore = reset.remember()
    for _ in range(request["encores"]):
        # numpy and decimal keep their settings in the context.
        if (status := contextvars.copy_context().run(_run, request)) or threading.active_count() > 1:
            return status
        os.kill(os.getpid(), signal.SIGSTOP)
        if not (args := os.pread(request["hidden_calls"].fileno(), 2**20, 0)):
            return 0
        restore()
        request |= {"args": json.loads(args), "shown": False}
    return _run(request)


def _run(request: dict[str, Any]) -> int:
    streams.install(request["limits"]["output"] * 2**10, lambda: _stop("output"), trace=request["shown"])
    figures.begin(draw=request["shown"])
    libraries.seed()
    atexit._clear()
    if hasattr(signal, "SIGXCPU"):  # The grader sends it just before it kills a run, to learn where the run is.
        signal.signal(signal.SIGXCPU, lambda *_: _stop("time"))
    reserve = mmap.mmap(-1, _RESERVE)  # Room in which to report that memory ran out.
    status = 0
    try:
        if request["kind"] == "notebook":
            from .runners import notebook

            timer.start()
            variables = notebook.run(request)
            figures.begin(draw=False)
            _call(request, variables)
        elif request["kind"] == "module":
            timer.start()
            _call(request, module.run(request))
        else:
            {"script": script, "report": report, "octave": octave}[request["kind"]].run(request)
    except SystemExit as leaving:
        status = _exit_status(leaving)
    except BaseException as error:
        reserve.close()
        record.emit("Crash", **errors.crash(error))
        status = 1
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    figures.finish()
    with contextlib.suppress(Exception):
        sys.stdout.flush()
    if request["kind"] == "script":
        script.release()
    return status


def _exit_status(leaving: SystemExit) -> int:
    if leaving.code is None or isinstance(leaving.code, int):
        return (leaving.code or 0) & 0xFF
    print(leaving.code, file=sys.stderr)
    return 1


def _call(request: dict[str, Any], variables: dict[str, Any]) -> None:
    figures.flush()
    functions.stop_recording()
    record.begin_cell(0)
    functions.make_calls(request["calls"], variables, request["skip"])
    if request["hidden_calls"]:
        if request["confined"]:
            # The grader takes all that the student may see, and only then writes the hidden inputs.
            os.kill(os.getpid(), signal.SIGSTOP)
        else:
            record.emit("Begin", step="hidden calls")
        figures.begin(draw=False)
        skip = {step.removeprefix("hidden "): ending for step, ending in request["skip"].items()}
        functions.make_calls(json.load(request["hidden_calls"]), variables, skip)
    record.emit("Begin", step="")


def _stop(reason: str) -> NoReturn:
    try:
        record.emit("Stop", reason=reason, stack=record.stack())
        figures.finish(draw=False)
    finally:
        os._exit(1)
