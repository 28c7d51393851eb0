"""Explain the steps of a window: find its weights and its batches, and then the gradients that give its moves.

A gradient is linear in its penalty, so a move is -rate * (fitting + penalty * shrinking). A loop is a descent if some
two factors give its moves. It follows a gradient if those factors are also numbers that it can see.
"""

import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.compare.numbers import Array

from .batches import Batching, batchings
from .scopes import Scope, Start

GradientFunction = Callable[..., Array]

# A move is the difference of two vectors, so it carries their rounding as well as its own.
_OF_THE_MOVE, _OF_THE_WEIGHTS = 1e-8, 1e-13
_NEAR_THE_RATE = 1e-3
_MOST_TRIED = 3000
_FEWEST_STEPS = 2


class Step(NamedTuple):
    """One turn of a descent. A separate intercept is the first weight, and X has a column of ones for it."""

    X: Array
    y: Array
    w: Array
    move: Array


class Gradient:
    """An instructor's `gradient(X, y, w)` or `gradient(X, y, w, penalty)`."""

    def __init__(self, function: GradientFunction) -> None:
        self._function = function
        self.has_penalty = len(inspect.signature(function).parameters) > 3

    def terms(self, steps: Sequence[Step]) -> Array:
        """Return two columns, with the steps one below another: the gradient at no penalty, and what 1 of it adds."""
        return np.vstack([self._terms_of(step) for step in steps])

    def _terms_of(self, step: Step) -> Array:
        if not self.has_penalty:
            return np.column_stack([self._function(step.X, step.y, step.w), np.zeros(len(step.w))])
        # A huge penalty keeps its term from being lost in the rounding of the other.
        fitting, huge = (self._function(step.X, step.y, step.w, penalty) for penalty in (0.0, 2.0**60))
        return np.column_stack([fitting, (huge - fitting) / 2.0**60])

    def factors(self, steps: Sequence[Step]) -> Array | None:
        """Return the rate, and the rate times the penalty, that give these moves, or None if there are none."""
        terms = self.terms(steps)
        if not np.isfinite(terms).all():
            return None
        sizes = np.abs(terms).max(axis=0) + 1e-300
        factors = np.linalg.lstsq(terms / sizes, -_moves(steps), rcond=None)[0] / sizes
        return factors if _give_the_moves(-terms @ factors[:, None], steps).all() else None

    def settings(self, steps: Sequence[Step], constants: dict[str, float]) -> set[tuple[str, str]]:
        """Return each pair of names of a rate and a penalty with which it gives these moves."""
        factors = self.factors(steps)
        if factors is None:
            return set()
        terms = self.terms(steps)
        penalties = {name: value for name, value in constants.items() if value >= 0} if self.has_penalty else {"": 0.0}
        values = np.array(list(penalties.values()))
        found = set()
        for rate_name, rate in constants.items():
            if rate > 0 and abs(rate - factors[0]) <= _NEAR_THE_RATE * rate:
                fits = _give_the_moves(-rate * (terms[:, :1] + terms[:, 1:] * values), steps)
                found |= {(rate_name, name) for name in itertools.compress(penalties, fits)}
        return found


def _moves(steps: Sequence[Step]) -> Array:
    return np.concatenate([step.move for step in steps])


def _give_the_moves(predictions: Array, steps: Sequence[Step]) -> Array:
    """Tell for each column whether it holds the moves of these steps."""
    moves = _moves(steps)
    largest_weight = max(np.abs(step.w).max() for step in steps)
    allowed = _OF_THE_MOVE * np.abs(moves).max() + _OF_THE_WEIGHTS * largest_weight
    return np.asarray(np.abs(predictions - moves[:, None]).max(axis=0) <= allowed)


def distinct_shapes(gradients: Sequence[Gradient], length: int) -> list[Gradient]:
    """Drop each gradient that is an earlier one but for its factors, since finding the batches needs only one."""
    generator = np.random.default_rng(0)
    X = np.column_stack([np.ones(9), generator.normal(size=(9, length - 1))])
    probes = [Step(X, np.resize([0.0, 1.0], 9), w, w) for w in generator.normal(size=(4, length))]
    kept: list[Gradient] = []
    for gradient in gradients:
        moved = [step._replace(move=gradient.terms([step]) @ [1.0, 0.7]) for step in probes]
        if all(earlier.factors(moved) is None for earlier in kept):
            kept.append(gradient)
    return kept


