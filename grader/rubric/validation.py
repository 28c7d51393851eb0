"""Find the mistakes in an assignment that show only when its parts are put together."""

from pathlib import Path

from grader.intake import FileAmbiguous, FileMissing, is_litter

from .assignment import Assignment
from .questions import Question, RubricError
from .variants import Variant


def validate(assignment: Assignment) -> None:
    _validate_checks(assignment)
    _validate_variants(assignment)


def _validate_checks(assignment: Assignment) -> None:
    for name in assignment.files:
        try:
            assignment.solution.locate(name)
        except (FileMissing, FileAmbiguous) as error:
            raise RubricError(f"{assignment.folder / 'solution'}: it needs one {name}") from error
    for check in assignment.labelled:
        try:
            _ = check.formula and check.formula.sources(assignment.tolerances)
        except ValueError as error:
            code = getattr(check.formula and check.formula.function, "__code__", None)
            raise RubricError(
                f"{f'{code.co_filename}:{code.co_firstlineno}' if code else check.label}: {error}"
            ) from error
    for number, question in enumerate(assignment.questions):
        earlier = {each.id for each in assignment.questions[:number]}
        if unknown := {id for check in question.checks for id in check.needs} - earlier:
            raise RubricError(f"{question.place}: {question.id} builds on {min(unknown)}, which is no earlier question")
    names = [run.name for run in assignment.runs]
    if twice := [name for name in names if names.count(name) > 1]:
        users = (q for q in assignment.questions if twice[0] in _names_of_runs(q))
        ids = ", ".join(question.id for question in users)
        raise RubricError(f"{assignment.folder}: two runs are named {twice[0]}; give one a `name=`. See {ids}")


def _names_of_runs(question: Question) -> set[str]:
    checks = (*question.superseded, *question.checks)
    return {each.name for check in checks for run in check.runs for each in (run, run.host)}


def _validate_variants(assignment: Assignment) -> None:
    seen: set[str] = set()
    for variant in assignment.variants:
        if not isinstance(variant, Variant):
            raise RubricError(f"{assignment.folder / 'mistakes.py'}: {variant!r} is not a Mistake or a Variant")
        if variant.name in seen:
            raise RubricError(f"{variant.place}: the name {variant.name} is used twice")
        if unknown := variant.costs - {question.id for question in assignment.questions}:
            raise RubricError(f"{variant.place}: there is no question {min(unknown)}")
        seen.add(variant.name)
        variant.apply(assignment.solution.files)
    for student, made_of in assignment.sample_class.items():
        if isinstance(made_of, str) or not set(made_of) <= seen or Path(student).name != student or is_litter(student):
            raise RubricError(f"{assignment.folder / 'mistakes.py'}: the sample {student!r} must list variants by name")
