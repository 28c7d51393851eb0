"""What the two scripts of a Gradescope autograder run: `python -m grader.commands.autograde prove|grade ROOT`.

What it prints is for the instructor alone.
"""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from grader.execution import Executor, MachineFault, why_unconfinable
from grader.gradescope.memory_limit import MemoryLimit
from grader.gradescope.results import results_of
from grader.gradescope.settings import unpacked
from grader.gradescope.stages import stages
from grader.gradescope.timing import lateness
from grader.grading import Result
from grader.intake import Submission, read_submission
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.rubric import Assignment

from . import bundle

_NOBODY = 65534


def prove(root: Path) -> None:
    """Grade the reference as the image is built. That also fills the caches with which every container starts."""
    _, assignment = unpacked(root / "autograder/source")
    *_, result = _results_by_stage(root, assignment, assignment.submission("trial"))
    require_full_marks(result)
    say("The reference loses no point.")


def require_full_marks(result: Result) -> None:
    """Refuse a reference that loses a point or leaves one undecided."""
    for mark in result.questions:
        if mark.lost > 0 or mark.undecided or mark.status == "error":
            notes = (finding.private for finding in mark.counted)
            raise Refusal(
                f"The reference does not pass {mark.id} in the autograder: {' '.join((*mark.messages, *notes))}"
            )


def grade(root: Path) -> None:
    """Grade the submission, and write `results.json` after each stage."""
    started = time.monotonic()
    home = root / "autograder"
    settings, assignment = unpacked(home / "source")
    late = lateness(home / "submission_metadata.json", assignment.late, settings, home / "source")
    submission = read_submission("submission", home / "submission", frozenset(assignment.inputs))
    for result in _results_by_stage(root, assignment, submission):
        results = results_of(assignment, result, late, settings.visibility, time.monotonic() - started)
        results.write(home / "results/results.json")
    for mark in result.questions:
        for finding in mark.counted:
            if finding.private:
                say(f"{mark.id}: {finding.private}")


def _results_by_stage(root: Path, assignment: Assignment, submission: Submission) -> Iterator[Result]:
    if os.geteuid():
        raise MachineFault("The autograder must start as root, so that student code can run as another user.")
    say(f"Student code runs as nobody, {'without' if why_unconfinable() else 'with'} Landlock.")
    memory, python = MemoryLimit(root), bundle.environment(assignment)
    with Executor(
        assignment.inputs,
        assignment.watch,
        confined=True,
        private=[root / "autograder"],
        python=python,
        user=_NOBODY,
        within=root / "opt/grader",
        crowded=memory.crowded,
    ) as executor:
        yield from stages(assignment, executor, memory, submission)


if __name__ == "__main__":
    try:
        {"prove": prove, "grade": grade}[sys.argv[1]](Path(sys.argv[2]))
    except Refusal as refusal:
        say(str(refusal))
        sys.exit(2)
