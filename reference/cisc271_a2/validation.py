"""Question 2: what any honest five-fold validation gives on a column that is almost exactly linear in the others."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from grader import Finding, Way, close, fault, first_way

from .answers import FOLDS, THIRD, Outputs, are_errors
from .probes import NOISE, ROWS, SCALE, STEP, short

# Folds of a typed size, or of whole days or weeks, give these on a short table though they are right for the real one.
EMPTY_FOLD = fault("An error is 0 or NaN, as when a fold is skipped.", cause="no errors")
UNEVEN_FOLDS = fault("An error is not the RMS over one fifth, or four fifths, of the rows.", cause="fold size")
PREDICTOR_LEFT_OUT = fault("The regression does not use all the other variables.", cause="predictors")

TEST_ROWS = ROWS / FOLDS
TRAINING_ROWS = ROWS - TEST_ROWS
# A misfit above this, in standard deviations, is more than the table's noise explains.
ROUGH = 100 * NOISE

# What the sum of squares over a test fold is divided by, in effect.
WRONG_DIVISORS: list[Way[float]] = [
    Way(1, "A test error is a norm, not divided by the root of the number of rows."),
    Way(TRAINING_ROWS, "A test error is averaged over the number of training rows."),
    Way(ROWS, "A test error is averaged over the number of all rows."),
    Way(TEST_ROWS**2, "A test error is a mean absolute one, or a norm divided by the number of rows."),
]


class FoldErrors(NamedTuple):
    """What `a2q2` returns for one table."""

    training: np.ndarray
    test: np.ndarray


def _wrong(message: str) -> Finding:
    return fault(message, cause=message)


def _doubtful(what: str) -> Finding:
    return fault(f"{what}, so a person will look.", credit=None)


def judge_folds(returned: Outputs) -> Finding:
    """Judge the errors on the linear table, on it with the column scaled, and on it with each row moved."""
    if any(len(errors) != FOLDS for call in returned for errors in call):
        return _wrong("There is not one training and one test error for each of 5 folds.")
    plain, scaled, *moved = (FoldErrors(*call) for call in returned)
    if all(np.array_equal(plain, each) for each in (scaled, *moved)):
        return _wrong("The errors stay the same, whatever column `lowndx` of the file holds.")
    if np.max(plain) < 1e-3 * NOISE:
        return _wrong("The errors vanish, as when the variable is among its own predictors.")
    if not are_errors(np.array(plain)):
        return EMPTY_FOLD
    return (
        _fault_of_units(plain, scaled)
        or _fault_of_fit(plain.training / STEP)
        or _fault_of_holding_out(moved)
        or _fault_of_prediction(plain.test / STEP)
        or _fault_of_testing(moved)
        or _fault_of_averaging(moved)
        or Finding(1)
    )


def _fault_of_units(plain: FoldErrors, scaled: FoldErrors) -> Finding | None:
    """Check that the errors grow as the predicted column does."""
    for growth in (np.median(scaled.training / plain.training), np.median(scaled.test / plain.test)):
        if growth > 100 * SCALE:
            return _wrong("The errors are mean squares, without the root.")
        if growth < 2 and np.min(plain) < ROUGH:
            return _wrong("The errors are not in the units of the dependent variable.")
        if not SCALE / 10 < growth < 10 * SCALE:
            return _wrong("The errors are not those of column `lowndx`, in its own units.")
    return None


def _fault_of_fit(training: np.ndarray) -> Finding | None:
    """Check that the fit is exact, from the training errors in standard deviations."""
    if training.max() > 0.5:
        return _wrong("A column that is a sum of others is not fitted, as when standardised data lacks its mean.")
    if training.min() > 0.04:  # One predictor left out leaves about 0.06.
        return PREDICTOR_LEFT_OUT
    if training.max() > ROUGH:
        return _doubtful("A column that is a sum of others is fitted only roughly")
    return None


def _fault_of_holding_out(moved: list[FoldErrors]) -> Finding | None:
    """Check that only the fold that holds the moved row out is fitted exactly."""
    for training, _ in moved:
        exact_folds = np.count_nonzero(training < training.max() / 3)
        if exact_folds == FOLDS - 1:
            return _wrong("Each fold is trained on one fifth of the rows and tested on four, or the two are swapped.")
        if exact_folds != 1:
            return _wrong("A row is not held out of the weights and the training error of exactly one fold.")
        if training.min() > 2 * STEP / ROWS:  # Centring on the mean of all rows leaves half of that.
            return _wrong("A fold's weights are fitted on its test rows too.")
    return None


def _fault_of_prediction(test: np.ndarray) -> Finding | None:
    """Check that the test rows are predicted exactly, from their errors in standard deviations."""
    if test.max() > 1:
        return _wrong("The test rows are not scaled and predicted in the same way as the training rows.")
    if test.max() > ROUGH:
        return _doubtful(
            "The test rows are predicted only roughly, as when they are standardised by their own statistics"
        )
    return None


def _fault_of_testing(moved: list[FoldErrors]) -> Finding | None:
    """Check that the fold that holds the moved row out is tested on it, and the others with their bent fits."""
    for training, test in moved:
        if test.argmax() != training.argmin() or _second_largest(test) > test.max() / 3:
            return _wrong("A fold is not tested on exactly the rows that it holds out.")
    if all(_second_largest(test) < 3 * NOISE * STEP for _, test in moved):
        return _wrong("A fold is not tested with the weights from its training.")
    return None


def _second_largest(errors: np.ndarray) -> float:
    return float(np.sort(errors)[-2])


def _fault_of_averaging(moved: list[FoldErrors]) -> Finding | None:
    """Check the size of the errors. The moved row's step is all the misfit, so it tells what they are divided by."""
    divisors = np.array([(STEP / test.max()) ** 2 for _, test in moved])
    if way := first_way(WRONG_DIVISORS, lambda divisor: close(divisors, np.full(len(moved), divisor), relative=0.03)):
        return way.finding
    # These are 1 where each error is the RMS over its rows.
    test_ratios = np.sqrt(TEST_ROWS / divisors)
    bent_fits = np.array([np.sort(training)[1:].mean() for training, _ in moved])
    training_ratios = bent_fits / (STEP / np.sqrt(TRAINING_ROWS))
    if training_ratios.min() > 1.25:  # A size that is typed in for the real file would make them smaller.
        return _wrong("The errors are larger than the RMS, as when they are scaled back by another factor.")
    if np.abs(np.log([training_ratios, test_ratios])).max() > np.log(1.25):
        return UNEVEN_FOLDS
    if not 0.92 < training_ratios.min() <= training_ratios.max() < 1.07:
        return _doubtful("A training error is not quite the RMS over its rows")
    return None


