"""Check what the student's functions return or raise."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import explain_step, stopped
from grader.checks.output.layout import same_output
from grader.compare.formatting import brief, code, marked, outlined
from grader.compare.numbers import Tolerance
from grader.compare.printed_values import Array
from grader.compare.values import Mismatch, Standard, as_numbers, not_plain
from grader.execution import Calls, Run
from grader.finding import Cause, Comparison, Finding, Marked, quoted
from grader.observation import Crash, Observation, Returned, decoded
from grader.sandbox.codec import Other

__all__ = ["Returns", "as_numbers", "raised", "results", "returns", "spelled"]

# Nobody raises these to refuse an argument, though some derive from errors that are raised so.
_ACCIDENTS = {"NameError", "ImportError", "SyntaxError", "AttributeError", "RecursionError", "NotImplementedError"}
_NO_SEQUENCE = re.compile(r"is not iterable|has no len|is not subscriptable")


@dataclass(frozen=True)
class _Terms:
    standard: Standard
    same_arguments: bool
    answer: Literal["result", "arguments", "output"] = "result"
    """Where the reference puts it."""
    procedures: frozenset[str] = frozenset()
    """What a `Code` calls for its effect alone: the reference's never returns a value, and a student's may."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Returns(Check):
    terms: _Terms

    def widened(self, hidden: Mapping[Run, Calls]) -> Check:
        """The same check, also on the hidden calls that go with its own."""
        runs = (*self.runs, *(hidden[run] for run in self.runs if run in hidden))
        return (
            self if runs == self.runs else dataclasses.replace(self, runs=runs, judge=partial(_all, runs, self.terms))
        )


def returns(
    *calls: Calls,
    tolerance: Tolerance | None = None,
    any_order: bool = False,
    same_types: bool = False,
    same_arguments: bool = False,
) -> Check:
    """Each call returns what the reference returns, or raises what it raises.

    With `any_order` the items of a returned sequence may come in any order. With `same_types` no tuple stands for a
    list, and no float for an int. With `same_arguments` each call leaves its arguments as the reference does.

    If the reference returns nothing, its answer is how it changes its arguments, or else what it prints.
    """
    if not all(isinstance(each, Calls) for each in calls):
        raise TypeError("returns takes Calls(...)")
    terms = _Terms(Standard(tolerance or Tolerance(), any_order, same_types), same_arguments)
    return Returns(partial(_all, calls, terms), at_least_one(calls), terms=terms)


def results(seen: Observation, run: Run) -> list[Array] | Finding:
    """The numbers that each of a run's calls returned, or the finding for the first call that gave none."""
    assert isinstance(run, Calls)
    if early := stopped(seen, run):
        return early
    arrays = []
    for returned in seen.returned:
        if (array := as_numbers(result := returned.result)) is None:
            kind = result.kind if isinstance(result, Other) else type(result).__name__
            what = "nothing" if result is None else f"a `{kind[:60]}`"
            message = f"`{run.function}` returns {what}, and not numbers."
            return Finding(0, message, "End it with `return`.", "it returns no numbers", stack=returned.stack)
        arrays.append(array)
    return arrays


def _stopped(returned: Returned, who: str, run: Calls) -> Finding | None:
    """For one call, which `who` names."""
    if returned.ending == "missing":
        return stopped(Observation(returned=(returned,)), run)
    early = explain_step(returned, who, run)
    return early and early.but(cause=Cause.STOPPED)


def _all(runs: tuple[Run, ...], terms: _Terms, evidence: Evidence) -> Finding:
    assert isinstance(runs[0], Calls)
    outcomes = [each for run in runs for each in evidence.expected(run).returned]
    name, done = f"the reference's `{runs[0].function}`", [each for each in outcomes if each.ending == "done"]
    if all(each.crash and _NO_SEQUENCE.search(each.crash.message) for each in outcomes):
        raise ValueError(f"{name} fails on every case. One call with one list is written [[1, 2, 3]]")
    called = [
        (statement.calls, each)
        for run in runs
        if isinstance(run, Calls)
        for statement, each in zip(run.statements, evidence.expected(run).returned, strict=True)
        if statement and statement.calls
    ]
    procedures = {name for name, _ in called} - {name for name, each in called if each.value is not None}
    terms = dataclasses.replace(terms, procedures=frozenset(procedures))
    if all(map(_gave_nothing, done)):
        if any(each.arguments for each in done):
            terms = dataclasses.replace(terms, same_arguments=True, answer="arguments")
        elif any(each.output.strip() for each in done):
            terms = dataclasses.replace(terms, answer="output")
        elif done == outcomes:
            raise ValueError(f"{name} only returns None, as an empty function does")
    finding = worst_over_runs(runs, lambda run: _judge(evidence, run, terms))
    prints = terms.answer == "output" or any(name in procedures and each.output.strip() for name, each in called)
    if not prints or (finding.status != "pass" and not finding.private):
        return finding
    printed = _of_output(evidence, runs, terms.standard.tolerance)
    return finding if printed.status == "pass" or (printed.private and finding.private) else printed


