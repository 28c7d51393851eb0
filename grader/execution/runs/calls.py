"""Calls of the student's functions, which are made in the process of the module or notebook that defines them."""

import base64
import dataclasses
import itertools
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

import msgspec

from grader.execution.jobs import Execute, Job
from grader.execution.raw_output import RawOutput, timing_of
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Begin, Observation, Returned, Use
from grader.sandbox import codec

from .code import Code, Statement
from .context import RunContext
from .data import Data
from .run import Host, Run

CALLS_IN_ALL = 10
"""All of a host's calls together have the time of at least so many."""
_TRIES = 4
_GENERATED = "generated "
# For the work after a step, such as drawing its figures, and before the sandbox's own timer has had its turn.
_SPARE_SECONDS = 4


class Calls(Run):
    """Calls of one of the student's functions, after its notebook or module has run.

    Each case is a tuple of arguments, a `Code`, or else the only argument. A `Data` among them is written just before
    the call, and passed by its name. Each statement of a `Code` counts as a call.
    """

    is_example: ClassVar[bool] = True

    _host: Host
    function: str
    seconds: float
    cases: list[Any]
    """For each call, its arguments as the codec writes them."""
    files: list[list[Data]]
    statements: list[Statement | None]
    may_be_held: bool = False
    """A case that many otherwise right students fail is left to a person."""
    further_time_outs: int = 0
    """After a call has run out of time, later ones are still made, until so many more have too."""
    helpers: str = ""
    """JSON of the answers that stand in for some of the work's other functions. See `sandbox/runners/helpers.py`."""
    is_sealed: bool = False
    """A student's code chose the arguments, so the function may not read files or run text."""
    repeats: int = 0
    """How often it goes through its cases, if `repeated` made it. Each time gets the time of one more call."""

    def __init__(
        self,
        host: Host,
        function: str,
        cases: Iterable[object],
        hidden: bool = False,
        name: str = "",
        seconds: float | None = None,
    ) -> None:
        cases = [cases] if isinstance(cases, Code) else cases
        steps = [step for case in cases for step in _steps(case)]
        is_one_case = isinstance(cases, str | tuple | Mapping) and not all(isinstance(case, tuple) for case in cases)
        if not isinstance(host, Host) or not steps or is_one_case:
            raise TypeError("Calls takes a Module or a Notebook, a function's name, and a list of cases")
        if not isinstance(function, str) or not function.isidentifier():
            raise ValueError(f"{function!r} is not the name of a function")
        self.statements = [statement for _, statement in steps]
        if any(self.statements):
            host.check_takes_code()
        self._host = host
        self.function = function
        self.seconds = seconds or host.call_seconds
        self.files = [[each for each in values if isinstance(each, Data)] for values, _ in steps]
        self.arguments = [
            tuple(each.name if isinstance(each, Data) else each for each in values) for values, _ in steps
        ]
        self.cases = [codec.encode(case) for case in self.arguments]
        _check_whole(self.cases)
        if not name:
            name = f"{function}-hidden" if hidden else function
            if host.hidden:
                name += f"-{host.name}"
        super().__init__(
            entry=host.entry,
            name=name,
            hidden=hidden or host.hidden,
            limits=host.limits,
            data=(),
            stdin="",
            exact_paths=host.exact_paths,
        )

    def on(self, cases: Iterable[object]) -> "Calls":
        """Return hidden calls of the same function, on other cases."""
        return Calls(self.host, self.function, cases, hidden=True, name=f"{self.name}-hidden", seconds=self.seconds)

    def named(self, name: str) -> "Calls":
        """Return the same calls under another name."""
        return self._copy(name=name)

    def repeated(self, times: int) -> "Calls":
        """Return calls that go through all these cases so many times."""
        lists = {name: getattr(self, name) * times for name in ("cases", "arguments", "files", "statements")}
        return self._copy(name=f"{self.name}-repeated", repeats=times, **lists)

    @cached_property
    def arguments(self) -> list[tuple[object, ...]]:
        """For each call, its arguments. Only a run that was read back from plain data has to decode them."""
        return [codec.decode(case, native=False) for case in self.cases]

    def with_generated(self, cases: list[Any], may_be_held: bool) -> "Calls":
        """Return calls of the same function on generated cases, which are given as the codec writes them."""
        return self._with_cases(cases, name=f"{self.name}-generated", generated=True, may_be_held=may_be_held)

    def with_helpers(self, answers: Mapping[str, Mapping[str, object]]) -> "Calls":
        """Return the same calls, hidden, with a table of answers in place of each of these other functions."""
        return self._copy(hidden=True, generated=False, helpers=json.dumps(answers))

    def asking(self, helper: str, cases: list[Any]) -> "Calls":
        """Return hidden calls that record another function's answers to cases which a student's code chose."""
        asked = self._with_cases(cases, name=helper, function=helper, is_sealed=True, further_time_outs=0)
        return asked.with_helpers({helper: {}})

    def _with_cases(self, cases: list[Any], **changes: object) -> "Calls":
        other = self._copy(cases=cases, files=[[] for _ in cases], statements=[None for _ in cases], **changes)
        vars(other).pop("arguments", None)
        return other

    @property
    def step(self) -> str:
        """The name under which its calls are timed. A generated case that ends the process costs no example."""
        return f"{_GENERATED}{self.function}" if self.generated else self.function

    @property
    def command(self) -> str:
        return f"{self.function}(…)" if any(self.arguments) else f"{self.function}()"

    @property
    def host(self) -> Host:
        return self._host

    @property
    def called_function(self) -> str:
        return self.function

    @property
    def all_data(self) -> tuple[Data, ...]:
        return tuple(data for case in self.files for data in case)

    def inputs(self) -> tuple[object, ...]:
        return *super().inputs(), self.cases, self.statements

    def time_limits(self) -> dict[str, float]:
        return {"": self.seconds}

    def _attributes_for(self, seconds: Mapping[str, float]) -> dict[str, object]:
        return {"seconds": seconds[""]}

    def runtime(self, submission: Submission) -> Runtime:
        return self.host.runtime(submission)

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        return self.host.observe(dataclasses.replace(context, run=self.host, others=(self, *context.others)))


