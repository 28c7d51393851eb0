"""Refuse a rubric that would give wrong grades, before any student meets it."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager

from grader.execution import MachineFault, Observing
from grader.finding import Cause, Finding
from grader.rubric import RubricError

from .chance import clock_readings, may_depend_on_chance
from .grader import GradedWork, Grader
from .judging import reason_for_error
from .result import Mark, Result

# Two words in a set keep their order under every second seed, so one other seed is not enough.
_SEEDS = range(1, 4)
CHANCE_ADVICE = "Look for unseeded random numbers, the order of a set, or the clock."
_DATE_ADVICE = (
    " If it depends on today's date, make the date an argument, or check what stays the same, as"
    ' `Code("import datetime; age(2001) - datetime.date.today().year")` does.'
)

Reseeded = Callable[[int], AbstractContextManager[Observing]]
"""Opens an executor in which hashes and unseeded generators start from another seed, on another date."""


def vet(grader: Grader, reseeded: Reseeded) -> GradedWork:
    """Grade the reference, and refuse the rubric if a check fails on it, it loses a point, or chance decides."""
    work = grade_reference(grader)
    places = {question.id: question.place for question in grader.assignment.questions}
    for mark in work.result.questions:
        if any(map(_is_unfair_loss, mark.counted)):
            raise RubricError(
                f"{places[mark.id]}: the reference solution loses points on {mark.id}, so right work would too. "
                f"{mark.reasons} Change the solution or the check."
            )
    if may_depend_on_chance(grader.assignment, grader.goldens.reference):
        changed = changed_by_chance(grader, work.result, reseeded, _SEEDS)
        if changed:
            raise RubricError(
                f"{places[changed.id]}: the reference solution's answer to {changed.id} depends on chance, so right "
                f"work would fail. {CHANCE_ADVICE} Set a seed and tell students which, sort, or allow for the "
                f"difference in the check.{_DATE_ADVICE if clock_readings(grader.assignment) else ''} "
                f"Run again, it gets: {changed.reasons}"
            )
    return work


def _is_unfair_loss(finding: Finding) -> bool:
    """Say whether the reference loses as right work would. It need not give the written answers."""
    return finding.status in ("fail", "partial") and finding.cause != Cause.NO_PROSE


def grade_reference(grader: Grader) -> GradedWork:
    """Grade the reference. Refuse the rubric if one of its runs stops early, or a check cannot judge it."""
    pool = ThreadPoolExecutor()
    try:
        list(pool.map(grader.goldens.reference, grader.assignment.runs))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # On an interrupt, closing the executor ends the runs.
    work = grader.grade(grader.goldens.solution, hints=False)
    for question, mark in zip(grader.assignment.questions, work.result.questions, strict=True):
        for part in mark.findings:
            if part.finding.error:
                raise RubricError(f"{question.place}: {question.id}: {reason_for_error(part.finding)}")
    return work


def changed_by_chance(grader: Grader, first: Result, reseeded: Reseeded, seeds: Iterable[int]) -> Mark | None:
    """Run the reference again under each seed, and return the first of its marks that differs from `first`."""
    assignment = grader.assignment
    for seed in seeds:
        with reseeded(seed) as executor:
            other = Grader(assignment, executor, grader.goldens)
            again = other.grade(other.observer(assignment.solution), hints=False).result
        for before, after in zip(first.questions, again.questions, strict=True):
            for finding in after.counted:
                if finding.error:
                    raise MachineFault(f"The reference could not be run again: {reason_for_error(finding)}")
            if (before.status, before.score) != (after.status, after.score):
                return after
    return None
