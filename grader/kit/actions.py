"""Report a self-check to GitHub Actions: a job summary, and annotations on the student's lines."""

import contextlib
import os
import posixpath
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from grader.grading import GradedWork
from grader.observation import Place
from grader.source.files import cells_of, is_notebook

from .outcome import Outcome, Verdict

MAX_SUMMARY = 2**20
_MAX_ANNOTATIONS = 9  # A step shows ten of a kind, and the runner adds one of its own for the exit status.
_WORDS = {"pass": "✅ Pass", "fail": "❌ Fix", "undecided": "❓ Unsure", "error": "⚠️ Error", "unchecked": "⏳ Later"}


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


@contextlib.contextmanager
def commands_stopped() -> Iterator[None]:
    """Keep whatever is printed within the block from acting as a workflow command."""
    if not in_actions():
        yield
        return
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


def report(outcome: Outcome, work: GradedWork, folder: Path) -> None:
    """Print the annotations and append the job summary. `folder` is where the work's files lie."""
    for level, states in (("error", ("fail", "error")), ("warning", ("undecided",))):
        for verdict in [each for each in outcome.faults if each.state in states][:_MAX_ANNOTATIONS]:
            print(_annotation(level, verdict, work, folder))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("ab") as file:
            summary = _summary(outcome).encode()
            room = max(MAX_SUMMARY - file.tell(), 0)
            file.write(summary[: summary.rfind(b"\n", 0, room) + 1])


def _summary(outcome: Outcome) -> str:
    lines = [f"## {_plain(outcome.title)}", "", f"**{outcome.tally}** {outcome.caveat}", ""]
    lines += [f"{_plain(text)}\n" for text in (*(stop.text for stop in outcome.stops), *outcome.notes)]
    lines += ["| Question | Result | Why |", "|---|---|---|"]
    lines += [f"| {_plain(each.heading)} | {_WORDS[each.state]} | {_plain(each.text)} |" for each in outcome.verdicts]
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    """Escape text for Markdown. What stands in backticks is shown as code."""
    escaped = re.sub(r"[!-/:-@\[-_{-~]", lambda match: f"&#{ord(match[0])};", text)
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped).replace("`", "&#96;")


def _annotation(level: str, verdict: Verdict, work: GradedWork, folder: Path) -> str:
    properties = {"title": verdict.heading}
    if verdict.place and (found := _line_in_file(verdict.place, work)):
        name, line = found
        path = folder.resolve() / name
        workspace = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
        if path.is_file() and path.is_relative_to(workspace):
            properties = {"file": path.relative_to(workspace).as_posix(), "line": str(line), **properties}
    listed = ",".join(f"{name}={_escaped(value, '%:,')}" for name, value in properties.items())
    return f"::{level} {listed}::{_escaped(verdict.text, '%')}"


def _escaped(text: str, special: str) -> str:
    return "".join(f"%{ord(each):02X}" if each in special + "\r\n" else each for each in text)


def _line_in_file(place: Place, work: GradedWork) -> tuple[str, int] | None:
    """Find the submission's file, and the line in it, that a place in a run stands for."""
    for run in work.public:
        entry = work.submission.locate(run.entry)
        name = posixpath.join(posixpath.dirname(entry), place.file)
        if name in work.submission.files:
            return name, place.line
        if is_notebook(entry):
            for cell in cells_of(work.submission, run.entry):
                if place.file == f"cell {cell.number}":
                    return entry, _line_in_notebook(work.submission.files[entry], cell.number, place.line)
    return None


def _line_in_notebook(notebook: bytes, cell: int, line: int) -> int:
    """Find a cell's line in the saved file.

    Jupyter saves each line of a cell on a line of its own. A cell's lines count from its first that is not blank.
    """
    sources = list(re.finditer(rb'(?m)^\s*"source": ?\[\r?\n(?:[ \t]*" *\\n",\r?\n)*|^\s*"source":', notebook))
    if len(sources) < cell:
        return 1
    source = sources[cell - 1]
    return notebook.count(b"\n", 0, source.end()) + (line if source[0].endswith(b"\n") else 1)
