"""Read an instructor's notebook, and write the solution, the starter and the handout that are made from it."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import webencodings

from grader.intake import FileAmbiguous
from grader.refusal import Refusal
from grader.sandbox.runners.self_checks import CHECKER
from grader.source.cells import read_cells
from grader.source.handout import METADATA

from .draft import Draft, call, literal

_LONGEST_TITLE = 60
_TITLE = re.compile(r"(?m)^\s*(?:#+ +(.+)|\*\*(.+?)\*\*)")


@dataclass(frozen=True)
class Cell:
    """A cell of the instructor's notebook, or of one that is written from it."""

    kind: str
    """`code`, `markdown` or `raw`."""
    source: str
    id: str
    number: int = 0
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    output: str | None = None
    """What it printed and showed. None if it has not been run."""

    @property
    def marks(self) -> dict[str, str]:
        marks: dict[str, str] = self.metadata.get(METADATA, {})
        return marks

    def saying(self, source: str) -> "Cell":
        return replace(self, source=source)

    def marked(self, **marks: str) -> "Cell":
        """Return the cell with the marks by which a handout tells what it is for."""
        return replace(self, metadata={**self.metadata, METADATA: marks})


@dataclass(frozen=True)
class SourceNotebook:
    """The instructor's notebook."""

    path: Path
    cells: list[Cell]
    metadata: dict[str, Any]

    def refusal(self, cell: Cell, why: str) -> Refusal:
        return Refusal(f"{self.path}, cell {cell.number}: {why} Nothing was written.")

    def refuse_other_languages(self) -> None:
        language = self.metadata.get("kernelspec", {}).get("language", "python")
        if not language.lower().startswith("python"):
            raise Refusal(f"{self.path} is a notebook in {language}. Only those in Python can be imported.")


SET_UP = Cell("code", f"%run {CHECKER}", id="set-up")


def read_notebook(path: Path) -> SourceNotebook:
    """Read a notebook in format 4."""
    data = path.read_bytes()
    try:
        read_cells(str(path), data)
    except FileAmbiguous as error:
        raise Refusal(str(error).partition(" A person will")[0]) from error
    stored = json.loads(webencodings.decode(data, "utf-8")[0])
    if "cells" not in stored:
        raise Refusal(f"{path} is in an old format. Open it in Jupyter, and save it again.")
    cells = [
        Cell(
            kind=cell.get("cell_type", "raw"),
            source="".join(cell.get("source", "")).replace("\r\n", "\n"),
            id=cell.get("id") or f"imported-{number}",
            number=number,
            metadata=cell.get("metadata") or {},
            attachments=cell.get("attachments") or {},
            output=_output(cell),
        )
        for number, cell in enumerate(stored["cells"], 1)
    ]
    return SourceNotebook(path, cells, stored.get("metadata") or {})


def _output(cell: dict[str, Any]) -> str | None:
    if not cell.get("outputs") and cell.get("execution_count") is None:
        return None
    shown = (each for each in cell.get("outputs", ()) if each.get("name") != "stderr")
    return "".join("".join(each.get("text") or each.get("data", {}).get("text/plain", "")) for each in shown)


def title_in(cells: Iterable[Cell]) -> str:
    """Return the first heading or bold opening in these cells' text."""
    for cell in cells:
        if cell.kind == "markdown" and (match := _TITLE.search(cell.source)):
            return (match[1] or match[2]).strip(" *#:.")[:_LONGEST_TITLE]
    return ""


@dataclass
class Versions:
    """The notebooks that are made from one of the instructor's."""

    solution: list[Cell] = field(default_factory=list)
    handout: list[Cell] = field(default_factory=list)
    """As the old tool handed it out, so that work which was begun there is understood too."""
    starter: list[Cell] = field(default_factory=lambda: [SET_UP])

    def add_to(self, draft: Draft, notebook: SourceNotebook, run: str, **options: object) -> None:
        """Put the three into the draft, with the run that students' notebooks get."""
        file = notebook.path.name
        handout = f"handout/{file}"
        draft.solution[file] = _written(self.solution, notebook)
        draft.starter[file] = _written(self.starter, notebook)
        draft.beside_rubric[handout] = _written(self.handout, notebook)
        draft.runs[run] = call("Notebook", literal(file), f"handout=HERE / {literal(handout)}", **options)


def _written(cells: Sequence[Cell], like: SourceNotebook) -> bytes:
    """Return a notebook's file. It has no outputs, nor any metadata or picture that might hold an answer."""
    stored = []
    for cell in cells:
        each: dict[str, object] = {"cell_type": cell.kind, "id": cell.id, "metadata": cell.metadata}
        if cell.kind == "code":
            each |= {"execution_count": None, "outputs": []}
        if pictures := {name: data for name, data in cell.attachments.items() if f"attachment:{name}" in cell.source}:
            each["attachments"] = pictures
        stored.append({**each, "source": cell.source.splitlines(keepends=True)})
    metadata = {key: like.metadata[key] for key in ("kernelspec", "language_info") if key in like.metadata}
    notebook = {"cells": stored, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(errors="replace")
