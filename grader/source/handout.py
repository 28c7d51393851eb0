"""Find the cells of a handout in a notebook that was made from it, and so the notebook's sections.

A handout is a notebook in which a cell's metadata may hold, under `grader`:

- `tests`: the id of a section that ends here. The question's tests look at the notebook as it is at this place.
- `answer`: the id of a section whose answer belongs here.
- `runs`: the code that runs in place of the student's copy of the cell, whatever they made of it.

Students delete, copy, move and retype cells, and editors drop metadata. So no cell needs to be found.
"""

import dataclasses
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .cells import SavedCell, read_cells

METADATA = "grader"

_NOT_SHOWN = re.compile(r"<!-- (?:BEGIN|END) QUESTION -->|\n_Points:_ [\d.]+\s*$")
# What otter puts after the last question.
_CLOSING = re.compile(
    r"## Submission\s+Make sure you have run all cells|---\s+To double-check your work"
    r"|(?:#.*\n)*grader\.(?:export|check_all)\("
)
_CHECK_CALL = re.compile(r"""(?m)^grader\.check\(\s*["']([^"'\n]+)["']""")


@dataclass(frozen=True)
class HandoutCell:
    """A cell as it was handed out."""

    keys: tuple[str, ...]
    grade_id: str
    text: str
    is_code: bool
    tests: str = ""
    answer: str = ""
    runs: str | None = None


def read_handout(name: str, data: bytes) -> tuple[HandoutCell, ...]:
    """Return the cells of a handout."""
    stored = json.loads(data)["cells"]
    return tuple(
        HandoutCell(
            cell.keys, cell.grade_id, _plain(cell.source), cell.is_code, **each.get("metadata", {}).get(METADATA, {})
        )
        for cell, each in zip(read_cells(name, data), stored, strict=True)
    )


def section_ids(handout: Sequence[HandoutCell]) -> list[str]:
    """Return the ids of a handout's sections, in order."""
    return list(dict.fromkeys(id for cell in handout for id in (cell.answer, cell.tests) if id))


class Alignment:
    """A student's notebook, laid beside its handout."""

    def __init__(self, handout: Sequence[HandoutCell], cells: Sequence[SavedCell]) -> None:
        self._handout = handout
        self._cells = [cell for cell in cells if not cell.is_ignored]
        self._found = dict(self._matches())
        """For each of the handout's cells that was found, by its position: the student's copy."""

    def _matches(self) -> Iterator[tuple[int, SavedCell]]:
        """Match by id and by text. Of several copies of a cell, the most alike counts, and then the last."""
        holding: dict[tuple[str, str], list[SavedCell]] = {}
        for cell in self._cells:
            for clue in _clues(cell, _plain(cell.source)):
                holding.setdefault(clue, []).append(cell)
        clues = [_clues(given, given.text) for given in self._handout]
        uses = Counter(clue for each in clues for clue in each)
        for position, given in enumerate(self._handout):
            telling = [clue for clue in clues[position] if uses[clue] == 1]
            if given.answer:  # Its text is a placeholder, which may be left anywhere.
                telling = [clue for clue in telling if clue[0] != "text"]
            if (
                given.runs is not None
            ):  # An id such as `cell-3` may be alike by chance, and must not cost a cell's code.
                telling = [clue for clue in telling if clue[0] != "key"]
            likeness = Counter(cell for clue in telling for cell in holding.get(clue, ()))
            if likeness:
                yield position, max(likeness, key=lambda cell: (likeness[cell], cell.number))

    def restored(self) -> list[SavedCell]:
        """Return the cells to run: the student's, with the handout's code in those that were not theirs to change."""
        given = {cell.number: self._handout[position].runs for position, cell in self._found.items()}
        cells = []
        for cell in self._cells:
            code = given.get(cell.number)
            cells.append(cell if code is None else dataclasses.replace(cell, is_code=True, source=code))
        return cells

    def ends(self) -> dict[str, float]:
        """Return, for each section with tests, the number of the last cell before them. It may be infinite."""
        ends: dict[str, float] = {}
        for position, given in enumerate(self._handout):
            if not given.tests:
                continue
            if position in self._found and given.runs is None:  # A call of the checker may follow the student's code.
                ends[given.tests] = self._found[position].number
            else:
                ends[given.tests] = self._next_found(position) - 1
        return ends

    def _next_found(self, start: int) -> float:
        """Return the student's number of the first cell that was found, from this position of the handout on."""
        later = (
            self._found[position].number for position in range(start, len(self._handout)) if position in self._found
        )
        return next(later, float("inf"))

    def answers(self) -> dict[str, list[SavedCell]]:
        """Return the cells of each written answer whose place can be told: all between its neighbours."""
        answers = {}
        for id in dict.fromkeys(given.answer for given in self._handout if given.answer):
            own = [position for position, given in enumerate(self._handout) if given.answer == id]
            before = max((position for position in self._found if position < own[0]), default=None)
            cells = {self._found[position] for position in own if position in self._found}
            if not cells and before != own[0] - 1:
                continue
            first = 0 if before is None else self._found[before].number
            cells.update(self._between(first, self._next_found(own[-1] + 1)))
            if before is not None and self._is_written_in(before):
                cells.add(self._found[before])
            if cells:
                answers[id] = sorted(map(_as_shown, cells), key=lambda cell: cell.number)
        return answers

    def _between(self, first: int, last: float) -> Iterator[SavedCell]:
        given = set(self._found.values())
        for cell in self._cells:
            if first < cell.number < last and cell not in given and not _CLOSING.match(_as_shown(cell).source):
                yield cell

    def _is_written_in(self, position: int) -> bool:
        """Tell whether a text of the handout was changed. Some students answer in the question's own cell."""
        given = self._handout[position]
        return not given.is_code and not given.answer and _plain(self._found[position].source) != given.text


def _clues(cell: SavedCell | HandoutCell, text: str) -> set[tuple[str, str]]:
    """Return all by which a cell may be known."""
    clues = {("key", key) for key in cell.keys}
    if cell.grade_id:
        clues.add(("grade_id", cell.grade_id))
    if text:
        clues.add(("text", text))
    if cell.is_code:
        clues.update(("check", id) for id in _CHECK_CALL.findall(text))
    return clues


def _as_shown(cell: SavedCell) -> SavedCell:
    return dataclasses.replace(cell, source=_NOT_SHOWN.sub("", cell.source).strip("\n"))


def _plain(source: str) -> str:
    """Return a cell's text without blank lines, trailing spaces and what otter adds to it."""
    return "\n".join(line.rstrip() for line in _NOT_SHOWN.sub("", source).splitlines() if line.strip())
