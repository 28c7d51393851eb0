"""Explain a run that was stopped at a limit."""

from grader.execution import Limits
from grader.execution.languages.wording import at_line
from grader.finding import Finding
from grader.observation import Stack


def explain_limit(who: str, ending: str, stack: Stack, limits: Limits) -> Finding | None:
    """Return the finding for the limit that `ending` names, or None if it names none."""
    explanations = {
        "time": ("ran out of time", "Look for a loop whose condition never becomes false."),
        "wall": ("ran out of time by the clock", "It was sleeping, or waiting for something."),
        "memory": (f"ran out of memory ({limits.memory:,} MB)", "Look for a list or array that grows far too large."),
        "output": (f"printed more than the limit on output ({limits.output:,} kB)", "Look for a print in a loop."),
        "disk": (f"wrote more than {limits.disk} MB or {limits.files:,} files to disk", "Write only what is asked."),
        "threads": (f"started more than {limits.threads} threads", "Use fewer."),
    }
    if ending not in explanations:
        return None
    what, advice = explanations[ending]
    return Finding(0, f"{who} {what}{at_line(stack)}.", advice=advice, gist=f"your code {what}", stack=stack)
