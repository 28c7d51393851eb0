"""Retrace Q6: find the student's second split, and the way that gives their 20 validation errors."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from grader import Search, Way, overlap, splits_from_seed

from .preparation import Prepared
from .public import card_seed
from .split import HELD_OUT_SHARE, TRAINING_SHARE, Split, is_share
from .ways import MEASURES, PENALTIES, TARGET_SCALES, Array, Penalty

ALPHAS = np.logspace(-3, 2, 20)
MOST_SPLITS = 8
FEWEST_DISTINCT = 8
# A slice that starts a row late leaves one in neither set.
MOST_LEFT_OUT = 2
ON_TEST_ROWS = "α is chosen on the test rows."


class TargetScale(NamedTuple):
    """How the student scales the target."""

    centre: float
    spread: float

    def apply(self, y: Array) -> Array:
        return np.asarray((y - self.centre) / self.spread)


class Validation(NamedTuple):
    """The positions of the training rows that are fitted, and the rows on which the errors are measured."""

    fitted: Array
    X: Array
    y: Array


@dataclass(frozen=True)
class Tuned:
    """How the student chose α."""

    ways: tuple[Way[object], ...]
    target: TargetScale
    penalty: Penalty
    fitted: Array
    """The positions of the training rows that were fitted."""
    errors: Array
    """The validation MSE of each α."""
    errors_found: bool = True
    """False if only the weights that give them were found."""

    @property
    def alpha(self) -> float:
        """The α with the lowest error."""
        return float(ALPHAS[self.errors.argmin()])

    @property
    def is_inside_the_grid(self) -> bool:
        """Whether the best α is at neither end, where another grid or no search at all would give it too."""
        return bool(ALPHAS[0] < self.alpha < ALPHAS[-1])

    @property
    def units(self) -> set[float]:
        """The factors by which an MSE may be scaled: a standardised target's may be given in either unit."""
        return {1, self.target.spread**2}


def ridge(X: Array, y: Array, alphas: Iterable[float], *, penalty: Penalty, total: int) -> Array:
    """Return a column of weights for each α. `total` is the number of all training rows."""
    gram, moments, eye = X.T @ X, X.T @ y, np.identity(X.shape[1])
    weights = [np.linalg.solve(gram + penalty.value(alpha, len(X), total, eye), moments) for alpha in alphas]
    return np.column_stack(weights)


def is_best_only_by_validation(data: Prepared, tuned: Tuned) -> bool:
    """Tell whether the best α is one to which neither the test rows nor the fitted rows would have led."""
    y, y_test = tuned.target.apply(data.y), tuned.target.apply(data.test_y)
    for fitted in (tuned.fitted, np.arange(len(y))):
        weights = ridge(data.X[fitted], y[fitted], ALPHAS, penalty=tuned.penalty, total=len(y))
        if _errors(data.X_test, y_test, weights).argmin() == tuned.errors.argmin():
            return False
    return tuned.is_inside_the_grid  # The fitted rows always favour the least α.


def _errors(X: Array, y: Array, weights: Array) -> Array:
    """Return the MSE of each column of weights."""
    return np.asarray(((y[:, None] - X @ weights) ** 2).mean(axis=0))


def find_tuning(search: Search, split: Split, data: Prepared, *, table_rows: int) -> Tuned | None:
    """Find the first way whose errors are all stored. Failing that, take weaker evidence."""
    curves: list[tuple[Array, Tuned]] = []
    models: list[tuple[Array, Tuned]] = []
    for target in dict.fromkeys(TargetScale(*scale(data.y)) for scale in TARGET_SCALES):
        y = target.apply(data.y)
        stored_splits, held_out = _stored_splits(search, split, data, y, table_rows)
        validations = _validations(data, target, stored_splits, held_out, seed=card_seed(search.seen))
        for validation, penalty in itertools.product(validations, PENALTIES):
            fitted, X_check, y_check = validation.value
            weights = ridge(data.X[fitted], y[fitted], ALPHAS, penalty=penalty, total=len(y))
            errors = _errors(X_check, y_check, weights)
            tuned = Tuned(ways=(penalty,), target=target, penalty=penalty, fitted=fitted, errors=errors)
            for measure in MEASURES:
                curve = measure.value(errors, len(X_check))
                measured = replace(tuned, ways=(penalty, validation, measure))
                if search.holds(curve):
                    return measured
                curves.append((curve, measured))
            if not validation.mistake:
                models.append((weights[:, errors.argmin()], replace(tuned, errors_found=False)))
    return _by_weaker_evidence(search, curves, models)


