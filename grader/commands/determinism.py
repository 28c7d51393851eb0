"""Find what could make the reference give other answers on another day. Runs are seeded, which hides much of it."""

import dataclasses
import time
from collections.abc import Iterator

from grader.execution import Calls, Executor, Run
from grader.grading import Grader, Result
from grader.kit.public_files import data_of
from grader.rubric import Assignment, load_assignment
from grader.source.files import sources
from grader.source.names import uses

# Two words in a set keep their order under every second seed, so a quick reference is tried under several.
_SEEDS = range(1, 7)
_ENOUGH_SECONDS = 3
_CLOCKS = (
    *(f"time.{name}" for name in ("time", "time_ns", "ctime", "asctime", "gmtime", "localtime", "strftime")),
    *(f"{kind}.{name}" for kind in ("datetime.datetime", "pandas.Timestamp") for name in ("now", "utcnow", "today")),
    "datetime.date.today",
)


def reseeded(grader: Grader, executor: Executor) -> Iterator[Result]:
    """The reference's result when hashes and unseeded generators start elsewhere. The rubric judges what differs."""
    assignment, started = grader.assignment, time.monotonic()
    for seed in _SEEDS:
        python = dataclasses.replace(executor.python, seed=seed)
        with Executor(assignment.inputs, assignment.watch, executor.confined, python=python) as other:
            yield Grader(assignment, other, grader.goldens).mark(assignment.solution).result
        if time.monotonic() - started > _ENOUGH_SECONDS:
            return


def changing_inputs(assignment: Assignment) -> list[str]:
    """The runs whose inputs are others when the rubric is loaded again."""
    again = {run.name: _inputs(run) for run in load_assignment(str(assignment.folder)).runs}
    return [run.name for run in assignment.runs if again.get(run.name) != _inputs(run)]


def _inputs(run: Run) -> object:
    cases = isinstance(run, Calls) and (run.cases, run.statements)
    return run.command, run.stdin, [data.read() for data in data_of(run)], cases


def clock_readings(assignment: Assignment) -> list[str]:
    """A second run cannot show these: the date is the same a moment later."""
    entries = dict.fromkeys(run.entry for run in assignment.runs if not run.entry.endswith(".pdf"))
    found = (
        (name, source.place(line))
        for entry in entries
        for source in sources(assignment.solution, entry)
        for name, line in (uses(source.tree, _CLOCKS) if source.tree else ())
    )
    readings = (
        f"`{name}` at line {place.line} of {place.file}"
        for name, place in found
        if any(f"{name}.".startswith(f"{clock}.") for clock in _CLOCKS)
    )
    return sorted(set(readings))
