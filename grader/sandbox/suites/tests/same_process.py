"""Run tests in the work's own process, where the rubric asks for it. The student's code can read and forge them."""

import base64
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ... import record, streams
from ..work.stops import END
from .loading import TestFiles
from .names import Names
from .plugin import Plugin, Suite
from .witness import Witness

_done: set[int] = set()


def run(request: dict[str, Any], sections: list[str], module: Any) -> None:
    """Run the suites that are due at the end of these sections."""
    waiting = (suite for suite in request["suites"] if suite["number"] not in _done)
    due = [suite for suite in waiting if END in sections or suite["section"] in sections]
    _done.update(suite["number"] for suite in due)
    if due:
        stage = _Stage(request, due, module)
        with streams.captured():
            Plugin(request, stage, on_suspicion=lambda: None).run(temporary=stage.files.suite.with_name("pytest"))


class _Stage:
    """Gives the tests the work's own objects. Their files lie apart from the student's `conftest.py`."""

    def __init__(self, request: dict[str, Any], due: list[Suite], module: Any) -> None:
        self._due = due
        self._module = module
        self._notebooks = [module] if request["is_notebook"] else []
        self.witness = Witness()
        suite = Path(tempfile.mkdtemp(prefix=".", dir=record.work_file("")), "suite")
        for name, content in request["files"].items():
            for folder in (suite,) if name.endswith(".py") else (suite, record.work_file("")):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(base64.b64decode(content))
        self.files = TestFiles(suite, lambda source: Names(self, source, self._notebooks, importer=None))

    def stops(self) -> Iterator[tuple[list[Suite], Any]]:
        sys.modules.pop("conftest", None)
        self.files.install()
        yield self._due, self._module

    def names_in(self, module: Any) -> frozenset[str]:
        return frozenset(vars(module))

    def member(self, module: Any, name: str, functions_too: bool) -> tuple[Any, bool]:
        return getattr(module, name), False

    def begin_test(self) -> None:
        self.witness.notes.uses_work = True

    def scrubbed(self, text: str) -> str:
        return record.relative(text.replace(f"{self.files.suite}{os.sep}", ""))
