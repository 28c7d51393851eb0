"""Run a kit's public checks on a student's work."""

import contextlib
import dataclasses
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec

from grader.execution import Executor, why_unconfinable
from grader.execution.environments.environment import Environment
from grader.grading import GradedWork, Grader
from grader.intake import Submission

from .packing import required
from .released import Kit, StoredGoldens

if TYPE_CHECKING:
    from .outcome import Outcome


@dataclass(frozen=True)
class Checked:
    work: GradedWork
    outcome: "Outcome"
    page: str


def self_check(kit: Kit, submission: Submission, python: Environment | None = None) -> Checked:
    """Grade work by the public checks. It is confined where it can be, since it may be somebody else's."""
    goldens = StoredGoldens(kit)
    # The executor closes first, which on an interrupt ends the runs that the pool waits for.
    with (
        ThreadPoolExecutor(os.cpu_count()) as pool,
        Executor(kit.inputs, kit.watch, confined=not why_unconfinable(), python=python) as executor,
    ):
        grader = Grader(kit, executor, goldens)
        seen = grader.observer(submission)
        for host in dict.fromkeys(run.host for run in kit.runs):
            pool.submit(seen, host)  # If it fails, the check that needs it meets the same fault, and reports it.
        # Loaded only now, while the student's code runs.
        from grader.reporting import Pages

        from .outcome import caveat, outcome_of

        pages, other_versions = Pages(kit, goldens.for_page), [] if python else _other_versions(kit)
        work = grader.grade(seen)
    _, also_missing = required(submission, [name for name in kit.manifest.hand_in if name not in kit.files])
    notes = (*work.result.notes, *also_missing, *other_versions)
    outcome = outcome_of(kit, msgspec.structs.replace(work.result, notes=notes))
    work = dataclasses.replace(work, result=msgspec.structs.replace(work.result, notes=(caveat(kit), *notes)))
    return Checked(work, outcome, pages.feedback(work, self_check=True))


def _other_versions(kit: Kit) -> list[str]:
    from importlib import metadata

    others = []
    for name, wanted in kit.manifest.versions.items():
        found = "none"
        with contextlib.suppress(metadata.PackageNotFoundError):
            found = metadata.version(name).partition("+")[0]
        if found != wanted.partition("+")[0]:
            others.append(f"{name} {wanted} (you have {found})")
    advice = "Results may differ; `pip install -r requirements.txt` gets those versions if your Python can have them."
    return [f"Your work will be graded with {', '.join(others)}. {advice}"] if others else []
