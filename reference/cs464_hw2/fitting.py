"""Part 1's numbers, worked out in each valid way and with each known slip."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from grader import Way

from .tables import ACCELERATION, HORSEPOWER, MPG, TRAINING_CARS, WEIGHT, YEAR

Numbers = Callable[[np.ndarray, str], list[np.ndarray]]
"""From the cars and the name of a slip, to what each of the choices that the handout leaves open then gives."""

NO_SLIP = ""
WHERE_THE_YEAR_IS = "The model year is column 5, counted from 0."
SLIPS = [
    Way("all rows", "The model is fitted on the test cars too.", advice="Fit it on the first 300 rows alone."),
    Way(
        "refitted",
        "The test error is that of a model fitted on the test cars.",
        advice="Keep the training coefficients.",
    ),
    Way("header", "The first car is lost.", advice="The file has no header: do not let its first row be read as one."),
    Way("299 rows", "There are 299 training cars.", advice="`[:300]` takes the first 300."),
    Way("301 rows", "There are 301 training cars.", advice="`[:300]` takes the first 300, but `.loc[:300]` one more."),
    Way("sum", "The squared errors are summed.", advice="Take their mean."),
    Way("half sum", "The errors are half the sum of squares.", advice="That is the loss. The MSE is the mean."),
    Way("root", "The errors are roots of the mean squared error.", advice="Leave out the square root."),
    Way("half", "The errors are half the mean squared error.", advice="The ½ belongs to the loss, and not to the MSE."),
    Way(
        "own scale",
        "The test cars are centred by their own mean and spread.",
        advice="Centre all cars in the same way.",
    ),
    Way("acceleration", "The second feature is the acceleration.", advice=WHERE_THE_YEAR_IS),
    Way("weight", "The second feature is the weight.", advice=WHERE_THE_YEAR_IS),
]
WAYS = [Way(NO_SLIP), *SLIPS]


@dataclass(frozen=True)
class Fitted:
    """One least-squares model."""

    coefficients: np.ndarray
    errors: np.ndarray
    """On the training cars, and on the test cars."""


def coefficients(cars: np.ndarray, slip: str) -> list[np.ndarray]:
    """Work out Q1.3's coefficients, for each of the `designs`."""
    return [fit.coefficients for fit in _linear(cars, slip)]


def linear_errors(cars: np.ndarray, slip: str) -> list[np.ndarray]:
    """Work out Q1.3's two errors, without an intercept and with one. No scaling changes them."""
    return [fit.errors for fit in _linear(cars, slip)[:2]]


def polynomial_errors(cars: np.ndarray, slip: str) -> list[np.ndarray]:
    """Work out Q1.7's row of training errors and row of test errors."""
    return _errors_by_degree(cars, slip, columns=[HORSEPOWER], degrees=range(6))


def errors_with_year(cars: np.ndarray, slip: str) -> list[np.ndarray]:
    """Work out Q1.8's row of training errors and row of test errors."""
    second_feature = {"acceleration": ACCELERATION, "weight": WEIGHT}.get(slip, YEAR)
    return _errors_by_degree(cars, slip, columns=[HORSEPOWER, second_feature], degrees=range(1, 4))


def polynomials(cars: np.ndarray, slip: str) -> list[np.polynomial.Polynomial]:
    """Fit Q1.7's six curves, as functions of the raw horsepower."""
    rows = as_read(cars, slip)[_fitted_rows(slip)]
    return [np.polynomial.Polynomial.fit(rows[:, HORSEPOWER], rows[:, MPG], degree) for degree in range(6)]


