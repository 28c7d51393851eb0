"""Turn the job of a module or a notebook into jobs that also run tests, and gather what became of each test.

A test that ends the work's process, or runs out of time, fails. The later tests then get new processes.
"""

import base64
import dataclasses
import functools
import json
import posixpath
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.execution.jobs import Job
from grader.execution.limits import Limits
from grader.execution.pairs import PairJob
from grader.execution.raw_output import RawOutput
from grader.execution.runtime import Runtime
from grader.execution.supervision import MachineFault
from grader.observation import COLLECTING, Crash, Place, Returned, Stop, Tested
from grader.sandbox.shortcuts.switch import GAVE_UP
from grader.sandbox.suites.notes import COMPILED
from grader.sandbox.suites.selection import is_picked

from .suite_helpers import helpers_in

if TYPE_CHECKING:
    from .suite import Suite

Execute = Callable[[Mapping[str, bytes], Runtime, Job], Sequence[RawOutput]]

_GAVE_UP = f'{{"event": "{GAVE_UP}"'.encode()
_COMPILED = f'{{"event": "{COMPILED}"'.encode()
_WAITS_FOR_WORK = b'{"event": "Begin", "step": "work"}'
# Neither process has a limit on its whole time, since each step has one.
_UNLIMITED_SECONDS = 10**6
# The tests' process loads these ahead if the tests or the work use them. It draws no figures.
_WORTH_LOADING = ("numpy", "pandas", "scipy", "sklearn", "torch")
# After so many time-outs, a test that is found at a line of the same loop is stopped after a part of its time.
_FULL_TIME_OUTS = 3
_PART_OF_THE_TIME = 0.2
# Work could make up new tests without end, where their parameters come from it.
_MOST_STARTS = 500


def tests_runtime(work: Runtime, imports: Collection[str]) -> Runtime:
    """Return what the tests' process must have ready."""
    crossing = {"numpy", "pandas", "torch"} & set(work.libraries)
    return Runtime(libraries=("pytest", *(name for name in _WORTH_LOADING if name in imports or name in crossing)))


@dataclass
class Results:
    """What has become of the tests so far. A suite is known by its number."""

    steps: dict[tuple[int, str], Returned] = field(default_factory=dict)
    withheld: set[tuple[int, str]] = field(default_factory=set)
    """The tests that wait for a hidden run."""
    seconds: dict[int, float] = field(default_factory=dict)
    """The longest that a test of each suite took."""

    def steps_of(self, suite: int) -> list[Returned]:
        return [replace(step, batch=0, cell=0) for (number, _), step in self.steps.items() if number == suite]

    def take_hidden(self, hidden: "Results") -> None:
        """Add the results of the withheld tests."""
        self.steps |= {key: step for key, step in hidden.steps.items() if key in self.withheld}
        for number, seconds in hidden.seconds.items():
            self.seconds[number] = max(seconds, self.seconds.get(number, 0))


