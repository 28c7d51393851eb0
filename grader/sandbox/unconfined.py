"""One run in a process of its own, unconfined. It needs nothing that macOS or Windows lacks."""

import importlib
import os
from pathlib import Path
from typing import Any

from . import libraries, session
from .suites.work import stops


def main(settings: dict[str, Any]) -> None:
    """Get ready, tell the grader so, and make the run."""
    if settings["paired"]:
        stops.keep_pipes(os.dup(0), os.dup(1))
        os.dup2(2, 1)
        importlib.import_module(".suites.work.server", __package__)  # Before a student's file can hide what it needs.
    libraries.prepare(settings["libraries"], settings["watch"], warm=False)
    folder = Path(settings["folder"])
    request = session.enter(folder)
    # On Windows the grader has started a launcher, and must watch this process and not that one.
    (folder / "started").write_text(f"{os.getpid()}\n")
    session.run(request)
