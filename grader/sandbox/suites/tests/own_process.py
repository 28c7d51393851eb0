"""Run the tests in a process of their own, beside the work's."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ... import record
from ..link.channel import Channel
from ..work import stops
from . import compiled
from .client import Client
from .folders import Folders
from .loading import TestFiles
from .names import Names
from .plugin import Plugin, Suite
from .witness import Witness
from .work_imports import WorkImports


def run(request: dict[str, Any]) -> None:
    """Run the suites of the request, and end the process."""
    stage = _Stage(request["tests"], shared=Path(request["shared_folder"]))
    if request["compiled"] is not None:
        compiled.share(request["compiled"], list(stage.folders.suite.rglob("*.py")))
    # A process that has seen what a failed test expected could use that in the next test.
    plugin = Plugin(request["tests"], stage, on_suspicion=lambda: os._exit(0))
    stage.client.on_end = plugin.fail_for
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
    plugin.run(temporary=stage.folders.shared / ".pytest")
    os._exit(0)  # All is recorded, and to tidy up would only take time.


class _Stage:
    """Joins the tests to the work's process."""

    def __init__(self, request: dict[str, Any], shared: Path) -> None:
        self._request = request
        self.witness = Witness()
        test_folders = {os.path.dirname(suite["file"]) for suite in request["suites"]}
        self.folders = Folders(Path.cwd(), shared, test_folders, request["modules"], self.witness)
        self.client = Client(Channel(*stops.pipes()), self.folders, self.witness, request["helpers"])
        self.files = TestFiles(self.folders.suite, self._names_for)
        self._imports = WorkImports(self.client, self.folders, request["modules"])
        self._notebooks: list[Any] = []

    def _names_for(self, source: str) -> Names:
        return Names(self.client, source, self._notebooks, self._imports.import_for_test)

    def stops(self) -> Iterator[tuple[list[Suite], Any]]:
        self.folders.enter()
        self.files.install()
        self._imports.install()
        self.client.surroundings.install()
        waiting = list(self._request["suites"])
        while waiting:
            record.emit("Begin", step="work")
            sections, module = self.client.next_stop()
            if self._request["is_notebook"]:
                self._notebooks[:] = [module]
                sys.modules["__main__"] = module
            due = [suite for suite in waiting if stops.END in sections or suite["section"] in sections]
            waiting = [suite for suite in waiting if suite not in due]
            yield due, module

    def begin_test(self) -> None:
        self.folders.begin_test()
        self.client.surroundings.begin_test()

    def scrubbed(self, text: str) -> str:
        return self.folders.scrubbed(text)
