"""What the commands share: choosing assignments, a marker for one, and working on all cores."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from grader.execution import Executor
from grader.grading import Grader
from grader.refusal import Refusal
from grader.reporting.terminal import say, with_progress
from grader.rubric import Assignment, find_assignments, load_assignment

_T = TypeVar("_T")
_R = TypeVar("_R")


def chosen(name: str | None) -> list[Assignment]:
    """The named assignment, or all of the course in the current folder."""
    names = [name] if name else [str(path) for path in find_assignments(Path())]
    if not names:
        raise Refusal("There is no assignment under reference/ here. Run this in a course's folder, or give a path.")
    return [load_assignment(each) for each in names]


def executor_for(
    assignment: Assignment, confined: bool, private: Sequence[Path] = (), requirements: Path | None = None
) -> Executor:
    python = None
    if requirements := requirements or assignment.requirements:
        from grader.execution.environments.pinning import is_running, pinned

        if not is_running(requirements):
            say(f"Using the libraries of {requirements}. The first time, installing them takes a while.", stderr=True)
        python = pinned(requirements)
    private = [assignment.folder, assignment.fixtures, *private]
    return Executor(assignment.inputs, assignment.watch, confined, private, python)


@contextlib.contextmanager
def grader_for(
    assignment: Assignment, confined: bool, private: Sequence[Path] = (), requirements: Path | None = None
) -> Iterator[Grader]:
    with executor_for(assignment, confined, private, requirements) as executor:
        yield Grader(assignment, executor)


def in_parallel(work: Callable[[_T], _R], items: Sequence[_T], doing: str, jobs: int | None = None) -> list[_R]:
    """Threads suffice, since each spends its time waiting for a run in another process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(jobs or (cores or 1) + 1)  # One more, so that no core rests while a run is read.
    try:
        futures = [pool.submit(work, item) for item in items]
        for future in with_progress(as_completed(futures), len(futures), doing):
            future.result()
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # On an interrupt, closing the executor ends the runs.
