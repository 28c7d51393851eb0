"""Check the form of a program's output."""

import itertools
import re

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.compare.text import skeleton
from grader.execution import Run
from grader.finding import Finding, quoted
from grader.observation import Stack

from .answers import PrintedAnswers


def layout(*runs: Run) -> Check:
    """Check that each answer has its label, once, in the reference's order, and that nothing else is printed.

    Values are not its business, nor is an answer that is missing altogether: that already costs its question.
    """
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run) -> Finding:
    own, golden = evidence.sheets(run)
    seen = evidence.seen(run)
    if own.unlabelled:
        label = own.unlabelled[0]
        stack = seen.printer_of(own.line_of_answer(own.answers[label]))
        message = f"The answer to {label} is printed without its label."
        return _fault(message, advice=f"Print `{label}:` before it.", cause="unlabelled", stack=stack)
    if extra := _first_extra(own, golden):
        offset, text = extra
        line = own.line_of(offset)
        message = f"{quoted(text)} is printed, but is no part of an answer."
        if line in map(own.line_of_answer, own.answers.values()):
            return _fault(message, advice="Print the answer bare.", cause="wordy answer", stack=seen.printer_of(line))
        return _fault(message, advice="Remove debugging output.", cause="extra output", stack=seen.printer_of(line))
    if seen.ending == "output":
        return _fault("Your program printed far more than the answers.", stack=seen.stopped_at)
    if repeated := [label for label in own.repeated if label not in golden.repeated]:
        message = f"The label {repeated[0]} is printed more than once."
        return _fault(message, advice="Print each once.", cause="repeated")
    for label, following in itertools.pairwise(label for label in own.order if label in golden.order):
        if golden.order.index(label) > golden.order.index(following):
            return _fault(f"{label} is printed before {following}.", advice="Keep the questions' order.", cause="order")
    return Finding(1)


def _fault(message: str, *, advice: str = "", cause: str = "", stack: Stack = ()) -> Finding:
    return Finding(0, message, advice=advice, gist="the output is not laid out as asked", cause=cause, stack=stack)


def _first_extra(own: PrintedAnswers, golden: PrintedAnswers) -> tuple[int, str] | None:
    """Return the first line outside the answers, with its offset. What the reference prints there is allowed."""
    allowed = {skeleton(line) for _, text in golden.extra for line in text.split("\n")}
    for offset, text in own.extra:
        for line in re.finditer(r"\S[^\n]*", text):
            if skeleton(line[0]) not in allowed:
                return offset + line.start(), line[0]
    return None
