"""Charge a helper's bug once: a function that is right once its helpers give right answers keeps its marks.

The student's function is called again with a table of the reference's answers in place of each wrong helper. So none
of the reference's code comes near the student's process, and nothing of that run is shown.
"""

import dataclasses
import json
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.checks import Check, Evidence, Finding
from grader.checks.functions.returns import Returns
from grader.execution import Calls, Run
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation, Use
from grader.rubric import Assignment, Question
from grader.sandbox.runners.helpers import MOST_RECORDED
from grader.source.call_graph import call_graph

from .goldens import Goldens
from .judging import failure
from .observer import Observer

_MOST_ROUNDS = 5

Judge = Callable[[Question, Check, Evidence], Finding]
_Answers = dict[str, dict[str, Any]]
"""By helper, and then by the JSON of its arguments, what it did."""


@dataclass(frozen=True)
class _Caller:
    """A check of functions whose reference versions use other graded functions."""

    question: Question
    check: Check
    runs: tuple[Calls, ...]
    helpers: Mapping[str, Sequence[tuple[Question, Check]]]
    """Each of those functions, with the checks that grade it."""


class HelperCredit:
    """Gives back what a function lost only through a helper that has lost its own marks. Threads may share it."""

    def __init__(self, assignment: Assignment, goldens: Goldens, judge: Judge) -> None:
        self._goldens = goldens
        self._judge = judge
        self._callers = _callers(assignment) if assignment.solution.files else []  # A kit has no solution to ask.
        self._known: dict[tuple[Check, tuple[str, ...]], _Answers] = {}
        self._lock = threading.Lock()

    def findings(self, seen: Observer, evidence: Evidence, found: Mapping[Check, Finding]) -> dict[Check, Finding]:
        """Return the findings that take the place of some of those `found`."""
        better: dict[Check, Finding] = {}
        blamed: dict[Check, list[Check]] = {}
        for caller in self._callers:
            finding = found[caller.check]
            if not _is_lost(finding) or finding.not_attempted:
                continue
            wrong = _wrong_helpers(caller, evidence, found)
            if not wrong:
                continue
            try:
                again = self._with_right_helpers(caller, sorted(wrong), seen, evidence)
            except Exception as error:  # As in any check, a fault of the machine is no zero.
                again = failure(error)
            if credited := _credited(finding, again, wrong):
                better[caller.check] = credited
                blamed[caller.check] = [check for graders in wrong.values() for _, check in graders]
        # Functions that excuse each other have paid for nothing.
        still_lost = {check for check, finding in {**found, **better}.items() if finding.status != "pass"}
        return {check: finding for check, finding in better.items() if not still_lost.isdisjoint(blamed[check])}

    def _with_right_helpers(
        self, caller: _Caller, helpers: Sequence[str], seen: Observer, evidence: Evidence
    ) -> Finding | None:
        """Judge the check with the reference's answers for the helpers. None says that not all could be given."""
        answers = {name: dict(known) for name, known in self._answers_to_the_reference(caller, helpers).items()}
        asked = {(name, key) for name in helpers for key in answers[name]}
        is_complete = False
        for _ in range(_MOST_ROUNDS):
            again = {run: run.with_helpers(answers) for run in caller.runs}
            observed = seen.apart(list(again.values()))
            uses = {(use.function, json.dumps(use.arguments[0])) for use in _uses(observed, helpers)}
            is_complete = uses <= asked
            if is_complete or len(uses) >= MOST_RECORDED:
                break
            _add_answers(answers, self._ask_the_reference(caller.runs[0], sorted(uses - asked)))
            asked |= uses

        def with_helpers(run: Run) -> Observation:
            return observed[again[run]] if isinstance(run, Calls) and run in again else evidence.seen(run)

        finding = self._judge(caller.question, caller.check, dataclasses.replace(evidence, seen=with_helpers))
        return finding if is_complete or finding.status == "pass" else None

    def _answers_to_the_reference(self, caller: _Caller, helpers: Sequence[str]) -> _Answers:
        """Return what the helpers answer when the reference itself calls them. Most students ask just the same."""
        key = (caller.check, tuple(helpers))
        with self._lock:
            if key not in self._known:
                answers: _Answers = {name: {} for name in helpers}
                _add_answers(answers, self._goldens.solution.apart([run.with_helpers(answers) for run in caller.runs]))
                self._known[key] = answers
            return self._known[key]

    def _ask_the_reference(self, like: Calls, questions: Sequence[tuple[str, str]]) -> dict[Run, Observation]:
        names = dict.fromkeys(name for name, _ in questions)
        runs = [like.asking(name, [json.loads(key) for other, key in questions if other == name]) for name in names]
        return self._goldens.solution.apart(runs)


