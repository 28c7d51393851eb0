"""Recognise errors that right code meets only because it is being graded."""

import re

from grader.observation import Crash

_OTHER_PROCESSES = re.compile(r"(?:multiprocessing|subprocess|concurrent\.futures\.process)\b")


def grader_fault(crash: Crash) -> str | None:
    """Say what the grader lacks or forbids, if that may be the cause of the error."""
    person = "so a person will look at it."
    if crash.kind in ("ModuleNotFoundError", "ImportError"):
        return f"The grader does not have what this line imports, {person} Remove the import if nothing uses it."
    if crash.kind in ("URLError", "ConnectionError"):
        return f"There is no network while work is graded, {person}"
    python = re.match(r"3\.1[01]\b", crash.versions.get("Python", ""))  # The run's, which may not be the grader's own.
    if crash.kind == "SyntaxError" and "f-string" in crash.message and python:
        return f"Python 3.12 may accept this f-string, but the grader has {python[0]}, {person}"
    if crash.kind in ("PermissionError", "OSError") and _OTHER_PROCESSES.match(crash.raised_in):
        return f"A program cannot start other processes while it is graded, {person}"
    if crash.kind == "PermissionError" and re.search("'/(?:proc|sys)/", crash.message):  # As libraries do.
        return f"A program cannot look up the machine's details while it is graded, {person}"
    return None
