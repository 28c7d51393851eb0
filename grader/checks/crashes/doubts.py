"""Find what is not the student's fault, and may have spoiled the values of a run that went on."""

import math
from collections.abc import Collection

from grader.execution import Run
from grader.execution.languages.wording import at_line, with_version
from grader.finding import Finding
from grader.observation import Cell, Observation, Stack
from grader.source.dependencies import Block

from .endings import explain_cell, explain_exit

_PANDAS_CHANGES = {
    "chained assignment": ("chained assignment{} changes nothing", "Assign in one step: `frame.loc[rows, name] = x`."),
    "split frame": ("split of a frame{} gives arrays", "Split the rows' positions, and use `frame.iloc`."),
}


def doubt(
    seen: Observation, run: Run, section: str, *, used: Collection[Block] | None = None, answered: bool = False
) -> Finding | None:
    """Return the finding for the first such thing up to the end of a section, or None.

    `used` is the code on which the judged functions depend, if that is known. A change elsewhere does not count. Nor
    does a cell that stopped elsewhere, if they `answered` all the same.
    """
    last_cell = max((cell.number for cell in seen.cells_in(section)), default=math.inf)
    if run.has_cells:
        for cell in seen.cells:
            if cell.number > last_cell or (answered and not _may_spoil(cell, used)):
                continue
            finding = explain_cell(cell, run)
            if finding.credit is None:
                return finding
    elif run.defines_functions:
        loading = explain_exit(seen, run)
        if loading and loading.credit is None:
            return loading
    return _pandas_change(seen, last_cell, used)


def _may_spoil(cell: Cell, used: Collection[Block] | None) -> bool:
    """Tell whether a cell holds code that is used, or stopped within such code."""
    return _lies_in(cell.stopped_at, used) or any(block.file == f"cell {cell.number}" for block in used or ())


def _lies_in(stack: Stack, used: Collection[Block] | None) -> bool:
    """Tell whether one of these lines may be in the code that is used."""
    return used is None or not stack or any(block.holds(place) for block in used for place in stack)


def _pandas_change(seen: Observation, last_cell: float, used: Collection[Block] | None) -> Finding | None:
    """Return the finding for code that silently does something else since pandas 3."""
    early = {f"cell {cell.number}" for cell in seen.cells if cell.number <= last_cell}  # Their functions may run later.
    for change in seen.drifts:
        if not _lies_in(change.stack, used):
            continue
        if change.cell <= last_cell or any(place.file in early for place in change.stack):
            library = with_version("pandas", change.versions)
            what, advice = _PANDAS_CHANGES[change.kind]
            what = what.format(at_line(change.stack))
            message = f"The {what} in {library}, unlike before 3.0, so a person will look."
            return Finding(None, message, advice=advice, stack=change.stack, library=library)
    return None
