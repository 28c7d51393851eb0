"""Q8: the gradient of a minibatch, right and with each known mistake."""

import functools
import itertools
from collections.abc import Callable, Iterable

import numpy as np

from grader import Way

from .ways import Array

Gradient = Callable[[Array, Array, Array, float], Array]
Factor = Way[Callable[[int], float]]
Shrinking = Way[Callable[[Array, Array], Array]]

# What multiplies Xᵀ(Xw - y), from the number of rows in the batch.
FACTORS: list[Factor] = [
    Way(lambda B: 2 / B),
    Way(lambda B: 1 / B, "the fitting term lacks its factor of 2"),
    Way(lambda B: 2, "the fitting term is summed over the batch, not averaged"),
    Way(lambda B: 1, "the fitting term is summed over the batch, and lacks its factor of 2"),
    Way(lambda B: -2 / B, "the fitting term's sign is reversed"),
]


def _but_for_the_intercept(X: Array, w: Array) -> Array:
    """Return the weights with an intercept of 0. A model without one cannot make this mistake: NaN fits no step."""
    is_intercept = (X == 1).all(axis=0)
    return np.where(is_intercept, 0, w) if is_intercept.any() else np.full_like(w, np.nan)


# What α multiplies, from the batch and the weights.
SHRINKINGS: list[Shrinking] = [
    Way(lambda X, w: w),
    Way(lambda X, w: 2 * w, "the penalty's gradient is 2αw, not αw"),
    Way(lambda X, w: w / 2, "the penalty's gradient is αw/2, not αw"),
    Way(lambda X, w: w / len(X), "the penalty's gradient is divided by the batch's size"),
    Way(lambda X, w: -w, "the penalty's sign is reversed"),
    Way(_but_for_the_intercept, "the intercept is not penalised, but this objective includes w₀", credit=0.75),
]
NO_PENALTY: Way[None] = Way(None, "the penalty is left out")


@functools.lru_cache(maxsize=64)
def gradients(*row_counts: int) -> tuple[Way[Callable[..., Array]], ...]:
    """List the gradients, the right one first. `row_counts` are the sizes that may be taken for the batch's."""
    factors = [*FACTORS, *map(_divided_by_all, row_counts)]
    ways = [
        _way(_with_penalty(factor, shrinking), [factor, shrinking])
        for factor, shrinking in itertools.product(factors, SHRINKINGS)
    ]
    return (*ways, *(_way(_without_penalty(factor), [factor, NO_PENALTY]) for factor in factors))


def _divided_by_all(rows: int) -> Factor:
    return Way(lambda B: 2 / rows, "the fitting term is divided by all the rows, not by the batch's")


def _without_penalty(factor: Factor) -> Callable[[Array, Array, Array], Array]:
    return lambda X, y, w: factor.value(len(y)) * (X.T @ (X @ w - y))


def _with_penalty(factor: Factor, shrinking: Shrinking) -> Gradient:
    fitting = _without_penalty(factor)
    return lambda X, y, w, alpha: fitting(X, y, w) + alpha * shrinking.value(X, w)


def _way(gradient: Callable[..., Array], terms: Iterable[Way[object]]) -> Way[Callable[..., Array]]:
    wrong = [term for term in terms if term.mistake]
    if not wrong:
        return Way(gradient)
    mistake = f"The gradient is wrong: {', and '.join(term.mistake for term in wrong)}."
    return Way(gradient, mistake, credit=min(term.credit for term in wrong))
