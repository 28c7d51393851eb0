"""A kit, loaded: the public part of an assignment, with stored goldens in place of a solution."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from grader.execution import Run
from grader.grading import Goldens
from grader.grading.observer import Observer
from grader.intake import Submission
from grader.observation import UNTIMED, Observation, Timing
from grader.rubric import Assignment
from grader.rubric.assignment import files_in
from grader.rubric.loading import load_public

from .manifest import ENGINE, GOLDENS, HOME, Manifest, damaged, digest, inputs_folder, read_manifest, rubric_folder

Stored = list[dict[str, Observation]]
"""Goldens by the name of their run: the reference's, and then each alternative's."""


class Withheld(Exception):
    """A check asked for something that no kit may hold."""


class NoSolution(Submission):
    """Stands where the solution would be, and refuses to be read."""

    def locate(self, wanted: str) -> str:
        raise Withheld(f"the solution's {wanted}")


@dataclass(frozen=True, kw_only=True)
class Kit(Assignment):
    """The public part of an assignment, as a student has it."""

    root: Path
    manifest: Manifest

    @cached_property
    def data_in_use(self) -> str:
        return self.manifest.data

    @cached_property
    def labels(self) -> dict[Run, tuple[tuple[str, bool], ...]]:
        return {run: self.manifest.labels[run.name] for run in self.runs}

    def is_untouched(self, name: str, data: bytes) -> bool:
        return name in self.manifest.starter and digest(data) == self.manifest.files[name]


def load_kit(root: Path) -> Kit:
    """Load a kit. Refuse one whose checks or inputs have been changed."""
    manifest = read_manifest(root)
    # An edited check would pass here and fail when graded, and an editor's "replace in all files" can make one.
    for name, released in manifest.files.items():
        ours = name.startswith(f"{HOME}/") and not name.startswith(ENGINE)
        if ours and not ((root / name).is_file() and digest((root / name).read_bytes()) == released):
            raise damaged(root, f"{name} is missing or changed")
    folder = root / rubric_folder(manifest.assignment)
    rubric = load_public(folder)
    return Kit(
        folder=folder,
        title=rubric.title,
        questions=rubric.questions,
        solution=NoSolution("reference"),
        fixture_inputs=files_in(root / inputs_folder(manifest.assignment)),
        archive=manifest.archive,
        root=root,
        manifest=manifest,
    )


@dataclass(frozen=True)
class _Replay:
    """An executor that runs nothing, and answers with stored goldens."""

    goldens: Mapping[str, Observation]
    runs: Sequence[Run]

    def prepare(self, submission: Submission, run: Run) -> None:
        """Nothing is run."""

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        return {each: self.goldens[each.name] for each in self.runs if each.name in self.goldens}


class StoredGoldens(Goldens):
    """The goldens that `release` wrote into the kit."""

    def __init__(self, kit: Kit) -> None:
        self._stored, *others = msgspec.json.decode((kit.root / GOLDENS).read_bytes(), type=Stored)
        self._timings = kit.manifest.timings
        self.variants = {}
        self.alternatives = [Observer(kit, _Replay(each, kit.runs), kit.solution) for each in others]

    def reference(self, run: Run) -> Observation:
        if run.name not in self._stored:
            raise Withheld(f"the golden of `{run.command}`")
        return self._stored[run.name]

    def timing(self, run: Run) -> Timing:
        return self._timings.get(run.name, UNTIMED)

    def known_timing(self, run: Run) -> Timing:
        return self.timing(run)

    def for_page(self, run: Run) -> Observation:
        return self._stored.get(run.name, Observation())
