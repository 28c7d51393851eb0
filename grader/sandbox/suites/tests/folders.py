"""Keep the tests' files apart from the folder that they share with the student's code.

Tests run in the work's folder, so a file that one side writes the other can read. Their own files lie elsewhere, under
a name that the student's code never learns. Reading a file that came with the tests, or the student's source, gives
the copy that the student's code cannot change.
"""

import builtins
import functools
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .witness import Witness

SUITE = "suite"
"""The folder of the tests, and of what they need."""
ORIGINALS = "originals"
"""The folder of the student's source and of the inputs, as they were before any code ran."""
RUNS_THE_WORK = "It runs a student's file in the tests' own process."


class Folders:
    """Knows where each file lies. Paths are text here, since every `open` and every argument is looked at."""

    def __init__(self, own: Path, shared: Path, test_folders: set[str], modules: list[str], witness: Witness) -> None:
        """`test_folders` are those below `SUITE` that hold a test file. A file beside one is found by its own name.

        The work's `modules`, and the inputs, also seem to lie beside the tests. No other file of the student's does.
        """
        self.suite = own / SUITE
        self.originals = own / ORIGINALS
        self.shared = shared
        self._witness = witness
        self._suite_name = str(self.suite)
        self._own_name = str(own)
        self._has_read_shared_bytes = False
        self._data: dict[str, Path] = {}
        self._instead: dict[str, str] = {}
        for path in _files_below(self.originals):
            name = path.relative_to(self.originals)
            self._instead[str(shared / name)] = str(path)
            if name.suffix != ".py" or name.parts[0].removesuffix(".py") in modules:
                places = (self.suite / each / name for each in {"", *test_folders})
                self._instead |= {str(place): str(path) for place in places if not place.exists()}
        for path in _files_below(self.suite):
            for folder in (self.suite, *(self.suite / each for each in test_folders)):
                if path.suffix != ".py" and path.is_relative_to(folder):
                    self._data[str(path.relative_to(folder))] = path
                    self._instead[str(shared / path.relative_to(folder))] = str(path)
        self._suffixes = tuple({Path(name).suffix or name for name in self._data})

    def is_shared(self, path: str) -> bool:
        return f"{path}{os.sep}".startswith(f"{self.shared}{os.sep}")

    def holds_work(self, path: str) -> bool:
        """Tell whether the file or folder is the student's, or could have been written by the student's code."""
        absolute = os.path.abspath(path)
        return self.is_shared(absolute) or absolute.startswith(str(self.originals))

    def enter(self) -> None:
        """Move into the shared folder, and from now on guard what is read from it."""
        os.chdir(self.shared)
        os.environ["TMPDIR"] = tempfile.tempdir = str(self.shared)
        vars(builtins)["open"] = vars(io)["open"] = staticmethod(self._guarded_open(io.open))
        vars(os)["stat"] = self._redirected_stat(os.stat)
        sys.addaudithook(self._audit)

    def begin_test(self) -> None:
        self._has_read_shared_bytes = False

    def lend(self, text: str) -> str:
        """Return a text as the student's code gets it. If it names one of the tests' files, give that code a copy."""
        if self._own_name in text:
            return self._lend_by_path(text)
        if self._suffixes and text.endswith(self._suffixes) and os.path.normpath(text) in self._data:
            self._copy(self._data[os.path.normpath(text)], self.shared / text)
        return text

    def _lend_by_path(self, text: str) -> str:
        path = Path(os.path.normpath(text))
        if path.is_relative_to(self.suite) and path != self.suite:
            there = self.shared / path.relative_to(self.suite)
            for file in _files_below(path) if os.path.isdir(path) else [path]:
                if file.suffix != ".py" and os.path.lexists(file):
                    self._copy(file, self.shared / file.relative_to(self.suite))
            if not os.path.lexists(path):  # The student's code may be meant to write it.
                there.parent.mkdir(parents=True, exist_ok=True)
                self._instead.setdefault(str(path), str(there))
        for name in (self._suite_name, str(self.originals), self._own_name):
            text = text.replace(name, str(self.shared))
        return text

    def _copy(self, source: Path, target: Path) -> None:
        self._check_stays_inside(os.path.abspath(target))
        target.parent.mkdir(parents=True, exist_ok=True)
        with io.FileIO(source) as reading, io.FileIO(target, "w") as writing:
            shutil.copyfileobj(reading, writing)

    def scrubbed(self, text: str) -> str:
        """Drop from a message the folders, which differ every time."""
        for folder in (self.suite, self.originals, self.shared):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
        return text

    def _guarded_open(self, real_open: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real_open)
        def guarded(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            if isinstance(file, str | os.PathLike):
                path = os.path.abspath(file)
                if set(mode) <= set("rbt"):
                    path = self._instead.get(path, path)
                else:
                    self._instead.pop(path, None)
                if self.is_shared(path):
                    self._check_stays_inside(path)
                    self._has_read_shared_bytes |= "b" in mode
                if path != os.path.abspath(file):
                    file = path
            return real_open(file, mode, *args, **kwargs)

        return guarded

    def _redirected_stat(self, real_stat: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(real_stat)
        def redirected(path: Any, **options: Any) -> Any:
            if self._instead and isinstance(path, str | os.PathLike) and options.get("dir_fd") is None:
                path = self._instead.get(os.path.abspath(path), path)
            return real_stat(path, **options)

        return redirected

    def _check_stays_inside(self, path: str) -> None:
        if not self.is_shared(os.path.realpath(path)):
            self._witness.doom(f"`{os.path.basename(path)}` is a link that leads out of the work's folder.")

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Refuse to run code that the student could have written."""
        if event == "exec":
            name = getattr(arguments[0], "co_filename", "<")
            if not name.startswith("<") and self.holds_work(name) and os.path.exists(name):
                self._witness.doom(RUNS_THE_WORK)
        elif event == "open" and str(arguments[0]).endswith(".pyc") and self.holds_work(str(arguments[0])):
            self._witness.doom(RUNS_THE_WORK)
        elif event == "pickle.find_class" and self._has_read_shared_bytes:
            self._witness.doom("It unpickles a file that the student's code could have written.")


def _files_below(folder: Path) -> list[Path]:
    return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]
