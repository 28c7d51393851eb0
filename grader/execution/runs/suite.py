"""A run of an instructor's file of tests against a module or a notebook."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from grader.execution.limits import EACH_TEST
from grader.execution.raw_output import timing_of
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Cell, Observation, Returned

from .context import RunContext
from .run import Host, Run
from .suite_jobs import Results, SuiteJobs, tests_runtime


class Suite(Run):
    """The tests of one file. Its observation has a step in `returned` for each test, and one for the file's import.

    All the public suites of one work share a run of that work, and all its hidden suites another.
    """

    is_example: ClassVar[bool] = True
    defines_functions: ClassVar[bool] = True
    """As with a module's calls, the suites that follow it need its process, with or without shortcuts."""

    work: Host
    file: str
    files: dict[str, bytes]
    """The test file and all that it needs, by their paths in the assignment's folder."""
    imports: tuple[str, ...]
    """The top-level names that those files import."""
    section: str
    """The tests run at the end of this section of a notebook, or without one at the end of the work."""
    seconds: float
    same_process: tuple[str, ...]
    """The tests that run in the student's process."""

    def __init__(
        self,
        work: Host,
        file: str,
        *,
        files: Mapping[str, bytes],
        imports: Sequence[str],
        name: str,
        hidden: bool,
        section: str,
        seconds: float,
        same_process: Sequence[str],
    ) -> None:
        self.work = work
        self.file = file
        self.files = dict(files)
        self.imports = tuple(imports)
        self.section = section
        self.seconds = seconds
        self.same_process = tuple(same_process)
        super().__init__(
            entry=work.entry,
            name=name,
            hidden=hidden or work.hidden,
            limits=work.limits,
            data=work.data,
            stdin="",
            exact_paths=work.exact_paths,
        )

    @property
    def command(self) -> str:
        return self.work.command if self.hidden else f"pytest {self.file}"

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.file, self.section, sorted(self.files.items())

    def can_lead(self, other: Run) -> bool:
        return isinstance(other, Suite) and other.work is self.work and other.hidden == self.hidden

    def time_limits(self) -> dict[str, float]:
        return self.work.time_limits() | {EACH_TEST: self.seconds}

    def _attributes_for(self, seconds: Mapping[str, float]) -> dict[str, object]:
        return {"work": self.work.with_time_limits(seconds), "seconds": seconds[EACH_TEST]}

    def runtime(self, submission: Submission) -> Runtime:
        return self.work.runtime(submission)

    def runtimes(self, submission: Submission) -> list[Runtime]:
        runtime = self.runtime(submission)
        return [tests_runtime(runtime, self.imports), runtime]

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        suites = [self, *(each for each in context.others if isinstance(each, Suite))]
        seen, results = self._observe(context, suites, hidden=self.hidden)
        if results.withheld:
            # The student's code sees each argument, so tests that their file hides get a process that shows nothing.
            results.take_hidden(self._observe(context, suites, hidden=True, after=results)[1])
        return {
            suite: suite._observation(seen, results.steps_of(number), results.seconds.get(number, 0))
            for number, suite in enumerate(suites)
        }

    def _observe(
        self, context: RunContext, suites: Sequence["Suite"], hidden: bool, after: Results | None = None
    ) -> tuple[Observation, Results]:
        """Have the work make its own run, during which the tests are run."""
        jobs = SuiteJobs(suites, context.execute, context.inputs, hidden=hidden, after=after)
        settings = {**context.settings, "shown": False}
        own = dataclasses.replace(context, run=self.work, others=(), settings=settings, execute=jobs.execute)
        return self.work.observe(own)[self.work], jobs.results

    def _observation(self, work: Observation, steps: Sequence[Returned], seconds: float) -> Observation:
        """Keep of the work's run only how it went before these tests. What it printed is not asked for."""
        loading = Observation() if work.cells else work  # A notebook's run is cut short after its last tests.
        return Observation(
            entry=work.entry,
            ending=loading.ending,
            status=loading.status,
            crash=loading.crash,
            stopped_at=loading.stopped_at,
            cells=tuple(replace(cell, output="") for cell in self._cells_before_tests(work)),
            drifts=work.drifts,
            refusals=work.refusals,
            used_random=work.used_random,
            returned=tuple(steps),
            timing=timing_of({**work.timing.seconds, EACH_TEST: seconds}),
        )

    def _cells_before_tests(self, work: Observation) -> Sequence[Cell]:
        own = work.cells_in(self.section) if self.section else []
        return [cell for cell in work.cells if cell.number <= own[-1].number] if own else work.cells
