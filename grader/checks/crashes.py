"""Say how a run ended early, what that means, and whether it is the student's doing."""

import math
import re
import signal
import sys
from collections.abc import Iterator, Mapping

from grader.execution import Calls, Limits, Module, Notebook, Run
from grader.finding import Finding, quoted
from grader.observation import Cell, Crash, Observation, Stack, Step

from .library_changes import changed_library

_ADVICE = {
    "NameError": "The name does not exist at that point: check its spelling and case, and that it is set first.",
    "UnboundLocalError": "The variable is read before any line of the function has set it.",
    "SyntaxError": "Python could not read this code, so none of it ran. Look at that line and the one before it.",
    "IndentationError": "Python could not read this code, so none of it ran. Line up the indentation there.",
    "TabError": "The file mixes tabs and spaces. Indent with spaces only.",
    "EOFError": "Nobody can type an answer to `input()` while work is graded.",
    "FileNotFoundError": "Your folders are not here. Use a file's bare name, or the one given in `sys.argv`.",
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
_MATLAB_TOO = {
    r"out of bound": "An index is below 1, or past the array's size.",
    r"nonconformant arguments|dimensions? mismatch|must have the same size": "Print the `size` of each array there.",
    r"undefined.* as a variable$": _ADVICE["NameError"],
    r"max_recursion_depth": _ADVICE["RecursionError"],
    r"^(?:value on the right hand side|element number \d+ undefined in return list)": "Set each of its outputs.",
}
_DRIFTS = {
    "chained assignment": ("chained assignment{} changes nothing", "Assign in one step: `frame.loc[rows, name] = x`."),
    "split frame": ("split of a frame{} gives arrays", "Split the rows' positions, and use `frame.iloc`."),
}
_OTHER_PROCESSES = re.compile(r"(?:multiprocessing|subprocess|concurrent\.futures\.process)\b")


def explain_exit(seen: Observation, run: Run) -> Finding | None:
    """The finding for any answer that a run never reached, or None if the run came to its normal end."""
    if seen.finished:
        return None
    if finding := _explained("Your program", seen.ending, seen.crash, seen.stopped_at, run.limits):
        return finding
    how = f"exited with status {seen.status}" if seen.status > 0 else f"was ended by {_signal_name(-seen.status)}"
    said = f" Its last message was {quoted(seen.stderr.splitlines()[-1], 160)}." if seen.stderr.strip() else ""
    return Finding(0, f"Your program {how}.{said}", f"Try `{run.command}` yourself.", "your program stopped early")


def troubles(seen: Observation, run: Run) -> Iterator[Finding]:
    """Each cell that stopped, or for a script how it ended early."""
    if isinstance(run, Notebook):
        ended = [cell for cell in seen.cells if cell.ending != "done"]
        for cell in ended:
            follows = cell is not ended[0] and cell.crash and cell.crash.kind == "NameError"
            advice = f"Cell {ended[0].number} stopped before it, which may be why."
            yield explain_cell(cell, run).but(advice=advice) if follows else explain_cell(cell, run)
    elif early := explain_exit(seen, run):
        yield early


def explain_step(step: Step, who: str, run: Run) -> Finding | None:
    """The same for one cell or one call."""
    if step.ending == "done":
        return None
    stack = step.crash.stack if step.crash else ()
    ended = Finding(0, f"{who} tried to end Python{_at(stack)}.", "Remove any `exit()`.", "your code ended Python")
    return _explained(who, step.ending, step.crash, stack, run.limits) or ended.but(stack=stack)


def stopped(seen: Observation, run: Run) -> Finding | None:
    """The finding for the first of a batch of calls that returned nothing."""
    assert isinstance(run, Calls)
    for returned in seen.returned:
        if returned.ending == "missing":
            what = f"{'class' if any(run.statements) and run.function[0].isupper() else 'function'} `{run.function}`"
            advice = "Check its name, and that its definition runs."
            return Finding(0, f"There is no {what}.", advice, f"there is no {what}", "missing function")
        if early := explain_step(returned, f"`{run.function}`", run):
            return early.but(cause="stopped")
    return None


def explain_cell(cell: Cell, run: Notebook) -> Finding:
    finding = explain_step(cell, f"Cell {cell.number}", run) or Finding(1)
    if cell.crash and cell.crash.kind == "FileNotFoundError":
        finding = finding.but(credit=None, advice="The grader does not have that file, so a person will look.")
    return finding.but(message=finding.message.replace(f" of `cell {cell.number}`", "", 1))


def doubt(seen: Observation, run: Run, section: str) -> Finding | None:
    """Something up to the end of a section that is not the student's fault, and may have spoiled later values."""
    last = max((cell.number for cell in seen.cells_in(section)), default=math.inf)
    if isinstance(run, Notebook):
        for cell in seen.cells:
            if cell.number <= last and (finding := explain_cell(cell, run)).credit is None:
                return finding
    if isinstance(run, Module) and (loading := explain_exit(seen, run)) and loading.credit is None:
        return loading
    early = {f"cell {cell.number}" for cell in seen.cells if cell.number <= last}  # Their functions may run later.
    for drift in seen.drifts:
        if drift.cell <= last or any(place.file in early for place in drift.stack):
            library, (what, advice) = _versioned("pandas", drift.versions), _DRIFTS[drift.kind]
            message = f"The {what.format(_at(drift.stack))} in {library}, unlike before 3.0, so a person will look."
            return Finding(None, message, advice, stack=drift.stack, library=library)
    return None


def _explained(who: str, ending: str, crash: Crash | None, stack: Stack, limits: Limits) -> Finding | None:
    if ending == "crash" and crash and "Octave" in crash.versions:
        return _in_octave(f"{who} stopped{_at(stack)} with {quoted(crash.message, 240)}.", crash)
    if ending == "crash" and crash:
        message = f"{who} stopped{_at(stack)} with {quoted(f'{crash.kind}: {crash.message}'.removesuffix(': '), 240)}."
        if name := changed_library(crash):
            library = _versioned(name, crash.versions)
            advice = f"This may have worked with an older {name}, but the grader has {library}, so a person will look."
            return Finding(None, message, advice, f"your code needs an older {name}", stack=stack, library=library)
        if reason := _not_their_fault(crash):
            return Finding(None, message, reason, "your code needs what the grader lacks", stack=stack)
        advice = _ADVICE.get(crash.kind, "Run it yourself and read the last lines of the traceback.")
        return Finding(0, message, advice, "your code stopped with an error", stack=stack)
    gist, advice = {
        "time": ("ran out of time", "Look for a loop whose condition never becomes false."),
        "wall": ("ran out of time by the clock", "It was sleeping, or waiting for something."),
        "memory": (f"ran out of memory ({limits.memory:,} MB)", "Look for a list or array that grows far too large."),
        "output": (f"printed more than the limit on output ({limits.output:,} kB)", "Look for a print in a loop."),
        "disk": (f"wrote more than {limits.disk} MB or {limits.files:,} files to disk", "Write only what is asked."),
        "threads": (f"started more than {limits.threads} threads", "Use fewer."),
    }.get(ending, ("", ""))
    return Finding(0, f"{who} {gist}{_at(stack)}.", advice, f"your code {gist}", stack=stack) if gist else None


def _in_octave(message: str, crash: Crash) -> Finding:
    """Only an error that MATLAB surely raises too is the student's."""
    advice = next((advice for pattern, advice in _MATLAB_TOO.items() if re.search(pattern, crash.message)), None)
    if advice and not crash.raised_in:
        return Finding(0, message, advice, "your code stopped with an error", stack=crash.stack)
    advice = f"That is in {_versioned('Octave', crash.versions)}, and MATLAB may differ, so a person will look."
    gist = "your code stopped with an error that MATLAB may not give, so a person will look"
    return Finding(None, message, advice, gist, stack=crash.stack)


def _at(stack: Stack) -> str:
    return f" at line {stack[0].line} of `{stack[0].file}`" if stack else ""


def _versioned(library: str, versions: Mapping[str, str]) -> str:
    version = re.match(r"[0-9.]{0,12}", versions.get(library, ""))
    return f"{library} {version[0] if version else ''}".strip()


def unreached(what: str, seen: Observation, run: Run, advice: str, gist: str) -> Finding:
    """The finding for something that a run did not produce: blame the early end, if there was one."""
    if early := explain_exit(seen, run):
        return early.but(message=f"{what} {early.message}", cause="stopped")
    return Finding(0, what, advice, gist)


def _not_their_fault(crash: Crash) -> str | None:
    person = "so a person will look at it."
    if crash.kind in ("ModuleNotFoundError", "ImportError"):
        return f"The grader does not have what this line imports, {person} Remove the import if nothing uses it."
    if crash.kind in ("URLError", "ConnectionError"):
        return f"There is no network while work is graded, {person}"
    if crash.kind == "SyntaxError" and "f-string" in crash.message and sys.version_info < (3, 12):
        return f"Python 3.12 may accept this f-string, but the grader has 3.11, {person}"
    if crash.kind in ("PermissionError", "OSError") and _OTHER_PROCESSES.match(crash.raised_in):
        return f"A program cannot start other processes while it is graded, {person}"
    if crash.kind == "PermissionError" and re.search("'/(?:proc|sys)/", crash.message):  # As libraries do.
        return f"A program cannot look up the machine's details while it is graded, {person}"
    return None


def _signal_name(number: int) -> str:
    return next((each.name for each in signal.Signals if each == number), f"signal {number}")
