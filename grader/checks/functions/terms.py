"""Read from the reference's calls what a `returns` check asks for, and refuse a reference that can set no standard."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from grader.checks.check import Evidence
from grader.checks.crashes import explain_step, stopped
from grader.compare.kinds import not_plain
from grader.compare.values import Standard
from grader.execution import Calls
from grader.finding import quoted
from grader.observation import Crash, Observation, Returned, decoded
from grader.sandbox import codec

from .spelling import spelled

# Nobody raises these to refuse an argument, though some derive from errors that are raised so.
_NEVER_MEANT = {"NameError", "ImportError", "SyntaxError", "AttributeError", "RecursionError", "NotImplementedError"}
_NO_SEQUENCE = re.compile(r"is not iterable|has no len|is not subscriptable")


@dataclass(frozen=True)
class Terms:
    """What a `returns` check asks for. The rubric states the first three fields, and the reference shows the rest."""

    standard: Standard
    same_arguments: bool
    by_case: bool = False
    answer: Literal["result", "arguments", "output"] = "result"
    """Where the reference puts it."""
    procedures: frozenset[str] = frozenset()
    """What a `Code` calls for its effect alone: the reference's never returns a value, and a student's may."""
    output_counts: bool = False


def raised(returned: Returned) -> Crash | None:
    """Return the error with which a call may have refused its arguments."""
    crash = returned.crash if returned.ending == "crash" else None
    if not crash or not _NEVER_MEANT.isdisjoint((crash.kind, *crash.bases)):
        return None
    if crash.kind == "TypeError" and not crash.stack:  # That is a wrong number of parameters.
        return None
    return crash


def gave_nothing(returned: Returned) -> bool:
    """Tell whether a call ended by returning None."""
    return returned.ending == "done" and returned.value is None


def terms_for(runs: Sequence[Calls], stated: Terms, evidence: Evidence) -> Terms:
    """Complete the rubric's terms from the reference's outcomes. Raise `ValueError` if those would fail right work."""
    outcomes = [each for run in runs for each in evidence.expected(run).returned]
    name = f"the reference's `{runs[0].function}`"
    if all(each.crash and _NO_SEQUENCE.search(each.crash.message) for each in outcomes):
        raise ValueError(f"{name} fails on every case. One call with one list is written [[1, 2, 3]]")
    for run in runs:
        for number, outcome in enumerate(evidence.expected(run).returned):
            _vet(outcome, run, number, is_reference=evidence.solution.student == "reference")
    statements = [statement for run in runs for statement in run.statements]
    called = [(each.calls, outcome) for each, outcome in zip(statements, outcomes, strict=True) if each and each.calls]
    procedures = {callee for callee, _ in called} - {callee for callee, each in called if each.value is not None}
    prints = any(callee in procedures and each.output.strip() for callee, each in called)
    terms = dataclasses.replace(stated, procedures=frozenset(procedures), output_counts=prints)
    done = [each for each in outcomes if each.ending == "done"]
    if not all(map(gave_nothing, done)):
        return terms
    if any(each.arguments for each in done):
        for run in runs:
            for number, outcome in enumerate(evidence.expected(run).returned):
                _vet_value(outcome.arguments, run, number, "leaves in an argument")
        return dataclasses.replace(terms, same_arguments=True, answer="arguments")
    if any(each.output.strip() for each in done):
        return dataclasses.replace(terms, answer="output", output_counts=True)
    if len(done) == len(outcomes):
        raise ValueError(f"{name} only returns None, as an empty function does")
    return terms


def _vet(outcome: Returned, run: Calls, number: int, is_reference: bool) -> None:
    """Refuse the outcome of one of the reference's calls, if right answers would differ from it."""
    if outcome.ending == "done":
        _vet_value(outcome.value, run, number, "returns")
    elif error := raised(outcome):
        # A known mistake stands in for the reference when it is matched with a student's, and may well stumble.
        if is_reference:
            _vet_error(error, run, number)
    else:
        missing = outcome.ending == "missing" and stopped(Observation(returned=(outcome,)), run)
        early = missing or explain_step(outcome, f"`{spelled(run, number)}`", run)
        raise ValueError(f"the reference fails: {early.message if early else outcome.ending}")


def _vet_value(data: object, run: Calls, number: int, verb: str) -> None:
    if b'{"other":' not in msgspec.json.encode(data):  # Much quicker than decoding, which every student would pay for.
        return
    other = not_plain(decoded(data))
    if other is None:
        return
    what = f"the reference's `{spelled(run, number)}` {verb} a {other.kind}"
    if isinstance(other, codec.TooLarge):
        raise ValueError(f"{what}. {codec.LIMIT} Use smaller inputs, or ask for a part of the result with Code(...)")
    raise ValueError(
        f"{what}, which is no plain value. "
        f'Ask for what it holds, with a case such as Code("x = {run.function}(...); x.size()")'
    )


def _vet_error(error: Crash, run: Calls, number: int) -> None:
    """Refuse an error that nobody chose to raise, since students would have to stumble in the same way."""
    is_end_of_iterator = error.kind == "StopIteration" and not error.stack
    if not error.accidental or is_end_of_iterator:
        return
    call, said = spelled(run, number), quoted(f"{error.kind}: {error.message}", 160)
    if not error.stack and run.statements[number]:
        raise ValueError(
            f"the rubric's own Code fails at `{call}` with {said}, after the reference has returned. "
            "Correct that statement, or what the solution returns"
        )
    place = f" at line {error.stack[0].line} of `{error.stack[0].file}`" if error.stack else ""
    raise ValueError(
        f"the reference's `{call}` stops{place} with {said}, which its own code does not raise. Correct the solution "
        "or the case. If students must raise this error, test for it in the solution and raise it there"
    )
