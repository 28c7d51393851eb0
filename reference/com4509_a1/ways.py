"""The ways in which students carry out each step, right and wrong. The right ones come first."""

from collections.abc import Callable

import numpy as np

from grader import Way

from .air_quality import MISSING

Array = np.ndarray

SPARSE = 2
"""The column NMHC(GT), which is nine parts gaps."""


def known(table: Array) -> Array:
    """Return the table with NaN for each mark of a gap."""
    return np.where(table == MISSING, np.nan, table)


# Which training rows are kept.
ROWS: list[Way[Callable[[Array], Array]]] = [
    Way(lambda rows: rows[:, 0] != MISSING),
    Way(lambda rows: np.isfinite(rows[:, 0]), "Rows without a target are still in the training data.", credit=0.5),
    Way(
        lambda rows: (np.delete(rows, SPARSE, axis=1) != MISSING).all(axis=1),
        "Rows with gaps are dropped, not filled.",
        credit=0.5,
    ),
]

# The value for each feature's gaps, from the kept rows, all training rows, and the whole data set.
MARKS_IN_MEANS = "The means that fill the gaps include the -200 marks."
FILLS: list[Way[Callable[[Array, Array, Array], Array]]] = [
    Way(lambda kept, training, whole: np.nanmean(known(kept), axis=0)),
    Way(lambda kept, training, whole: np.nanmean(known(training), axis=0)),
    Way(lambda kept, training, whole: kept.mean(axis=0), MARKS_IN_MEANS, credit=0.5),
    Way(lambda kept, training, whole: training.mean(axis=0), MARKS_IN_MEANS, credit=0.5),
    Way(
        lambda kept, training, whole: np.nan_to_num(known(kept)).mean(axis=0),
        "The means count each gap as a 0.",
        credit=0.5,
    ),
    Way(
        lambda kept, training, whole: np.nanmedian(known(kept), axis=0),
        "Gaps are filled with medians, not means.",
        credit=0.5,
    ),
    Way(lambda kept, training, whole: np.nanmean(known(whole), axis=0), "The means include the test rows.", credit=0.5),
    Way(lambda kept, training, whole: np.zeros(kept.shape[1]), "Gaps are filled with 0, not with means.", credit=0.25),
    Way(
        lambda kept, training, whole: np.full(kept.shape[1], MISSING),
        "The -200 marks are still among the features.",
        credit=0.25,
    ),
]

# The centre and the spread of each feature, from the filled table and from the one with its gaps.
VARIANCES = "The features are divided by their variances."
SCALES: list[Way[Callable[[Array, Array], tuple[Array, Array]]]] = [
    Way(lambda filled, gappy: (filled.mean(axis=0), filled.std(axis=0, ddof=1))),
    Way(lambda filled, gappy: (filled.mean(axis=0), filled.std(axis=0))),
    Way(lambda filled, gappy: (np.nanmean(gappy, axis=0), np.nanstd(gappy, axis=0, ddof=1))),
    Way(lambda filled, gappy: (np.nanmean(gappy, axis=0), np.nanstd(gappy, axis=0))),
    Way(lambda filled, gappy: (filled.mean(axis=0), filled.var(axis=0, ddof=1)), VARIANCES, credit=0.5),
    Way(lambda filled, gappy: (filled.mean(axis=0), filled.var(axis=0)), VARIANCES, credit=0.5),
    Way(
        lambda filled, gappy: (filled.min(axis=0), np.ptp(filled, axis=0)),
        "The features are scaled by their ranges.",
        credit=0.25,
    ),
    Way(
        lambda filled, gappy: (filled.mean(), filled.std()),
        "One mean and one deviation are used for all features.",
        credit=0.25,
    ),
]

# The centre and the spread of the target. The handout leaves it open, so all are right.
TARGET_SCALES: list[Callable[[Array], tuple[float, float]]] = [
    lambda y: (0, 1),
    lambda y: (y.mean(), y.std(ddof=1)),
    lambda y: (y.mean(), y.std()),
    lambda y: (y.mean(), 1),
]

# What is added to XᵀX, from α, the number of rows fitted, that of all training rows, and the identity matrix.
Penalty = Way[Callable[[float, int, int, Array], Array | float]]
WRONG_FACTOR = "The penalty in the closed form is {}, where the objective gives nα/2."
PENALTIES: list[Penalty] = [
    Way(lambda alpha, n, total, eye: n * alpha / 2 * eye),
    Way(
        lambda alpha, n, total, eye: n * alpha / 2,
        "The penalty is added to every entry of XᵀX. Multiply it by the identity matrix.",
        credit=0.5,
    ),
    Way(lambda alpha, n, total, eye: n * alpha * eye, WRONG_FACTOR.format("nα"), credit=0.5),
    # A huge penalty on the intercept holds it at 0.
    Way(
        lambda alpha, n, total, eye: n * alpha / 2 * eye + 1e30 * np.outer(eye[0], eye[0]),
        "X has no column of ones.",
        credit=0.5,
    ),
    Way(lambda alpha, n, total, eye: alpha * eye, WRONG_FACTOR.format("α"), credit=0.5),
    Way(lambda alpha, n, total, eye: alpha / 2 * eye, WRONG_FACTOR.format("α/2"), credit=0.5),
    Way(lambda alpha, n, total, eye: 2 * n * alpha * eye, WRONG_FACTOR.format("2nα"), credit=0.5),
    Way(
        lambda alpha, n, total, eye: alpha,
        "α is added to every entry of XᵀX. Add nα/2 times the identity matrix.",
        credit=0.5,
    ),
    Way(
        lambda alpha, n, total, eye: n * alpha,
        "nα is added to every entry of XᵀX. Add nα/2 times the identity matrix.",
        credit=0.5,
    ),
    Way(
        lambda alpha, n, total, eye: total * alpha / 2 * eye,
        "n in the penalty counts all training rows, not those fitted.",
        credit=0.75,
    ),
    Way(
        lambda alpha, n, total, eye: n * alpha / 2 * (eye - np.outer(eye[0], eye[0])),
        "The intercept is not penalised, but this objective includes w₀.",
        credit=0.75,
    ),
]

# The error that is reported, from the mean squared error and the number of rows.
MEASURES: list[Way[Callable[[Array, int], Array]]] = [
    Way(lambda mse, n: mse),
    Way(lambda mse, n: mse * n, "The squared errors are summed, not averaged.", credit=0.75),
    Way(lambda mse, n: np.sqrt(mse), "This is the root of the MSE.", credit=0.75),
]
