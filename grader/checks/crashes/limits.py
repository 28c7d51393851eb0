"""Explain a run that was stopped at a limit."""

from grader.execution import Limits
from grader.execution.languages.wording import at_line
from grader.finding import Finding
from grader.observation import Stack, TimeOut

# Runs are timed by looking at them now and then, so nothing can be said of a shorter time.
_SHORTEST_KNOWN = 0.2
_ON_HIDDEN_INPUT = "It may be too slow for a large input, or never end for an unusual one. Check what ends each loop."


def explain_limit(who: str, ending: str, stack: Stack, limits: Limits, time_out: TimeOut | None) -> Finding | None:
    """Return the finding for the limit that `ending` names, or None if it names none."""
    if ending in ("time", "wall"):
        return _explain_time_out(who, stack, time_out, by_the_clock=ending == "wall")
    explanations = {
        "memory": (f"ran out of memory ({limits.memory:,} MB)", "Look for a list or array that grows far too large."),
        "output": (f"printed more than the limit on output ({limits.output:,} kB)", "Look for a print in a loop."),
        "disk": (f"wrote more than {limits.disk} MB or {limits.files:,} files to disk", "Write only what is asked."),
        "threads": (f"started more than {limits.threads} threads", "Use fewer."),
    }
    if ending not in explanations:
        return None
    what, advice = explanations[ending]
    message = f"{who} {what}{at_line(stack)}."
    return Finding(0, message, advice=advice, gist=f"your code {what}", gist_advice=advice, stack=stack)


def _explain_time_out(who: str, stack: Stack, time_out: TimeOut | None, by_the_clock: bool) -> Finding:
    """Give the line, the limit and what the reference needs. Speak of an endless loop only if one is proved."""
    what = "ran out of time by the clock" if by_the_clock else "ran out of time"
    message = f"{who} {what}{at_line(stack)}."
    if time_out and time_out.endless_loop:
        message += f" The loop that starts at line {time_out.endless_loop.line} is endless."
        advice = "Nothing in it changes its condition, or leaves it."
    elif by_the_clock:
        advice = "It was sleeping, or waiting for something."
    else:
        if time_out:
            message += f" {_the_limit(time_out)}"
        advice = "It may be too slow, or it may never end. Try it on a smaller input, and look for repeated work."
    return Finding(0, message, advice=advice, gist=f"your code {what}", gist_advice=_ON_HIDDEN_INPUT, stack=stack)


def _the_limit(time_out: TimeOut) -> str:
    sentence = f"The limit is {_seconds(time_out.limit)}"
    if time_out.call_limit:
        sentence += f" ({_seconds(time_out.call_limit)} for one call of a graded function)"
    if time_out.reference is None:
        return f"{sentence}."
    # A short time differs from run to run, and the same work should get the same message.
    short = max(time_out.limit / 10, _SHORTEST_KNOWN)
    if time_out.reference <= short:
        return f"{sentence}, and the reference solution takes less than {_seconds(short)}."
    return f"{sentence}, and the reference solution takes about {float(f'{time_out.reference:.1g}'):g} s."


def _seconds(amount: float) -> str:
    return f"{round(amount, 2):g} s"
