"""`grader verify`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from grader.checks.functions.returns import Returns, raised, spelled
from grader.execution import Calls, Executor, why_unconfinable
from grader.grading import Grader, Mark, Result
from grader.grading.goldens import read_golden
from grader.intake import Submission, read_submission
from grader.reporting.terminal import say
from grader.reporting.text import points
from grader.rubric import Assignment, Variant
from grader.source.files import lines_of

from .determinism import changing_inputs, clock_readings, reseeded
from .preparation import chosen, executor_for, in_parallel


class _Line(NamedTuple):
    subject: str
    outcome: str
    fault: str = ""
    note: str = ""
    """What may be a fault, which only the instructor can tell."""


def verify(name: str | None) -> int:
    faults = 0
    for assignment in chosen(name):
        with executor_for(assignment, not why_unconfinable()) as executor:
            lines = list(_lines(Grader(assignment, executor), executor))
        say(assignment.name, "bold")
        width = max(len(line.subject) for line in lines)
        for subject, outcome, fault, note in lines:
            word, style = ("FAIL", "red") if fault else ("note", "yellow") if note else ("ok", "")
            say(f"  {word:4}  {subject:{width}}  {outcome}", style)
            if fault or note:
                say(f"        {fault or note}")
        faults += sum(bool(line.fault) for line in lines)
    say(f"{faults} failed" if faults else "All verified", "bold red" if faults else "bold green")
    return int(bool(faults))


def _lines(grader: Grader, executor: Executor) -> Iterator[_Line]:
    assignment = grader.assignment
    in_parallel(grader.goldens.reference, assignment.runs, "Running the reference")
    grader.vet()
    yield _line("reference", reference := grader.mark(assignment.solution).result, None)
    yield from _determinism(grader, executor, reference)
    yield from _unmeant_errors(grader)
    yield _stored_goldens(grader)
    yield from _stored_samples(assignment)
    yield _starter(grader)

    def try_out(variant: Variant) -> Result:
        seen = grader.goldens.variants[variant]  # Recognising a mistake needs the same runs.
        return grader.mark(seen.submission, seen=seen).result

    results = dict(zip(assignment.variants, in_parallel(try_out, assignment.variants, "Verifying"), strict=True))
    for variant, result in results.items():
        yield _line(f"{'mistake' if variant.costs else 'variant'} {variant.name}", result, variant)
    yield _coverage(assignment, results)


def _line(subject: str, result: Result, variant: Variant | None) -> _Line:
    lost = [mark.id for mark in result.questions if mark.lost > 0]
    undecided = " ".join(mark.id for mark in result.questions if mark.undecided)
    outcome = f"costs {' '.join(lost) or 'nothing'}" + (f"; leaves {undecided} to a person" if undecided else "")
    return _Line(subject, outcome, next(_faults(result, variant), ""))


def _faults(result: Result, variant: Variant | None) -> Iterator[str]:
    costs = variant.costs if variant else frozenset()
    for mark in result.questions:
        details = _details(mark)
        if mark.status == "error" or (mark.undecided and not costs):
            yield f"{mark.id} is {'an error' if mark.status == 'error' else 'undecided'}: {details}"
        elif mark.lost > 0 and mark.id not in costs:
            yield f"It should not cost {mark.id}: {details}"
        elif mark.lost <= 0 and mark.id in costs:
            yield f"It should cost {mark.id}, and does not."
    stopped = any(finding.cause == "stopped" for mark in result.questions for finding in mark.counted)
    if variant and costs and not stopped and result.mistakes != (variant.name,):
        others = [name for name in result.mistakes if name != variant.name]
        yield (
            f"The rubric cannot tell it from {others[0]}."
            if others
            else "A student who made it would not get its hint."
        )


def _details(mark: Mark) -> str:
    wrong = (each for each in mark.counted if each.status != "pass")
    return " ".join(filter(None, (each.private or each.message for each in wrong)))


def _determinism(grader: Grader, executor: Executor, first: Result) -> Iterator[_Line]:
    if changing := changing_inputs(grader.assignment):
        fault = f"Those of {', '.join(changing)} change each time that the rubric is loaded. Seed what makes them."
        yield _Line("inputs", "are not deterministic", fault)
    marks = (
        pair for again in reseeded(grader, executor) for pair in zip(first.questions, again.questions, strict=True)
    )
    if mark := next((new for old, new in marks if (old.score, _details(old)) != (new.score, _details(new))), None):
        advice = "Look for unseeded random numbers, the order of a set, or the clock."
        yield _Line("reference", "is not deterministic", f"{advice} Run again, it gets for {mark.id}: {_details(mark)}")
    elif readings := clock_readings(grader.assignment):
        note = f"It is not deterministic if an answer depends on {', '.join(readings)}."
        yield _Line("reference", "reads the clock", note=note)
    else:
        yield _Line("reference", "gives the same answers under other seeds")


def _unmeant_errors(grader: Grader) -> Iterator[_Line]:
    """Students must raise what the reference raises, even where it only stumbles."""
    assignment = grader.assignment
    runs = (run for check in assignment.checks if isinstance(check, Returns) for run in check.runs)
    for run in dict.fromkeys(run for run in runs if isinstance(run, Calls)):
        for number, returned in enumerate(grader.goldens.reference(run).returned):
            if (error := raised(returned)) and error.stack:
                place = error.stack[0]
                line = lines_of(assignment.solution, run.entry, place.file)[place.line - 1 : place.line]
                if {"raise", "assert"}.isdisjoint("".join(line).split()):
                    note = f"Line {place.line} of {place.file} has no `raise`. Students must raise it too: say so."
                    yield _Line("reference", f"raises {error.kind} on `{spelled(run, number)}`", note=note)
                    break


def _starter(grader: Grader) -> _Line:
    """Without a starter, what any student can hand in stands for it."""
    assignment, subject, work = grader.assignment, "starter", grader.assignment.starter
    if not work.files:
        subject, work = "empty work", Submission("empty", dict.fromkeys(assignment.solution.files, b""))
    marks = grader.mark(work).result.questions
    if broken := next((mark for mark in marks if mark.status == "error"), None):
        return _Line(subject, "cannot be marked", f"{broken.id} is an error: {_details(broken)}")
    if earned := [f"{points(mark.score)} for {mark.id}" for mark in marks if mark.score > 0]:
        fault = "Make the checks ask for more than is handed out, or make a Rule of one that only forbids something."
        return _Line(subject, f"earns {', '.join(earned)}", fault)
    return _Line(subject, "earns nothing")


def _coverage(assignment: Assignment, results: Mapping[Variant, Result]) -> _Line:
    """A mistake that stops the program costs what comes after, but does not show that those checks can fail."""
    exercised = {
        mark.id
        for variant, result in results.items()
        for mark in result.questions
        if mark.lost > 0 and mark.id in variant.costs and (len(variant.costs) == 1 or not _never_judged(mark))
    }
    automatic = [each.id for each in assignment.questions if not all(check.manual for check in each.checks)]
    if idle := [id for id in automatic if id not in exercised]:
        fault = "Nothing shows that a wrong answer fails there. Add a Mistake for each to mistakes.py."
        outcome = f"no mistake exercises {', '.join(idle)}"
        return _Line("questions", outcome, fault) if assignment.mistakes else _Line("questions", outcome, note=fault)
    return _Line("questions", "each has a mistake that costs it")


def _never_judged(mark: Mark) -> bool:
    return all(each.cause in ("stopped", "missing file") for each in mark.counted if each.status != "pass")


def _stored_goldens(grader: Grader) -> _Line:
    """Goldens differ in their last digits from machine to machine, so they are held to the rubric, not to the byte."""
    assignment = grader.assignment
    stored = {run: golden for run in assignment.runs if (golden := read_golden(assignment, run))}
    if missing := [run.name for run in assignment.runs if run not in stored]:
        return _Line("goldens", "missing", f"There is none for {', '.join(missing)}. Run `grader golden`.")
    if fault := next(_faults(grader.mark(assignment.solution, stored.__getitem__).result, None), ""):
        return _Line("goldens", "stale", f"The reference no longer agrees with them. Run `grader golden`. {fault}")
    return _Line("goldens", "agree with the reference")


def _stored_samples(assignment: Assignment) -> Iterator[_Line]:
    folder = assignment.fixtures / "class"
    stale = [s.student for s in assignment.samples() if read_submission(s.student, folder / s.student).files != s.files]
    if stale:
        yield _Line("sample class", "stale", f"Remove {folder / stale[0]}, if it is there, and run `grader golden`.")
    elif assignment.sample_class:
        yield _Line("sample class", "is made from the variants")
