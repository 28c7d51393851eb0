"""Run a script again, on each hidden input, in the process of its public run.

The grader asks for this only for a script that cannot change a library, as `sharing_rules` tells from its
source. So only what such a script does leave behind is undone here.
"""

import contextvars
import itertools
import json
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import record, submodules
from ..recorders import pandas_changes, refusals, watch
from . import blank_pictures

_LARGEST_REQUEST = 2**20


def run_all(request: dict[str, Any], run_once: Callable[[dict[str, Any]], int]) -> int:
    """Make the run, and then each that the grader hands over. Return the status of the last."""
    start = _StartingState()
    for _ in range(request["follow_ups"]):
        status = contextvars.copy_context().run(run_once, request)  # numpy and decimal keep settings in the context.
        if status or threading.active_count() > 1:
            return status
        # The grader reads all that this run left, and only then writes the next one's input.
        os.kill(os.getpid(), signal.SIGSTOP)
        changes = os.pread(request["hidden_calls"].fileno(), _LARGEST_REQUEST, 0)
        if not changes:
            return 0
        start.restore()
        request = {**request, **json.loads(changes), "shown": False}
    return run_once(request)


class _StartingState:
    """The state of the process before the first run."""

    def __init__(self) -> None:
        self._folder = Path.cwd()
        self._path = sys.path[:]
        self._filters = warnings.filters[:]
        self._module_count = len(sys.modules)
        self._matplotlib = sys.modules.get("matplotlib")
        self._settings = dict(dict.items(self._matplotlib.rcParams)) if self._matplotlib else {}

    def restore(self) -> None:
        os.chdir(self._folder)
        os.lseek(0, 0, os.SEEK_SET)
        sys.path[:] = self._path
        warnings.resetwarnings()
        vars(warnings)["filters"][:] = self._filters
        self._forget_students_modules()
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        if self._matplotlib:
            dict.update(self._matplotlib.rcParams, self._settings)
        submodules.hide_again()
        blank_pictures.forget()
        refusals.forget()
        watch.forget()
        pandas_changes.forget()

    def _forget_students_modules(self) -> None:
        sys.path_importer_cache.pop(str(self._folder), None)
        # Only the newest are looked at, since touching a module copies its page. Each of the student's files may have
        # taken the place of an older one.
        count = len(sys.modules) - self._module_count + len(list(self._folder.iterdir()))
        for name in list(itertools.islice(reversed(sys.modules), max(count, 0))):
            if record.is_in_folder(str(getattr(sys.modules[name], "__dict__", {}).get("__file__"))):
                del sys.modules[name]
