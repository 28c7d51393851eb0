"""`grader import`: write an assignment from one that was made for another tool, and try it on its solution."""

import functools
from pathlib import Path

from grader.grading import Grader
from grader.grading.vetting import vet
from grader.importing import read_source
from grader.importing.draft import NOTES
from grader.kit.destination import write_files
from grader.refusal import Refusal
from grader.reporting.terminal import say
from grader.reporting.text import points
from grader.rubric import Assignment, load_assignment

from .golden import write_fixtures
from .new import refuse_name
from .preparation import course_executor, reseeded


def import_(source: Path, name: str) -> int:
    """Return 1 if the files are written but need mending before a class can be graded."""
    refuse_name(name)
    draft = read_source(source)
    if not draft.questions:
        raise Refusal(" ".join([f"{source} has no question that is worth a point.", *draft.notes]))
    write_files(Path(), draft.files(name))
    total = points(sum(question.points for question in draft.questions))
    say(f"{name} is in reference/{name}. Questions: {len(draft.questions)}. Points: {total}.", "bold")
    if draft.notes:
        say(f"Not carried over as it was (also in reference/{name}/{NOTES}):", "yellow")
    for note in draft.notes:
        say(f"  {note}", "yellow")
    try:
        faults = _faults(load_assignment(name))
    except Refusal as refusal:
        faults = [str(refusal)]
    if faults:
        say(f"It cannot grade yet. Mend the following in reference/{name}, and run `grader golden {name}`.", "red")
        for fault in faults:
            say(f"  {fault}", "red")
        return 1
    say("The solution passes all its tests. Next:", "green")
    say(f"  grader grade {name} SUBMISSIONS")
    say(f"  grader release {name}")
    return 0


def _faults(assignment: Assignment) -> list[str]:
    """Return why the solution fails each question that it fails. If it fails none, write the goldens."""
    with course_executor(assignment) as executor:
        grader = Grader(assignment, executor)
        marks = grader.grade(grader.goldens.solution, hints=False).result.questions
        failed = [f"{mark.id}: {mark.reasons}" for mark in marks if mark.lost > 0 or mark.status == "error"]
        if failed:
            return failed
        vet(grader, functools.partial(reseeded, executor))
    write_fixtures(assignment)
    return []
