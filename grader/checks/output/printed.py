"""Check the answer that a program prints after a label."""

import itertools
import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import unreached
from grader.compare.doubts import Doubt
from grader.compare.numbers import equal
from grader.compare.printed_values import MAX_TEXT, Value, values_in
from grader.compare.text import compare_line, compare_tokens, is_other_version, largest_printed, skeleton, tokens_array
from grader.compare.tolerance import DEFAULT, Tolerance
from grader.execution import Run
from grader.finding import Comparison, Finding, Marked, quoted
from grader.observation import Stack

from .answers import PrintedAnswers
from .follow_through import follow_through, ignores_input
from .formula import Formula
from .later_lines import judge_later_lines
from .lines import lines_of
from .prompts import noting_prompt
from .qualifiers import qualifier
from .reading import Answer
from .same_output import side_by_side
from .wording import compare_wording, doubt_of_other_words

_MOST_STRAY_LINES = 50
_NAMING = re.compile(r"[^\W\d]{1,40}+(?![\w.]{0,20}\()")
"""A word, but not one that names a type, as in `np.float64(`."""


def printed(
    label: str,
    *runs: Run,
    follows: Callable[..., object] | None = None,
    tolerance: Tolerance | None = None,
    moot: Collection[Run] = (),
) -> Check:
    """Check that what follows `label` is, on every run, what the reference prints there.

    `follows` computes the answer from earlier ones, which its parameters name. An answer that follows by it from the
    student's own wrong values keeps its credit. On the `moot` runs the number makes no sense, so words such as "never"
    in its place are left to a person.
    """
    if not isinstance(label, str) or not any(character.isalnum() for character in label):
        raise TypeError("the first argument is the label to look for, such as 'Q4'")
    if follows and len(runs) < 2:
        raise ValueError("follow-through needs two runs or more, to tell a computed answer from a pasted one")
    within = tolerance or DEFAULT
    formula = Formula.of(follows) if follows else None

    def judge(evidence: Evidence) -> Finding:
        finding = worst_over_runs(runs, lambda run: _judge(evidence, run, label, within, is_moot=run in moot))
        return _reconsidered(finding, evidence, runs, label, formula, within) if finding.status == "fail" else finding

    return Check(
        judge, at_least_one(runs), label=label, tolerance=within, formula=formula, reports_hidden_failures=True
    )


def _reconsidered(
    finding: Finding, evidence: Evidence, runs: Sequence[Run], label: str, formula: Formula | None, tolerance: Tolerance
) -> Finding:
    """Look at a wrong answer on all runs together: it may follow from earlier answers, or ignore its input."""
    if formula:
        if followed := follow_through(evidence, runs, label, formula, tolerance):
            private = "" if followed.status == "pass" else "The answers on all runs decide this."
            return followed.but(comparison=finding.comparison, stack=finding.stack, private=private)
        if follow_through(evidence, [run for run in runs if not run.hidden], label, formula, tolerance):
            finding = finding.but(private=finding.private or "It follows from earlier answers on public runs only.")
    if not ignores_input(evidence, runs, label) or "nan" in finding.message:
        return finding
    advice = "The answer is the same for every input. Compute it from the data that the run is given"
    if len({evidence.seen(run).stdout for run in runs}) == 1:
        advice += ", such as a file named by the argument `sys.argv[1]`"
    return finding.but(advice=f"{advice}.")


def _judge(evidence: Evidence, run: Run, label: str, tolerance: Tolerance, is_moot: bool) -> Finding:
    own, golden = evidence.sheets(run)
    wanted, answer = _vetted(golden.answers.get(label), label, run), own.answers.get(label)
    if answer is None or not answer.text.strip():
        advice = f"Print `{label}:` and then the answer."
        if _stands_in_other_words(own, wanted, tolerance):
            message = f"{label} was not printed, but its value stands among other words, so a person will look."
            return Finding(None, message, advice=advice, gist="it is printed without its label, so a person will look")
        finding = unreached(f"{label} was not printed.", evidence.seen(run), run, advice, gist="it is not printed")
        finding = noting_prompt(finding, f"{label.removesuffix(':')}:", evidence.seen(run))
        return finding.but(comparison=Comparison(Marked(""), Marked.of(wanted.said), run.command))
    if answer.contradicted:
        message = f"{label} is printed more than once, with different answers."
        finding = Finding(0, message, advice="Print one answer.", gist="it is printed with different answers")
    elif is_moot and _declines(answer.value):
        gist = "it says that there is no such number, so a person will look"
        finding = Finding(None, f"{label}: {quoted(answer.text)} says that there is no such number.", gist=gist)
    elif wanted.value:
        finding = _of_numbers(label, answer, wanted, wanted.value, tolerance)
    else:
        finding = _of_words(label, answer, wanted, tolerance)
    # What the reference draws by chance, no student need match.
    if finding.status == "pass" and not evidence.expected(run).used_random:
        finding = judge_later_lines(label, answer, wanted, tolerance) or finding
    shown = finding.comparison or Comparison(Marked.of(answer.said or answer.text), Marked.of(wanted.said))
    stack = evidence.seen(run).printer_of(own.line_of_answer(answer))
    return finding.but(
        comparison=Comparison(shown.seen, shown.expected, run.command), stack=_from_label(evidence, run, stack, label)
    )


