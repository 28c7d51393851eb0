"""What can be said of a notebook's section in which an answer was not found."""

from grader.checks.crashes import explain_cell
from grader.execution import Notebook
from grader.finding import Cause, Finding
from grader.observation import Axes, Observation


def no_heading(section: str) -> Finding:
    message = f"No heading for {section} was found, so a person will look for the answer."
    return Finding(None, message, "Put each answer under its own heading, as in the handout.")


def not_found(what: str, seen: Observation, run: Notebook, section: str, sure: bool = False) -> Finding:
    """A fail if the section is empty, or stopped by its own fault. Otherwise a person decides, unless `sure`."""
    cells = seen.cells_in(section)
    stopped = [cell for cell in seen.cells if cell.ending != "done"]
    if own := [cell for cell in stopped if section in cell.sections]:
        finding = explain_cell(own[0], run)
        if own[0] is not stopped[0] and own[0].crash and own[0].crash.kind == "NameError":
            advice = f"Cell {stopped[0].number} stopped before it and may be the cause, so a person will look."
            finding = finding.but(credit=None, advice=advice)
        return finding.but(message=f"{what} {finding.message}", cause=Cause.STOPPED)
    if section in seen.prose and not any(cell.has_code for cell in cells):
        return Finding(0, f"{what} There is no code under the heading of {section}.", cause=Cause.NO_CODE)
    if section not in seen.prose:
        return no_heading(section).but(message=f"{what} {no_heading(section).message}")
    if stopped and stopped[0].number < cells[0].number:
        return Finding(None, f"{what} {explain_cell(stopped[0], run).message}", "A person will look at it.")
    return Finding(0, what) if sure else Finding(None, what, "A person will look at it.")


def axes_in(seen: Observation, *sections: str) -> list[Axes]:
    """Each state of the figures that these sections drew; of all figures, if none is named or has a heading."""
    cells = {cell.number for cell in seen.cells_in(*sections)}
    anywhere = not any(section in seen.prose for section in sections)
    return [axes for figure in seen.figures if anywhere or figure.cell in cells for axes in figure.axes]
