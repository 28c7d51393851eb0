"""Give the finding for a run, a cell or a call that did not come to its normal end."""

import signal
from collections.abc import Iterator

from grader.execution import Calls, Limits, Run
from grader.execution.languages import language_of_error
from grader.execution.languages.python.grader_faults import explain_refusal
from grader.execution.languages.wording import at_line
from grader.finding import Cause, Finding, quoted
from grader.observation import Cell, Crash, Observation, Refused, Stack, Step, TimeOut

from .limits import explain_limit


def explain_exit(seen: Observation, run: Run) -> Finding | None:
    """Return the finding for any answer that a run never reached, or None if the run came to its normal end."""
    if seen.finished:
        return None
    return _explain_exit("Your program", seen, run)


def _explain_exit(who: str, seen: Observation, run: Run) -> Finding:
    if finding := _explain_ending(who, seen.ending, seen.crash, seen.stopped_at, run.limits, seen.time_out):
        return finding
    if seen.status < 0:
        return _explain_signal(who, f"was ended by {_signal_name(-seen.status)}")
    if seen.refusals:
        return _explain_caught_refusal(seen.refusals[-1])
    message = f"{who} exited with status {seen.status}{at_line(seen.exited_at)}."
    if seen.stderr.strip():
        message += f" Its last message was {quoted(seen.stderr.splitlines()[-1], 160)}."
    advice = f"Try `{run.command}` yourself."
    return Finding(0, message, advice=advice, gist="your program stopped early", stack=seen.exited_at)


def explain_step(step: Step, who: str, run: Run) -> Finding | None:
    """Return the finding for one cell or one call, which `who` names, or None if it came to its normal end."""
    if step.ending == "done":
        return None
    if step.ending == "not run":
        gist = "your code was not run, since too much else had ended Python, so a person will look"
        return Finding(None, f"{who} was not run, since too much else had ended Python. A person will look.", gist=gist)
    stack = step.stopped_at
    if finding := _explain_ending(who, step.ending, step.crash, stack, run.limits, step.time_out):
        return finding
    if step.ending == "signal":
        return _explain_signal(who, "crashed the interpreter")
    message = f"{who} tried to end Python{at_line(stack)}."
    advice = "Remove any `exit()`."
    return Finding(0, message, advice=advice, gist="your code ended Python", gist_advice=advice, stack=stack)


def explain_cell(cell: Cell, run: Run) -> Finding:
    """Return the finding for one cell of a notebook: a pass if it ran to its end."""
    finding = explain_step(cell, f"Cell {cell.number}", run) or Finding(1)
    if cell.crash and cell.crash.kind == "FileNotFoundError":
        finding = finding.but(credit=None, advice="The grader does not have that file, so a person will look.")
    return finding.but(message=finding.message.replace(f" of `cell {cell.number}`", "", 1))


def troubles(seen: Observation, run: Run) -> Iterator[Finding]:
    """Yield a finding for each cell that stopped, or for each script that ended early."""
    if seen.scripts:
        yield from (_explain_exit(quoted(each.entry), each, run) for each in seen.scripts if not each.finished)
        return
    if not run.has_cells:
        if early := explain_exit(seen, run):
            yield early
        return
    ended = [cell for cell in seen.cells if cell.ending != "done"]
    for cell in ended:
        finding = explain_cell(cell, run)
        if cell is not ended[0] and cell.crash and cell.crash.kind == "NameError":
            finding = finding.but(advice=f"Cell {ended[0].number} stopped before it, which may be why.")
        yield finding


def stopped(seen: Observation, run: Run) -> Finding | None:
    """Return the finding for the first of a run's calls that is missing or did not end, or None."""
    assert isinstance(run, Calls)
    for returned in seen.returned:
        if returned.ending == "missing":
            return _missing_function(run)
        if early := explain_step(returned, f"`{run.function}`", run):
            return early.but(cause=Cause.STOPPED)
    return None


def unreached(what: str, seen: Observation, run: Run, advice: str, gist: str) -> Finding:
    """Return the finding for something that a run did not produce. It blames the early end, if there was one."""
    if early := explain_exit(seen, run):
        if seen.scripts:  # Which of them was meant to give the answer is not known.
            names = " and ".join(quoted(each.entry) for each in seen.scripts if not each.finished)
            early = early.but(message=f"{names} stopped early, which may be why.", advice=advice, stack=())
        return early.but(message=f"{what} {early.message}", cause=Cause.STOPPED)
    if seen.refusals:
        refusal = _explain_caught_refusal(seen.refusals[-1])
        return refusal.but(message=f"{what} {refusal.message}", cause=Cause.STOPPED)
    return Finding(0, what, advice=advice, gist=gist)


def _explain_caught_refusal(refusal: Refused) -> Finding:
    """Return the finding for code that gave up on an error which it would not have met at home."""
    message = f"Your program was refused something{at_line(refusal.stack)}."
    advice = explain_refusal(refusal.kind)
    return Finding(None, message, advice=advice, gist="your code needs what the grader lacks", stack=refusal.stack)


def _explain_signal(who: str, what: str) -> Finding:
    advice = "The usual cause is a function that calls itself without end, once the limit on recursion is raised."
    return Finding(0, f"{who} {what}.", advice=advice, gist="your code crashed the interpreter", gist_advice=advice)


def _missing_function(run: Calls) -> Finding:
    kind = "class" if any(run.statements) and run.function[0].isupper() else "function"
    return Finding(
        0,
        f"There is no {kind} `{run.function}`.",
        advice="Check its name, and that its definition runs.",
        gist=f"there is no {kind} `{run.function}`",
        cause=Cause.MISSING_FUNCTION,
    )


def _explain_ending(
    who: str, ending: str, crash: Crash | None, stack: Stack, limits: Limits, time_out: TimeOut | None
) -> Finding | None:
    if ending != "crash" or not crash:
        return explain_limit(who, ending, stack, limits, time_out)
    return language_of_error(crash).explain(who, crash, stack)


def _signal_name(number: int) -> str:
    return next((each.name for each in signal.Signals if each == number), f"signal {number}")
