"""Explain an error that stopped MATLAB code in Octave."""

import re

from grader.finding import Finding, quoted
from grader.observation import Crash, Stack

from .python_errors import ADVICE
from .wording import at_line, with_version

_MATLAB_TOO = {
    r"out of bound": "An index is below 1, or past the array's size.",
    r"nonconformant arguments|dimensions? mismatch|must have the same size": "Print the `size` of each array there.",
    r"undefined.* as a variable$": ADVICE["NameError"],
    r"max_recursion_depth": ADVICE["RecursionError"],
    r"^(?:value on the right hand side|element number \d+ undefined in return list)": "Set each of its outputs.",
}


def explain_octave_error(who: str, crash: Crash, stack: Stack) -> Finding:
    """Return the finding for an error. Only one that MATLAB surely raises too is the student's."""
    message = f"{who} stopped{at_line(stack)} with {quoted(crash.message, 240)}."
    for pattern, advice in _MATLAB_TOO.items():
        if re.search(pattern, crash.message) and not crash.raised_in:
            return Finding(0, message, advice=advice, gist="your code stopped with an error", stack=crash.stack)
    advice = f"That is in {with_version('Octave', crash.versions)}, and MATLAB may differ, so a person will look."
    gist = "your code stopped with an error that MATLAB may not give, so a person will look"
    return Finding(None, message, advice=advice, gist=gist, stack=crash.stack)
