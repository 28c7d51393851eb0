"""The table of runners: one row for each `kind` that a request can name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import module, notebook, octave, report, script, tests

Request = dict[str, Any]


@dataclass(frozen=True)
class Runner:
    """How one kind of work is run."""

    run: Callable[[Request], None]
    start_folder: Callable[[Request], Path] = lambda _: Path.cwd()
    """Where the code starts, and the inputs lie."""
    grants: Callable[[Request], list[tuple[str, str]]] = lambda _: []
    """The rights to files that it needs beyond those of every run."""
    clean_up: Callable[[], None] = lambda: None
    """What Python would do last, after the code's threads and exit handlers."""


RUNNERS = {
    "script": Runner(script.run, start_folder=script.folder_of, clean_up=script.release),
    "module": Runner(module.run),
    "notebook": Runner(notebook.run),
    "report": Runner(report.run),
    "tests": Runner(tests.run, grants=tests.grants),
    "octave": Runner(octave.run, grants=octave.grants),
}
