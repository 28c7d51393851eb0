"""What a notebook's section drew, and what can be said of one in which an answer was not found."""

from grader.checks.crashes import explain_cell
from grader.execution import Run
from grader.finding import Cause, Finding
from grader.observation import Axes, Cell, Observation

_A_PERSON_LOOKS = "A person will look at it."


def no_heading(section: str) -> Finding:
    """Return the finding for a section whose heading is nowhere in the notebook."""
    return Finding(
        None,
        f"No heading for {section} was found, so a person will look for the answer.",
        advice="Put each answer under its own heading, as in the handout.",
    )


def not_found(what: str, seen: Observation, run: Run, section: str, sure: bool = False) -> Finding:
    """Return the finding for an answer that is missing from a section. `what` is a sentence that says which.

    It is a fail if the section is empty, or stopped by its own fault. Otherwise a person decides, unless the check is
    `sure` that it would have found a right answer.
    """
    cells = seen.cells_in(section)
    stopped = [cell for cell in seen.cells if cell.ending != "done"]
    stopped_here = [cell for cell in stopped if section in cell.sections]
    if stopped_here:
        finding = _explain_stop(stopped_here[0], first=stopped[0], run=run)
        return finding.but(message=f"{what} {finding.message}", cause=Cause.STOPPED)
    if section not in seen.prose:
        finding = no_heading(section)
        return finding.but(message=f"{what} {finding.message}")
    if not any(cell.has_code for cell in cells):
        return Finding(0, f"{what} There is no code under the heading of {section}.", cause=Cause.NO_CODE)
    if stopped and stopped[0].number < cells[0].number:
        return Finding(None, f"{what} {explain_cell(stopped[0], run).message}", advice=_A_PERSON_LOOKS)
    if sure:
        return Finding(0, what)
    return Finding(None, what, advice=_A_PERSON_LOOKS)


def _explain_stop(cell: Cell, first: Cell, run: Run) -> Finding:
    """Say why a cell stopped. A name that it lacks may be one that the `first` cell to stop never set."""
    finding = explain_cell(cell, run)
    if cell is not first and cell.crash and cell.crash.kind == "NameError":
        advice = f"Cell {first.number} stopped before it and may be the cause, so a person will look."
        return finding.but(credit=None, advice=advice)
    return finding


def axes_in(seen: Observation, *sections: str) -> list[Axes]:
    """Return each state of the plots that these sections drew; of all plots, if none is named or has a heading."""
    figures = list(seen.figures)
    if any(section in seen.prose for section in sections):
        cells = {cell.number for cell in seen.cells_in(*sections)}
        figures = [figure for figure in figures if figure.cell in cells]
    return [axes for figure in figures for axes in figure.axes]
