"""Tell the errors that MATLAB would raise too from those that may be Octave's own."""

import re

from grader.execution.languages.wording import at_line, with_version
from grader.finding import Finding, quoted
from grader.observation import Crash, Stack

_IN_MATLAB_TOO = {
    r"out of bound": "An index is below 1, or past the array's size.",
    r"nonconformant arguments|dimensions? mismatch|must have the same size": "Print the `size` of each array there.",
    r"undefined.* as a variable$": (
        "The name does not exist at that point: check its spelling and case, and that it is set first."
    ),
    r"max_recursion_depth": "A function calls itself without end.",
    r"^(?:value on the right hand side|element number \d+ undefined in return list)": "Set each of its outputs.",
}
# The grader's own readers say this, and only if no file has that name in any case or folder.
_NO_SUCH_FILE = re.compile(r"Unable to find or open '")


def explain_error(who: str, crash: Crash, stack: Stack) -> Finding:
    """Return the finding for an error. Only one that MATLAB surely raises too is the student's."""
    message = f"{who} stopped{at_line(stack)} with {quoted(crash.message, 240)}."
    if _NO_SUCH_FILE.match(crash.message):
        rename = "Read the data file under the name that the handout gives it."
        return Finding(0, message, advice=rename, gist="your code opens a file that is not there", stack=crash.stack)
    advice = next((advice for pattern, advice in _IN_MATLAB_TOO.items() if re.search(pattern, crash.message)), None)
    if advice and not crash.raised_in:
        gist = "your code stopped with an error"
        return Finding(0, message, advice=advice, gist=gist, gist_advice=advice, stack=crash.stack)
    return Finding(
        None,
        message,
        advice=f"That is in {with_version('Octave', crash.versions)}, and MATLAB may differ, so a person will look.",
        gist="your code stopped with an error that MATLAB may not give, so a person will look",
        stack=crash.stack,
    )
