"""Decide what each test has earned, by setting the student's run of it beside the reference's."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from grader.observation import COLLECTING, Observation, Returned, Tested
from grader.sandbox.suites.notes import EQUALS_ANYTHING, own_name

from .constants import Constants, changed_constants


@dataclass(frozen=True)
class Verdict:
    """One test that counts."""

    reference: Tested
    weight: float
    credit: float
    step: Returned | None
    """None if it was not run."""
    reason: str = ""
    """Why it has not earned its credit although it passed."""
    doubt: str = ""
    """How the student's own code had a say in its pass, where the reference's had none."""


def steps_by_name(seen: Observation) -> dict[str, Returned]:
    return {step.test.name: step for step in seen.returned if step.test}


def tests_of(seen: Observation) -> list[Tested]:
    return [step.test for step in seen.returned if step.test and step.test.name != COLLECTING]


def credit_of(test: Tested) -> float:
    if test.part is not None:
        return test.part
    return 1 if test.state == "passed" else 0


def verdicts_on(counted: Sequence[Tested], seen: Observation, expected: Observation, given: Constants) -> list[Verdict]:
    """Judge the student's run of each test. As in gradescope-utils, once a test has a weight, one without has none."""
    steps = steps_by_name(seen)
    is_weighted = any(test.weight is not None for test in counted)
    trusted = {each for test in tests_of(expected) for each in test.trusted}
    verdicts = []
    for reference in counted:
        weight = (reference.weight or 0) if is_weighted else 1
        step = steps.get(reference.name)
        if not step or not step.test or not credit_of(step.test):
            verdicts.append(Verdict(reference, weight, credit=0, step=step))
        elif reason := _why_unearned(step.test, reference, trusted):
            verdicts.append(Verdict(reference, weight, credit=0, step=step, reason=reason))
        else:
            doubts = (set(step.test.operators) - set(reference.operators)) | (set(step.test.trusted) - trusted)
            doubts |= _replaced_helpers(step.test, reference) | changed_constants(step.test, reference, given)
            verdicts.append(Verdict(reference, weight, credit_of(step.test), step, doubt=", ".join(sorted(doubts))))
    return verdicts


def cause_of(lost: Sequence[Verdict]) -> str:
    """Return a text that is equal for work that fails the same tests in the same way, as a known mistake does."""
    ways: list[object] = []
    for verdict in lost:
        ways += [verdict.reference.name, verdict.reason]
        if verdict.step and verdict.step.test:
            step, test = verdict.step, verdict.step.test
            ways += [step.ending, step.crash and step.crash.kind, test.source, test.message, test.part]
    return f"failing tests {hashlib.sha256(ascii(ways).encode()).hexdigest()[:16]}"


def _replaced_helpers(test: Tested, reference: Tested) -> set[str]:
    """Name the handout's helpers with an answer that neither the tests' own copy nor the reference's run confirms."""
    answered = {(question, answer) for _, question, answer, _ in reference.answers}
    return {
        f"version of `{helper}`"
        for helper, question, answer, is_confirmed in test.answers
        if not is_confirmed and (question, answer) not in answered
    }


def _why_unearned(test: Tested, reference: Tested, trusted: set[str]) -> str:
    if EQUALS_ANYTHING in test.operators and EQUALS_ANYTHING not in reference.operators:
        return "Your code gave it an object that says it equals anything."
    for name in test.built_ins:
        if own_name(name) in trusted and name not in reference.built_ins:
            return f"Your code does not define `{name}`."
    return ""
