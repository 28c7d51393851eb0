"""Make sure that a time-out is the work's own doing, and not that of a tight limit or a slow machine.

A run is first made with the rubric's limits, so that nobody waits for the reference. If it runs out of time, it is
made once more, with limits that allow for what the reference needs and for the speed of the machine.
"""

import contextlib
import math
from collections.abc import Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import replace

from grader.execution import Observing, Run
from grader.execution.limits import EACH_CALL, EACH_TEST, DefaultSeconds
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Observation, Place, Stack, Step, TimeOut, Timing
from grader.source.files import sources
from grader.source.loops import endless_loops

# How many times what the reference needs a limit is at least, if it is a default and if the rubric sets it.
_TIMES_THE_REFERENCE = 5
_TIMES_THE_REFERENCE_IF_SET = 2
# How many times a default limit the reference itself may take.
_FOR_THE_REFERENCE = 12
_MOST_SLOWNESS = 8

_Observed = dict[Run, Observation]
_Step = TypeVar("_Step", bound=Step)


class ReferenceTimes(Protocol):
    """Knows how long the reference takes."""

    def timing(self, run: Run) -> Timing:
        """Return what it needs for a run, and make that run if need be."""

    def known_timing(self, run: Run) -> Timing:
        """Return the same if it is known already, and else an empty timing."""


class TimeKeeper:
    """An executor that gives a run that timed out a second try, and notes what is known of each time-out that stands.

    Without `reference`, it observes the reference itself.
    """

    def __init__(self, executor: Observing, reference: ReferenceTimes | None) -> None:
        self._executor = executor
        self._reference = reference

    def prepare(self, submission: Submission, run: Run) -> None:
        self._executor.prepare(submission, run)

    def observe(self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True) -> _Observed:
        runs = [run, *others]
        tried = self._first_tries(runs)
        observed = self._try(submission, tried, shown)
        late = [each for each in runs if observed[each].ran_out_of_time]
        if not late:
            return observed
        # Calls can be made only with their host. The runs of a script can each be made alone.
        for group in [runs] if run.defines_functions else [[each] for each in late]:
            if not all(_is_proved_endless(submission, each, observed[each]) for each in group):
                again = {each: self._second_try(each, [observed[one] for one in group]) for each in group}
                observed |= self._try(submission, again, shown)
                tried |= again
        for each in runs:
            if observed[each].ran_out_of_time:
                observed[each] = self._explained(submission, each, tried[each], observed[each])
        return observed

    def _try(self, submission: Submission, tries: Mapping[Run, Run], shown: bool) -> _Observed:
        """Make the copies of some runs, and return what they did as that of the runs themselves."""
        first, *others = tries.values()
        observed = self._executor.observe(submission, first, others, shown)
        return {run: observed[copy] for run, copy in tries.items()}

    def _first_tries(self, runs: Sequence[Run]) -> dict[Run, Run]:
        """Keep the rubric's limits, unless it is known that not even the reference stays within them."""
        reference = self._reference
        if reference and any(_is_over_a_limit(run, reference.known_timing(run)) for run in runs):
            return {run: run.with_time_limits(grown_limits(run, reference.known_timing(run).seconds)) for run in runs}
        return {run: run for run in runs}

    def _second_try(self, run: Run, first: Sequence[Observation]) -> Run:
        timing = first[0].timing
        slowness = _counted(timing.slowness)
        if self._reference:
            limits = grown_limits(run, _needed(self._reference.timing(run), timing), slowness)
        else:
            # More time for the processor is of no use to a reference that sleeps.
            computes = any("time" in each.endings for each in first)
            limits = {}
            for name, limit in run.time_limits().items():
                grows = computes and isinstance(limit, DefaultSeconds)
                limits[name] = limit * slowness * (_FOR_THE_REFERENCE if grows else 1)
        return run.with_time_limits(limits, second_try=True)

    def _explained(self, submission: Submission, run: Run, tried: Run, seen: Observation) -> Observation:
        """Add to each time-out its limit, what the reference needs, and any proof that a loop is endless."""
        limits = tried.time_limits()
        needed = _needed(self._reference.timing(run), seen.timing) if self._reference else None

        def time_out(names: Sequence[str], stack: Stack) -> TimeOut:
            in_a_function = run.has_cells and len(stack) > 1
            return TimeOut(
                limit=sum(limits[name] for name in names),
                reference=None if needed is None else sum(needed.get(name, 0) for name in names),
                call_limit=limits[EACH_CALL] if in_a_function else None,
                endless_loop=_endless_loop(submission, run, stack),
            )

        def explained(step: _Step, names: Sequence[str]) -> _Step:
            return replace(step, time_out=time_out(names, step.stopped_at)) if step.ran_out_of_time else step

        return replace(
            seen,
            time_out=time_out([""], seen.stopped_at) if seen.ending in ("time", "wall") else None,
            cells=tuple(explained(cell, cell.sections or [""]) for cell in seen.cells),
            returned=tuple(explained(each, [EACH_TEST if each.test else ""]) for each in seen.returned),
        )


