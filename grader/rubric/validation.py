"""Find the mistakes in an assignment that show only when its parts are put together."""

from pathlib import Path

from grader.checks.code.ban_names import why_unknown
from grader.checks.code.banned import Ban
from grader.intake import FileAmbiguous, FileMissing, is_litter

from .assignment import Assignment
from .questions import Question, RubricError
from .variants import Variant


def validate(assignment: Assignment) -> None:
    """Raise `RubricError` for the first mistake, with its place."""
    _validate_solution(assignment)
    _validate_formulas(assignment)
    _validate_order(assignment)
    _validate_bans(assignment)
    _validate_run_names(assignment)
    _validate_reruns(assignment)
    _validate_variants(assignment)


def _validate_solution(assignment: Assignment) -> None:
    for name in assignment.files:
        try:
            assignment.solution.locate(name)
        except (FileMissing, FileAmbiguous) as error:
            raise RubricError(f"{assignment.folder / 'solution'}: it needs one {name}") from error


def _validate_formulas(assignment: Assignment) -> None:
    for check in assignment.labelled:
        if check.formula is None:
            continue
        try:
            check.formula.sources(assignment.tolerances)
        except ValueError as error:
            code = getattr(check.formula.function, "__code__", None)
            place = f"{code.co_filename}:{code.co_firstlineno}" if code else check.label
            raise RubricError(f"{place}: {error}") from error


def _validate_order(assignment: Assignment) -> None:
    for number, question in enumerate(assignment.questions):
        earlier = {each.id for each in assignment.questions[:number]}
        if unknown := {id for check in question.checks for id in check.needs} - earlier:
            raise RubricError(f"{question.place}: {question.id} builds on {min(unknown)}, which is no earlier question")


def _validate_bans(assignment: Assignment) -> None:
    for question in assignment.questions:
        checks = [part for check in (*question.superseded, *question.checks) for part in check.walk()]
        names = dict.fromkeys(name for check in checks if isinstance(check, Ban) for name in check.must_exist)
        provided = _provided_modules(assignment) if names else set()
        for name in names:
            if reason := why_unknown(name, provided):
                raise RubricError(
                    f"{question.place}: {question.id} bans `{name}`, which nobody could use: {reason} "
                    f"If it is right, and only missing on this machine, write `{name}?`."
                )


def _provided_modules(assignment: Assignment) -> set[str]:
    """Return the names that may be imported thanks to the assignment's own files and requirements."""
    paths = (*assignment.solution.files, *assignment.starter.files, *assignment.inputs)
    names = {part.removesuffix(".py") for path in paths if path.endswith(".py") for part in path.split("/")}
    if assignment.requirements:
        from grader.execution.environments.requirements import read_requirements

        names |= {name.replace("-", "_") for name in read_requirements(assignment.requirements).names}
    return names


def _validate_run_names(assignment: Assignment) -> None:
    names = [run.name for run in assignment.runs]
    for name in names:
        if names.count(name) > 1:
            ids = ", ".join(question.id for question in assignment.questions if name in _names_of_runs(question))
            raise RubricError(f"{assignment.folder}: two runs are named {name}; give one a `name=`. See {ids}")


def _names_of_runs(question: Question) -> set[str]:
    checks = (*question.superseded, *question.checks)
    return {each.name for check in checks for run in check.runs for each in (run, run.host)}


def _validate_reruns(assignment: Assignment) -> None:
    """Refuse a rerun whose data nothing reads, since pasted answers would pass it."""
    known = {Path(name).name for name in (*assignment.inputs, *assignment.solution.files)}
    for question in assignment.questions:
        for host in {run.host for check in question.checks for run in check.runs}:
            names = [data.name for data in host.data]
            if host.defines_functions and names and known.isdisjoint(names):
                raise RubricError(
                    f"{question.place}: {question.id} is run again with {names[0]}, which replaces no input. "
                    f"Give the Data the name of a file in {assignment.fixtures / 'inputs'}."
                )


def _validate_variants(assignment: Assignment) -> None:
    seen: set[str] = set()
    for variant in assignment.variants:
        if not isinstance(variant, Variant):
            raise RubricError(f"{assignment.folder / 'mistakes.py'}: {variant!r} is not a Mistake or a Variant")
        if variant.name in seen:
            raise RubricError(f"{variant.place}: the name {variant.name} is used twice")
        if unknown := variant.costs - {question.id for question in assignment.questions}:
            raise RubricError(f"{variant.place}: there is no question {min(unknown)}")
        if variant.until and not any(run.has_cells and variant.until in run.section_ids for run in assignment.runs):
            raise RubricError(f"{variant.place}: `until` names {variant.until}, which is no section of a notebook")
        seen.add(variant.name)
        variant.apply(assignment.solution.files)
    for student, made_of in assignment.sample_class.items():
        if isinstance(made_of, str) or not set(made_of) <= seen or Path(student).name != student or is_litter(student):
            raise RubricError(f"{assignment.folder / 'mistakes.py'}: the sample {student!r} must list variants by name")