def _check_whole(cases: list[object]) -> None:
    """Refuse arguments that cannot cross to a run as they are."""
    text = msgspec.json.encode(cases)
    if b'{"other":{"too_large"' in text:
        raise ValueError(f"the arguments of a call are too large. {codec.LIMIT} Pass smaller ones, or a file as Data")
    if b'{"other":' in text:
        raise TypeError("arguments must be numbers, text, dates, lists, tuples, sets, dicts, arrays, series or frames")


def _steps(case: object) -> list[tuple[tuple[object, ...], Statement | None]]:
    """Return the calls that a case stands for: the values of each, and its statement if the case is `Code`."""
    if isinstance(case, Code):
        return [(case.values, statement) for statement in case.statements]
    return [(case if isinstance(case, tuple) else (case,), None)]


def calls_of(context: RunContext) -> list[Calls]:
    """Return the batches of calls that are asked for with a host."""
    return [each for each in context.others if isinstance(each, Calls)]


def job_with_calls(
    host: Host,
    calls: Sequence[Calls],
    request: Mapping[str, object],
    *,
    steps: Mapping[str, float],
    encode: Callable[[Calls], Sequence[object]] = lambda batch: batch.cases,
    spare_seconds: float = _SPARE_SECONDS,
) -> Job:
    """Return the job that makes a host's own run, and then the calls.

    `steps` has the seconds of each part of the host's own run. `encode` writes a batch's arguments for the runner.
    """
    public: list[object] = []
    hidden: list[object] = []
    seconds: dict[str, float] = {}
    # The examples come first, so that they go as in a student's kit.
    for number, batch in sorted(enumerate(calls), key=lambda each: each[1].generated):
        (hidden if batch.hidden else public).append(_request_for(batch, number, encode(batch)))
        seconds[batch.step] = max(batch.seconds, seconds.get(batch.step, 0))
    limits = host.limits
    for_calls = CALLS_IN_ALL * host.call_seconds + sum(batch.repeats * batch.seconds for batch in calls)
    return Job(
        {**request, "calls": public},
        dataclasses.replace(limits, cpu=limits.cpu + for_calls + 2 * sum(seconds.values())),
        hidden_calls=json.dumps(hidden).encode() if hidden else b"",
        steps={
            step: dataclasses.replace(limits, cpu=each + spare_seconds) for step, each in {**steps, **seconds}.items()
        },
    )