class SuiteJobs:
    """Stands between the work's run and the executor. Without `hidden`, tests that their file hides are withheld.

    `after` are the results of the public run, if this one is for the tests that it withheld. The other tests of their
    files run again too, since one test may build on another.
    """

    def __init__(
        self,
        suites: Sequence["Suite"],
        execute: Execute,
        inputs: Mapping[str, bytes],
        *,
        hidden: bool,
        after: Results | None,
    ) -> None:
        self.results = Results()
        self._suites = dict(enumerate(suites))
        self._execute = execute
        self._given_code = tuple((name, data) for name, data in inputs.items() if name.endswith(".py"))
        self._hidden = hidden
        self._left_out: set[tuple[int, str]] = set()
        if after:
            self._suites = {number: self._suites[number] for number in sorted({key[0] for key in after.withheld})}
            self._left_out = {key for key, step in after.steps.items() if step.ending not in ("done", "crash")}
        self._loops: set[Place] = set()
        self._time_outs = 0

    def execute(self, files: Mapping[str, bytes], runtime: Runtime, job: Job) -> Sequence[RawOutput]:
        """Do the work's job as often as the tests need, and return what it left the last time."""
        self.results = Results()  # The work's run may ask again, without a cell that ended it or without shortcuts.
        work = self._run_all(self._suites, files, runtime, job, same_process=False)
        together = {number: suite for number, suite in self._suites.items() if suite.same_process}
        if together and not _gave_up(work):
            other = self._run_all(together, files, runtime, job, same_process=True)
            if _gave_up(other):
                work = other
        return work, RawOutput(b"")

    def _run_all(
        self, suites: Mapping[int, "Suite"], files: Mapping[str, bytes], runtime: Runtime, job: Job, same_process: bool
    ) -> RawOutput:
        waiting = dict(suites)
        may_hurry = True
        for _ in range(_MOST_STARTS):
            is_hurried = may_hurry and self._time_outs >= _FULL_TIME_OUTS
            limits = {f"test {number}": _limits_of(suite, is_hurried) for number, suite in waiting.items()}
            request = self._request(waiting, same_process)
            if same_process:
                work = tests = self._in_one_process(files, runtime, job, request, limits)
            else:
                work, tests = self._in_two_processes(files, runtime, job, request, limits)
            if _gave_up(work):
                return work
            known = len(self.results.steps) - len(waiting)
            unfinished = self._take(tests, waiting, same_process)
            may_hurry = not unfinished or self._take_unfinished(unfinished, work, tests, waiting, is_hurried)
            has_gone_on = bool(unfinished) or len(self.results.steps) - len(waiting) > known
            if not waiting or not has_gone_on:
                break
        return work

    def _take(self, tests: RawOutput, waiting: dict[int, "Suite"], same_process: bool) -> Returned | None:
        """Note the tests that came to an end, and return the one that did not, if any."""
        unfinished = None
        for step in tests.only(Returned):
            if not step.test or step.batch not in waiting:
                continue
            key = step.batch, step.test.name
            if same_process and not self._may_report(step.test, waiting[step.batch], key):
                continue
            unfinished = step if step.test.state == "begun" else None
            if step.test.state == "finished":
                del waiting[step.batch]
            elif step.test.state == "withheld":
                self.results.withheld.add(key)
            elif not unfinished:
                self.results.steps.setdefault(key, step)
            seconds = tests.step_seconds.get(f"test {step.batch}", 0)
            self.results.seconds[step.batch] = max(seconds, self.results.seconds.get(step.batch, 0))
        return unfinished

    def _may_report(self, test: Tested, suite: "Suite", key: tuple[int, str]) -> bool:
        """Tell whether the student's own process is believed about a test: only if the rubric has put it there."""
        if test.name == COLLECTING:
            return test.state == "finished"
        return is_picked(test.name, suite.same_process) and key not in self.results.steps

    def _take_unfinished(
        self, step: Returned, work: RawOutput, tests: RawOutput, waiting: dict[int, "Suite"], was_hurried: bool
    ) -> bool:
        """Fail the test during which a process ended. Return False if it must get another try, with all its time."""
        assert step.test
        ending = tests.stopped if tests.stopped and not work.stopped else work.ending
        stack = next((each.stack for each in work.only(Stop)), ())
        if ending in ("time", "wall"):
            is_known_loop = bool(stack) and stack[0] in self._loops
            if was_hurried and not is_known_loop:
                self._loops.update(stack[:1])
                return False
            self._time_outs += 1
            self._loops.update(stack[:1])
        crash = next(iter(work.only(Crash)), Crash(kind="", message="", stack=stack) if stack else None)
        failed = replace(step, ending=ending, crash=crash, test=replace(step.test, state="failed"))
        self.results.steps[step.batch, step.test.name] = failed
        if step.test.name == COLLECTING:
            del waiting[step.batch]
        return True

    def _request(self, waiting: Mapping[int, "Suite"], same_process: bool) -> dict[str, object]:
        """Return what the process that runs pytest is told."""
        work = next(iter(waiting.values())).work
        done = {*self.results.steps, *self._left_out}
        suites = [
            {
                "number": number,
                "file": suite.file,
                "section": suite.section,
                "same_process": suite.same_process,
                "done": sorted(name for each, name in done if each == number),
            }
            for number, suite in waiting.items()
        ]
        modules = [] if work.has_cells else _module_names(work.entry)
        return {
            "suites": suites,
            "hidden": self._hidden,
            "same_process": same_process,
            "is_notebook": work.has_cells,
            "modules": modules,
            "helpers": helpers_in(self._given_code, tuple(modules)),
        }

    def _in_two_processes(
        self,
        files: Mapping[str, bytes],
        runtime: Runtime,
        job: Job,
        request: dict[str, object],
        limits: Mapping[str, Limits],
    ) -> tuple[RawOutput, RawOutput]:
        unlimited = dataclasses.replace(job.limits, cpu=_UNLIMITED_SECONDS)
        # The work's process is told only where to stop, and nothing about the tests.
        stops = {
            "suites": [{"section": each} for each in sorted({suite.section for suite in self._suites.values()})],
            "modules": request["modules"],
            "same_process": False,
        }
        own = _files_of(self._suites.values())
        imports = {name for suite in self._suites.values() for name in suite.imports}
        settings = {"kind": "tests", "shown": False, "shortcuts": False, "confined": job.request["confined"]}
        compiled = _compiled_for(tuple(own.items()))
        settings["compiled"] = dict(compiled) if job.request["shortcuts"] else None
        pair = PairJob(
            request={**job.request, "tests": stops},
            limits=unlimited,
            steps={**job.steps, "tests": unlimited},
            tests=Job({**settings, "tests": request}, unlimited),
            joint_steps={**limits, "work": job.limits},
            test_files={f"suite/{name}": data for name, data in own.items()} | _originals(files, job, own),
            test_runtime=tests_runtime(runtime, imports),
        )
        work, tests = self._execute(files, runtime, pair)
        if tests.only(Crash) and not tests.only(Returned):
            raise MachineFault(f"pytest did not start: {tests.only(Crash)[0].message} {tests.stderr[-1000:]}")
        compiled.update(_newly_compiled(tests))
        return work, tests

    def _in_one_process(
        self,
        files: Mapping[str, bytes],
        runtime: Runtime,
        job: Job,
        request: dict[str, object],
        limits: Mapping[str, Limits],
    ) -> RawOutput:
        given = _files_of(suite for suite in self._suites.values() if suite.same_process)
        own = {name: base64.b64encode(data).decode() for name, data in given.items()}
        # The run's own record tells the steps, so only the limit on the whole cannot be forged.
        seconds = job.limits.cpu + 100 * max(each.cpu for each in limits.values())
        whole = dataclasses.replace(job.limits, cpu=seconds)
        job = dataclasses.replace(
            job,
            request={**job.request, "tests": {**request, "files": own}},
            limits=whole,
            steps={**job.steps, **limits, "tests": whole},
        )
        return self._execute(files, dataclasses.replace(runtime, libraries=(*runtime.libraries, "pytest")), job)[0]