def _is_lost(finding: Finding) -> bool:
    return finding.status in ("fail", "partial")


def _uses(observed: Mapping[Run, Observation], helpers: Collection[str]) -> list[Use]:
    """Return the recorded calls of helpers that the table lacked. A student's record is not trusted to be whole."""
    uses = (use for each in observed.values() for use in each.uses if use.function in helpers)
    return [use for use in uses if len(use.arguments) == 1 and isinstance(use.arguments[0], dict)]


def _add_answers(answers: _Answers, of_reference: Mapping[Run, Observation]) -> None:
    for use in _uses(of_reference, answers):
        if use.value is not None and '{"other":' not in json.dumps(use.value):
            answers[use.function][json.dumps(use.arguments[0])] = use.value


def _callers(assignment: Assignment) -> list[_Caller]:
    """Find the `returns` checks whose functions, in the reference, use a function that another check grades."""
    counted = [(question, check) for question in assignment.questions for check in question.checks]
    callers = []
    for question, check in counted:
        runs = tuple(run for run in check.runs if isinstance(run, Calls))
        if not runs or not any(isinstance(part, Returns) for part in check.walk()):
            continue
        used = _used_by(runs, assignment.solution) - {run.function.lower() for run in runs}
        helpers: dict[str, list[tuple[Question, Check]]] = {}
        for other in counted:
            for name in dict.fromkeys(run.called_function for run in other[1].runs):
                if name.lower() in used and not call_graph(assignment.solution, runs[0].entry).is_class(name):
                    helpers.setdefault(name, []).append(other)
        if helpers:
            callers.append(_Caller(question, check, runs, helpers))
    return callers


def _used_by(runs: Sequence[Calls], submission: Submission) -> set[str]:
    """Return, in lower case, the names that the runs' functions use."""
    try:
        return {name for run in runs for name in call_graph(submission, run.entry).callees(run.function)}
    except (FileMissing, FileAmbiguous):
        return set()


def _wrong_helpers(
    caller: _Caller, evidence: Evidence, found: Mapping[Check, Finding]
) -> dict[str, list[tuple[Question, Check]]]:
    """Return the helpers that the student's function uses and that have lost marks, with the checks that they lost."""
    used = _used_by(caller.runs, evidence.submission)
    wrong = {}
    for name, graders in caller.helpers.items():
        lost = [(question, check) for question, check in graders if _is_lost(found[check])]
        if lost and name.lower() in used:
            runs = [run for _, check in lost for run in check.runs if isinstance(run, Calls) and run.function == name]
            if _only_passes_it_back(runs, caller, evidence):
                return {}
            wrong[name] = lost
    return wrong


def _only_passes_it_back(helper: Sequence[Calls], caller: _Caller, evidence: Evidence) -> bool:
    """Tell whether a helper leaves its work to its own caller, as with `even = not odd` and `odd = not even`."""
    functions = {run.function.lower() for run in caller.runs}
    if functions.isdisjoint(_used_by(helper, evidence.submission)):
        return False
    if functions.isdisjoint(_used_by(helper, evidence.solution)):
        return True
    # The task has them call each other, so only one that never comes to an answer has done no work.
    return all(each.ending != "done" for run in helper for each in evidence.seen(run).returned)


def _credited(
    finding: Finding, again: Finding | None, wrong: Mapping[str, Sequence[tuple[Question, Check]]]
) -> Finding | None:
    """Return the finding that counts, given the one with right helpers, or None if the loss stands as it is."""
    if again and again.error:
        return again
    helpers = " and ".join(f"`{name}`" for name in wrong)
    questions = " and ".join(dict.fromkeys(question.id for graders in wrong.values() for question, _ in graders))
    if again is None or again.credit is None:
        return finding.but(credit=None, advice=f"That may come from {helpers}, so a person will decide.")
    if again.credit == 1:
        message = f"This goes wrong only through {helpers}, which has already cost points in {questions}."
        return Finding(1, f"{message} With right answers from there, your function is right.", followed=True)
    if again.credit > (finding.credit or 0):
        advice = f"The cases that go wrong only through {helpers} cost nothing here, since {questions} has paid."
        return finding.but(credit=again.credit, advice=advice, followed=True)
    return None
