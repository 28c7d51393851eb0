"""Explain an error that stopped Python code."""

import builtins

from grader.execution.languages.wording import at_line, with_version
from grader.finding import Finding, quoted
from grader.observation import Crash, Stack

from .grader_faults import grader_fault
from .library_changes import changed_library, is_python_2

ADVICE = {
    "NameError": "The name does not exist at that point: check its spelling and case, and that it is set first.",
    "UnboundLocalError": "The variable is read before any line of the function has set it.",
    "SyntaxError": "Python could not read this code, so none of it ran. Look at that line and the one before it.",
    "IndentationError": "Python could not read this code, so none of it ran. Line up the indentation there.",
    "TabError": "The file mixes tabs and spaces. Indent with spaces only.",
    "EOFError": "Nobody can type an answer to `input()` while work is graded.",
    "FileNotFoundError": (
        "Your folders are not here. If the command names the file, open `sys.argv[1]`; if not, use its bare name."
    ),
    "IndexError": "An index is past the end. Check lengths, and that counting starts at 0.",
    "KeyError": "There is no such key or column. Check its spelling and case.",
    "TypeError": "A value has the wrong type, or a call has the wrong arguments. Check what goes into that line.",
    "ValueError": "A value has the wrong form. Print the shapes or values that go into that line.",
    "AttributeError": "That object has no such attribute. Check the spelling, and the object's type.",
    "ZeroDivisionError": "The divisor is 0 there.",
    "NotImplementedError": "This part is not written yet. Put your code in place of that line.",
    "RecursionError": "A function calls itself without end.",
    "LinAlgError": "The matrix is not square, or has no inverse. Check the order of the product.",
    "PermissionError": "While it is graded, a program can use only its own folder, and no network or other program.",
}
_BUILT_IN_ERRORS = {
    name for name, each in vars(builtins).items() if isinstance(each, type) and issubclass(each, Exception)
} - {"Exception"}


def explain_error(who: str, crash: Crash, stack: Stack) -> Finding:
    """Return the finding for an error. One that a library's version or the grader may have caused goes to a person."""
    error = f"{crash.kind}: {crash.message}".removesuffix(": ")
    message = f"{who} stopped{at_line(stack)} with {quoted(error, 240)}."
    if is_python_2(crash):
        advice = "That is Python 2, but the grader runs Python 3, so a person will look."
        return Finding(None, message, advice=advice, gist="your code is written for Python 2", stack=stack)
    if name := changed_library(crash):
        library = with_version(name, crash.versions)
        advice = f"This may have worked with an older {name}, but the grader has {library}, so a person will look."
        gist = f"your code needs an older {name}"
        return Finding(None, message, advice=advice, gist=gist, stack=stack, library=library)
    if crash.version_in_doubt:
        library = with_version(crash.library, crash.versions)
        advice = f"Check the spelling. It may also work with another version than {library}, so a person will look."
        gist = "your code may need another version of a library"
        return Finding(None, message, advice=advice, gist=gist, stack=stack, library=library)
    if reason := grader_fault(crash):
        return Finding(None, message, advice=reason, gist="your code needs what the grader lacks", stack=stack)
    kind = _built_in_class(crash)
    return Finding(
        0,
        message,
        advice=ADVICE.get(crash.kind, "Run it yourself and read the last lines of the traceback."),
        gist=f"your code stopped with `{kind}`" if kind else "your code stopped with an error",
        gist_advice=ADVICE.get(kind, "Think which inputs could make that line fail, and try them."),
        stack=stack,
    )


def _built_in_class(crash: Crash) -> str:
    """Return the nearest of Python's own classes that the error has. Any other name may spell out a hidden input."""
    return next((name for name in (crash.kind, *crash.bases) if name in _BUILT_IN_ERRORS), "")