def _stands_in_other_words(own: PrintedAnswers, wanted: Answer, tolerance: Tolerance) -> bool:
    """Tell whether the right number ends a sentence that belongs to no label, as in "The average is 3.5"."""
    if wanted.value is None or wanted.value.shape:
        return False
    lines = (line for _, text in own.extra for line in text.split("\n"))
    for line in itertools.islice(lines, _MOST_STRAY_LINES):
        for value in values_in(line, thousands=True)[-1:]:
            tokens = tokens_array(value.tokens(line), value.array.shape)
            if value.in_words and compare_tokens(tokens, wanted.tokens(wanted.value), tolerance) is None:
                return True
    return False


def _vetted(wanted: Answer | None, label: str, run: Run) -> Answer:
    """Return the reference's answer, or raise `ValueError` if there is none or only a part of one."""
    where = f"after {label!r} on `{run.command}`"
    if wanted is None or not wanted.said:
        raise ValueError(f"the reference prints no answer {where}")
    is_cut = len(wanted.text) == MAX_TEXT and (wanted.value is None or wanted.span[1] > 0.9 * MAX_TEXT)
    if is_cut or (wanted.value and wanted.value.abbreviated):
        raise ValueError(
            f"the reference prints too much {where} for all of it to be compared. Print an array of at most "
            f"1,000 entries and {MAX_TEXT:,} characters, or check a function's result with `returns`"
        )
    return wanted


def _declines(value: Value | None) -> bool:
    """Tell whether an answer gives no number. In "never, since the slope is above 0" the 0 is only the reason."""
    return value is None or bool(np.isinf(value.array).any()) or (value.in_words and value.is_whole)


def _from_label(evidence: Evidence, run: Run, stack: Stack, label: str) -> Stack:
    """Start the stack at the line that names the label, which says more than a helper that prints every answer."""
    if len(stack) <= 2:
        return stack
    files = evidence.submission.beside(evidence.submission.locate(run.entry))
    for depth, place in enumerate(stack):
        line = files.get(place.file, b"").split(b"\n", place.line)[place.line - 1 : place.line]
        if line and label.lower().encode() in line[0].lower():
            return stack[depth:]
    return stack


def _of_numbers(label: str, answer: Answer, wanted: Answer, expected: Value, tolerance: Tolerance) -> Finding:
    if answer.value is None:
        return Finding(0, f"{label}: {quoted(answer.text)} holds no number.", gist="it is not a number")
    if answer.value.abbreviated:
        message = f"{label} is printed with `...` in place of some entries, so a person will check it."
        return Finding(None, message, advice="Leave numpy's print options as they are.")
    tokens = wanted.tokens(expected)
    difference = None if answer.said == wanted.said else compare_tokens(answer.tokens(answer.value), tokens, tolerance)
    if difference:
        others = (*answer.rivals, *answer.later)
        is_unclear = any(not compare_tokens(answer.tokens(other), tokens, tolerance) for other in others)
    else:
        is_unclear = bool(answer.rivals) and not wanted.rest_of_line
    if is_unclear:
        return Finding(
            None,
            f"{label} is followed by several values, so a person will decide which is the answer.",
            advice="Print the answer alone.",
            comparison=Comparison(Marked.of(answer.text), Marked.of(wanted.said)),
        )
    if difference is None:
        if is_other_version(f"{label}: {answer.said}", f"{label}: {wanted.said}"):
            return Doubt.VERSION.finding(f"{label}: you printed {quoted(answer.said)}; expected {quoted(wanted.said)}.")
        return _of_grouping(label, answer.value, expected) or _of_surroundings(label, answer, wanted, tolerance)
    shown = Comparison(_marked(answer, answer.value, difference.index), _marked(wanted, expected, difference.index))
    if _has_named_parts_in_other_order(answer, expected, tolerance):
        message = f"{label} has the right numbers in another order, so a person will check their names."
        return Finding(None, message, comparison=shown)
    if doubt := difference.doubt or (_is_percentage_of(answer, expected, tolerance) and Doubt.NOTATION):
        return doubt.finding(label + difference.message).but(comparison=shown)
    return Finding(0, label + difference.message, gist=difference.gist, comparison=shown)


