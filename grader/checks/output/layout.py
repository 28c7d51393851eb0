"""Check the form of a program's output."""

import itertools
import re

import numpy as np

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import unreached
from grader.compare.numbers import Tolerance, compare
from grader.compare.printed_values import NUMBER, to_number
from grader.execution import Run
from grader.finding import Comparison, Finding, quoted

from .answers import PrintedAnswers
from .printed import side_by_side

_NUMBER = re.compile(NUMBER)


def layout(*runs: Run) -> Check:
    """Each answer has its label, once, in the reference's order, and nothing else is printed.

    Values are not its business, nor is an answer that is missing altogether: that already costs its question.
    """
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _layout(evidence, run)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _layout(evidence: Evidence, run: Run) -> Finding:
    (sheet, golden), seen = evidence.sheets(run), evidence.seen(run)
    gist = "the output is not laid out as asked"
    if sheet.unlabelled:
        label = sheet.unlabelled[0]
        answer = sheet.answers[label]
        stack = seen.printer_of(sheet.line_of(answer.offset + answer.span[0]))
        message = f"The answer to {label} is printed without its label."
        return Finding(0, message, f"Print `{label}:` before it.", gist, "unlabelled", stack)
    if extra := _first_extra(sheet, golden):
        offset, text = extra
        message = f"{quoted(text)} is printed, but is no part of an answer."
        stack = seen.printer_of(line := sheet.line_of(offset))
        if any(line == sheet.line_of(each.offset + each.span[0]) for each in sheet.answers.values()):
            return Finding(0, message, "Print the answer bare.", gist, "wordy answer", stack)
        return Finding(0, message, "Remove debugging output.", gist, "extra output", stack)
    if seen.ending == "output":
        return Finding(0, "Your program printed far more than the answers.", gist=gist, stack=seen.stopped_at)
    if repeated := [label for label in sheet.repeated if label not in golden.repeated]:
        return Finding(0, f"The label {repeated[0]} is printed more than once.", "Print each once.", gist, "repeated")
    for label, following in itertools.pairwise(label for label in sheet.order if label in golden.order):
        if golden.order.index(label) > golden.order.index(following):
            return Finding(0, f"{label} is printed before {following}.", "Keep the questions' order.", gist, "order")
    return Finding(1)


def _first_extra(sheet: PrintedAnswers, golden: PrintedAnswers) -> tuple[int, str] | None:
    """What the reference prints between its answers, students may print too."""
    allowed = {_skeleton(line) for _, text in golden.extra for line in text.split("\n")}
    for offset, text in sheet.extra:
        for line in re.finditer(r"\S[^\n]*", text):
            if _skeleton(line[0]) not in allowed:
                return offset + line.start(), line[0]
    return None


def _skeleton(line: str) -> str:
    return "".join(_NUMBER.sub("0", line[:1000]).lower().split())


def same_output(*runs: Run, tolerance: Tolerance | None = None) -> Check:
    """All that is printed equals the reference's output, but for blank lines, spacing and numbers within tolerance."""
    within = tolerance or Tolerance()
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _same(evidence, run, within)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _same(evidence: Evidence, run: Run, tolerance: Tolerance) -> Finding:
    seen = evidence.seen(run)
    wanted = [line for line in evidence.expected(run).stdout.split("\n") if line.strip()]
    if not wanted:
        raise ValueError(f"the reference prints nothing on `{run.command}`")
    lines = ((number, line) for number, line in enumerate(seen.stdout.split("\n")) if line.strip())
    for own, expected in itertools.zip_longest(lines, wanted, fillvalue=None):
        if own is None:
            return unreached(
                f"The output ends before {quoted(expected or '')}.", seen, run, "", "the output ends early"
            )
        number, line = own
        if expected is None or not _same_line(line, expected, tolerance):
            marked = side_by_side(line, expected or "")
            return Finding(
                0,
                f"Line {number + 1} of the output differs, from column {len(marked.seen.before) + 1}."
                if len(line) < 300
                else f"Line {number + 1} of the output differs.",
                comparison=Comparison(marked.seen, marked.expected, run.command),
                stack=seen.printer_of(number),
            )
    return Finding(1)


def _same_line(line: str, expected: str, tolerance: Tolerance) -> bool:
    line, expected = (re.sub(r"\bnp\.[a-z]+[0-9]*\(([^()]*)\)", r"\1", text) for text in (line, expected))
    if [part.split() for part in _NUMBER.split(line)] != [part.split() for part in _NUMBER.split(expected)]:
        return False
    for own, wanted in zip(_NUMBER.findall(line), _NUMBER.findall(expected), strict=True):
        seen, target = np.array(to_number(own)), np.array(to_number(wanted))
        if seen != target if wanted.lstrip("+-").isdigit() else compare(seen, target, tolerance):
            return False
    return True
