"""`grader golden`: write down the generated cases, what the reference does, and the sample class."""

import contextlib

from grader.compare.formatting import counted
from grader.execution import Observing
from grader.generating import Recipe
from grader.generating.case_file import CaseFile, NoCurrentCases, read_cases
from grader.grading import Grader
from grader.grading.goldens import golden_folder, write_golden
from grader.grading.vetting import grade_reference
from grader.reporting.terminal import say
from grader.rubric import Assignment, load_assignment
from grader.rubric.hidden_cases import GENERATED

from .preparation import chosen, course_executor, in_parallel


def golden(name: str | None) -> int:
    for without_cases in chosen(name, with_generated=False):
        assignment = write_fixtures(without_cases)
        for recipe in assignment.recipes:
            _report(recipe, read_cases(recipe, assignment.solution))
        counts = f"{len(assignment.runs)} goldens and {len(assignment.sample_class)} samples"
        say(f"{assignment.name}: {counts} in {assignment.fixtures}")
    return 0


def _report(recipe: Recipe, stored: CaseFile) -> None:
    say(f"{recipe.examples.name}: {counted(len(stored.cases), 'generated case')}, listed in {recipe.listing}", "bold")
    for line in stored.assumed:
        say(f"  {line}")
    say("  If any input lies outside the task, rule it out with Generated(where=...).")


def write_fixtures(assignment: Assignment) -> Assignment:
    """Write the generated cases, the goldens and the sample class, and remove those that the rubric no longer has.

    The assignment may lack its generated cases. It is returned with them.
    """
    with course_executor(assignment) as executor:
        _write_cases(assignment, executor)
        if assignment.recipes:
            assignment = load_assignment(str(assignment.folder))
        grader = Grader(assignment, executor)
        goldens = in_parallel(grader.goldens.reference, assignment.runs, "Running the reference")
        grade_reference(grader)
    written = []
    for run, observation in zip(assignment.runs, goldens, strict=True):
        written += write_golden(assignment, run, observation)
    for path in golden_folder(assignment).glob("*/*"):
        if path not in written and path.parent.name in ("public", "hidden") and path.suffix in (".txt", ".json"):
            path.unlink()
    _write_samples(assignment)
    return assignment


def _write_cases(assignment: Assignment, executor: Observing) -> None:
    """Generate the cases that are missing or stale. Current ones stay, so that a newer grader changes no grade."""
    for recipe in assignment.recipes:
        if not _is_current(recipe, assignment):
            from grader.generating.choosing import generate

            generate(recipe, assignment.solution, executor)
    wanted = {recipe.path for recipe in assignment.recipes}
    for path in (assignment.fixtures / GENERATED).glob("*.json"):
        listing = path.with_name(f"{path.stem}.txt")
        if path not in wanted and path.read_bytes().startswith(b'{"made_from"'):
            path.unlink()
            listing.unlink(missing_ok=True)


def _is_current(recipe: Recipe, assignment: Assignment) -> bool:
    with contextlib.suppress(NoCurrentCases):
        read_cases(recipe, assignment.solution)
        return recipe.listing.is_file()
    return False


def _write_samples(assignment: Assignment) -> None:
    for sample in assignment.samples():
        for name, data in sample.files.items():
            path = assignment.fixtures / "class" / sample.student / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
