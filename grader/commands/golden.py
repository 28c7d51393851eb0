"""`grader golden`: write down what the reference does, and the sample class."""

from grader.grading import Grader
from grader.grading.goldens import golden_folder, write_golden
from grader.grading.vetting import grade_reference
from grader.reporting.terminal import say
from grader.rubric import Assignment

from .preparation import chosen, course_executor, in_parallel


def golden(name: str | None) -> int:
    for assignment in chosen(name):
        write_fixtures(assignment)
        counts = f"{len(assignment.runs)} goldens and {len(assignment.sample_class)} samples"
        say(f"{assignment.name}: {counts} in {assignment.fixtures}")
    return 0


def write_fixtures(assignment: Assignment) -> None:
    """Write the goldens and the sample class, and remove the goldens of runs that the rubric no longer has."""
    with course_executor(assignment) as executor:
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


def _write_samples(assignment: Assignment) -> None:
    for sample in assignment.samples():
        for name, data in sample.files.items():
            path = assignment.fixtures / "class" / sample.student / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
