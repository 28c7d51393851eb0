"""Observe a host and the calls of its functions. A step that kills the process is left out of the next try."""

import base64
import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence

import msgspec

from grader.execution.jobs import Execute, Job
from grader.execution.raw_output import RawOutput
from grader.observation import Begin, Observation, Returned

from .run import Calls, Host, Run

_TRIES = 4
# For the work after a step, such as drawing its figures, and before the sandbox's own timer has had its turn.
_SPARE_SECONDS = 4


def job_for(
    run: Host,
    calls: Sequence[Calls],
    request: Mapping[str, object],
    steps: Mapping[str, float],
    spell: Callable[[Calls], Sequence[object]] = lambda calls: calls.cases,
    spare: float = _SPARE_SECONDS,
) -> Job:
    """`steps` has the seconds of each part of the host's own run. `spell` encodes a batch's arguments."""
    batches = [(batch.hidden, _batch(number, batch, spell(batch))) for number, batch in enumerate(calls)]
    hidden = [batch for is_hidden, batch in batches if is_hidden]
    seconds = {batch.function: batch.seconds for batch in sorted(calls, key=lambda batch: batch.seconds)}
    return Job(
        {**request, "calls": [batch for is_hidden, batch in batches if not is_hidden]},
        dataclasses.replace(run.limits, cpu=run.limits.cpu + 10 * run.call_seconds + 2 * sum(seconds.values())),
        hidden_calls=json.dumps(hidden).encode() if hidden else b"",
        steps={step: dataclasses.replace(run.limits, cpu=each + spare) for step, each in {**steps, **seconds}.items()},
    )


def _batch(number: int, calls: Calls, arguments: Sequence[object]) -> dict[str, object]:
    files = [{each.name: base64.b64encode(each.read()).decode() for each in case} for case in calls.files]
    cases = [
        {"arguments": case, "files": own, **({"statement": dataclasses.asdict(statement)} if statement else {})}
        for case, own, statement in zip(arguments, files, calls.statements, strict=True)
    ]
    return {"number": number, "function": calls.function, "cases": cases, "seconds": calls.seconds}


def call(job: Job, calls: Sequence[Calls], execute: Execute) -> tuple[RawOutput, dict[Run, Observation]]:
    """Returns all that may be shown, and what each batch of calls did."""
    skip: dict[str, str] = {}
    for _ in range(_TRIES):
        public, hidden = execute(dataclasses.replace(job, request={**job.request, "skip": skip}))
        begun = [(each.step, channels) for channels in (public, hidden) for each in channels.only(Begin)]
        step, channels = begun[-1] if begun else ("", public)
        # Which function ends on a hidden input is that input's secret, so its public calls are made again.
        key = f"hidden {step}" if channels is hidden else step
        if step not in job.steps or key in skip:
            break
        skip[key] = channels.ending
    unreached = Returned(ending=(hidden if hidden.record else public).ending)
    observed: dict[Run, Observation] = {}
    for number, batch in enumerate(calls):
        seen, count = (hidden if batch.hidden else public).during(number), len(batch.cases)
        observed[batch] = msgspec.structs.replace(seen, returned=(*seen.returned, *[unreached] * count)[:count])
    return public, observed
