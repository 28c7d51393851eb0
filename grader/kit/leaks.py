"""Search a kit's files for copies of what is private."""

import contextlib
from collections.abc import Iterator, Mapping

from grader.execution.runs.suite import Suite
from grader.grading.goldens import golden_folder
from grader.intake import FileAmbiguous
from grader.intake.submission import EVERY
from grader.refusal import Refusal
from grader.rubric import Assignment
from grader.rubric.assignment import files_in
from grader.source.cells import read_cells
from grader.source.files import is_notebook

from .manifest import GOLDENS
from .work import fits_entry

# Shorter lines, and fewer in a row, are alike by chance.
_TELLING = 20
_IN_A_ROW = 3
_UNTELLING = ("import ", "from ")


def refuse_leaks(assignment: Assignment, shipped: Mapping[str, bytes], files: Mapping[str, bytes]) -> None:
    """Refuse a kit in which a file holds a private file, or a few lines of private code.

    `shipped` is the part of the assignment's folder that is public, and `files` are the kit's.
    """
    # Starters share lines with the solution, and may hold a helper whole. What they earn is tried by running them.
    starters = {name: data for name, data in assignment.starter.files.items() if _is_to_be_filled(assignment, name)}
    given = {line for name, data in starters.items() for line in _lines(name, data)}
    texts = {name: (_squeezed(data), _passages(_lines(name, data), given)) for name, data in files.items()}
    tests = {data for run in assignment.runs if isinstance(run, Suite) for data in run.files.values()}
    for what, secret, is_code in _secrets(assignment, shipped):
        whole, passages = _squeezed(secret), _passages(_lines(what, secret), given)
        if is_code and secret in starters.values():
            continue
        for name, (text, own) in texts.items():
            if is_code and name in starters:
                continue
            if not is_code and name == GOLDENS:  # A hidden run may happen to do as a public one does.
                continue
            if secret in tests and files[name] in tests and whole not in text:  # They often share their set-up.
                continue
            is_public_data = files[name] in assignment.inputs.values()  # A hidden input may be some of its rows.
            copied = whole == text if is_public_data else whole in text
            if (copied and len(whole) >= 2 * _TELLING) or (is_code and own & passages):
                raise Refusal(f"The kit's {name} holds {what}, or part of it. Take that out, and release again.")


def _secrets(assignment: Assignment, shipped: Mapping[str, bytes]) -> Iterator[tuple[str, bytes, bool]]:
    """Yield each private file's description, its content, and whether it is code, of which a few lines are too many."""
    public = {data for name, data in assignment.inputs.items() if assignment.solution.files.get(name) == data}
    public |= {data.read() for run in assignment.runs if not run.hidden for data in run.all_data}
    found = [
        (f"reference/{assignment.name}/{name}", data, name.startswith("solution/") or name.endswith(".py"))
        for name, data in files_in(assignment.folder).items()
        if name not in shipped and name != "requirements.txt"
    ]
    hidden = (data for run in assignment.runs if run.hidden for data in run.all_data)
    found += [(f"the hidden input {data.name}", data.read(), False) for data in hidden]
    goldens = files_in(golden_folder(assignment) / "hidden").items()
    found += [(f"the hidden golden {name}", data, False) for name, data in goldens]
    return (each for each in found if each[1] not in public)


def _is_to_be_filled(assignment: Assignment, name: str) -> bool:
    named = (wanted for wanted in assignment.files if not wanted.startswith(EVERY))
    return name in assignment.solution.files or any(fits_entry(name, wanted) for wanted in named)


def _squeezed(data: bytes) -> bytes:
    return b"".join(data.split())


def _lines(name: str, data: bytes) -> list[str]:
    """Return the lines that are long enough to tell where they come from."""
    text = data.decode(errors="replace")
    if is_notebook(name):
        with contextlib.suppress(FileAmbiguous):
            text = "\n".join(cell.source for cell in read_cells(name, data))
    lines = (line.strip(" \t#%>") for line in text.splitlines())
    return [line for line in lines if len(line) >= _TELLING and not line.startswith(_UNTELLING)]


def _passages(lines: list[str], given: set[str]) -> set[tuple[str, ...]]:
    """Return each few lines in a row, without those that students are given."""
    lines = [line for line in lines if line not in given]
    return {tuple(lines[start : start + _IN_A_ROW]) for start in range(len(lines) - _IN_A_ROW + 1)}