def _of_output(evidence: Evidence, runs: tuple[Run, ...], tolerance: Tolerance) -> Finding:
    printing = [run for run in runs if evidence.expected(run).stdout.strip()]
    finding, first = same_output(*printing, tolerance=tolerance).judge(evidence), evidence.seen(printing[0])
    if not first.stdout and first.returned[0].value is not None and not printing[0].hidden:
        return finding.but(advice="Returning a value does not print it.")
    return finding


def _gave_nothing(returned: Returned) -> bool:
    return returned.ending == "done" and returned.value is None


def _judge(evidence: Evidence, run: Run, terms: _Terms) -> Finding:
    assert isinstance(run, Calls)
    seen, expected = evidence.seen(run).returned, evidence.expected(run).returned
    _vet(expected, run)
    # What kept the file from defining the function is not the function's own error, whatever its kind.
    if seen[0].crash and seen[0].crash == evidence.seen(run.host).crash:
        return _stopped(seen[0], "Your file", run) or Finding(0)
    wrong: dict[int, Finding] = {}  # By case. After a fault, the rest of a `Code` shows nothing more.
    for number, (statement, own, wanted) in enumerate(zip(run.statements, seen, expected, strict=True)):
        case = number - len(statement.before) if statement else number
        if case not in wrong and (found := _one(own, wanted, run, number, terms)):
            wrong[case] = found.but(message=f"{found.message} {_setting(run, number, own)}".strip())
    findings = sorted(wrong.values(), key=lambda each: each.credit is None)  # What is surely wrong needs no person.
    if not findings:
        return Finding(1)
    count = sum(not (statement and statement.before) for statement in run.statements)
    first, right = findings[0], count - len(findings)
    if all(map(_gave_nothing, seen)) and terms.answer == "result":
        # A function that is not begun has made neither of these mistakes.
        instead = "prints" if seen[0].output else "works in place" if any(each.arguments for each in seen) else ""
        return first.but(cause=instead or "returns nothing")
    if not right or first.credit is None:
        return first
    others = (
        f"{right} of the {count} {'cases' if any(run.statements) else 'calls'} {'is' if right == 1 else 'are'} right."
    )
    # An error on some arguments only is a mistake that can be recognised, and not a program that never got there.
    cause = "" if all(each.ending == "done" or raised(each) for each in seen) else first.cause
    return first.but(message=f"{first.message} {others}", cause=cause)


def _vet(expected: tuple[Returned, ...], run: Calls) -> None:
    """Refuse a reference whose outcome would fail right answers."""
    for number, wanted in enumerate(expected):
        if not raised(wanted) and (early := _stopped(wanted, f"`{spelled(run, number)}`", run)):
            raise ValueError(f"the reference fails: {early.message}")
        if other := not_plain(wanted.result):
            raise ValueError(
                f"the reference's `{spelled(run, number)}` returns a {other.kind}, which is no plain value. "
                f'Ask for what it holds, with a case such as Code("x = {run.function}(...); x.size()")'
            )


def raised(returned: Returned) -> Crash | None:
    """The error with which the function refused its arguments."""
    crash = returned.crash if returned.ending == "crash" else None
    if not crash or not _ACCIDENTS.isdisjoint((crash.kind, *crash.bases)):
        return None
    return None if crash.kind == "TypeError" and not crash.stack else crash  # That is a wrong number of parameters.


def spelled(run: Calls, number: int) -> str:
    """One of the calls, as Python code."""
    if statement := run.statements[number]:
        return _on_one_line(statement.source)
    return f"{run.function}({', '.join(_arguments(run, number))})"


