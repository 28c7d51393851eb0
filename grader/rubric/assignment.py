"""An assignment: its rubric, solution, inputs and variants, and what follows from them."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.checks import Check, Tolerance
from grader.execution import Run
from grader.execution.runs.suite import Suite
from grader.generating import Recipe
from grader.intake import Submission, is_litter
from grader.platforms.lateness import Late

from .datasets import Dataset
from .questions import Question
from .variants import Mistake, Variant

TASK = "TASK.md"


def files_in(folder: Path) -> dict[str, bytes]:
    """Read the files below a folder, by their paths in it, without litter such as `__pycache__`."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: path.read_bytes() for name, path in named.items() if not any(map(is_litter, name.split("/")))}


@dataclass(frozen=True)
class Assignment:
    """All that the course's files say of one assignment, with the public and the private part of its rubric joined."""

    folder: Path
    title: str
    questions: tuple[Question, ...]
    solution: Submission
    fixture_inputs: Mapping[str, bytes]
    datasets: tuple[Dataset, ...] = ()
    real_data: Path | None = None
    variants: tuple[Variant, ...] = ()
    sample_class: Mapping[str, Sequence[str]] = dataclasses.field(default_factory=dict)
    late: Late | None = None
    archive: str = ""
    recipes: tuple[Recipe, ...] = ()
    """One for each function whose hidden cases are generated."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def course(self) -> Path:
        return self.folder.parent.parent

    @property
    def fixtures(self) -> Path:
        return self.course / "fixtures" / self.name

    @property
    def template(self) -> Path:
        """The folder of the starter files, and of the task."""
        return self.course / "student_template" / self.name

    @cached_property
    def starter(self) -> Submission:
        """What a student begins with."""
        files = {name: data for name, data in files_in(self.template).items() if name != TASK}
        return Submission("starter", files, given=frozenset(self.inputs))

    @property
    def starter_to_compare(self) -> dict[str, bytes]:
        """The starter's files that `manual` and `passes` read. A kit and an autograder need their own copy of them."""
        checks = [part for check in self.checks for part in check.walk() if part.manual]
        names = {name for check in checks for name in (*check.files, *(run.entry for run in check.runs))}
        names |= {run.entry for check in self.checks for run in check.runs if isinstance(run, Suite)}
        return {path: self.starter.files[path] for name in sorted(names) for path in self.starter.candidates(name)}

    @cached_property
    def inputs(self) -> dict[str, bytes]:
        """Public files that every run finds in its folder."""
        files = {**self.fixture_inputs, **{path.name: path.read_bytes() for path in self._replacements}}
        return files | {name: data for each in self.datasets for name, data in each.files(self.real_data).items()}

    @cached_property
    def data_in_use(self) -> str:
        """The data from which the expected values come, in words."""
        real = [path.name for path in self._replacements]
        if self.real_data:
            real += [each.name for each in self.datasets]
        if real:
            return f"the instructor's {', '.join(real)}"
        stand_ins = ", ".join(each.name for each in self.datasets)
        return f"a made-up stand-in for {stand_ins}, not the real data" if stand_ins else "the assignment's own data"

    @property
    def _replacements(self) -> list[Path]:
        """The files of `--data` that take the place of the assignment's own inputs."""
        if not self.real_data:
            return []
        return [self.real_data / name for name in self.fixture_inputs if (self.real_data / name).is_file()]

    @property
    def requirements(self) -> Path | None:
        """The library versions that are recorded with the assignment."""
        return path if (path := self.folder / "requirements.txt").is_file() else None

    @property
    def mistakes(self) -> list[Mistake]:
        return [variant for variant in self.variants if isinstance(variant, Mistake)]

    @cached_property
    def checks(self) -> list[Check]:
        return [check for question in self.questions for check in (*question.superseded, *question.checks)]

    @cached_property
    def labelled(self) -> list[Check]:
        """The checks, at any depth, that read a printed answer."""
        return [part for check in self.checks for part in check.labelled]

    @cached_property
    def runs(self) -> list[Run]:
        """The runs of all checks and their hosts, the public ones first."""
        runs = dict.fromkeys(each for check in self.checks for run in check.runs for each in (run.host, run))
        return sorted(runs, key=lambda run: run.hidden)

    @cached_property
    def public_runs(self) -> set[Run]:
        """The examples of the rubric's public part. What any other kind of run shows is the answers themselves."""
        runs = (run for question in self.questions for check in question.public for run in check.runs)
        return {run for run in runs if run.is_example}

    @cached_property
    def watch(self) -> set[str]:
        """The library functions whose calls are recorded."""
        return {name for check in self.checks for name in check.watch}.union(*(run.watch for run in self.runs))

    def sharing(self, host: Run) -> list[Run]:
        """Return the runs that may be made in a run's process: its calls, or the hidden runs of its script."""
        return [run for run in self.runs if run is not host and self.leaders[run] is host]

    @cached_property
    def leaders(self) -> dict[Run, Run]:
        """For each run, the one with which its process starts."""
        return {run: next((each for each in self.runs if each.can_lead(run)), run.host) for run in self.runs}

    @cached_property
    def files(self) -> list[str]:
        """What a student must hand in."""
        return sorted({*(run.entry for run in self.runs), *(name for check in self.checks for name in check.files)})

    @cached_property
    def labels(self) -> dict[Run, tuple[tuple[str, bool], ...]]:
        """For each run, the labels to look for in its output, and whether prose follows each.

        All runs of one file are read with all its labels, even those that are checked on only some.
        """
        by_file: dict[str, dict[str, bool]] = {}
        for check in self.labelled:
            for run in check.runs:
                by_file.setdefault(run.entry, {})[check.label] = check.manual
        return {run: tuple(by_file.get(run.entry, {}).items()) for run in self.runs}

    @cached_property
    def tolerances(self) -> dict[str, Tolerance]:
        return {check.label: check.tolerance for check in self.labelled if check.tolerance}

    def submission(self, name: str, *variants: Variant) -> Submission:
        """Make a submission of the solution with these variants applied."""
        files = self.solution.files
        for variant in variants:
            files = variant.apply(files)
        return Submission(name, files, given=frozenset(self.inputs))

    def samples(self) -> Iterator[Submission]:
        """Make the submissions of the sample class."""
        named = {variant.name: variant for variant in self.variants}
        for student, names in self.sample_class.items():
            yield self.submission(student, *(named[name] for name in names))
