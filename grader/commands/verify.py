"""`grader verify`: prove a rubric on its reference, goldens, starter, known mistakes and valid variants."""

import functools
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.checks.suites.trust import trusting_tests
from grader.execution import Executor
from grader.grading import Grader, Mark, Result
from grader.grading.chance import clock_readings
from grader.grading.goldens import read_golden
from grader.grading.vetting import CHANCE_ADVICE, changed_by_chance, grade_reference
from grader.intake import Submission, read_submission
from grader.reporting.terminal import say
from grader.reporting.text import points
from grader.rubric import Assignment, Variant, load_assignment

from .preparation import chosen, course_executor, in_parallel, reseeded

_SEEDS = range(1, 7)
_SECONDS_FOR_SEEDS = 3


class _Line(NamedTuple):
    """One line of the report."""

    subject: str
    outcome: str
    fault: str = ""
    note: str = ""
    """What may be a fault, which only the instructor can tell."""


def verify(name: str | None) -> int:
    faults = 0
    for assignment in chosen(name):
        with course_executor(assignment) as executor:
            lines = list(_report(Grader(assignment, executor), executor))
        _print(assignment, lines)
        faults += len([line for line in lines if line.fault])
    if faults:
        say(f"{faults} failed", "bold red")
        return 1
    say("All verified", "bold green")
    return 0


def _print(assignment: Assignment, lines: list[_Line]) -> None:
    say(assignment.name, "bold")
    width = max(len(line.subject) for line in lines)
    for line in lines:
        if line.fault:
            word, style = "FAIL", "red"
        elif line.note:
            word, style = "note", "yellow"
        else:
            word, style = "ok", ""
        say(f"  {word:4}  {line.subject:{width}}  {line.outcome}", style)
        if line.fault or line.note:
            say(f"        {line.fault or line.note}")


def _report(grader: Grader, executor: Executor) -> Iterator[_Line]:
    assignment = grader.assignment
    in_parallel(grader.goldens.reference, assignment.runs, "Running the reference")
    reference = grade_reference(grader).result
    yield _costs("reference", reference, variant=None)
    yield from _changing_inputs(assignment)
    yield _chance(grader, executor, reference)
    yield from _trusting_tests(grader)
    yield _stored_goldens(grader)
    yield from _stored_samples(assignment)
    yield _starter(grader)

    def grade_variant(variant: Variant) -> Result:
        return grader.grade(grader.goldens.variants[variant]).result  # Recognising a mistake needs the same runs.

    results = dict(zip(assignment.variants, in_parallel(grade_variant, assignment.variants, "Verifying"), strict=True))
    for variant, result in results.items():
        kind = "mistake" if variant.costs else "variant"
        yield _costs(f"{kind} {variant.name}", result, variant)
    yield _coverage(assignment, results)


def _costs(subject: str, result: Result, variant: Variant | None) -> _Line:
    """Report what the reference or a variant costs, and whether that is what it should."""
    lost = " ".join(mark.id for mark in result.questions if mark.lost > 0)
    undecided = " ".join(mark.id for mark in result.questions if mark.undecided)
    outcome = f"costs {lost or 'nothing'}"
    if undecided:
        outcome += f"; leaves {undecided} to a person"
    return _Line(subject, outcome, fault=_first_fault(result, variant))


def _first_fault(result: Result, variant: Variant | None) -> str:
    costs = variant.costs if variant else frozenset()
    for mark in result.questions:
        if mark.status == "error":
            return f"{mark.id} is an error: {mark.reasons}"
        if mark.undecided and not costs:
            return f"{mark.id} is undecided: {mark.reasons}"
        if mark.lost > 0 and mark.id not in costs:
            return f"It should not cost {mark.id}: {mark.reasons}"
        if mark.lost <= 0 and mark.id in costs:
            return f"It should cost {mark.id}, and does not."
    stopped = any(finding.stopped for mark in result.questions for finding in mark.counted)
    if not variant or not costs or stopped or result.mistakes == (variant.name,):
        return ""
    others = [name for name in result.mistakes if name != variant.name]
    if others:
        return f"The rubric cannot tell it from {others[0]}."
    return "A student who made it would not get its hint."


def _changing_inputs(assignment: Assignment) -> Iterator[_Line]:
    """Report the runs whose inputs are others when the rubric is loaded again."""
    again = {run.name: run.inputs() for run in load_assignment(str(assignment.folder)).runs}
    changing = [run.name for run in assignment.runs if again.get(run.name) != run.inputs()]
    if changing:
        fault = f"Those of {', '.join(changing)} change each time that the rubric is loaded. Seed what makes them."
        yield _Line("inputs", "are not deterministic", fault=fault)


