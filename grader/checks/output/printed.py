"""Check the answer that a program prints after a label."""

import os
from collections.abc import Callable, Collection

import numpy as np

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import unreached
from grader.compare.numbers import Tolerance, compare
from grader.compare.printed_values import Value
from grader.execution import Run
from grader.finding import Comparison, Finding, Marked, quoted
from grader.observation import Stack

from .answers import Answer
from .follow_through import follow_through, ignores_input
from .formula import Formula


def printed(
    label: str,
    *runs: Run,
    follows: Callable[..., object] | None = None,
    tolerance: Tolerance | None = None,
    moot: Collection[Run] = (),
) -> Check:
    """What follows `label` must be, on every run, what the reference prints there.

    `follows` computes the answer from earlier ones, which its parameters name. An answer that follows by it from the
    student's own wrong values keeps its credit. On the `moot` runs the number makes no sense, so words such as "never"
    in its place are left to a person.
    """
    if not isinstance(label, str) or not any(character.isalnum() for character in label):
        raise TypeError("the first argument is the label to look for, such as 'Q4'")
    if follows and len(runs) < 2:
        raise ValueError("follow-through needs two runs or more, to tell a computed answer from a pasted one")
    within, formula = tolerance or Tolerance(), Formula.of(follows) if follows else None

    def judge(evidence: Evidence) -> Finding:
        finding = worst_over_runs(runs, lambda run: _judge(evidence, run, label, within, run in moot))
        if finding.status != "fail":
            return finding
        if formula and (followed := follow_through(evidence, runs, label, formula, within)):
            private = "" if followed.status == "pass" else "The answers on all runs decide this."
            return followed.but(comparison=finding.comparison, stack=finding.stack, private=private)
        if formula and follow_through(evidence, [run for run in runs if not run.hidden], label, formula, within):
            finding = finding.but(private=finding.private or "It follows from earlier answers on public runs only.")
        if ignores_input(evidence, runs, label) and "nan" not in finding.message:
            advice = "The answer is the same for every input. Compute it from the data that the run is given"
            reads_input = len({evidence.seen(run).stdout for run in runs}) > 1
            where = "" if reads_input else ", such as a file named by the argument `sys.argv[1]`"
            return finding.but(advice=f"{advice}{where}.")
        return finding

    return Check(
        judge, at_least_one(runs), label=label, tolerance=within, formula=formula, reports_hidden_failures=True
    )


def _judge(evidence: Evidence, run: Run, label: str, tolerance: Tolerance, moot: bool) -> Finding:
    sheet, golden = evidence.sheets(run)
    wanted, answer = golden.answers.get(label), sheet.answers.get(label)
    if wanted is None or not wanted.said:
        raise ValueError(f"the reference prints no answer after {label!r} on `{run.command}`")
    if answer is None or not answer.text.strip():
        advice = f"Print `{label}:` and then the answer."
        finding = unreached(f"{label} was not printed.", evidence.seen(run), run, advice, "it is not printed")
        return finding.but(comparison=Comparison(Marked(""), Marked.of(wanted.said), run.command))
    if answer.contradicted:
        message = f"{label} is printed more than once, with different answers."
        finding = Finding(0, message, "Print one answer.", "it is printed with different answers")
    elif moot and _declines(answer.value):
        gist = "it says that there is no such number, so a person will look"
        finding = Finding(None, f"{label}: {quoted(answer.text)} says that there is no such number.", gist=gist)
    elif wanted.value:
        finding = _numbers(label, answer, wanted, wanted.value, tolerance)
    else:
        finding = _words(label, answer, wanted.said)
    shown = finding.comparison or Comparison(Marked.of(answer.said or answer.text), Marked.of(wanted.said))
    stack = evidence.seen(run).printer_of(sheet.line_of(answer.offset + answer.span[0]))
    return finding.but(
        comparison=Comparison(shown.seen, shown.expected, run.command), stack=_own(evidence, run, stack, label)
    )


def _declines(value: Value | None) -> bool:
    """A whole number among words is only part of the reason, as in "never, since the slope is above 0"."""
    return value is None or bool(np.isinf(value.array).any() or (value.in_words and not value.array % 1))


def _own(evidence: Evidence, run: Run, stack: Stack, label: str) -> Stack:
    """Where a helper prints every answer, the line worth showing is the one that names this label."""
    if len(stack) > 2:
        files = evidence.submission.beside(evidence.submission.locate(run.entry))
        for depth, place in enumerate(stack):
            line = files.get(place.file, b"").split(b"\n", place.line)[place.line - 1 : place.line]
            if line and label.lower().encode() in line[0].lower():
                return stack[depth:]
    return stack


def _numbers(label: str, answer: Answer, wanted: Answer, expected: Value, tolerance: Tolerance) -> Finding:
    if answer.value is None:
        return Finding(0, f"{label}: {quoted(answer.text)} holds no number.", gist="it is not a number")
    if answer.value.abbreviated:
        message = f"{label} is printed with `...` in place of some entries, so a person will check it."
        return Finding(None, message, "Leave numpy's print options as they are.")
    difference = compare(answer.value.array, expected.array, tolerance)
    others = (*answer.rivals, *answer.later) if difference else ()
    if any(not compare(each.array, expected.array, tolerance) for each in others) or (answer.rivals and not difference):
        message = f"{label} is followed by several values, so a person will decide which is the answer."
        return Finding(
            None,
            message,
            "Print the answer alone.",
            comparison=Comparison(Marked.of(answer.text), Marked.of(wanted.said)),
        )
    if difference is None:
        return Finding(1)
    comparison = Comparison(
        _marked(answer, answer.value, difference.index), _marked(wanted, expected, difference.index)
    )
    return Finding(0, label + difference.message, gist=difference.gist, comparison=comparison)


def _marked(answer: Answer, value: Value, index: int | None) -> Marked:
    if index is None:
        return Marked.of(answer.said)
    start, end = value.entries[index]
    return Marked.of(answer.said, (start - answer.span[0], end - answer.span[0]))


def _words(label: str, answer: Answer, wanted: str) -> Finding:
    if answer.meant.strip("'\".").split() == wanted.strip("'\".").split():
        return Finding(1)
    said = f"{quoted(answer.text)}, which means {quoted(answer.meant)}" if answer.mirrored else quoted(answer.said)
    message = f"{label}: you printed {said}; expected {quoted(wanted)}."
    return Finding(0, message, comparison=side_by_side(answer.meant, wanted))


def side_by_side(seen: str, expected: str) -> Comparison:
    """Two texts, marked at the first character in which they differ."""
    at = len(os.path.commonprefix([seen, expected]))  # noqa: RUF071 (these are not paths)
    return Comparison(Marked.of(seen, (at, at + 1)), Marked.of(expected, (at, at + 1)))