def _by_weaker_evidence(
    search: Search, curves: list[tuple[Array, Tuned]], models: list[tuple[Array, Tuned]]
) -> Tuned | None:
    """Find the way of a student who only prints or plots the errors, keeps just the lowest, or keeps just the model."""
    for curve, tuned in curves:
        # A nearly flat curve rounds to one or two numbers, which any single error may match.
        if len(np.unique(curve.round(4))) >= FEWEST_DISTINCT and search.has_roughly(curve):
            return tuned
    has_grid = search.holds(ALPHAS)
    for curve, tuned in curves:
        # Q7 works out the test error of the best α, so that one number is no sign of tuning on the test rows.
        if any(way.mistake == ON_TEST_ROWS for way in tuned.ways) or not search.holds(curve.min()):
            continue
        # A loop over a grid that is not kept leaves its last error behind.
        if has_grid or (tuned.is_inside_the_grid and search.holds(curve[-1])):
            return tuned
    for weights, tuned in models:
        if search.holds(weights):
            return tuned
    return None


def _validations(
    data: Prepared, target: TargetScale, stored_splits: list[Array], held_out: list[Array], *, seed: int | None
) -> Iterator[Way[Validation]]:
    """Yield each choice of rows to fit, with each set of rows on which the student may have measured the errors."""
    X, y = data.X, target.apply(data.y)
    X_test, y_test = data.X_test, target.apply(data.test_y)
    every_row = np.arange(len(y))
    for fitted in stored_splits or _redrawn_splits(seed, len(y)):
        rest = np.delete(every_row, fitted)
        if is_share(len(fitted), len(y), TRAINING_SHARE):
            yield Way(Validation(fitted, X[rest], y[rest]))
            for rows in _nearly_all_of(rest, held_out, X):
                yield Way(Validation(fitted, X[rows], y[rows]))
        else:
            mistake = f"The second split fits on {len(fitted) / len(y):.0%} of the rows, not 70%."
            yield Way(Validation(fitted, X[rest], y[rest]), mistake, credit=0.75)
        # A redrawn split is only a guess, and no mistake is laid on a guess.
        if stored_splits:
            mistake = "The errors are measured on the rows that were fitted."
            yield Way(Validation(fitted, X[fitted], y[fitted]), mistake, credit=0.5)
            yield Way(Validation(fitted, X_test, y_test), ON_TEST_ROWS, credit=0.5)
            yield Way(Validation(every_row, X[rest], y[rest]), "w is fitted on the validation rows too.", credit=0.5)
    yield Way(Validation(every_row, X_test, y_test), ON_TEST_ROWS, credit=0.25)


def _nearly_all_of(rest: Array, held_out: list[Array], X: Array) -> list[Array]:
    """List the stored sets that hold these rows but for one or two."""
    fitted = np.delete(np.arange(len(X)), rest)
    return [rows for rows in held_out if 0 < len(rest) - len(rows) <= MOST_LEFT_OUT and not overlap(X, fitted, rows)]


def _stored_splits(
    search: Search, split: Split, data: Prepared, y: Array, table_rows: int
) -> tuple[list[Array], list[Array]]:
    """List the sets of training rows that Q6 may have fitted and held out, from stored tables, positions and labels."""
    count = len(y)
    subsets = [subset.rows for subset in search.subsets_of(data.X[:, 1:], y)]
    subsets += [subset.rows for subset in search.subsets_of(data.filled, data.y)]
    for subset in search.positions_in(count):
        if len(subset.rows) < count:
            subsets.append(subset.rows)
        else:  # It is a shuffle of all rows, which is cut at either end.
            for size in _fitted_sizes(count):
                subsets += [subset.rows[:size], subset.rows[-size:]]
    # A frame's labels count the rows of the whole table, or after `reset_index` those of the training set.
    for labels, total in ((split.training[data.rows], table_rows), (data.rows, len(split.training))):
        for subset in search.positions_in(total):
            is_picked = np.isin(labels, subset.rows)
            if is_picked.sum() == len(subset.rows) < count:
                subsets.append(np.flatnonzero(is_picked))
    held_out = [rows for rows in subsets if is_share(len(rows), count, HELD_OUT_SHARE)]
    subsets += [np.delete(np.arange(count), rows) for rows in held_out]
    return _distinct(rows for rows in subsets if count / 2 < len(rows) < count)[:MOST_SPLITS], _distinct(held_out)[
        :MOST_SPLITS
    ]


def _redrawn_splits(seed: int | None, count: int) -> list[Array]:
    """Draw the split again from the seed, since one that is made inside a function leaves no trace."""
    if seed is None:
        return []
    return _distinct(rows for size in _fitted_sizes(count) for rows in splits_from_seed(seed, rows=count, size=size))


def _fitted_sizes(count: int) -> tuple[int, int]:
    """Return 70% of the rows, rounded down and up."""
    return int(TRAINING_SHARE * count), int(TRAINING_SHARE * count) + 1


def _distinct(subsets: Iterable[Array]) -> list[Array]:
    return list({np.sort(rows).tobytes(): rows for rows in subsets}.values())
