"""The rules on what the base function prints, draws and warns of."""

import ast
import re

import numpy as np

from grader import (
    Check,
    Evidence,
    Finding,
    Observation,
    Place,
    Run,
    matlab_source,
    numbers_in,
    quoted,
    sources,
    stopped,
)

from .answers import COLUMNS, OUTPUTS, results_of_base

# How MATLAB and Octave show a variable whose line lacks its semicolon: its name, and lines of numbers.
DISPLAYED = re.compile(
    r"^(?P<name>\w+) =(?: (?P<whole_number>\d+)$|(?:[-+.\d\se:]|Columns?|through|and|NaN|Inf)*)", re.MULTILINE
)
# A whole number under such a name may be `lowndx`.
NAME_OF_AN_INDEX = re.compile("n?dx|ind|low|min|best|var|col", re.IGNORECASE)
WARNS_IN_MATLAB_TOO = re.compile("singular to machine precision|^Rank deficient")
HANDOUT_IS_STRICT = "The handout fails code that gives an error or a warning, so the marker may take off more."


def prints_only_results(run: Run) -> Check:
    """Check that each printed number is a result, a summary of the folds or a small count.

    Words are free, and so are the numbers that are typed among them.
    """

    def judge(evidence: Evidence) -> Finding:
        seen = evidence.seen(run)
        results = results_of_base(seen, run)
        if not results:
            credit = None if seen.stdout.strip() else 1
            return Finding(credit, "Not checked, since the base function gave no results.")
        allowed = _allowed_numbers(results)
        extra = [each for each in numbers_in(seen.stdout) if np.isfinite(each.value) and not each.could_be(allowed)]
        if finding := _missing_semicolon(evidence, run, [number.offset for number in extra]):
            return finding
        typed = _numbers_in_labels(evidence, run)
        for number in extra:
            if abs(number.value) not in typed:
                line = seen.stdout.split("\n")[seen.stdout.count("\n", 0, number.offset)]
                message = f"{number.value:g} is printed, in {quoted(line)}, but is none of the results."
                return Finding(0, message, advice="Take it out of what you print.", cause="extra output")
        return Finding(1)

    return Check(judge, (run,))


def _allowed_numbers(results: dict[str, np.ndarray]) -> np.ndarray:
    summaries = []
    for errors in (results["rmstrain"], results["rmstest"]):
        if errors.size > 1:
            summaries += [errors.mean(), np.median(errors), np.sqrt(np.mean(errors**2))]
            summaries += [errors.std(), errors.std(ddof=1), errors.var(), errors.var(ddof=1)]
    small_counts = np.arange(COLUMNS + 1)
    allowed = np.concatenate([*results.values(), summaries, small_counts])
    return np.asarray(allowed[np.isfinite(allowed)])


def _missing_semicolon(evidence: Evidence, run: Run, extra_offsets: list[int]) -> Finding | None:
    """Find a variable that is displayed though it is no result. The offsets are those of the numbers not allowed."""
    seen = evidence.seen(run)
    matlab = matlab_source(evidence.submission, run.entry)
    line_of = dict(matlab.unsuppressed()) if matlab else {}
    for shown in DISPLAYED.finditer(seen.stdout):
        name = shown["name"]
        if name in OUTPUTS or (name not in line_of and name != "ans"):
            continue
        is_a_count = shown["whole_number"] and not NAME_OF_AN_INDEX.search(name)
        if is_a_count or any(shown.start() < offset < shown.end() for offset in extra_offsets):
            return Finding(
                0,
                f"`{name}` is printed, but is none of the results.",
                advice="End its line with a semicolon.",
                cause="no semicolon",
                stack=(Place(seen.entry, line_of[name]),) if name in line_of else (),
            )
    return None


def _numbers_in_labels(evidence: Evidence, run: Run) -> set[float]:
    """Return the size of each number that is typed inside a quoted text of the student's code."""
    matlab = matlab_source(evidence.submission, run.entry)
    texts = matlab.texts() if matlab else []
    for source in sources(evidence.submission, run.entry):
        if source.tree:
            constants = [node.value for node in ast.walk(source.tree) if isinstance(node, ast.Constant)]
            texts += [constant for constant in constants if isinstance(constant, str)]
    without_escapes = [re.sub(r"\\[nrt]", " ", text) for text in texts]
    return {abs(number.value) for text in without_escapes for number in numbers_in(text)}


def at_most_one_figure(seen: Observation) -> Finding:
    """The handout allows one figure, or none."""
    if seen.figure_count <= 1:
        return Finding(1)
    return Finding(
        0,
        f"Your code draws {seen.figure_count} figures; the handout allows one.",
        advice="Keep the one that is in your report.",
        cause="figures",
        stack=seen.figures[-1].stack,
    )


def runs_cleanly(run: Run) -> Check:
    """Check that the code gives no error and no warning. What MATLAB may not give is left to a person."""

    def judge(evidence: Evidence) -> Finding:
        seen = evidence.seen(run)
        early = stopped(seen, run)
        if early is None:
            return _judge_warnings(evidence, run)
        # MATLAB's loops are far faster than Octave's, and it may find a function that was not found here.
        if early.status == "review" or seen.returned[0].ending in ("time", "wall", "missing"):
            return early.but(credit=None)
        return early.but(private=HANDOUT_IS_STRICT)

    return Check(judge, (run,))


def _judge_warnings(evidence: Evidence, run: Run) -> Finding:
    warnings = evidence.seen(run).warnings
    if not warnings:
        return Finding(1)
    matlab = matlab_source(evidence.submission, run.entry)
    lines_that_warn = {line for name, line in matlab.uses() if name == "warning"} if matlab else set()
    for warning in warnings:
        is_students_own = warning.stack and warning.stack[0].line in lines_that_warn
        if matlab is None or is_students_own or WARNS_IN_MATLAB_TOO.search(warning.message):
            message = f"Your code warns: {quoted(warning.message, 200)}."
            return Finding(0, message, private=HANDOUT_IS_STRICT, cause="warns", stack=warning.stack)
    return Finding(
        None,
        f"In Octave your code warns: {quoted(warnings[0].message, 200)}.",
        advice="MATLAB may differ, so a person will look.",
        stack=warnings[0].stack,
    )
