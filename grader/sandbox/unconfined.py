"""One run in a process of its own, unconfined. It needs nothing that macOS or Windows lacks."""

import os
from pathlib import Path
from typing import Any

from . import libraries, session


def main(settings: dict[str, Any]) -> None:
    libraries.prepare(settings["libraries"], settings["watch"], warm=False)
    folder = Path(settings["folder"])
    request = session.enter(folder)
    (folder / "started").write_text(f"{os.getpid()}\n")
    session.run(request)