def _arguments(run: Calls, number: int) -> list[str]:
    arguments = decoded(run.cases[number])
    return [outlined(each, max(30, 120 // len(arguments))) for each in arguments]


def _on_one_line(source: str) -> str:
    return re.sub(r"\n\s*", " ", source).replace("`", r"\x60")


def _setting(run: Calls, number: int, own: Returned) -> str:
    """What came before a statement, so that the student can do the same."""
    if not (statement := run.statements[number]) or own.ending == "missing":
        return ""
    given = [f"{name} = {value}" for name, value in zip(statement.names, _arguments(run, number), strict=True)]
    steps = "; ".join([*given, *map(_on_one_line, statement.before)])
    return steps and f"That is after `{steps}`."


def _one(own: Returned, wanted: Returned, run: Calls, number: int, terms: _Terms) -> Finding | None:
    if error := raised(wanted):
        return _of_errors(own, error, run, spelled(run, number))
    if own.ending != "done":
        return _stopped(own, f"`{spelled(run, number)}`", run)
    for_effect = (statement := run.statements[number]) and statement.calls in terms.procedures
    compared = terms.answer == "result" and not for_effect
    if compared and (wrong := _of_results(own, wanted, run, number, terms.standard)):
        return wrong
    return _of_arguments(own, wanted, run, number, terms) if terms.same_arguments else None


def _of_results(own: Returned, wanted: Returned, run: Calls, number: int, standard: Standard) -> Finding | None:
    seen, expected = own.result, wanted.result
    if not (mismatch := standard.mismatch(seen, expected)):
        return None
    call = spelled(run, number)
    if seen is None:
        does = f"prints {quoted(own.output)} but returns" if own.output.strip() else "returns"
        advice = "End it with `return`." + " Printing a value does not return it." * bool(own.output)
        message = f"`{call}` {does} nothing; expected {code(expected)}."
        return Finding(0, message, advice, "it returns nothing", stack=own.stack)
    if isinstance(expected, list | tuple) and not dataclasses.replace(standard, any_order=True).mismatch(
        seen, expected
    ):
        message = f"{mismatch.message} The items are right, but not their order."
        mismatch = dataclasses.replace(mismatch, message=message, gist="the order is wrong")
    message = f"What `{call}` returns{_path(mismatch)}{mismatch.message}"
    comparison = _compared(seen, expected, mismatch, call)
    return Finding(0, message, gist=mismatch.gist, stack=own.stack, comparison=comparison)


def _of_arguments(own: Returned, wanted: Returned, run: Calls, number: int, terms: _Terms) -> Finding | None:
    if own.arguments == wanted.arguments:
        return None
    before, after, expected = (decoded(each or run.cases[number]) for each in (None, own.arguments, wanted.arguments))
    call = spelled(run, number)
    if not isinstance(after, tuple) or len(after) != len(before):
        return Finding(0, f"`{call}` makes an argument far too large.", gist="it changes an argument", stack=own.stack)
    exact = Standard(terms.standard.tolerance)
    for position, (given, left, right) in enumerate(zip(before, after, expected, strict=True), 1):
        changes = exact.mismatch(right, given)
        standard = terms.standard if changes and terms.answer == "arguments" else exact
        if not (mismatch := standard.mismatch(left, right)):
            continue
        which = f"argument {position}" if len(before) > 1 else "its argument"
        if statement := run.statements[number]:
            which = f"`{statement.names[position - 1]}`"
        if not changes:
            message, advice = f"`{call}` changes {which} to {code(left)}.", "The caller still needs it: work on a copy."
            return Finding(0, message, advice, "it changes an argument", stack=own.stack)
        message = f"What `{call}` leaves in {which}{_path(mismatch)}{mismatch.message}"
        advice = "" if own.arguments else "Change it in place. Assigning to the parameter's name does not do that."
        return Finding(0, message, advice, "it leaves an argument wrong", stack=own.stack)
    return None


def _compared(seen: object, expected: object, mismatch: Mismatch, call: str) -> Comparison:
    steps = mismatch.steps if mismatch.at is None else (*mismatch.steps, mismatch.at)
    return Comparison(marked(seen, steps), marked(expected, steps), call, returned=True)


def _path(mismatch: Mismatch) -> str:
    return f", at `{''.join(f'[{brief(step, 30)}]' for step in mismatch.steps)}`" if mismatch.steps else ""


def _of_errors(own: Returned, error: Crash, run: Calls, call: str) -> Finding | None:
    should, gist = f"it should raise `{error.kind}`.", "it does not raise the right error"
    if other := raised(own):
        if error.kind in (other.kind, *other.bases):
            return None
        doubt = _stopped(own, f"`{call}`", run)
        if doubt and doubt.credit is None:
            return doubt
        message = f"`{call}` raises {quoted(f'{other.kind}: {other.message}', 160)}; {should}"
        return Finding(0, message, gist=gist, stack=other.stack)
    if own.ending != "done":
        return _stopped(own, f"`{call}`", run)
    comparison = Comparison(marked(own.result, ()), Marked(f"raise {error.kind}"), call, returned=True)
    advice = (
        f"Check the arguments first, and `raise {error.kind}(...)`. Printing or returning an error is not raising it."
    )
    message = f"`{call}` returns {code(own.result)}; {should}"
    return Finding(0, message, advice, gist, stack=own.stack, comparison=comparison)
