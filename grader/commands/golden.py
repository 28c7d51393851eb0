"""`grader golden`."""

from grader.execution import why_unconfinable
from grader.grading.goldens import golden_folder, write_golden
from grader.reporting.terminal import say
from grader.rubric import Assignment

from .preparation import chosen, grader_for, in_parallel


def golden(name: str | None) -> int:
    for assignment in chosen(name):
        write_fixtures(assignment)
        runs, samples = len(assignment.runs), len(assignment.sample_class)
        say(f"{assignment.name}: {runs} goldens and {samples} samples in {assignment.fixtures}")
    return 0


def write_fixtures(assignment: Assignment) -> None:
    with grader_for(assignment, confined=not why_unconfinable()) as grader:
        goldens = in_parallel(grader.goldens.reference, assignment.runs, "Running the reference")
        grader.vet()
    written = [path for pair in zip(assignment.runs, goldens, strict=True) for path in write_golden(assignment, *pair)]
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
