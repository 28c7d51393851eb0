"""Say what went wrong in a test."""

import builtins

from grader.checks.crashes.endings import explain_step
from grader.execution.languages.wording import at_line
from grader.execution.runs.suite import Suite
from grader.finding import Finding, quoted
from grader.observation import Returned

_LONGEST_VALUES = 400


def explain_test(step: Returned, who: str, run: Suite) -> Finding:
    """Return the finding for a test that did not pass, with its line, the values and the student's line."""
    test = step.test
    assert test
    if test.state == "skipped":
        return Finding(0, f"{who} was skipped.")
    where = f" at {quoted(test.source, 120)}" if test.source else ""
    if stopped := explain_step(step, "your code", run):
        return stopped.but(message=f"{who} fails{where}: {stopped.message}")
    if test.is_doomed:
        return Finding(0, f"{who} fails{where}. {test.message}")
    if test.part is not None and not test.message:
        return Finding(0, f"{who} gives {test.part:.0%} of its credit.", stack=step.stack)
    first, *rest = test.message.split("\n")
    values = quoted(" | ".join([first, *(line.strip() for line in rest)]), _LONGEST_VALUES)
    return Finding(0, f"{who} fails{where}: {values}.", stack=step.stack)


def hidden_gist(step: Returned, run: Suite) -> Finding:
    """Return what may be said of a hidden test: the student's line and the built-in class of an error, if one arose."""
    stopped = explain_step(step, "Your code", run)
    if not stopped:
        return Finding(0)
    what = stopped.gist
    if step.ending == "crash" and step.crash and stopped.credit is not None:
        kind = next((name for name in step.crash.bases if isinstance(vars(builtins).get(name), type)), "an error")
        what = f"your code stopped with {kind if kind == 'an error' else f'`{kind}`'}"
    # The name of a file is text that the student's code could make up.
    stack = tuple(place for place in stopped.stack if _is_own_file(place.file, run))[:1]
    return Finding(stopped.credit, f"In one, {what}{at_line(stack)}.", stack=stack, library=stopped.library)


def _is_own_file(name: str, run: Suite) -> bool:
    number = name.removeprefix("cell ")
    return (number.isdecimal() and len(number) < 4) or f"/{run.entry}".endswith(f"/{name}")