def _is_over_a_limit(run: Run, reference: Timing) -> bool:
    if not reference.seconds:
        return False
    return any(reference.seconds.get(name, 0) > limit for name, limit in run.time_limits().items() if name != EACH_CALL)


def grown_limits(run: Run, needed: Mapping[str, float], slowness: float = 1) -> dict[str, float]:
    """Return a run's limits of time, grown with the machine's slowness and with what the reference needs."""
    limits = {}
    for name, limit in run.time_limits().items():
        times = _TIMES_THE_REFERENCE if isinstance(limit, DefaultSeconds) else _TIMES_THE_REFERENCE_IF_SET
        limits[name] = max(limit * slowness, math.ceil(10 * times * needed.get(name, 0)) / 10)
    return limits


def _counted(slowness: float | None) -> float:
    """Round a machine's slowness down to a half, so that the noise in measuring it changes no limit."""
    return min(max(1, math.floor(2 * (slowness or 1)) / 2), _MOST_SLOWNESS)


def _needed(reference: Timing, here: Timing) -> dict[str, float]:
    """Return what the reference would need where a run was made, which may be a slower machine than its own."""
    slower = _counted(here.slowness / reference.slowness) if here.slowness and reference.slowness else 1
    return {name: seconds * slower for name, seconds in reference.seconds.items()}


def _is_proved_endless(submission: Submission, run: Run, seen: Observation) -> bool:
    """Tell whether each of a run's time-outs was in an endless loop, which no more time would see through."""
    stacks = [step.stopped_at for step in (*seen.cells, *seen.returned) if step.ran_out_of_time]
    if seen.ending in ("time", "wall"):
        stacks.append(seen.stopped_at)
    return all(_endless_loop(submission, run, stack) for stack in set(stacks))


def _endless_loop(submission: Submission, run: Run, stack: Stack) -> Place | None:
    """Return the start of a loop that cannot end, if the code was stopped within one."""
    if not stack:
        return None
    loops = submission.remembered(("endless loops", run.entry), lambda: _endless_lines(submission, run.entry))
    return next((loops[place] for place in stack if place in loops), None)


def _endless_lines(submission: Submission, entry: str) -> dict[Place, Place]:
    """Return, for each line that lies in an endless loop, where that loop starts."""
    lines = {}
    with contextlib.suppress(FileMissing, FileAmbiguous):
        for source in sources(submission, entry):
            for loop in endless_loops(source.tree) if source.tree else ():
                for line in range(loop.lineno, (loop.body[-1].end_lineno or loop.lineno) + 1):
                    lines[source.place(line)] = source.place(loop.lineno)
    return lines


def for_a_kit(run: Run, reference: Timing) -> Timing:
    """Return what a kit must know of the reference's time: only what is long enough to move a limit or a message."""
    limits = run.time_limits()
    seconds = {name: round(each, 1) for name, each in reference.seconds.items() if each > limits[name] / 10}
    return Timing(seconds, reference.slowness) if seconds else Timing()
