"""One run from start to end: take over its folder, run the student's code, and record how it ended."""

import atexit
import functools
import json
import mmap
import os
import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NoReturn

from . import import_log, imports, inputs, record, seeds, streams
from .recorders import errors, figures, loops
from .runners.table import RUNNERS
from .shortcuts import blank_pictures, collector, shared_process, switch

_RESERVE = 16 * 2**20


def enter(folder: Path) -> dict[str, Any]:
    """Open the run's channels, which lie outside the part that it may write, and return the request."""
    request: dict[str, Any] = json.loads((folder / "request").read_bytes())
    writing = os.O_WRONLY | os.O_CREAT | os.O_APPEND
    stdin = folder / "stdin" if request.get("stdin") else os.devnull
    standard_streams = [(stdin, os.O_RDONLY), (folder / "stdout", writing), (folder / "stderr", writing)]
    for target, (path, flags) in enumerate(standard_streams):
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
    """Make the run, and any that follow it in this process. Then end the process with the last one's status."""
    status = 1
    try:
        switch.begin_run(on=request["shortcuts"])
        collector.begin_run()
        blank_pictures.note_loaded_modules()
        if request["follow_ups"]:
            status = shared_process.run_all(request, _run_once)
        else:
            status = _run_once(request)
    finally:
        os._exit(status)


def _run_once(request: dict[str, Any]) -> int:
    """Run the student's code and what Python does at its exit. Return the status with which Python would end."""
    runner = RUNNERS[request["kind"]]
    _begin(request)
    reserve = mmap.mmap(-1, _RESERVE)  # Room in which to report that memory ran out.
    status = 0
    try:
        runner.run(request)
    except SystemExit as leaving:
        record.emit("Exited", stack=errors.stack_of(leaving))
        status = _exit_status(leaving)
    except BaseException as error:
        reserve.close()
        record.emit("Crash", **errors.crash(error))
        status = 1
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    figures.finish()
    runner.clean_up()
    streams.flush()
    seeds.report_use()
    blank_pictures.check_unread()
    return status


def _begin(request: dict[str, Any]) -> None:
    output_limit = request["limits"]["output"] * 2**10
    streams.install(output_limit, overflow=functools.partial(_stop, "output"), trace=request["shown"])
    figures.begin_run(draw=request["shown"])
    seeds.begin_run()
    import_log.begin_run(imports.while_loading)
    inputs.begin_run(
        names=request.get("inputs") or [],
        folder=RUNNERS[request["kind"]].start_folder(request),
        cells=[cell["source"] for cell in request.get("cells", ())],
        enabled=request.get("inputs") is not None,
    )
    if request.get("loops"):
        loops.begin_run(request["loops"])
    atexit._clear()
    if hasattr(signal, "SIGXCPU"):  # The grader sends it just before it kills a run, to learn where the run is.
        signal.signal(signal.SIGXCPU, lambda *_: _stop("time"))


def _exit_status(leaving: SystemExit) -> int:
    if leaving.code is None:
        return 0
    if isinstance(leaving.code, int):
        return leaving.code & 0xFF
    print(leaving.code, file=sys.stderr)
    return 1


def _stop(reason: str) -> NoReturn:
    """End the run at a limit, keeping where it had got to and what it had plotted."""
    try:
        record.emit("Stop", reason=reason, stack=record.stack())
        figures.finish(draw=False)
    finally:
        os._exit(1)
