"""The check that gives credit for each test of an instructor's file that passes."""

from collections.abc import Sequence

from grader.checks.check import Check, Evidence
from grader.checks.crashes import doubt, troubles
from grader.execution import Run
from grader.execution.runs.suite import Suite
from grader.finding import Finding, quoted
from grader.observation import COLLECTING, Observation, Tested
from grader.sandbox.suites.selection import is_picked

from .constants import given_constants
from .declaring import suite_for
from .trust import tests_trusting_helpers
from .verdicts import Verdict, cause_of, credit_of, steps_by_name, tests_of, verdicts_on
from .wording import explain_test, hidden_gist

_EXPLAINED = 3
_NAMED = 8
_NOT_GRADED = "The tests could not be run, so this is not marked yet. That is no fault of yours."


def passes(
    work: Run,
    file: str,
    *,
    only: str | Sequence[str] = (),
    section: str = "",
    seconds: float | None = None,
    files: str | Sequence[str] = (),
    same_process: str | Sequence[str] = (),
    trust_helpers: str | Sequence[str] = (),
    hidden: bool | None = None,
) -> Check:
    """Give the share of a file's tests that pass on a `Module` or a `Notebook`. They run out of the student's reach.

    The file lies in the assignment's folder, and holds pytest or unittest tests, or doctests. It is hidden unless
    `public.py` names it, or `hidden` says otherwise.

    `only` picks tests by name. With `section`, they see a notebook as it was at the end of that section. `seconds` is
    the limit on each test. `files` are further files that the tests need. The tests named in `same_process` run in
    the student's process, where they can be read and forged. Those in `trust_helpers` may take a helper of the handout
    at its word, where that cannot be checked.

        passes(work, "test_queue.py", only="TestServing")
    """
    run = suite_for(
        work,
        file,
        section=section,
        seconds=seconds,
        files=_listed(files),
        same_process=_listed(same_process),
        hidden=hidden,
    )
    return Check(lambda evidence: _judge(evidence, run, _listed(only), _listed(trust_helpers)), runs=(run,))


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _judge(evidence: Evidence, run: Suite, only: Sequence[str], trust_helpers: Sequence[str]) -> Finding:
    seen = evidence.seen(run)
    expected = evidence.expected(run)
    picked = [test for test in tests_of(expected) if not only or is_picked(test.name, only)]
    counted = [test for test in picked if test.state != "skipped"]
    if fault := _fault_of_rubric(run, expected, only, counted) or _misplaced_trust(run, counted, trust_helpers):
        return Finding(None, _NOT_GRADED, private=" ".join(fault.split()), error=True)
    given = given_constants(evidence, run.entry)
    verdicts = [verdict for verdict in verdicts_on(counted, seen, expected, given) if verdict.weight]
    lost = [verdict for verdict in verdicts if verdict.credit < 1]
    doubted = [verdict for verdict in verdicts if verdict.doubt]
    if not lost and not doubted:
        return Finding(1)
    credit = sum(each.weight * each.credit for each in verdicts) / sum(each.weight for each in verdicts)
    shown = [each for each in lost if not run.hidden and not each.reference.hidden]
    withheld = [each for each in lost if each not in shown]
    findings = [*_explained(shown, seen, run), *_gists(withheld, seen, run), *_doubts(doubted, run)]
    if lost:
        findings += _before_the_tests(seen, run)
    count = f"{len(verdicts) - len(lost)} of {len(verdicts)} {'hidden tests' if run.hidden else 'tests'} pass."
    is_undecided = any(each.credit is None for each in findings)
    return Finding(
        None if is_undecided else credit,
        " ".join(filter(None, [count, *(each.message for each in findings)])),
        advice=next((each.advice for each in findings if each.advice), ""),
        cause=cause_of(lost),
        stack=next((each.stack for each in findings if each.stack), ()),
        library=next((each.library for each in findings if each.library), ""),
        private=" ".join(
            filter(None, [*(each.message for each in _explained(withheld, seen, run)), *(f.private for f in findings)])
        ),
    )


def _fault_of_rubric(run: Suite, expected: Observation, only: Sequence[str], counted: Sequence[Tested]) -> str:
    """Say why the file cannot grade anybody, or return an empty text."""
    steps = steps_by_name(expected)
    collecting = steps.get(COLLECTING)
    if not collecting or not collecting.test:
        return f"{run.file} was not reached, since the reference solution ended first."
    if collecting.test.state != "passed":
        return explain_test(collecting, f"The import of {run.file}", run).message
    names = [test.name for test in tests_of(expected)]
    for pattern in (*only, *run.same_process):
        if not any(is_picked(name, [pattern]) for name in names):
            return f"{run.file} has no test {pattern}. It has: {', '.join(names[:20]) or 'none'}."
    if not counted:
        return f"{run.file} has no test that runs. A test is a function whose name starts with `test`, or a doctest."
    failing = [test for test in counted if credit_of(test) < 1]
    if failing:
        reasons = " ".join(explain_test(steps[test.name], f"`{test.name}`", run).message for test in failing[:_NAMED])
        return (
            f"The reference solution does not pass {', '.join(test.name for test in failing)} in {run.file}. "
            f"{reasons.replace('your code', 'it')} If a test passes under plain pytest, it needs a file that `files=` "
            "must name, or it cannot work from another process. To run it in the student's process, where it can be "
            f"read and forged, write same_process={[test.name.partition('[')[0] for test in failing[:1]]}."
        )
    if not any(test.uses_work for test in counted):
        return f"No test that is picked in {run.file} uses {run.entry}, so all work would pass. Check what it imports."
    if not any(_weights(counted)):
        return f"The tests that are picked in {run.file} have no weight."
    return ""


