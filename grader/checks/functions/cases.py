"""Go through the cases of one run, and say which are wrong. A case is one call, or all the statements of a `Code`."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

import msgspec

from grader.checks.check import Evidence
from grader.checks.learning.layer_order import judge_in_any_layer_order
from grader.checks.output.same_output import same_output
from grader.compare.formatting import brief
from grader.execution import Calls
from grader.finding import Finding, quoted
from grader.observation import Observation, Returned

from .one_call import Call, early_end
from .spelling import setting
from .terms import Terms, gave_nothing, raised


def calls_by_case(run: Calls) -> list[range]:
    """Return, for each case, the numbers of its calls."""
    starts = [number for number, statement in enumerate(run.statements) if not (statement and statement.before)]
    return [range(start, end) for start, end in itertools.pairwise([*starts, len(run.statements)])]


def failure_to_load(evidence: Evidence, run: Calls) -> Finding | None:
    """Return what kept the file from defining the function. That is not the function's own error, whatever its kind."""
    first = evidence.seen(run).returned[0]
    if first.crash and first.crash == evidence.seen(run.host).crash:
        return early_end(first, "Your file", run) or Finding(0)
    return None


def wrong_cases(evidence: Evidence, run: Calls, terms: Terms, with_output: bool) -> Iterator[tuple[int, Finding]]:
    """Yield the number and the finding of each case that is not right.

    `with_output` judges what each case prints too, if the terms ask for any output.
    """
    seen, expected = evidence.seen(run).returned, evidence.expected(run).returned
    for case, numbers in enumerate(calls_by_case(run)):
        calls = [Call(run, number, seen[number], expected, evidence.inputs) for number in numbers]
        finding = _judge_case(calls, terms)
        if finding is None and with_output and terms.output_counts:
            finding = _judge_output(evidence, calls, terms)
        if finding:
            yield case, finding


def _judge_case(calls: Sequence[Call], terms: Terms) -> Finding | None:
    """Return a case's first sure fault, or else its first doubt. After a fault, the rest shows nothing more."""
    doubt = None
    for call in calls:
        finding = judge_in_any_layer_order(call, terms)
        if finding is None:
            continue
        before = setting(call.run, call.number, call.own)
        finding = finding.but(message=f"{finding.message} {before}".strip())
        if not finding.not_attempted:
            finding = finding.but(case=f"{call.text} {before}".strip(), outcome=_outcome(call.own))
        if finding.credit is not None:
            return doubt if doubt and doubt.stopped else finding
        doubt = doubt or finding
    return doubt


def _judge_output(evidence: Evidence, calls: Sequence[Call], terms: Terms) -> Finding | None:
    """Compare what one case prints."""
    own, wanted = "".join(call.own.output for call in calls), "".join(call.wanted.output for call in calls)
    if own.strip() == wanted.strip():
        return None
    last = calls[-1]
    if wanted.strip():
        alone = dataclasses.replace(
            evidence, seen=lambda _: Observation(stdout=own), expected=lambda _: Observation(stdout=wanted)
        )
        finding = same_output(last.run.host, tolerance=terms.standard.tolerance).judge(alone)
    else:
        finding = Finding(0, f"It prints {quoted(own)}; expected nothing.", gist="it prints too much")
    if finding.status == "pass":
        return None
    return finding.but(
        message=f"On `{last.text}`: {finding.message}",
        comparison=finding.comparison and msgspec.structs.replace(finding.comparison, command=last.text),
        stack=last.own.stack,
        case=last.text,
        outcome=f"prints {brief(own)}",
    )


def _outcome(own: Returned) -> str:
    """Say in a few words what a call did, so that the same wrong answers can be put together."""
    if own.ending == "done":
        return f"returns {brief(own.result)}"
    if own.ran_out_of_time:
        return "runs out of time"
    return f"raises {own.crash.kind}" if own.crash else "stops"


def leading(findings: Sequence[Finding], seen: Sequence[Returned], terms: Terms, any_right: bool) -> Finding:
    """Choose the finding to tell of those on a run's cases, and give it the cause that the calls show together."""
    first = min(findings, key=lambda each: each.credit is None)  # What is surely wrong needs no person.
    if terms.answer == "result" and all(map(gave_nothing, seen)):
        return first.but(cause=_instead_of_returning(seen))
    # An error on some arguments only is a mistake that can be recognised, and not a program that never got there.
    if any_right and first.credit is not None and all(each.ending == "done" or raised(each) for each in seen):
        return first.but(cause="")
    return first


def _instead_of_returning(seen: Sequence[Returned]) -> str:
    """Name what a function does that returns nothing. One that is not begun has made neither of the mistakes."""
    if seen[0].output:
        return "prints"
    return "works in place" if any(each.arguments for each in seen) else "returns nothing"


def tally(right: int, count: int, noun: str) -> str:
    """Say how many cases are right."""
    return f"{right} of the {count} {noun} {'is' if right == 1 else 'are'} right."
