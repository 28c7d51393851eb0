"""What the base function prints, draws and warns of."""

import ast
import re

import numpy as np

from grader import Finding, Observation, Run, numbers_in, stopped
from grader.checks import Evidence
from grader.execution.languages import language_of
from grader.execution.languages.matlab import source as matlab
from grader.finding import quoted
from grader.observation import Place
from grader.source.files import sources

from .answers import COLUMNS, OUTPUTS, returned_by_base

# How MATLAB and Octave show a variable whose line lacks its semicolon: its name, and lines of numbers.
_DISPLAYED = re.compile(r"(?m)^(\w+) =(?: (\d+)$|(?:[-+.\d\se:]|Columns?|through|and|NaN|Inf)*)")
_AN_INDEX = re.compile(r"(?i)n?dx|ind|low|min|best|var|col")
_IN_MATLAB_TOO = re.compile(r"singular to machine precision|^Rank deficient")


def _matlab_code(evidence: Evidence, run: Run) -> str:
    """Empty for work in Python."""
    path = evidence.submission.locate(run.entry)
    return matlab.text_of(evidence.submission.files[path]) if language_of(path).name == "MATLAB" else ""


def _numbers_in_labels(evidence: Evidence, run: Run) -> set[float]:
    trees = [source.tree for source in sources(evidence.submission, run.entry) if source.tree]
    constants = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    texts = [*matlab.texts(_matlab_code(evidence, run)), *(each for each in constants if isinstance(each, str))]
    return {abs(number.value) for text in texts for number in numbers_in(re.sub(r"\\[nrt]", " ", text))}


def only_results(evidence: Evidence, run: Run) -> Finding:
    """Words are free, with the numbers typed among them. Any other is a result, a summary of folds or a small count."""
    seen = evidence.seen(run)
    if not (values := returned_by_base(seen, run)):
        return Finding(None if seen.stdout.strip() else 1, "Not checked, since the base function gave no results.")
    folds = [values[name] for name in OUTPUTS[2:] if values[name].size > 1]
    summaries = [summary for each in folds for summary in _summaries(each)]
    allowed = np.concatenate([*values.values(), summaries, np.arange(COLUMNS + 1)])
    allowed = allowed[np.isfinite(allowed)]
    extra = [each for each in numbers_in(seen.stdout) if np.isfinite(each.value) and not each.could_be(allowed)]
    lines = dict(matlab.unsuppressed(_matlab_code(evidence, run)))
    for shown in _DISPLAYED.finditer(seen.stdout):
        name, count = shown.groups()
        if name in OUTPUTS or (name not in lines and name != "ans"):
            continue
        if (count and not _AN_INDEX.search(name)) or any(shown.start() < each.offset < shown.end() for each in extra):
            message, advice = f"`{name}` is printed, but is none of the results.", "End its line with a semicolon."
            stack = (Place(seen.entry, lines[name]),) if name in lines else ()
            return Finding(0, message, advice, cause="no semicolon", stack=stack)
    labels = _numbers_in_labels(evidence, run)
    if number := next((each for each in extra if abs(each.value) not in labels), None):
        line = seen.stdout.split("\n")[seen.stdout.count("\n", 0, number.offset)]
        message = f"{number.value:g} is printed, in {quoted(line)}, but is none of the results."
        return Finding(0, message, "Take it out of what you print.", cause="extra output")
    return Finding(1)


def _summaries(errors: np.ndarray) -> list[float]:
    spreads = [errors.std(ddof=ddof) ** power for ddof in (0, 1) for power in (1, 2)]
    return [errors.mean(), float(np.median(errors)), np.mean(errors**2) ** 0.5, *spreads]


def one_figure(seen: Observation) -> Finding:
    if seen.figure_count < 2:
        return Finding(1)
    message = f"Your code draws {seen.figure_count} figures; the handout allows one."
    return Finding(0, message, "Keep the one that is in your report.", cause="figures", stack=seen.figures[-1].stack)


def runs_cleanly(evidence: Evidence, run: Run) -> Finding:
    seen = evidence.seen(run)
    strict = "The handout fails code that gives an error or a warning, so the marker may take off more."
    if early := stopped(seen, run):
        slow = seen.returned[0].ending in ("time", "wall", "missing")  # MATLAB's loops are far faster than Octave's.
        return early.but(credit=None) if slow or early.credit is None else early.but(advice=strict)
    if not seen.warnings:
        return Finding(1)
    code = _matlab_code(evidence, run)
    own = {line for name, line in matlab.uses(code) if name == "warning"}
    for each in seen.warnings:
        if not code or _IN_MATLAB_TOO.search(each.message) or (each.stack and each.stack[0].line in own):
            return Finding(0, f"Your code warns: {quoted(each.message, 200)}.", strict, cause="warns", stack=each.stack)
    first = seen.warnings[0]
    advice = "MATLAB may differ, so a person will look."
    return Finding(None, f"In Octave your code warns: {quoted(first.message, 200)}.", advice, stack=first.stack)