def _misplaced_trust(run: Suite, counted: Sequence[Tested], allowed: Sequence[str]) -> str:
    """Say which tests a student could pass by replacing a helper, unless the instructor has allowed them."""
    names = tests_trusting_helpers(test for test in counted if not is_picked(test.name, [*allowed, *run.same_process]))
    if not names:
        return ""
    return (
        f"A student who replaces a helper of the handout could pass {', '.join(names)} in {run.file}. Keep the code "
        "that judges in the tests, or in a module beside them. "
        f"To accept the risk, write trust_helpers={[*allowed, *names]}."
    )


def _weights(counted: Sequence[Tested]) -> list[float]:
    return [test.weight for test in counted if test.weight is not None] or [1]


def _explained(lost: Sequence[Verdict], seen: Observation, run: Suite) -> list[Finding]:
    """Explain the first few of these tests, and name the others. One that needs a person is always explained."""
    findings = [_explain(verdict, seen, run) for verdict in lost]
    distinct = list({finding.message: finding for finding in findings}.values())
    first = distinct[:_EXPLAINED] + [each for each in distinct[_EXPLAINED:] if each.credit is None][:1]
    explained = {finding.message for finding in first}
    others = [verdict for verdict, finding in zip(lost, findings, strict=True) if finding.message not in explained]
    if not others:
        return first
    names = ", ".join(quoted(verdict.reference.name, 80) for verdict in others[:_NAMED])
    more = f" and {len(others) - _NAMED} more" if len(others) > _NAMED else ""
    return [*first, Finding(0, f"Also failing: {names}{more}.")]


def _explain(verdict: Verdict, seen: Observation, run: Suite) -> Finding:
    who = quoted(verdict.reference.name, 80)
    if verdict.reason:
        return Finding(0, f"{who} does not count. {verdict.reason}")
    if verdict.step:
        return explain_test(verdict.step, who, run)
    collecting = steps_by_name(seen).get(COLLECTING)
    if collecting and collecting.test and collecting.test.state == "failed":
        return explain_test(collecting, "Loading the tests", run)
    return Finding(0, f"{who} could not be run on your code.")


def _gists(withheld: Sequence[Verdict], seen: Observation, run: Suite) -> list[Finding]:
    """Say what may be said of hidden tests that fail."""
    findings = []
    unnamed = []
    for verdict in withheld:
        if verdict.reference.in_place_of_errors and not run.hidden:
            findings.append(Finding(0, f"{quoted(verdict.reference.name, 80)}: {verdict.reference.in_place_of_errors}"))
        else:
            unnamed.append(verdict)
    if unnamed and not run.hidden:
        findings.append(
            Finding(0, "1 hidden test fails." if len(unnamed) == 1 else f"{len(unnamed)} hidden tests fail.")
        )
    steps = (verdict.step or steps_by_name(seen).get(COLLECTING) for verdict in unnamed)
    gists = [gist for step in steps if step and (gist := hidden_gist(step, run)).message]
    return findings + sorted(gists, key=lambda gist: gist.credit is not None)[:1]


def _doubts(doubted: Sequence[Verdict], run: Suite) -> list[Finding]:
    """Leave it to a person if the student's own code had a say in a pass, where the reference's had none."""
    if not doubted:
        return []
    details = " ".join(f"`{each.reference.name}` relied on the student's {each.doubt}." for each in doubted[:_NAMED])
    message = "A test passes only by what your own code answers, where a plain value was expected."
    shown = next((each for each in doubted if not run.hidden and not each.reference.hidden), None)
    if shown:
        message = f"{quoted(shown.reference.name, 80)} passes by your own code's word ({shown.doubt})."
    return [Finding(None, message, advice="The tests cannot check that, so a person will look.", private=details)]


def _before_the_tests(seen: Observation, run: Suite) -> list[Finding]:
    """Mention what stopped a notebook's cell, or may have spoiled its values through no fault of the student's."""
    reason = doubt(seen, run.work, run.section)
    if run.hidden:
        if not reason:
            return []
        message = "Your code may need something that the grader lacks, so a person will look."
        return [Finding(None, message, library=reason.library, private=reason.message)]
    if not run.work.has_cells:  # What stopped a module is at the top of the page.
        return []
    stopped = list(troubles(seen, run.work))
    own = {cell.number for cell in seen.cells_in(run.section)}
    numbers = [cell.number for cell in seen.cells if cell.ending != "done"]
    in_section = [finding for number, finding in zip(numbers, stopped, strict=True) if number in own]
    return [reason] if reason else (in_section or stopped)[:1]
