"""`grader.check("Q1")` in a notebook's cell: the half that lives in the student's kernel.

A kit's set-up line loads this file by its path, so it imports nothing of the engine. The check itself is made in a new
process, from the top of the notebook: work that passes only thanks to a deleted cell would fail when it is graded.
"""

import importlib
import importlib.util
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_ONLY_CHECKS = re.compile(r"(?:\s*(?:#.*|%run .*|grader\.check\(.*\))?\n)*+")
_PAGE = "feedback.html"

Bundle = dict[str, str]
"""What a cell shows, by its media type."""


class NotChecked(Exception):
    """The check cannot be made. The message tells the student what to do."""


@dataclass(frozen=True)
class _RunCell:
    """A cell as the kernel last ran it, which may be newer than the saved file."""

    id: str | None
    source: str
    time: float


class NotebookChecker:
    """Checks the notebook of a running kernel against the public part of its kit."""

    def __init__(self, root: Path, shell: Any) -> None:
        self._root = root
        self._shell = shell
        self._run_cells: list[_RunCell] = []
        self._checked: object = None
        self._answers: dict[str, Bundle] = {}
        shell.events.register("pre_run_cell", self._note)

    def check(self, question: str = "") -> None:
        """Show the feedback on one question, or on all."""
        try:
            answers = self._feedback()
            question = _id_meant(question, answers)
            if question not in answers:
                raise NotChecked(f"There is no question {question!r}. Try {', '.join(filter(None, answers))}.")
            shown = answers[question]
        except NotChecked as reason:
            shown = {"text/plain": f"Not checked: {reason}"}
        self._shell.display_pub.publish(shown)

    def _note(self, info: Any) -> None:
        if not _ONLY_CHECKS.fullmatch(f"{info.raw_cell}\n"):
            self._run_cells.append(_RunCell(getattr(info, "cell_id", None), info.raw_cell, time.time()))

    def _feedback(self) -> dict[str, Bundle]:
        """Return the feedback on each question, and under `""` on all. One run serves until something changes."""
        path = self._path()
        cells = self._cells_in_colab() if _is_colab() else self._cells_of(path)
        state = [(cell["cell_type"], cell["source"]) for cell in cells], self._other_files(path)
        if state != self._checked:
            self._answers = self._run({"root": str(self._root), "path": str(path), "cells": cells})
            self._checked = state
        return self._answers

    def _path(self) -> Path:
        """Return the notebook's file, as VS Code or Jupyter names it, or else the only one in the kit."""
        names = self._shell.user_ns
        for told in (names.get("__vsc_ipynb_file__"), names.get("__session__"), os.environ.get("JPY_SESSION_NAME")):
            if told and (path := self._root / Path(told).name).suffix == ".ipynb" and path.is_file():
                return path
        notebooks = sorted(self._root.glob("*.ipynb"))
        if len(notebooks) != 1:
            raise NotChecked(
                f"It is not clear which notebook in {self._root} this is. Save it there and restart the kernel, "
                "or keep only one notebook in that folder."
            )
        return notebooks[0]

    def _cells_of(self, path: Path) -> list[dict[str, Any]]:
        """Return the saved cells, with the changes that were run since. Raise if such a change has no known place."""
        try:
            cells = [_typed_part(cell) for cell in json.loads(path.read_bytes())["cells"]]
        except (ValueError, KeyError) as error:
            raise NotChecked(f"{path.name} cannot be read. Save it, and run this cell again.") from error
        by_id = {cell["id"]: cell for cell in cells if cell["id"]}
        saved = path.stat().st_mtime
        newest = {each.id or each.source: each for each in self._run_cells if each.time > saved}
        for each in newest.values():
            if each.id in by_id:
                by_id[each.id]["source"] = each.source
            elif not any(cell["source"].split() == each.source.split() for cell in cells):
                raise NotChecked("The notebook has changes that are not saved. Save it, and run this cell again.")
        return cells

    def _cells_in_colab(self) -> list[dict[str, Any]]:
        """Ask Colab's page for the notebook, since Colab keeps no file of it beside the kernel."""
        reply = importlib.import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=60)
        if not reply:
            raise NotChecked("Colab did not hand over the notebook. Run this cell again.")
        return [_typed_part(cell) for cell in reply["ipynb"]["cells"]]

    def _other_files(self, notebook: Path) -> dict[Path, int]:
        """Return the time of each other file that may be work."""
        times = {}
        for parent, folders, files in os.walk(self._root):
            if "pyvenv.cfg" in files or "conda-meta" in folders:
                folders.clear()
            folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
            paths = (Path(parent, name) for name in files if name != _PAGE)
            times.update({path: path.lstat().st_mtime_ns for path in paths if path != notebook})
        return times

    def _run(self, request: dict[str, Any]) -> dict[str, Bundle]:
        self._install()
        # Jupyter's own settings would send the check's figures to a notebook that is not there.
        environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
        command = [sys.executable, "-P", "-X", "utf8", "-m", "grader.kit.cell_feedback"]
        done = subprocess.run(
            command, input=json.dumps(request), env=environment, capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            raise NotChecked(done.stderr.strip())
        answers: dict[str, Bundle] = json.loads(done.stdout)
        return answers

    def _install(self) -> None:
        """Make sure that the kernel's Python has the engine. Only Colab's, which is thrown away, is changed unasked."""
        importlib.invalidate_caches()
        if importlib.util.find_spec("grader_kit"):
            return
        if not _is_colab():
            raise NotChecked(
                f"Install the checker first. In a cell, run `%pip install -r requirements.txt` in {self._root}."
            )
        command = [sys.executable, "-m", "pip", "install", "--quiet", str(self._root / ".grader" / "engine")]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            raise NotChecked(f"The checker could not be installed. {done.stderr.strip()}")


def _is_colab() -> bool:
    return "google.colab" in sys.modules


def _typed_part(cell: dict[str, Any]) -> dict[str, Any]:
    """Return a cell without its outputs."""
    return {
        "cell_type": cell["cell_type"],
        "id": cell.get("id"),
        "metadata": cell.get("metadata", {}),
        "source": "".join(cell["source"]),
    }


def _id_meant(typed: str, ids: Collection[str]) -> str:
    """Take "q1" and 1 for "Q1"."""
    spellings = (str(typed).lower(), f"q{typed}")
    return typed if typed in ids else next((id for id in ids if id.lower() in spellings), typed)
