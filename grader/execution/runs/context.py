"""The means with which a run makes itself: the submission, the inputs, and a way to do a job."""

import dataclasses
import functools
import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from grader.execution.jobs import Execute, Job
from grader.execution.raw_output import RawOutput
from grader.execution.runtime import Runtime
from grader.execution.shortcuts import switch
from grader.intake import Submission
from grader.source.files import is_notebook

from .run import Run


@dataclass(frozen=True)
class RunContext:
    """A run that is asked for, and the means to make it."""

    submission: Submission
    run: Run
    others: Sequence[Run]
    """The runs that are asked for with it: a host's calls, or a script's hidden runs."""
    inputs: Mapping[str, bytes]
    watch: Collection[str]
    settings: Mapping[str, object]
    """The part of the request that is the same for every kind of run."""
    execute: Callable[[Mapping[str, bytes], Runtime, Job], Sequence[RawOutput]]

    def alone(self, run: Run) -> "RunContext":
        """Return the context for one of the others, which are hidden, in a process of its own."""
        return dataclasses.replace(self, run=run, others=(), settings={**self.settings, "shown": False})

    def files(self, root: str, folder: str = "") -> dict[str, bytes]:
        """Return the student's files below `root`, with the inputs in `folder` and in place of any copy of them."""
        return self.with_inputs(self.submission.beside(root), folder)

    def with_inputs(self, files: Mapping[str, bytes], folder: str = "") -> dict[str, bytes]:
        """Return some of the student's files, with the inputs in `folder` and in place of any copy of them."""
        own_data = self._own_data()
        given = {**self.inputs, **own_data}
        # A copy of an input under another name must change with it.
        for_copies = {old: own_data[name] for name, old in self.inputs.items() if name in own_data and old.strip()}
        in_any_case = {name.lower(): data for name, data in given.items()}
        own = {
            name: in_any_case.get(posixpath.basename(name).lower(), for_copies.get(data, data))
            for name, data in files.items()
            if name.removeprefix(folder).partition("/")[0] not in given and not is_notebook(name)
        }
        return own | {folder + name: data for name, data in given.items()}

    def _own_data(self) -> dict[str, bytes]:
        """Return the run's own files by their paths. Those of a rerun replace an input in whatever folder it lies."""
        files: dict[str, bytes] = {}
        for data in self.run.data:
            paths = [name for name in self.inputs if posixpath.basename(name) == data.name]
            files |= dict.fromkeys(paths if paths and self.run.defines_functions else [data.name], data.read())
        return files

    def input_names(self) -> list[str] | None:
        """Return the files that the code gets wherever it looks for them, or None if paths must be exact."""
        if self.run.exact_paths:
            return None
        return list({**self.inputs, **self._own_data()})

    def on(self, files: Mapping[str, bytes]) -> Execute:
        """Return a function that does a job in a fresh folder with these files."""
        runtime = self.run.runtime(self.submission)

        def execute(job: Job) -> Sequence[RawOutput]:
            job = dataclasses.replace(job, request={**job.request, "inputs": self.input_names()})
            return switch.execute(functools.partial(self.execute, files), runtime, job, self.submission)

        return execute