@dataclass(frozen=True)
class Form:
    """Which of a loop's variables are its weights and its batch."""

    weights: str
    intercept: str
    """Empty unless it is a number of its own."""
    batching: Batching

    def weights_in(self, scope: Scope) -> Array | None:
        """Return the weights, after any separate intercept."""
        w = scope.vector(self.weights)
        if w is None or not self.intercept:
            return w
        return np.append(scope.numbers[self.intercept], w) if self.intercept in scope.numbers else None

    def with_intercept(self, X: Array) -> Array:
        """Give X a column of ones for any separate intercept."""
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X

    def step(self, before: Scope, after: Scope) -> Step | None:
        """Return the step between two snapshots, if they hold one."""
        w, moved = self.weights_in(before), self.weights_in(after)
        batch = self.batching.read(before, after)
        if w is None or moved is None or batch is None:
            return None
        X = self.with_intercept(batch[0])
        if not X.shape[1] == len(w) == len(moved) or not np.isfinite(moved - w).all() or np.array_equal(moved, w):
            return None
        # With an identity matrix for its rows and its own result for their targets, any update would be a step.
        if batch[0].shape[0] == batch[0].shape[1] and np.array_equal(batch[0], np.identity(len(batch[0]))):
            return None
        return Step(X, batch[1], w, moved - w)

    def steps(self, window: Start) -> list[Step]:
        """Return the steps of a window, or none if it has too few. The first turn may be what makes a variable."""
        found = [self.step(before, after) for before, after in itertools.pairwise(window.turns)]
        steps = [step for step in found if step is not None]
        return steps if len(steps) >= max(_FEWEST_STEPS, len(found) - 1) else []

    def explains(self, window: Start, shapes: Sequence[Gradient]) -> bool:
        """Tell whether the window's moves are those of one of the gradients, with any factors."""
        steps = self.steps(window)
        return bool(steps) and any(shape.factors(steps) is not None for shape in shapes)


def find_form(window: Start, shapes: Sequence[Gradient], lengths: Sequence[int]) -> Form | None:
    """Find the variables with which a window is a descent."""
    if len(window.turns) <= _FEWEST_STEPS:
        return None
    before, after = window.turns[-2:]
    tried = 0
    for form in _forms(window, lengths):
        step = form.step(before, after)
        if step is None:
            continue
        if any(shape.factors([step]) is not None for shape in shapes) and form.explains(window, shapes):
            return form
        tried += 1
        if tried == _MOST_TRIED:
            break
    return None


def _forms(window: Start, lengths: Sequence[int]) -> Iterator[Form]:
    before, after = window.turns[-2:]
    # A small intercept hardly shows in the other weights' moves, so forms that have one come first.
    intercepts = [
        name for name, number in after.numbers.items() if not number.is_integer() and name not in window.constants
    ]
    moving = _moving_vectors(window, lengths)
    for length in dict.fromkeys(moving.values()):
        names = [name for name in moving if moving[name] == length]
        for batching in batchings(before, after, length):
            for weights, intercept in itertools.product(names, (*intercepts, "")):
                yield Form(weights, intercept, batching)


def _moving_vectors(window: Start, lengths: Sequence[int]) -> dict[str, int]:
    """Return the length of each vector that may be the weights: not a copy of another, nor its previous value."""
    before, after = window.turns[-2:]
    moving = {
        name: vector
        for name, vector in after.vectors.items()
        if len(vector) in lengths and name in before.vectors and not np.array_equal(vector, before.vectors[name])
    }
    taken = [before.vectors[name] for name in moving]
    found = {}
    for name, vector in moving.items():
        if not any(np.array_equal(vector, other) for other in taken):
            taken.append(vector)
            found[name] = len(vector)
    return found
