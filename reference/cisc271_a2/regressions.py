"""Question 1: the errors that each valid scaling gives, and those of known mistakes."""

import functools
import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grader import Finding, Way, close, fault, first_way

from . import probes
from .air_quality import MISSING
from .answers import COLUMNS, THIRD, are_errors, without_third

FIXED_ERRORS = fault("`rmsvars` stays the same, whatever the file holds.", cause="fixed errors")
NO_ERRORS = fault("`rmsvars` is not one positive error for each variable.", cause="no errors")
VANISHING_ERRORS = fault("The errors vanish, as when a variable is among its own predictors.", cause="vanish")

# The tables that a student's code may have fitted, in the end.
TABLES = {
    "plain": probes.plain,
    "other": probes.other,
    "first row lost": probes.plain[1:],
    "median of marks": np.where(probes.gapped == MISSING, np.median(probes.gapped, axis=0), probes.gapped),
    "mean of marks": np.where(probes.gapped == MISSING, probes.gapped.mean(axis=0), probes.gapped),
}
# All of these are valid.
SCALINGS: list[Callable[[np.ndarray], np.ndarray]] = [
    lambda table: table,
    lambda table: table - table.mean(axis=0),
    lambda table: (table - table.mean(axis=0)) / table.std(axis=0),
    lambda table: (table - table.mean(axis=0)) / table.std(axis=0, ddof=1),
    lambda table: (table - table.min(axis=0)) / np.ptp(table, axis=0),
    lambda table: table / table.max(axis=0),
]
# From a column of misfits for each variable, to its error.
MEASURES: list[Way[Callable[[np.ndarray], np.ndarray]]] = [
    Way(lambda misfits: np.sqrt(np.mean(misfits**2, axis=0))),
    Way(lambda misfits: np.mean(misfits**2, axis=0), "The errors are mean squares, without the root."),
    Way(
        lambda misfits: np.linalg.norm(misfits, axis=0),
        "The errors are norms, not divided by the root of the number of rows.",
    ),
    Way(
        lambda misfits: np.linalg.norm(misfits, axis=0) / len(misfits),
        "The errors are norms divided by the number of rows, not by its root.",
    ),
    Way(lambda misfits: np.mean(np.abs(misfits), axis=0), "The errors are mean absolute ones, not RMS."),
]


class Errors(NamedTuple):
    """The `rmsvars` of one way. Where it drops the third column, that column's entry is left out."""

    values: np.ndarray
    drops_third: bool


def judge_errors(plain: np.ndarray, other: np.ndarray) -> Finding:
    """Judge `rmsvars` on the two tables without gaps."""
    way = way_of(plain, "plain")
    if way and way.mistake:
        return way.finding
    other_way = way_of(other, "other")
    if way and other_way and not other_way.mistake:
        return Finding(1)
    if shortened := way_of(plain, "first row lost"):
        return shortened.finding if shortened.mistake else fault("The first row of data is lost.", cause="first row")
    if _lacks_first_column(plain):
        advice = "It holds a gas like the others. Skip only the header's row."
        return fault("The first column of data is lost.", advice=advice, cause="first column")
    if np.array_equal(plain, other, equal_nan=True):
        return FIXED_ERRORS
    if not 1 < len(plain) <= COLUMNS or not are_errors(without_third(plain)):
        return NO_ERRORS
    if plain.max() < 1e-8:
        return VANISHING_ERRORS
    return fault(
        "The errors differ from plain least squares, as with dropped outliers or a rare scaling, "
        "so a person will look.",
        detail=f"`rmsvars` is {plain.round(5).tolist()}.",
        credit=None,
    )


def _lacks_first_column(errors: np.ndarray) -> bool:
    """Tell whether these are the RMS errors of the plain table without its first column, under some valid scaling."""
    for scaling, intercept in itertools.product(SCALINGS, (True, False)):
        misfits = _misfits(scaling(probes.plain[:, 1:]), intercept=intercept, drops_third=False)
        if close(errors, MEASURES[0].value(misfits), absolute=rounding(errors)):
            return True
    return False


def way_of(errors: np.ndarray, table: str) -> Way[Errors] | None:
    """Find the first way, right or wrong, that gives these errors on one of the `TABLES`."""
    if len(errors) not in (COLUMNS - 1, COLUMNS):
        return None
    others = without_third(errors)
    slack, slack_of_others = rounding(errors), rounding(others)

    def explains(expected: Errors) -> bool:
        if expected.drops_third:
            return close(others, expected.values, absolute=slack_of_others)
        return close(errors, expected.values, absolute=slack)

    return first_way(_ways(table), explains)


def rounding(errors: np.ndarray) -> float:
    """Return how far each error may be from its true value, if all were rounded to two decimals or more."""
    finite = errors[np.isfinite(errors)]
    for decimals in range(2, 8):
        if np.array_equal(finite, finite.round(decimals)):
            return 0.51 * 10.0**-decimals
    return 0


@functools.cache
def _ways(table: str) -> list[Way[Errors]]:
    """Work out each scaling and measure, with and without an intercept and the third column."""
    ways = []
    for scaling, intercept, drops_third in itertools.product(SCALINGS, (True, False), (True, False)):
        misfits = _misfits(scaling(TABLES[table]), intercept=intercept, drops_third=drops_third)
        for measure in MEASURES:
            errors = measure.value(misfits)
            ways.append(Way(Errors(without_third(errors) if drops_third else errors, drops_third), measure.mistake))
    return ways


def _misfits(table: np.ndarray, *, intercept: bool, drops_third: bool) -> np.ndarray:
    """Return, for each column, what is left of it after a least-squares fit to the others."""
    misfits = []
    for column in range(table.shape[1]):
        design = np.delete(table, [column, THIRD] if drops_third else column, axis=1)
        if intercept:
            design = np.column_stack([design, np.ones(len(table))])
        weights = np.linalg.lstsq(design, table[:, column], rcond=None)[0]
        misfits.append(table[:, column] - design @ weights)
    return np.column_stack(misfits)