def _of_grouping(label: str, value: Value, expected: Value) -> Finding | None:
    """Judge right numbers that are grouped otherwise, as [[1], [2, 3]] is beside [[1, 2], [3]]."""
    if not (value.ragged or expected.ragged) or value.grouping == expected.grouping:
        return None
    message = f"{label} has the right numbers, but they are grouped otherwise"
    if value.ragged and expected.ragged and len(value.ragged) == len(expected.ragged):
        return Finding(0, f"{message}.", gist="its numbers are wrongly grouped")
    return Finding(None, f"{message}, so a person will look.")


def _of_surroundings(label: str, answer: Answer, wanted: Answer, tolerance: Tolerance) -> Finding:
    """Judge what stands beside a right value, which may change its meaning or be a part of the answer."""
    shown = Comparison(Marked.of(answer.text.strip()), Marked.of(f"{wanted.said} {wanted.rest_of_line}".strip()))
    if wanted.rest_of_line and compare_line(answer.rest_of_line, wanted.rest_of_line, tolerance):
        message = f"{label} begins as expected, but not all that should follow does, so a person will look."
        return Finding(None, message, comparison=shown)
    words, wanted_words = (qualifier(each.text, each.value) if each.value else "" for each in (answer, wanted))
    if words and not wanted_words and words.lower() not in wanted.rest_of_line.lower():
        message = f"{label} has the right value, but {quoted(words)} may change it, so a person will look."
        return Finding(None, message, advice="Print the answer alone.", comparison=shown)
    return Finding(1)


def _has_named_parts_in_other_order(answer: Answer, expected: Value, tolerance: Tolerance) -> bool:
    """Tell whether the answer may be right by its words, as `b = 3, w = [1, 2]` is for `[1, 2] 3`."""
    value = answer.value
    if not (value and value.ragged and expected.ragged and _NAMING.search(answer.said)):
        return False
    return value.grouping != expected.grouping and equal(np.sort(value.array), np.sort(expected.array), tolerance)


def _is_percentage_of(answer: Answer, expected: Value, tolerance: Tolerance) -> bool:
    """Tell whether the answer is the expected share with a per cent sign, as 87.5% is 0.875."""
    if answer.value is None or not answer.text[answer.span[1] :].lstrip(" ").startswith("%"):
        return False
    return equal(answer.value.array / 100, expected.array, tolerance)


def _marked(answer: Answer, value: Value, index: int | None) -> Marked:
    """Show an answer with one entry of its value marked."""
    if index is None:
        return Marked.of(answer.said)
    start, end = value.entries[index]
    return Marked.of(answer.said, (start - answer.span[0], end - answer.span[0]))


def _of_words(label: str, answer: Answer, wanted: Answer, tolerance: Tolerance) -> Finding:
    """Compare a sign, a line or the lines of a table. Any numbers in them are compared as numbers."""
    own_lines, lines = (lines_of(text.strip("'\".")) or [""] for text in (answer.meant, wanted.said))
    beside = largest_printed(wanted.said)
    doubt = None
    for number, (own, line) in enumerate(itertools.zip_longest(own_lines, lines, fillvalue="")):
        difference = compare_wording(own, line, tolerance, beside)
        if difference is None:
            continue
        said, expected = (quoted(own), quoted(line)) if len(lines) > 1 else (quoted(answer.said), quoted(wanted.said))
        if answer.mirrored:
            said = f"{quoted(answer.text)}, which means {quoted(answer.meant)}"
        message = f"{label}: you printed {said}; expected {expected}."
        shown = side_by_side(answer.meant, wanted.said)
        if wanted.sure_lines and number >= wanted.sure_lines and skeleton(own) != skeleton(line):
            gist = "a later line differs, so a person will look"
            message += " A person will decide whether that line is a part of the answer."
            return Finding(None, message, gist=gist, comparison=shown)
        reason = difference.doubt
        if not reason and len(lines) == len(own_lines) == 1:
            reason = doubt_of_other_words(own, line, tolerance)
        if not reason:
            return Finding(0, message, comparison=shown)
        doubt = doubt or reason.finding(message)
    return doubt or Finding(1)
