"""One run in a process of its own, unconfined. It needs nothing that macOS or Windows lacks."""

import os
from pathlib import Path
from typing import Any

from . import libraries, session


def main(settings: dict[str, Any]) -> None:
    """Get ready, tell the grader so, and make the run."""
    libraries.prepare(settings["libraries"], settings["watch"], warm=False)
    folder = Path(settings["folder"])
    request = session.enter(folder)
    # On Windows the grader has started a launcher, and must watch this process and not that one.
    (folder / "started").write_text(f"{os.getpid()}\n")
    session.run(request)
