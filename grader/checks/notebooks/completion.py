"""Check only that a notebook's section runs."""

from grader.checks.check import Check, Evidence, worst_over_runs
from grader.checks.crashes import explain_cell
from grader.execution import Notebook
from grader.finding import Cause, Finding

from .sections import not_found


def completes(section: str, run: Notebook) -> Check:
    """Check that the section has code, and that all of it runs.

    It is for a student's self-check, where the real check would give the answer away.
    """
    if not isinstance(run, Notebook) or section not in run.sections:
        raise ValueError(f"{section!r} is not a section of a Notebook")

    def judge(evidence: Evidence) -> Finding:
        seen = evidence.seen(run)
        cells = seen.cells_in(section)
        for cell in cells:
            if cell.ending != "done":
                return explain_cell(cell, run).but(cause=Cause.STOPPED)
        if any(cell.has_code for cell in cells):
            return Finding(1)
        return not_found("Nothing was run.", seen, run, section)

    return Check(lambda evidence: worst_over_runs([run], lambda _: judge(evidence)), (run,))
