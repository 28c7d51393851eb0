"""Stop the run of a module or a notebook at the points where tests are due."""

import sys
import types
from typing import Any

from ... import record

END = ""
"""Stands among the sections for the end of the work."""

_pipes: tuple[int, int]
_server: Any = None


def keep_pipes(reading: int, writing: int) -> None:
    """Note the descriptors that lead to the other process of a pair."""
    global _pipes
    _pipes = reading, writing


def pipes() -> tuple[int, int]:
    return _pipes


def after_cell(request: dict[str, Any], cell: dict[str, Any], module: types.ModuleType) -> None:
    """Serve the tests of each section of which this is the last cell."""
    if "tests" in request:
        later = request["cells"][request["cells"].index(cell) + 1 :]
        going_on = {id for each in later for id in each["sections"]}
        _stop(request, [id for id in cell["sections"] if id != END and id not in going_on], module)


def at_end(request: dict[str, Any], module: types.ModuleType) -> None:
    """Serve all the tests that are left."""
    if "tests" in request:
        for name in request["tests"]["modules"][:1]:  # The student may have given the file another name.
            sys.modules.setdefault(name, module)
        _stop(request, [END], module)


def _stop(request: dict[str, Any], sections: list[str], module: types.ModuleType) -> None:
    global _server
    tests = request["tests"]
    if not any(suite["section"] in sections for suite in tests["suites"]) and END not in sections:
        return
    record.emit("Begin", step="tests")
    if tests["same_process"]:
        from ..tests import same_process

        same_process.run(tests, sections, module)
        return
    if _server is None:
        from ..link.channel import Channel
        from .server import Server

        _server = Server(Channel(*_pipes))
    _server.stop(sections, module)