def _request_for(batch: Calls, number: int, arguments: Sequence[object]) -> dict[str, object]:
    cases = []
    for own_arguments, files, statement in zip(arguments, batch.files, batch.statements, strict=True):
        contents = {each.name: base64.b64encode(each.read()).decode() for each in files}
        case = {"arguments": own_arguments, "files": contents}
        if statement:
            case["statement"] = dataclasses.asdict(statement)
        cases.append(case)
    return {
        "number": number,
        "function": batch.function,
        "step": batch.step,
        "cases": cases,
        "seconds": batch.seconds,
        "generated": batch.generated,
        "further_time_outs": batch.further_time_outs,
        "helpers": batch.helpers,
        "sealed": batch.is_sealed,
    }


def make_calls(job: Job, calls: Sequence[Calls], execute: Execute) -> tuple[RawOutput, dict[Run, Observation]]:
    """Do a job with calls. Returns all that may be shown, and what each batch of calls did.

    A replay of a network's case may change a counter or a file that a later call reads, or end the process. So replays
    are made in a second job, of which nothing else is kept.
    """
    public, observed = _observe_calls(job, calls, execute)
    if any(each.needs_replay for seen in observed.values() for each in seen.returned):
        _, again = _observe_calls(dataclasses.replace(job, request={**job.request, "replays": True}), calls, execute)
        observed = {run: _with_replays(seen, again[run]) for run, seen in observed.items()}
    return public, observed


def _with_replays(seen: Observation, again: Observation) -> Observation:
    returned = (
        msgspec.structs.replace(first, replay=second.replay) if first.needs_replay else first
        for first, second in zip(seen.returned, again.returned, strict=True)
    )
    return msgspec.structs.replace(seen, returned=tuple(returned))


def _observe_calls(job: Job, calls: Sequence[Calls], execute: Execute) -> tuple[RawOutput, dict[Run, Observation]]:
    public, hidden = _do_around_fatal_steps(job, execute)
    unreached = Returned(ending=(hidden if hidden.record else public).ending)
    observed: dict[Run, Observation] = {}
    for number, batch in enumerate(calls):
        seen = (hidden if batch.hidden else public).during(number)
        count = len(batch.cases)
        observed[batch] = msgspec.structs.replace(
            seen,
            returned=(*seen.returned, *[unreached] * count)[:count],
            timing=timing_of({"": public.step_seconds.get(batch.step, 0)}),
            uses=hidden.only(Use) if batch.helpers else (),
        )
    if any(run.generated and (seen.stdout or seen.warnings or seen.calls) for run, seen in observed.items()):
        # What a hundred calls print or warn of is no part of the host's own run.
        public = dataclasses.replace(public, record=public.record.partition(f'"step": "{_GENERATED}'.encode())[0])
    return public, observed


def _do_around_fatal_steps(job: Job, execute: Execute) -> tuple[RawOutput, RawOutput]:
    """Do a job. If a step ends the process, do it again without that step, so that the later ones still count.

    After a few tries, the steps that were never reached are left out too, as "not run".
    """
    skip: dict[str, str] = {}
    for tries in itertools.count(1):
        public, hidden = execute(dataclasses.replace(job, request={**job.request, "skip": skip}))
        # Which function ends on a hidden input is that input's secret, so its public calls are made again.
        begun = [(each.step, each.step, public) for each in public.only(Begin)]
        begun += [(each.step, f"hidden {each.step}", hidden) for each in hidden.only(Begin)]
        step, key, output = begun[-1] if begun else ("", "", public)
        if step not in job.steps or key in skip or tries > _TRIES:
            break
        skip[key] = output.ending
        if tries == _TRIES:
            reached = {name for _, name, _ in begun}
            names = [*job.steps, *(f"hidden {name}" for name in job.steps)]
            skip = {name: "not run" for name in names if name not in reached} | skip
    return public, hidden
