"""Judge one call: the error that it raises, the value that it returns, and what it leaves in its arguments."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.checks.crashes import explain_step, stopped
from grader.compare.findings import finding_for, finding_for_size, is_identical
from grader.compare.formatting import code, marked
from grader.compare.mismatch import Mismatch
from grader.compare.values import Standard
from grader.execution import Calls
from grader.finding import Cause, Comparison, Finding, Marked, quoted
from grader.observation import Crash, Observation, Returned, decoded

from .spelling import spelled
from .terms import Terms, raised

_LONGEST_REORDERED = 10_000


@dataclass(frozen=True)
class Call:
    """One of a run's calls, as the student's function and the reference answered it."""

    run: Calls
    number: int
    own: Returned
    reference: Sequence[Returned]
    """The reference's outcome for each of the run's calls."""
    inputs: Mapping[str, bytes]

    @property
    def wanted(self) -> Returned:
        return self.reference[self.number]

    @cached_property
    def text(self) -> str:
        """The call, as Python code."""
        return spelled(self.run, self.number)

    def mismatch(self, standard: Standard, seen: Any, expected: Any) -> Mismatch | None:
        """Compare two values that came of this call."""
        return standard.mismatch(
            seen, expected, given=self._given, other_answers=self._answers, origin=self.wanted.origin
        )

    def _answers(self) -> Iterator[Any]:
        return (each.result for each in self.reference)

    def _given(self) -> Iterator[Any]:
        yield from decoded(self.run.cases[self.number])
        yield from (data.read() for data in self.run.files[self.number])
        yield from self.inputs.values()


def judge_call(call: Call, terms: Terms) -> Finding | None:
    """Return what is wrong with a call, or None if it is right."""
    if error := raised(call.wanted):
        return _of_error(call, error)
    if call.own.ending != "done":
        return early_end(call.own, f"`{call.text}`", call.run)
    statement = call.run.statements[call.number]
    is_for_effect = statement is not None and statement.calls in terms.procedures
    finding = _of_result(call, terms.standard) if terms.answer == "result" and not is_for_effect else None
    if terms.same_arguments and (finding is None or finding.credit is None):
        finding = _of_arguments(call, terms) or finding
    return finding and finding.but(stack=call.own.stack)


def early_end(returned: Returned, who: str, run: Calls) -> Finding | None:
    """Return the finding for a call that did not return. `who` names it."""
    if returned.ending == "missing":
        return stopped(Observation(returned=(returned,)), run)
    early = explain_step(returned, who, run)
    return early and early.but(cause=Cause.STOPPED)


def _of_result(call: Call, standard: Standard) -> Finding | None:
    if is_identical(call.own.value, call.wanted.value):
        return None
    seen, expected = call.own.result, call.wanted.result
    mismatch = call.mismatch(standard, seen, expected)
    if mismatch is None:
        return None
    if seen is None:
        return _returned_nothing(call, expected)
    subject = f"What `{call.text}` returns"
    if unrecorded := finding_for_size(subject, seen, call.wanted.value):
        return unrecorded
    if _is_only_order(call, standard, mismatch, seen, expected):
        message = f"{mismatch.message} The items are right, but not their order."
        mismatch = dataclasses.replace(mismatch, message=message, gist="the order is wrong")
    return finding_for(mismatch, subject, seen, expected, command=call.text)


def _is_only_order(call: Call, standard: Standard, mismatch: Mismatch, seen: Any, expected: Any) -> bool:
    if mismatch.doubt or mismatch.tables or standard.up_to or not isinstance(expected, list | tuple):
        return False
    unordered = dataclasses.replace(standard, any_order=True)
    return len(expected) <= _LONGEST_REORDERED and not call.mismatch(unordered, seen, expected)


def _returned_nothing(call: Call, expected: Any) -> Finding:
    output = call.own.output
    does = f"prints {quoted(output)} but returns" if output.strip() else "returns"
    advice = "End it with `return`."
    if output:
        advice += " Printing a value does not return it."
    message = f"`{call.text}` {does} nothing; expected {code(expected)}."
    return Finding(0, message, advice=advice, gist="it returns nothing")


def _of_arguments(call: Call, terms: Terms) -> Finding | None:
    case = call.run.cases[call.number]
    own, wanted = call.own.arguments or case, call.wanted.arguments or case
    if own is wanted or is_identical(own, wanted):
        return None
    before, after, expected = decoded(case), decoded(own), decoded(wanted)
    if not isinstance(expected, tuple):
        raise ValueError(f"the reference's `{call.text}` makes its arguments too large to record")
    if not isinstance(after, tuple) or len(after) != len(before):
        too_large = Finding(0, f"`{call.text}` makes an argument far too large.", gist="it changes an argument")
        return finding_for_size(f"What `{call.text}` leaves in its arguments", after, wanted) or too_large
    arguments = enumerate(zip(before, after, expected, strict=True))
    findings = [finding for position, values in arguments if (finding := _of_argument(call, terms, position, *values))]
    return min(findings, key=lambda finding: finding.credit is None, default=None)


def _of_argument(call: Call, terms: Terms, position: int, given: Any, left: Any, expected: Any) -> Finding | None:
    in_order = Standard(terms.standard.tolerance, any_order=False)
    should_change = call.mismatch(in_order, expected, given) is not None
    mismatch = call.mismatch(
        terms.standard if should_change and terms.answer == "arguments" else in_order, left, expected
    )
    if mismatch is None:
        return None
    which = _argument_name(call, position)
    if not should_change:
        message = f"`{call.text}` changes {which} to {code(left)}."
        return Finding(0, message, advice="The caller still needs it: work on a copy.", gist="it changes an argument")
    finding = finding_for(mismatch, f"What `{call.text}` leaves in {which}", left, expected, command=call.text)
    finding = finding.but(comparison=None)  # The page would say that it was returned.
    if not call.own.arguments:
        advice = "Change it in place. Assigning to the parameter's name does not do that."
        return Finding(0, finding.message, advice=advice, gist="it leaves an argument wrong")
    return finding if mismatch.doubt else finding.but(gist="it leaves an argument wrong")


def _argument_name(call: Call, position: int) -> str:
    if statement := call.run.statements[call.number]:
        return f"`{statement.names[position]}`"
    return f"argument {position + 1}" if len(call.run.arguments[call.number]) > 1 else "its argument"


def _of_error(call: Call, error: Crash) -> Finding | None:
    """Judge a call on which the reference raises `error`."""
    own, other = call.own, raised(call.own)
    if other and error.kind in (other.kind, *other.bases):
        return None
    should, gist = f"it should raise `{error.kind}`.", "it does not raise the right error"
    if early := early_end(own, f"`{call.text}`", call.run):
        if other is None or early.credit is None:
            return early
        message = f"`{call.text}` raises {quoted(f'{other.kind}: {other.message}', 160)}; {should}"
        return Finding(0, message, gist=gist, stack=other.stack)
    return Finding(
        0,
        f"`{call.text}` returns {code(own.result)}; {should}",
        advice=f"Check the arguments first, and `raise {error.kind}(...)`. "
        "Printing or returning an error is not raising it.",
        gist=gist,
        stack=own.stack,
        comparison=Comparison(marked(own.result, ()), Marked(f"raise {error.kind}"), call.text, returned=True),
    )
