"""Check all that a program prints."""

import functools
import itertools
import os

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import unreached
from grader.compare.text import compare_line, largest_printed
from grader.compare.tolerance import DEFAULT, Tolerance
from grader.execution import Run
from grader.finding import Comparison, Finding, Marked, quoted

from .prompts import adds_only_prompts, noting_prompt

# In a longer line a column is of no use, since the page shows only the part around it.
_LONGEST_WITH_COLUMN = 300

_largest_printed = functools.lru_cache(maxsize=16)(largest_printed)


def same_output(*runs: Run, tolerance: Tolerance | None = None) -> Check:
    """Check that the output is the reference's, but for blank lines, spacing and numbers within tolerance."""
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run, tolerance or DEFAULT)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run, tolerance: Tolerance) -> Finding:
    seen, golden = evidence.seen(run), evidence.expected(run).stdout
    wanted = [line for line in golden.split("\n") if line.strip()]
    if not wanted:
        raise ValueError(f"the reference prints nothing on `{run.command}`")
    lines = ((number, line) for number, line in enumerate(seen.stdout.split("\n")) if line.strip())
    doubt = None
    for own, expected in itertools.zip_longest(lines, wanted, fillvalue=None):
        if own is None:
            message = f"The output ends before {quoted(expected or '')}."
            finding = unreached(message, seen, run, advice="", gist="the output ends early")
            return noting_prompt(finding, expected or "", seen)
        number, line = own
        if line == expected:
            continue
        difference = compare_line(line, expected or "", tolerance, beside=_largest_printed(golden))
        if difference is None or (difference.doubt and doubt):
            continue
        shown = side_by_side(line, expected or "", run.command)
        column = f", from column {len(shown.seen.before) + 1}" if len(line) < _LONGEST_WITH_COLUMN else ""
        message = f"Line {number + 1} of the output differs{column}."
        if not difference.doubt:
            if run.stdin and adds_only_prompts(seen.stdout, wanted, tolerance):
                gist = "it may only have printed its prompts, so a person will look"
                advice = "If that text is a prompt, a person will accept it. Give prompts to `input()`."
                return Finding(None, message, advice=advice, gist=gist, comparison=shown)
            return Finding(0, message, comparison=shown, stack=seen.printer_of(number))
        doubt = difference.doubt.finding(message).but(comparison=shown, stack=seen.printer_of(number))
    return doubt or Finding(1)


def side_by_side(seen: str, expected: str, command: str = "") -> Comparison:
    """Show two texts, marked at the first character in which they differ."""
    at = len(os.path.commonprefix([seen, expected]))  # noqa: RUF071 (these are not paths)
    return Comparison(Marked.of(seen, (at, at + 1)), Marked.of(expected, (at, at + 1)), command)
