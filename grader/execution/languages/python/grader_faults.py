"""Recognise errors that right code meets only because it is being graded."""

import difflib
import re

from grader.observation import Crash
from grader.sandbox.default_libraries import DEFAULT_LIBRARIES

_COMMON = (*DEFAULT_LIBRARIES.values(), "matplotlib.pyplot", "math", "random", "collections", "itertools", "statistics")
_REFUSED = {
    "network": "There is no network while work is graded",
    "processes": "A program cannot start other processes while it is graded",
    "files": "A program can use only its own folder while it is graded",
    "machine": "A program cannot look up the machine's details while it is graded",
    "moves": "The grader's machine does not let a program move a file from one folder to another",
    "shell": "Shell commands are not run while work is graded, and this line may need what one would have made",
    "system": "The grader's sandbox refused what this line asks of the system",
}


def explain_refusal(kind: str) -> str:
    """Say what the sandbox refused."""
    return f"{_REFUSED.get(kind, _REFUSED['system'])}, so a person will look at it."


def _library_meant(crash: Crash) -> str:
    """Return the common library whose name is nearly that of the module which was not found, if there is one."""
    missing = re.fullmatch(r"No module named '([\w.]{1,40})'", crash.message)
    if not missing or missing[1] in _COMMON:
        return ""
    return next(iter(difflib.get_close_matches(missing[1].lower(), _COMMON, n=1, cutoff=0.8)), "")


def grader_fault(crash: Crash) -> str | None:
    """Say what the grader lacks or refuses, if that may be the cause of the error."""
    person = "so a person will look at it."
    if crash.refused:
        return explain_refusal(crash.refused)
    if meant := _library_meant(crash):  # It may still be a library of its own, as `scapy` is.
        return f"Check the spelling: did you mean `{meant}`? If not, the grader lacks that library, {person}"
    if crash.kind in ("ModuleNotFoundError", "ImportError"):
        return f"The grader does not have what this line imports, {person} Remove the import if nothing uses it."
    if crash.kind in ("URLError", "ConnectionError"):
        return explain_refusal("network")
    python = re.match(r"3\.1[01]\b", crash.versions.get("Python", ""))  # The run's, which may not be the grader's own.
    if crash.kind == "SyntaxError" and "f-string" in crash.message and python:
        return f"Python 3.12 may accept this f-string, but the grader has {python[0]}, {person}"
    return None
