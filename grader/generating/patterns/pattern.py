"""What all patterns share: the samples that they learn from, their sizes, and the state of one draw."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.compare.formatting import brief

_LONGEST_BY_DEFAULT = 8
_LONGEST = 30
_MOST_LISTED = 6


class Sample(NamedTuple):
    """A value that stands at one place in an example's arguments."""

    example: int
    value: Any


class Rejected(Exception):
    """This draw cannot keep what holds in the examples, so another is made."""


class Draw:
    """The making of one case. Its parts share their sizes, and may take values from each other."""

    def __init__(self, generator: random.Random) -> None:
        self.random = generator
        self.longest = generator.choice([1, 2, 3, 3, 4, 5, 6, 8, 8, _LONGEST])
        self.spread = generator.choice(["narrow", "narrow", "wide", "wide", "wide", "negative"])
        """Narrow numbers often tie. Faults such as a maximum that starts at 0 show only when all are negative."""
        self.lengths: dict[Size, int] = {}
        self.values: list[Any] = []
        """The single values drawn so far."""
        self.sequences: list[list[Any]] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


class Pattern:
    """What the values at one place in the arguments have in common."""

    def draw(self, draw: Draw) -> Any:
        """Return a new value. Raises `Rejected`."""
        raise NotImplementedError

    def describe(self) -> str:
        """Say what is assumed, as in "a whole number from 0 to 10"."""
        raise NotImplementedError


@dataclass(eq=False)
class Size:
    """A length. Places whose lengths agree in every example share one, and so stay in step."""

    by_example: dict[int, int]
    """Empty if it differs even within an example."""
    least: int
    most: int
    letter: str
    places: int = 1

    def draw(self, draw: Draw) -> int:
        if self in draw.lengths:
            return draw.lengths[self]
        length = draw.random.randint(self.least, max(self.least, min(self.most, draw.longest)))
        if self.by_example:
            draw.lengths[self] = length
        return length

    @property
    def is_fixed(self) -> bool:
        return self.least == self.most

    def describe(self) -> str:
        if self.is_fixed:
            return f"exactly {self.least}"
        span = f"{self.least} to {self.most}"
        return f"{self.letter} ({span})" if self.places > 1 else span


@dataclass
class Learner:
    """What is known while the patterns of one function's arguments are learnt."""

    learn: Callable[["Learner", Sequence[Sample], bool], Pattern]
    """Learns any pattern. Its last argument says whether the samples are whole arguments."""
    constants: frozenset[Any]
    """The numbers and text with which the reference compares things."""
    sizes: list[Size] = field(default_factory=list)

    def part(self, samples: Sequence[Sample]) -> Pattern:
        """Learn the pattern of the items or of one field of a container."""
        return self.learn(self, samples, False)

    def size(self, samples: Sequence[Sample], least: int) -> Size:
        """Return the size of these containers: fixed if it never varies, and shared with any that it agrees with."""
        lengths = {(each.example, len(each.value)) for each in samples}
        by_example = dict(sorted(lengths))
        if len(by_example) < len(lengths):
            by_example = {}
        seen = {length for _, length in lengths}
        least = min(least, *seen)
        for size in self.sizes:
            common = by_example.keys() & size.by_example.keys()
            agrees = all(by_example[each] == size.by_example[each] for each in common)
            if common and agrees and not (size.is_fixed and len(seen) > 1):
                size.places += 1
                size.least = max(size.least, least)
                return size
        if len(seen) == 1:
            least = most = max(seen)
        else:
            most = min(max(*seen, _LONGEST_BY_DEFAULT), _LONGEST)
        named = sum(1 for size in self.sizes if size.by_example and not size.is_fixed)
        self.sizes.append(Size(by_example, least, most, letter="nmpqrs"[named % 6]))
        return self.sizes[-1]


class Choice(Pattern):
    """One of the examples' own values."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = list({repr(value): value for value in values}.values())

    def draw(self, draw: Draw) -> Any:
        value = draw.random.choice(self.values[:3] if draw.spread == "negative" else self.values)
        draw.values.append(value)
        return value

    def describe(self) -> str:
        if len(self.values) > _MOST_LISTED:
            return f"one of the examples' {len(self.values)} values"
        listed = ", ".join(brief(value, 20) for value in self.values)
        return f"one of {listed}" if len(self.values) > 1 else f"always {listed}"


class Mixture(Pattern):
    """A value of any of several patterns, each about as often as in the examples."""

    def __init__(self, patterns: Sequence[Pattern], weights: Sequence[int]) -> None:
        self._patterns = patterns
        self._weights = weights

    def draw(self, draw: Draw) -> Any:
        return draw.random.choices(self._patterns, self._weights)[0].draw(draw)

    def describe(self) -> str:
        return " or ".join(pattern.describe() for pattern in self._patterns)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def with_notes(text: str, notes: Sequence[str]) -> str:
    """Add to a description what else holds."""
    return f"{text} ({'; '.join(notes)})" if notes else text