def _chance(grader: Grader, executor: Executor, reference: Result) -> _Line:
    changed = changed_by_chance(grader, reference, functools.partial(reseeded, executor), _seeds_while_quick())
    if changed:
        fault = f"{CHANCE_ADVICE} Run again, it gets for {changed.id}: {changed.reasons}"
        return _Line("reference", "is not deterministic", fault=fault)
    if readings := clock_readings(grader.assignment):
        note = f"It is not deterministic if an answer depends on {', '.join(readings)}."
        return _Line("reference", "reads the clock", note=note)
    return _Line("reference", "gives the same answers under other seeds")


def _trusting_tests(grader: Grader) -> Iterator[_Line]:
    if names := trusting_tests(grader.assignment.runs, grader.goldens.reference):
        note = f"The student's own `==`, `<` or `in` decides {', '.join(names)}. Compare plain values there too."
        yield _Line("tests", f"{len(names)} trust the work's own comparison", note=note)


def _seeds_while_quick() -> Iterator[int]:
    started = time.monotonic()
    for seed in _SEEDS:
        yield seed
        if time.monotonic() - started > _SECONDS_FOR_SEEDS:
            return


def _starter(grader: Grader) -> _Line:
    """Report what the starter earns. Without one, empty files stand for it."""
    assignment = grader.assignment
    subject, work = "starter", assignment.starter
    if not work.files:
        subject, work = "empty work", Submission("empty", dict.fromkeys(assignment.solution.files, b""))
    marks = grader.grade(grader.observer(work), hints=False).result.questions
    for mark in marks:
        if mark.status == "error":
            return _Line(subject, "cannot be marked", fault=f"{mark.id} is an error: {mark.reasons}")
    earned = [f"{points(mark.score)} for {mark.id}" for mark in marks if mark.score > 0]
    if earned:
        fault = "Make the checks ask for more than is handed out, or make a Rule of one that only forbids something."
        return _Line(subject, f"earns {', '.join(earned)}", fault=fault)
    return _Line(subject, "earns nothing")


def _coverage(assignment: Assignment, results: Mapping[Variant, Result]) -> _Line:
    """Report the automatic questions that no known mistake costs."""
    exercised = set()
    for variant, result in results.items():
        for mark in result.questions:
            # A mistake that stops the program costs what comes after, but does not show that those checks can fail.
            only_stopped = len(variant.costs) > 1 and _was_never_judged(mark)
            if mark.lost > 0 and mark.id in variant.costs and not only_stopped:
                exercised.add(mark.id)
    automatic = [each.id for each in assignment.questions if not all(check.manual for check in each.checks)]
    idle = [id for id in automatic if id not in exercised]
    if not idle:
        return _Line("questions", "each has a mistake that costs it")
    outcome = f"no mistake exercises {', '.join(idle)}"
    advice = "Nothing shows that a wrong answer fails there. Add a Mistake for each to mistakes.py."
    if assignment.mistakes:
        return _Line("questions", outcome, fault=advice)
    return _Line("questions", outcome, note=advice)


def _was_never_judged(mark: Mark) -> bool:
    return all(each.unanswered for each in mark.counted if each.status != "pass")


def _stored_goldens(grader: Grader) -> _Line:
    """Hold the stored goldens to the rubric, not to the byte: their last digits differ from machine to machine."""
    assignment = grader.assignment
    stored = {run: golden for run in assignment.runs if (golden := read_golden(assignment, run))}
    missing = [run.name for run in assignment.runs if run not in stored]
    if missing:
        return _Line("goldens", "missing", fault=f"There is none for {', '.join(missing)}. Run `grader golden`.")
    result = grader.grade(grader.goldens.solution, expected=stored.__getitem__, hints=False).result
    if difference := _first_fault(result, variant=None):
        fault = f"The reference no longer agrees with them. Run `grader golden`. {difference}"
        return _Line("goldens", "stale", fault=fault)
    return _Line("goldens", "agree with the reference")


def _stored_samples(assignment: Assignment) -> Iterator[_Line]:
    for sample in assignment.samples():
        folder = assignment.fixtures / "class" / sample.student
        if read_submission(sample.student, folder).files != sample.files:
            yield _Line("sample class", "stale", fault=f"Remove {folder}, if it is there, and run `grader golden`.")
            return
    if assignment.sample_class:
        yield _Line("sample class", "is made from the variants")