def _files_of(suites: Iterable["Suite"]) -> dict[str, bytes]:
    return {name: data for suite in suites for name, data in suite.files.items()}


@functools.lru_cache(maxsize=64)
def _compiled_for(files: tuple[tuple[str, bytes], ...]) -> dict[str, str]:
    """Return the one table in which the compiled code of these test files is kept, as the tests' process wrote it."""
    return {}


def _newly_compiled(tests: RawOutput) -> dict[str, str]:
    """Return what the tests' process had compiled before it first waited for the student's code."""
    before, has_waited, _ = tests.record.partition(_WAITS_FOR_WORK)
    lines = [line for line in before.split(b"\n") if line.startswith(_COMPILED)]
    return dict(json.loads(lines[0])["code"]) if has_waited and lines else {}


def _gave_up(work: RawOutput) -> bool:
    return _GAVE_UP in work.record[-200:]


def _limits_of(suite: "Suite", is_hurried: bool) -> Limits:
    return dataclasses.replace(suite.limits, cpu=suite.seconds * _PART_OF_THE_TIME if is_hurried else suite.seconds)


def _module_names(entry: str) -> list[str]:
    """Return the top-level names under which tests import the work. The first is that of its own file."""
    paths = [PurePosixPath(each) for each in entry.split("|")]
    stems = [path.stem for path in paths if len(path.parts) == 1 or path.stem not in sys.stdlib_module_names]
    return [*stems, *(path.parts[0] for path in paths if len(path.parts) > 1)]


def _originals(files: Mapping[str, bytes], job: Job, tests: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the tests' own copies of the student's source, and of the inputs that they name."""
    inputs = job.request.get("inputs")
    named = {
        name
        for name in (inputs if isinstance(inputs, list) else ())
        if any(posixpath.basename(name).encode() in text for text in tests.values())
    }
    return {f"originals/{name}": data for name, data in files.items() if name.endswith(".py") or name in named}
