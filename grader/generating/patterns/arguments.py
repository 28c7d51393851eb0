"""The pattern of a whole call: one for each argument, and the relations that hold between them in every example."""

import itertools
import numbers
from collections.abc import Callable, Hashable, Sequence, Sized
from dataclasses import dataclass
from typing import Any

import numpy as np

from .learning import kind_of, learn
from .pattern import Draw, Learner, Pattern, Rejected, Sample, Size, is_number

Case = tuple[Any, ...]


@dataclass(frozen=True)
class _Relation:
    """Something that may hold of two arguments. `words` has a place for each one's name."""

    words: str
    holds: Callable[[Any, Any], Any]
    with_itself: bool = False
    """It says something of a single argument too."""
    is_of_items: bool = False
    """It is of the first argument's items, and so holds by chance where those are labels, such as 0 and 1."""


def _is_whole(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _listed(value: Any) -> list[Any] | None:
    """Return the items of a flat container, or None for anything else."""
    if isinstance(value, list | tuple | set | frozenset | dict) or getattr(value, "ndim", 0) == 1:
        items = list(value)
        if all(isinstance(each, Hashable) for each in items):
            return items
    return None


def _is_member(value: Any, container: Any) -> bool:
    if isinstance(container, str):
        return isinstance(value, str) and value in container
    return np.isscalar(value) and value in (_listed(container) or ())


def _is_part(part: Any, whole: Any) -> bool:
    items, others = _listed(part), _listed(whole)
    return items is not None and others is not None and set(items) <= set(others)


def _are_positions(positions: Any, container: Any) -> bool:
    items = _listed(positions)
    if items is None or not isinstance(container, Sized):
        return False
    return all(_is_whole(each) and 0 <= each < len(container) for each in items)


def _are_all_below(values: Any, bound: Any) -> bool:
    items = _listed(values)
    return items is not None and _is_whole(bound) and all(_is_whole(each) and 0 <= each < bound for each in items)


_RELATIONS = (
    _Relation("{0} <= {1}", lambda first, second: is_number(first) and is_number(second) and first <= second),
    _Relation(
        "0 <= {0} <= len({1})",
        lambda count, items: _is_whole(count) and isinstance(items, Sized) and 0 <= count <= len(items),
    ),
    _Relation("{0} is in {1}", _is_member),
    _Relation("all of {0} is in {1}", _is_part, is_of_items=True),
    _Relation("{0} holds positions in {1}", _are_positions, with_itself=True, is_of_items=True),
    _Relation("all of {0} is below {1}", _are_all_below, is_of_items=True),
)


class _Length(Pattern):
    """An argument that gives the length of another."""

    def __init__(self, size: Size) -> None:
        self._size = size
        size.places += 1

    def draw(self, draw: Draw) -> int:
        return self._size.draw(draw)

    def describe(self) -> str:
        return f"the length {self._size.describe()}"


class Arguments:
    """What the examples of one form have in common."""

    def __init__(self, examples: Sequence[Case], constants: frozenset[Any]) -> None:
        learner = Learner(learn, constants)
        positions = range(len(examples[0]))
        # Containers come first, so that a single value can be one of their items or their length.
        self._order = sorted(positions, key=lambda position: not isinstance(examples[0][position], Sized))
        self._patterns: dict[int, Pattern] = {}
        for position in self._order:
            samples = [Sample(number, example[position]) for number, example in enumerate(examples)]
            self._patterns[position] = _as_length(learner, samples) or learn(learner, samples, is_argument=True)
        self._relations = [
            (relation, first, second)
            for relation in _RELATIONS
            for first, second in itertools.product(positions, repeat=2)
            if first != second or relation.with_itself
            if all(relation.holds(example[first], example[second]) for example in examples)
            if not (relation.is_of_items and _are_labels([example[first] for example in examples]))
        ]

    def draw(self, draw: Draw) -> Case:
        """Return a new case. Raises `Rejected`."""
        values = {position: self._patterns[position].draw(draw) for position in self._order}
        if not all(relation.holds(values[first], values[second]) for relation, first, second in self._relations):
            raise Rejected
        return tuple(values[position] for position in sorted(values))

    def describe(self, names: Sequence[str]) -> list[str]:
        """Say what is assumed, given the names of the parameters."""
        lines = [f"{names[position]} is {self._patterns[position].describe()}." for position in sorted(self._patterns)]
        for relation, first, second in self._relations:
            lines.append(f"{relation.words.format(names[first], names[second])}.")
        return lines


def _are_labels(containers: Sequence[Any]) -> bool:
    """Tell whether every example has the same few items, and some of them more than once."""
    has_repeats = any(len(set(each)) < len(each) for each in containers)
    return has_repeats and len(containers) > 1 and all(set(each) == set(containers[0]) for each in containers)


def _as_length(learner: Learner, samples: Sequence[Sample]) -> Pattern | None:
    if not all(type(each.value) is int for each in samples):
        return None
    by_example = dict(samples)
    return next((_Length(size) for size in learner.sizes if size.by_example == by_example), None)


def learn_arguments(examples: Sequence[Case], constants: frozenset[Any]) -> list[Arguments]:
    """Learn from the examples. Those that differ in the number or types of their arguments are not mixed."""
    by_form: dict[Hashable, list[Case]] = {}
    for example in examples:
        form = tuple(float if is_number(value) else kind_of(value) for value in example)
        by_form.setdefault(form, []).append(example)
    return [Arguments(group, constants) for group in by_form.values()]
