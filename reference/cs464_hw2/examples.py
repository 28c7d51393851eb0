"""The public calls of the starter's functions. Most are on data so plain that every valid way gives one result."""

import numpy as np

from grader import Calls, Data, Limits, Module

from . import tables
from .tables import ACCELERATION, HORSEPOWER, MPG, TRAINING_CARS, TRAINING_PATIENTS

module = Module("main.py", limits=Limits(cpu=3))


def in_turn(rows: int, k: int) -> list[np.ndarray]:
    """Deal the rows into k folds, one at a time."""
    return [np.arange(first, rows, k) for first in range(k)]


def _cars_off_by_two() -> np.ndarray:
    """Make cars whose MPG is a multiple of their acceleration, and 2 more for the test cars."""
    table = cars.copy()
    table[:, MPG] = 1.5 * table[:, ACCELERATION]
    table[TRAINING_CARS:, MPG] += 2
    return table


def _two_engines() -> np.ndarray:
    """Make cars with only two values of horsepower, so that no rank is above 2."""
    table = cars[:10].copy()
    table[:, HORSEPOWER] = [1, 3] * 5
    return table


cars = tables.cars(1, 320)
# Only column 2 tells the classes apart.
X, y = tables.people(1, 48, [0, 0, 9, 0])
X /= X.std(axis=0)
folds = in_turn(48, 4)
patients = tables.patients(1, 560, largest_id=10), in_turn(TRAINING_PATIENTS, 4)

read = Calls(module, "q1_2_read", [(Data("three_cars.csv", tables.as_csv(cars[:3])),)])
rank = Calls(module, "q1_2_rank", [(cars[:3],)])
regression = Calls(module, "q1_3_regression", [(_cars_off_by_two(),)])
plot = Calls(module, "q1_5_plot", [(cars,)])
ranks = Calls(module, "q1_6_ranks", [(_two_engines(),)])
polynomials = Calls(module, "q1_7_polynomials", [(cars,)])
with_year = Calls(module, "q1_8_with_year", [(cars,)])
split = Calls(module, "q2_1_split", [(X, y)])
dealing = Calls(module, "q2_1_folds", [(y[:23], 5)])
train = Calls(module, "q2_1_train", [(X, y, 20, 0.03)])
tune = Calls(module, "q2_1_tune", [(X[:, 2:3], y, folds, [20, 30], [0.01, 0.02, 0.03])])
evaluate = Calls(module, "q2_1_evaluate", [(X[:32], y[:32], X[32:], y[32:], 30, 0.03)])
forward = Calls(module, "q2_2_forward", [(X, y, folds, 20, 0.03)])
backward = Calls(module, "q2_2_backward", [(X, y, folds, 20, 0.03)])
curves = Calls(module, "q2_3_curves", [(np.array([0.35, 0.9, 0.1, 0.6, 0.75]), np.array([1, 1, 0, 1, 0]))])
linear_svm = Calls(module, "q3_3_linear_svm", [(*patients, [0.0001, 0.1, 0.0003])])
rbf_svm = Calls(module, "q3_4_rbf_svm", [(*patients, [2.0, 0.0625, 0.5])])

part1 = [read, rank, regression, plot, ranks, polynomials, with_year]
part2 = [split, dealing, train, tune, evaluate, forward, backward, curves]
every = [*part1, *part2, linear_svm, rbf_svm]