def designs(cars: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the six features alone, and then after a column of ones in each usual scaling."""
    features = cars[:, :MPG]
    yield features
    scalings = [features]
    for rows in (features, features[:TRAINING_CARS]):
        scalings += [(features - rows.mean(axis=0)) / rows.std(axis=0, ddof=ddof) for ddof in (0, 1)]
        scalings.append((features - rows.min(axis=0)) / np.ptp(rows, axis=0))
    for scaled in scalings:
        yield np.column_stack([np.ones(len(cars)), scaled])


def grams(cars: np.ndarray, *, centred: bool) -> Iterator[list[np.ndarray]]:
    """Yield XᵀX for p = 0 to 5, for each valid form of the horsepower, of all cars and of the training cars."""
    raw = cars[:, HORSEPOWER]
    if centred:
        forms = [np.vander(x, 6, increasing=True) for x in _standardised(raw)]
        # Each power may be read as a feature, and so be standardised after it is raised.
        for powers in _standardised(np.vander(raw, 6, increasing=True)[:, 1:]):
            forms.append(np.column_stack([np.ones(len(raw)), powers]))
    else:
        # Whole numbers may be kept as such, and overflow.
        forms = [np.vander(x, 6, increasing=True) for x in (raw, raw.astype(np.int64))]
    for form in forms:
        for X in (form, form[:TRAINING_CARS]):
            yield [X[:, :width].T @ X[:, :width] for width in range(1, 7)]


def in_any_unit(errors: Numbers) -> Numbers:
    """Add the errors of a standardised MPG, since Q1.6 may be read as centralising every column."""

    def scaled(cars: np.ndarray, slip: str) -> list[np.ndarray]:
        plain = errors(cars, slip)
        if slip not in (NO_SLIP, "header"):
            return plain
        mpg = as_read(cars, slip)[:, MPG]
        variances = [rows.var(ddof=ddof) for rows in (mpg, mpg[:TRAINING_CARS]) for ddof in (0, 1)]
        return [*plain, *(each / variance for each in plain for variance in variances)]

    return scaled


def _standardised(values: np.ndarray) -> list[np.ndarray]:
    """Standardise each column in each valid way: by all cars or the training cars, with n or n - 1."""
    return [
        (values - rows.mean(axis=0)) / rows.std(axis=0, ddof=ddof)
        for rows in (values, values[:TRAINING_CARS])
        for ddof in (0, 1)
    ]


def as_read(cars: np.ndarray, slip: str) -> np.ndarray:
    """Return the cars that the student's code has read."""
    return cars[1:] if slip == "header" else cars


def _linear(cars: np.ndarray, slip: str) -> list[Fitted]:
    cars = as_read(cars, slip)
    return [_fit(X, cars[:, MPG], slip) for X in designs(cars)]


def _errors_by_degree(cars: np.ndarray, slip: str, *, columns: list[int], degrees: range) -> list[np.ndarray]:
    cars = as_read(cars, slip)
    found = []
    # No scaling changes a polynomial's errors, unless the test cars get their own.
    for ddof in (0, 1) if slip == "own scale" else (0,):
        features = [_centred(cars[:, column], slip, ddof) for column in columns]
        errors = []
        for degree in degrees:
            powers = [feature**power for feature, power in itertools.product(features, range(1, degree + 1))]
            errors.append(_fit(np.column_stack([np.ones(len(cars)), *powers]), cars[:, MPG], slip).errors)
        found.append(np.transpose(errors))
    return found


def _centred(values: np.ndarray, slip: str, ddof: int) -> np.ndarray:
    pieces = np.split(values, [TRAINING_CARS]) if slip == "own scale" else [values]
    return np.concatenate([(piece - piece.mean()) / piece.std(ddof=ddof) for piece in pieces])


def _training_size(slip: str) -> int:
    return {"299 rows": 299, "301 rows": 301}.get(slip, TRAINING_CARS)


def _fitted_rows(slip: str) -> slice:
    return slice(None) if slip == "all rows" else slice(_training_size(slip))


def _fit(X: np.ndarray, mpg: np.ndarray, slip: str) -> Fitted:
    def solve(rows: slice) -> np.ndarray:
        return np.asarray(np.linalg.lstsq(X[rows], mpg[rows], rcond=None)[0])

    train, test = slice(_training_size(slip)), slice(_training_size(slip), None)
    beta = solve(_fitted_rows(slip))
    test_beta = solve(test) if slip == "refitted" else beta
    errors = [_error(mpg[train] - X[train] @ beta, slip), _error(mpg[test] - X[test] @ test_beta, slip)]
    return Fitted(beta, np.array(errors))


def _error(misfits: np.ndarray, slip: str) -> float:
    if slip == "sum":
        return float(np.sum(misfits**2))
    if slip == "half sum":
        return float(np.sum(misfits**2) / 2)
    mse = np.mean(misfits**2)
    if slip == "root":
        return float(np.sqrt(mse))
    if slip == "half":
        return float(mse / 2)
    return float(mse)
