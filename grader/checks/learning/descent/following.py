"""Run a student's work until its descent loops are found, and then again with only those shortened."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from grader.checks.check import Evidence
from grader.checks.ways import Way
from grader.compare.numbers import Array
from grader.execution import Run
from grader.finding import Finding
from grader.observation import Looped, Observation
from grader.sandbox.recorders.loops.snapshots import ARRAY_PREFIX

from .loops import Loop, find_loop
from .scopes import Start, starts_in
from .starts import Descent, descents_of
from .steps import Gradient, GradientFunction, distinct_shapes

_MOST_RUNS = 4
_SECONDS = 8.0
_SAME_NUMBER = 1e-7


@dataclass(frozen=True, eq=False)
class Descents:
    """The gradient descents of one run, made with their loops shortened."""

    seen: Observation
    """What that run did. Its numbers follow from the shortened descents, and are not those of the real run."""
    each: list[Descent]
    """In the order in which they ended."""
    other_loops: list[Looped]
    """One start of each loop that moves a vector of the same length, but follows none of the gradients."""
    is_complete: bool
    """False if the run had to be stopped, or a descent went unrecorded. An error of its own shows in `seen`."""
    _loops: list[Loop]
    _starts: list[Start]

    @property
    def step(self) -> Finding:
        """Whether every descent follows a right gradient. A wrong one is named, and a doubt is left to a person."""
        findings = [loop.finding for loop in self._loops]
        if not findings:
            message = "No loop was found whose steps follow the right gradient or a known wrong one."
            stack = self.other_loops[-1].stack if self.other_loops else ()
            return Finding(None, message, advice="A person will read your code.", stack=stack)
        if len({finding.status for finding in findings}) == 1:
            return findings[0]
        # A loop that runs once, and not last, may be a trial that gives no result.
        stacks = [descent.stack for descent in self.each]
        for loop in self._loops:
            if loop.finding.credit not in (1, None) and (stacks.count(loop.stack) > 1 or stacks[-1:] == [loop.stack]):
                return loop.finding
        doubted = next(finding for finding in findings if finding.status != "pass")
        return doubted.but(credit=None, message=f"Your descent loops differ. {doubted.message}")

    def search_held(self, number: float) -> bool:
        """Tell whether a loop around the descents ended with this number in a variable, such as a best score."""
        return bool((np.abs(self._held - number) <= _SAME_NUMBER * abs(number)).any())

    @cached_property
    def _held(self) -> Array:
        scopes = [start.last for start in self._starts if start.event.is_search]
        numbers = [number for scope in scopes for number in scope.numbers.values()]
        return np.concatenate([numbers, *(array.ravel() for scope in scopes for array in scope.arrays.values())])


@dataclass(frozen=True)
class _Plan:
    """Which loops a run shortens, with the names of their tables; which count epochs; and which are no descents."""

    shorten: frozenset[tuple[str, frozenset[str]]] = frozenset()
    epochs: frozenset[str] = frozenset()
    others: frozenset[str] = frozenset()


def descents(
    evidence: Evidence, run: Run, gradients: Sequence[Way[GradientFunction]], *, lengths: Iterable[int]
) -> Descents:
    """Find the gradient descents in a run of scripts or a notebook, under any names.

    Each way's value is `gradient(X, y, w)` or `gradient(X, y, w, penalty)`, for a step `w - rate * gradient`. List the
    right ones first. `lengths` are those that the vector of weights may have.

        GRADIENTS = [
            Way(lambda X, y, w: 2 * X.T @ (X @ w - y) / len(y)),
            Way(lambda X, y, w: X.T @ (X @ w - y) / len(y), "The gradient lacks its factor of 2."),
        ]
        Check(lambda evidence: descents(evidence, script, GRADIENTS, lengths=[4]).step, (script,))
    """
    ways, sizes = tuple(gradients), tuple(lengths)
    if not ways or ways[0].mistake:
        raise ValueError("the first gradient must be a right one")
    if not sizes or min(sizes) < 2:
        raise ValueError("`lengths` must give the lengths that the weights may have, which are at least 2")
    found, plan = _follow(evidence, run, ways, sizes, _Plan())
    tried = [_Plan()]
    while not found.is_complete and plan not in tried and len(tried) < _MOST_RUNS:
        tried.append(plan)
        found, plan = _follow(evidence, run, ways, sizes, plan)
    return found


def _follow(
    evidence: Evidence, run: Run, ways: tuple[Way[GradientFunction], ...], lengths: tuple[int, ...], plan: _Plan
) -> tuple[Descents, _Plan]:
    """Make one run and read it. Several checks ask for the same, so both are done once."""

    def make() -> Run:
        shorten = {key: sorted(names) for key, names in plan.shorten}
        return run.following_loops(
            lengths=lengths, shorten=shorten, epochs=plan.epochs, others=plan.others, seconds=_SECONDS
        )

    remembered = evidence.submission.remembered
    seen = evidence.seen(remembered(("following loops", run, lengths, plan), make))
    # The same submission is observed anew on older libraries. Holding `seen` keeps its id from being used again.
    return remembered(("descents", id(seen), ways), lambda: (seen, _read(seen, ways, lengths, plan)))[1]


def _read(
    seen: Observation, ways: Sequence[Way[GradientFunction]], lengths: Sequence[int], plan: _Plan
) -> tuple[Descents, _Plan]:
    """Return the descents that a run shows, and the plan of a run that would show more."""
    starts = starts_in(seen)
    windows: dict[str, list[Start]] = {}
    for start in starts:
        if start.event.is_window:
            windows.setdefault(start.event.key, []).append(start)
    shapes = distinct_shapes([Gradient(way.value) for way in ways], max(lengths))
    loops: dict[str, Loop] = {}
    around: set[str] = set()
    outer_of = {start.event.key: start.event.outer[0] for start in starts if start.event.outer}
    for key, its_windows in windows.items():  # An inner loop ends first.
        if key not in around and (loop := find_loop(its_windows, ways, shapes, lengths)):
            loops[key] = loop
            around |= _loops_around(key, outer_of)
    each, epochs = descents_of(starts, loops)
    others = {key for key in windows if key not in loops and key not in around}
    shortened = dict(plan.shorten)
    is_stopped = seen.ran_out_of_time or any(not start.event.ended for start in starts)
    found = Descents(
        seen=replace(seen, variables=tuple(one for one in seen.variables if not one.name.startswith(ARRAY_PREFIX))),
        each=each,
        other_loops=[windows[key][0].event for key in windows if key in others and outer_of.get(key) not in loops],
        is_complete=not is_stopped and all(start.turns for start in starts if start.event.key in loops),
        _loops=list(loops.values()),
        _starts=starts,
    )
    for key, loop in loops.items():
        shortened[key] = shortened.get(key, frozenset()) | loop.recorded_names
    stopped_in = {start.event.key for start in starts if not start.event.ended}
    # A loop that is no descent earns another run only if the run was stopped for its sake.
    is_news = bool(loops.keys() - dict(plan.shorten).keys())
    passed = plan.others if is_news else plan.others | (others & stopped_in)
    return found, _Plan(frozenset(shortened.items()), plan.epochs | epochs, passed)


def _loops_around(key: str, outer_of: dict[str, str]) -> set[str]:
    around: set[str] = set()
    while key in outer_of and outer_of[key] not in around:
        key = outer_of[key]
        around.add(key)
    return around
