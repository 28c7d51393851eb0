"""The calls that the private checks judge. Each name holds a call that feedback may show, and then hidden ones."""

import dataclasses

import numpy as np

from grader import Calls, Data

from . import examples, tables
from .ascent import Selection
from .examples import in_turn
from .tables import HORSEPOWER, TRAINING_PATIENTS

Case = tuple[object, ...]


def shown_and_hidden(example: Calls, shown: Case, *hidden: Case) -> tuple[Calls, Calls]:
    """Make the calls of a function whose public example is too plain to tell a student what is wrong."""
    return Calls(example.host, example.function, [shown], name=f"{example.name}-shown"), example.on(hidden)


# Part 1. Small whole numbers keep each rank clear of rounding, but for the raw powers, where rounding is the point.
cars = tables.cars(4641, 345)
full_rank = np.random.RandomState(4642).randint(-9, 10, (320, 7)).astype(float)
repeated_columns = full_rank[:, [0, 1, 2, 0, 1, 2, 6]]
four_engines = cars.copy()
four_engines[:, HORSEPOWER] = np.resize([70, 100, 150, 200], len(cars))

read = examples.read, examples.read.on([Data("more_cars.csv", tables.as_csv(cars[:5]))])
rank = examples.rank, examples.rank.on([full_rank, repeated_columns])
regression = shown_and_hidden(examples.regression, (examples.cars,), (cars,))
ranks = shown_and_hidden(examples.ranks, (examples.cars,), (four_engines,))
polynomials = examples.polynomials, examples.polynomials.on([cars])
with_year = examples.with_year, examples.with_year.on([cars])

# Part 2. The seeds are such that each known slip changes the result, however the gradient is taken.
SHIFTS = [0.9, 0.0, -1.1, 0.7, 0.3, 0.0]


def _people(seed: int, rows: int = 48) -> tuple[np.ndarray, np.ndarray]:
    return tables.people(seed, rows, SHIFTS)


def _to_tune(seed: int) -> Case:
    return *_people(seed), in_turn(48, 4), [2, 30], [0.003, 0.03, 0.3]


def _to_evaluate(seed: int) -> Case:
    X, y = _people(seed, rows=84)
    return X[:24], y[:24], X[24:], y[24:], 40, 0.05


def _selection(seed: int) -> Selection:
    """Make a problem that balanced folds and small steps leave few valid results."""
    y = np.arange(96) // 4 % 2
    noise = np.random.RandomState(seed).normal(size=(96, 6))
    X = noise + np.outer(y - 0.5, SHIFTS)
    X[:, 4] = X[:, 2] + 0.3 * noise[:, 4]  # The best column has a near copy, which adds nothing.
    return Selection(X.round(3), y, folds=in_turn(96, 4), iterations=8, rate=0.001)


def _to_draw_curves() -> Case:
    """Make probabilities that crowd near 0 and 1, as real ones do, so that evenly spaced thresholds miss some.

    No two are equal, since equal ones may be passed together or one at a time.
    """
    scores, labels = tables.people(9, 16, [1.5])
    places = scores[:, 0].argsort(kind="stable").argsort()
    logits = np.linspace(-9, 12, len(labels))[places]
    return 1 / (1 + np.exp(-logits)), labels


split = examples.split, examples.split.on([_people(1, rows=60)])
dealing = examples.dealing, examples.dealing.on([(_people(2, rows=34)[1], 5), (np.repeat([1, 0], [13, 8]), 3)])
train = shown_and_hidden(examples.train, (*_people(3), 15, 0.02), (*_people(4, rows=30), 40, 0.01))
tune = shown_and_hidden(examples.tune, _to_tune(6), _to_tune(8))
evaluate = shown_and_hidden(examples.evaluate, _to_evaluate(7), _to_evaluate(8))
forward_problems = [_selection(seed) for seed in (108, 78, 37)]
backward_problems = [_selection(seed) for seed in (107, 43, 105)]
forward = shown_and_hidden(examples.forward, *map(dataclasses.astuple, forward_problems))
backward = shown_and_hidden(examples.backward, *map(dataclasses.astuple, backward_problems))
curves = examples.curves, examples.curves.on([_to_draw_curves()])

# Part 3. The IDs are small, since a linear SVM that is given real ones as a feature does not finish.
patients = tables.patients(4643, 590, largest_id=10)
folds = in_turn(TRAINING_PATIENTS, 5)
linear_svm = examples.linear_svm, examples.linear_svm.on([(patients, folds, [0.05, 0.0001])])
rbf_svm = examples.rbf_svm, examples.rbf_svm.on([(patients, folds, [0.125, 1.0])])
