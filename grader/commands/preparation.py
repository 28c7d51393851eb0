"""What the commands share: choosing assignments, an executor and a grader for one, and working on all cores."""

import contextlib
import dataclasses
import functools
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from grader.execution import Executor, MachineFault, why_unconfinable
from grader.execution.environments import older_set
from grader.execution.environments.environment import Environment
from grader.grading import GradedWork, Grader
from grader.grading.vetting import vet
from grader.refusal import Refusal
from grader.reporting.terminal import say, with_progress
from grader.rubric import Assignment, find_assignments, load_assignment

_T = TypeVar("_T")
_R = TypeVar("_R")


def chosen(name: str | None, with_generated: bool = True) -> list[Assignment]:
    """Load the named assignment, or all of the course in the current folder."""
    names = [name] if name else [str(path) for path in find_assignments(Path())]
    if not names:
        raise Refusal("There is no assignment under reference/ here. Run this in a course's folder, or give a path.")
    return [load_assignment(each, with_generated=with_generated) for each in names]


def executor_for(
    assignment: Assignment, confined: bool, private: Sequence[Path] = (), requirements: Path | None = None
) -> Executor:
    """Make an executor with the assignment's inputs and libraries. No run may be able to read the `private` paths."""
    python = None
    if requirements := requirements or assignment.requirements:
        from grader.execution.environments.pinning import environment_for
        from grader.execution.environments.requirements import read_requirements

        wanted = read_requirements(requirements)
        if not wanted.are_installed():
            say(f"Using the libraries of {requirements}. The first time, installing them takes a while.", stderr=True)
        python = environment_for(wanted)
    return _executor(assignment, confined, private, python)


def older_executor(assignment: Assignment, confined: bool, private: Sequence[Path]) -> Executor:
    """Make an executor on the older set of libraries. Raises `MachineFault` if they cannot be installed."""
    from grader.execution.environments.pinning import BuildFailed, built_environment, is_built
    from grader.execution.environments.requirements import Requirements

    wanted = Requirements(older_set.PINS, python=older_set.PYTHON)
    if not is_built(wanted):
        say(f"Some work may need older libraries. Installing {older_set.NAME}, once.", stderr=True)
    try:
        return _executor(assignment, confined, private, built_environment(wanted))
    except BuildFailed as failure:
        advice = "If this machine is offline, run the same command again when it is not."
        raise MachineFault(f"They could not be installed. {advice}\n{failure.reason}") from failure


def _executor(assignment: Assignment, confined: bool, private: Sequence[Path], python: Environment | None) -> Executor:
    private = [assignment.folder, assignment.fixtures, *private]
    return Executor(assignment.inputs, assignment.watch, confined, private, python)


def course_executor(assignment: Assignment) -> Executor:
    """Make an executor for the instructor's own code, which is confined only where that is possible."""
    return executor_for(assignment, confined=not why_unconfinable())


def reseeded(executor: Executor, seed: int) -> Executor:
    """Make an executor like this one, in which hashes and unseeded generators start from another seed."""
    python = dataclasses.replace(executor.python, seed=seed)
    return Executor(executor.inputs, executor.watch, executor.confined, python=python)


@contextlib.contextmanager
def vetted_grader(assignment: Assignment) -> Iterator[tuple[Grader, GradedWork]]:
    """Vet the rubric. Yield a grader for the instructor's own code, and the graded reference."""
    with course_executor(assignment) as executor:
        grader = Grader(assignment, executor)
        yield grader, vet(grader, functools.partial(reseeded, executor))


def default_jobs() -> int:
    """Return one more than there are cores, so that no core rests while a run is read."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (cores or 1) + 1


def in_parallel(work: Callable[[_T], _R], items: Sequence[_T], doing: str, jobs: int | None = None) -> list[_R]:
    """Do `work` on each item, with a progress bar. Threads suffice, since each mostly waits for another process."""
    pool = ThreadPoolExecutor(jobs or default_jobs())
    try:
        futures = [pool.submit(work, item) for item in items]
        for future in with_progress(as_completed(futures), len(futures), doing):
            future.result()
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # On an interrupt, closing the executor ends the runs.