def fault_of_bias(test: np.ndarray, column: int) -> Finding | None:
    """Check that the test errors on the short table are not the standard deviations of any possible folds."""
    if len(test) != FOLDS:
        return None
    for deviations in _possible_deviations(column):
        nearest = deviations[np.abs(deviations[:, None] - test).argmin(axis=0)]
        if close(nearest, test, relative=1e-5):
            return _wrong("A test error is a standard deviation, which leaves out the bias that RMS counts.")
    return None


@functools.cache
def _possible_deviations(column: int) -> list[np.ndarray]:
    """List, for each valid model and both divisors, the standard deviation of the misfits in every possible fold."""
    folds = np.array(list(itertools.combinations(range(len(short)), len(short) // FOLDS)))
    models = [(short, True), (short, False), (short - short.mean(axis=0), False), (short - short.min(axis=0), False)]
    deviations = []
    for dropped, (table, has_intercept) in itertools.product(([column], [column, THIRD]), models):
        design = np.delete(table, dropped, axis=1)
        if has_intercept:
            design = np.column_stack([design, np.ones(len(table))])
        projection = np.eye(len(table)) - design @ np.linalg.pinv(design)
        misfits = projection @ table[:, column]
        # Holding rows out multiplies their misfits by the inverse of their block of this projection.
        blocks = projection[folds[:, :, None], folds[:, None, :]]
        held_out_misfits = np.linalg.solve(blocks, misfits[folds, None])
        deviations += [held_out_misfits.std(axis=1, ddof=ddof).ravel() for ddof in (0, 1)]
    return deviations
