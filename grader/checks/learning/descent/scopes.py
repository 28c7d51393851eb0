"""Read the snapshots of a loop: its numbers, vectors and tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.compare.numbers import Array
from grader.observation import Looped, Observation, Stack
from grader.sandbox.recorders.loops.snapshots import SMALL


@dataclass(frozen=True, eq=False)
class Scope:
    """What a loop could see between two turns."""

    numbers: dict[str, float]
    arrays: dict[str, Array]

    @cached_property
    def vectors(self) -> dict[str, Array]:
        """The arrays with one row or one column, flattened."""
        return {name: array.ravel() for name, array in self.arrays.items() if array.size == max(array.shape)}

    def vector(self, name: str) -> Array | None:
        """Return a vector. One with a single entry is recorded as a number."""
        if name in self.numbers:
            return np.array([self.numbers[name]])
        return self.vectors.get(name)

    @cached_property
    def whole_numbers(self) -> dict[str, int]:
        """The numbers that may be a position or a size."""
        return {name: int(number) for name, number in self.numbers.items() if number.is_integer() and number >= 0}

    @cached_property
    def settings(self) -> dict[str, float]:
        """The numbers, and the entries of short vectors under names such as `best[0]` and `rates[j]`."""
        found = dict(self.numbers)
        for name, vector in self.vectors.items():
            if len(vector) <= SMALL:
                positions = {str(position): position for position in range(len(vector))} | self.whole_numbers
                found |= {f"{name}[{index}]": float(vector[at]) for index, at in positions.items() if at < len(vector)}
        return found


@dataclass(frozen=True, eq=False)
class Start:
    """One execution of a loop, with its snapshots read."""

    event: Looped
    turns: list[Scope]
    last: Scope

    @property
    def stack(self) -> Stack:
        return self.event.stack

    @cached_property
    def constants(self) -> dict[str, float]:
        """The settings that stay as they are from the first turn on."""
        return constant_in(self.turns[1:])


def constant_in(scopes: Sequence[Scope]) -> dict[str, float]:
    """Return the settings of the first scope that have no other value in a later one."""
    if not scopes:
        return {}
    first, *later = scopes
    return {
        name: value
        for name, value in first.settings.items()
        if all(scope.settings.get(name, value) == value for scope in later)
    }


def starts_in(seen: Observation) -> list[Start]:
    """Return the recorded starts of all loops, in the order in which they ended."""
    arrays = {variable.name: variable.array for variable in seen.variables if variable.array.ndim in (1, 2)}

    def scope(snapshot: Mapping[str, float | str]) -> Scope:
        return Scope(
            numbers={name: value for name, value in snapshot.items() if not isinstance(value, str)},
            arrays={name: arrays[key] for name, key in snapshot.items() if isinstance(key, str) and key in arrays},
        )

    return [Start(event, [scope(each) for each in event.turns], scope(event.last)) for event in seen.loops]
