"""Sum up what the windows of one loop show: which gradient it follows, and what its settings and rows are called."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.checks.ways import Way
from grader.compare.numbers import Array
from grader.finding import Finding, quoted
from grader.observation import Stack

from .scopes import Start
from .steps import Form, Gradient, GradientFunction, Step, find_form

_MOST_SEARCHED = 3


@dataclass(frozen=True, eq=False)
class Loop:
    """A loop in the code whose moves are those of a gradient, if perhaps with wrong factors."""

    form: Form
    windows: list[Start]
    """Those that the form explains."""
    unexplained: int
    """How many other windows it has."""
    ways: Sequence[Way[GradientFunction]]

    @property
    def key(self) -> str:
        return self.windows[0].event.key

    @property
    def stack(self) -> Stack:
        return self.windows[0].stack

    @cached_property
    def steps(self) -> list[list[Step]]:
        """The steps of each window."""
        return [self.form.steps(window) for window in self.windows]

    @cached_property
    def explanations(self) -> dict[Way[GradientFunction], set[tuple[str, str]]]:
        """The ways that give every step of every window, each with the names that its rate and penalty may have."""
        found = {}
        for way in self.ways:
            gradient = Gradient(way.value)
            each = [
                gradient.settings(steps, window.constants)
                for window, steps in zip(self.windows, self.steps, strict=True)
            ]
            # Any variable that is always 0 would pass for the penalty of a step that has none.
            names = {(rate, penalty) for rate, penalty in set.intersection(*each) if not self._is_always_zero(penalty)}
            if names:
                found[way] = names
        return found

    def _is_always_zero(self, name: str) -> bool:
        return all(window.constants.get(name) == 0 for window in self.windows)

    @cached_property
    def rate_names(self) -> set[str]:
        return {rate for rate, _ in next(iter(self.explanations.values()), set())}

    @cached_property
    def penalty_names(self) -> set[str]:
        return {penalty for _, penalty in next(iter(self.explanations.values()), set())}

    @cached_property
    def batch_names(self) -> set[str]:
        """The names of the numbers that give each window's largest batch, when they are rounded either way."""
        each = []
        for window, steps in zip(self.windows, self.steps, strict=True):
            size = max(len(step.y) for step in steps)
            each.append({name for name, value in window.constants.items() if value >= 1 and abs(value - size) < 1})
        return set.intersection(*each)

    @cached_property
    def draws_batches(self) -> bool:
        """Whether its steps are on different rows, in some window."""
        return any(not _same_rows(steps[0].X, step.X) for steps in self.steps for step in steps[1:])

    @property
    def takes_rows_from_its_table(self) -> bool:
        """Whether the table in its form is all the rows that it descends on, and not just one batch of them."""
        return self.form.batching.pick.kind != "all" or not self.draws_batches

    @cached_property
    def table_names(self) -> set[str]:
        """The names of the tables from which its batches come."""
        if self.takes_rows_from_its_table:
            return {self.form.batching.table}
        each, larger = [], set()
        for window, steps in zip(self.windows, self.steps, strict=True):
            batches = np.vstack([step.X for step in steps])
            column = max(batches.T, key=lambda values: len(np.unique(values)))
            tables = {name: array for name, array in window.turns[1].arrays.items() if array.ndim == 2}
            each.append({name for name, table in tables.items() if np.isin(column, table).all()})
            larger |= {name for name, table in tables.items() if max(table.shape) > max(len(s.y) for s in steps)}
        return set.intersection(larger, *each)

    @property
    def recorded_names(self) -> set[str]:
        """The arrays that tell the rows of a start: its tables, and any positions that are the same at every step."""
        pick = self.form.batching.pick
        return self.table_names | (set() if self.draws_batches else {pick.first, pick.order} - {""})

    @property
    def finding(self) -> Finding:
        """Whether its step follows a right gradient. If right and wrong ones both fit, or none, a person decides."""
        right = [way for way in self.explanations if not way.mistake]
        wrong = [way for way in self.explanations if way.mistake]
        if self.unexplained > len(self.windows):
            return self._for_a_person("This loop follows a gradient at only some of its starts.")
        if right and wrong:
            return self._for_a_person(f"This loop's steps fit the right gradient, and also this: {wrong[0].mistake}")
        if right or wrong:
            return (right or wrong)[0].finding.but(stack=() if right else self.stack)
        return self._for_a_person("This loop follows a gradient, but not with a rate and a penalty that it can see.")

    def _for_a_person(self, what: str) -> Finding:
        steps, window = self.steps[-1], self.windows[-1]
        message = f"{what} Its weights are {quoted(self.form.weights)}, and one step is on {len(steps[0].y)} rows."
        factors = Gradient(self.ways[0].value).factors(steps)
        seen = ", ".join(f"{name} = {value:.6g}" for name, value in window.turns[1].numbers.items())
        evidence = f"After its first turn: {quoted(seen, 400)}."
        if factors is not None and factors[0]:
            rate, penalty = factors[0], factors[1] / factors[0]
            evidence = f"The right gradient would need a rate of {rate:.6g} and a penalty of {penalty:.6g}. {evidence}"
        return Finding(None, message, advice="A person will read it.", stack=self.stack, private=evidence)


def _same_rows(X: Array, other: Array) -> bool:
    return np.array_equal(np.sort(X, axis=0), np.sort(other, axis=0))


def find_loop(
    windows: Sequence[Start],
    ways: Sequence[Way[GradientFunction]],
    shapes: Sequence[Gradient],
    lengths: Sequence[int],
) -> Loop | None:
    """Return what one loop's windows show, or None if it is no descent. The form that explains the most stands."""
    best: Loop | None = None
    searched = 0
    # Later windows come first: a grid often begins with a batch of one row, which many forms explain.
    for window in reversed(windows):
        if searched == _MOST_SEARCHED:
            break
        if best and window in best.windows:
            continue
        searched += 1
        if form := find_form(window, shapes, lengths):
            explained = [each for each in windows if form.explains(each, shapes)]
            if best is None or len(explained) > len(best.windows):
                best = Loop(form, explained, len(windows) - len(explained), ways)
    return best
