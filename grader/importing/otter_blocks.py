"""Divide an otter master notebook into its blocks, and take the solutions out of its cells.

The format is that of https://otter-grader.readthedocs.io/en/latest/otter_assign/notebook_format.html.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from .notebooks import Cell, SourceNotebook

_BOUNDARY = re.compile(r"#\s+(begin|end)\s+(question|prompt|solution|tests)", re.I)
_CONFIG = re.compile(r"#\s+assignment\s+config", re.I)
_IGNORED_CELL = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.I)
_FENCED = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)\n[ \t]*```[ \t]*$\n?(?:[ \t]*\n)?")
_BEGIN_IGNORE = re.compile(r"\s*#\s*BEGIN\s*IGNORE", re.I)
_BEGIN_SOLUTION = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?")
_SOLUTION_LINE = re.compile(r"(\s*)((?:[\w.]+(?:\[.*?\])?,\s*)*?[\w.]+(?:\[.*?\])?,?\s*=(?!=))?.*# ?SOLUTION")
_LEFT_OUT = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")


@dataclass
class QuestionBlock:
    """A question's settings and cells."""

    begin: Cell
    config: dict[str, Any]
    cells: list[tuple[str, Cell]] = field(default_factory=list)
    """Each with the block that it lies in: `question`, `prompt`, `solution` or `tests`."""

    def cells_in(self, *blocks: str) -> list[Cell]:
        return [cell for block, cell in self.cells if block in blocks]


@dataclass
class Master:
    """A master notebook's settings, and in order its questions and the cells between them."""

    config: dict[str, Any] = field(default_factory=dict)
    parts: list[Cell | QuestionBlock] = field(default_factory=list)


def is_master(notebook: SourceNotebook) -> bool:
    """Tell whether a notebook has one of otter's blocks."""
    return any(cell.kind == "raw" and _BOUNDARY.match(cell.source) for cell in _unfenced(notebook))


def read_master(notebook: SourceNotebook) -> Master:
    """Divide a notebook. Refuse blocks that are not closed, or lie where otter allows none."""
    master = Master()
    question: QuestionBlock | None = None
    block = ""
    for cell in _unfenced(notebook):
        if _IGNORED_CELL.match(cell.source):
            continue
        boundary = _BOUNDARY.match(cell.source) if cell.kind == "raw" else None
        if cell.kind == "raw" and _CONFIG.match(cell.source):
            master.config |= settings_in(cell.source, notebook, cell)
        elif not boundary and question:
            question.cells.append((block, cell))
        elif not boundary:
            master.parts.append(cell)
        else:
            begins, named = boundary[1].lower() == "begin", boundary[2].lower()
            around = "" if named == "question" else "question"
            if block != (around if begins else named):
                raise notebook.refusal(cell, f"`{boundary[0]}` cannot stand {_inside(block)}.")
            block = named if begins else around
            if not block:
                question = None
            elif not question:
                question = QuestionBlock(cell, settings_in(cell.source, notebook, cell))
                master.parts.append(question)
    if question:
        raise notebook.refusal(question.begin, "this question has no `# END QUESTION`.")
    return master


def _inside(block: str) -> str:
    return f"inside a {block} block" if block else "outside a question"


def settings_in(text: str, notebook: SourceNotebook, cell: Cell) -> dict[str, Any]:
    """Parse settings, which are written in YAML."""
    try:
        settings = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise notebook.refusal(cell, f"its settings are no valid YAML: {' '.join(str(error).split())}.") from error
    if not isinstance(settings, dict):
        raise notebook.refusal(cell, "its settings must be lines such as `points: 2`.")
    return settings


def _unfenced(notebook: SourceNotebook) -> Iterator[Cell]:
    """Yield the cells, with each ```otter fence as a raw cell. Editors such as Colab have no raw cells."""
    for cell in notebook.cells:
        pieces = _FENCED.split(cell.source)
        if len(pieces) == 1:
            yield cell
            continue
        for position, piece in enumerate(pieces):
            if piece.strip():
                kind = "raw" if position % 2 else "markdown"
                yield replace(cell, kind=kind, source=piece.strip("\n"), id=f"imported-{cell.number}-{position}")


def without_ignored(cell: Cell, notebook: SourceNotebook) -> Cell:
    """Return a cell without the lines that are only for the master notebook."""
    lines = []
    is_inside = False
    for line in cell.source.split("\n"):
        if line.rstrip().endswith("# END IGNORE"):
            is_inside = False
        elif _BEGIN_IGNORE.match(line):
            is_inside = True
        elif not is_inside and not line.rstrip().endswith("# IGNORE"):
            lines.append(line)
    if is_inside:
        raise notebook.refusal(cell, "`# BEGIN IGNORE` has no `# END IGNORE`.")
    return cell.saying("\n".join(lines))


def without_solutions(cell: Cell, notebook: SourceNotebook) -> Cell:
    """Return a code cell with `...` in place of each solution."""
    lines = []
    is_inside = False
    for line in cell.source.split("\n"):
        if line.rstrip().endswith("# END SOLUTION"):
            is_inside = False
        elif is_inside or line.rstrip().endswith(_LEFT_OUT):
            continue
        elif begin := _BEGIN_SOLUTION.match(line):
            is_inside = True
            if not begin[2]:
                lines.append(f"{begin[1]}...")
        elif solution := _SOLUTION_LINE.match(line):
            lines.append(solution[1] + f"{solution[2] or ''} ...".lstrip())
        else:
            lines.append(line)
    if is_inside:
        raise notebook.refusal(cell, "`# BEGIN SOLUTION` has no `# END SOLUTION`.")
    return cell.saying("\n".join(lines))
