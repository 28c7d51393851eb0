"""Retrace Q7: find the way of refitting and of treating the test rows that gives the student's test error."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from grader import Search, Way

from .air_quality import MISSING
from .preparation import Prepared, design
from .tuning import ALPHAS, Tuned, ridge
from .ways import MEASURES, PENALTIES, Array

OTHER_ALPHA = "The final w does not use the best α."
MOST_MISTAKES = 2


@dataclass(frozen=True)
class Tested:
    """The student's final model, and the test rows as they treated them."""

    ways: tuple[Way[object], ...]
    X: Array
    y: Array
    w: Array
    alpha: float
    sure: bool = True
    """False if the printed error fits a right way too."""

    @property
    def suppositions(self) -> int:
        """How much it supposes to be wrong. Another α counts twice, since one of so many may match by chance."""
        mistakes = [way.mistake for way in self.ways if way.mistake]
        return len(mistakes) + mistakes.count(OTHER_ALPHA)


def find_final_model(search: Search, data: Prepared, tuned: Tuned) -> Tested | None:
    """Find the way by its test error. A stored number is exact, and so tells the ways apart; a printed one may not."""
    candidates = list(_with_errors(data, tuned))
    for tested, error in candidates:
        if search.holds(error):
            return tested
    candidates.sort(key=lambda candidate: candidate[0].suppositions)
    if by_tables := _by_stored_tables(search, candidates):
        return by_tables
    for tested, error in candidates:
        # The more a way supposes, the more digits must bear it out.
        digits = {0: 3, 1: 4}.get(tested.suppositions, 6)
        if search.shows(error, "Q7", digits=digits):
            return tested
    return None


def _by_stored_tables(search: Search, candidates: list[tuple[Tested, float]]) -> Tested | None:
    """Of the ways that round to the printed error, find the one whose weights and test features are stored."""
    a_right_way_fits = False
    for tested, error in candidates:
        if not search.shows(error, "Q7", digits=2):
            continue
        if search.holds(tested.w) and search.tables_with(tested.X[:, 1:]):
            if not a_right_way_fits or tested.suppositions == 0:
                return tested
            # Weights that Q6 left behind, or those of another α kept to compare, need not be what was printed.
            may_be_left_over = tested.suppositions > 1 or Search(search.seen, until="Q6").holds(tested.w)
            return replace(tested, sure=not may_be_left_over)
        if tested.suppositions == 0:
            a_right_way_fits = True
    return None


def _with_errors(data: Prepared, tuned: Tuned) -> Iterator[tuple[Tested, float]]:
    """Yield each model with each number that the student may report as its error."""
    # Q7 builds on the student's own Q6, so the measure that they used there is a right one here.
    measures = [Way(measure.value) if measure in tuned.ways else measure for measure in MEASURES]
    for tested in _models(data, tuned):
        mse = np.mean((tested.y - tested.X @ tested.w) ** 2)
        for measure, unit in itertools.product(measures, tuned.units):
            yield replace(tested, ways=(*tested.ways, measure)), float(measure.value(mse * unit, len(tested.y)))


def _models(data: Prepared, tuned: Tuned) -> Iterator[Tested]:
    """Yield each choice of the rows to fit, of α and of the test rows' treatment, with up to two mistakes."""
    y = tuned.target.apply(data.y)
    fits = [
        Way(np.arange(len(y))),
        Way(tuned.fitted, "The final w is fitted on only part of the training data.", credit=0.5),
    ]
    alphas = [Way(tuned.alpha), *(Way(alpha, OTHER_ALPHA, credit=0.5) for alpha in ALPHAS if alpha != tuned.alpha)]
    treatments = list(_treatments(data, tuned.target.apply(data.test_y)))
    # Q7 may use the closed form of Q6, whose mistake is paid for, or write it again and get it right.
    penalties = dict.fromkeys([tuned.penalty, PENALTIES[0]])
    for fit, penalty in itertools.product(fits, penalties):
        values = [alpha.value for alpha in alphas]
        weights = ridge(data.X[fit.value], y[fit.value], values, penalty=penalty, total=len(y))
        for (alpha, w), treatment in itertools.product(zip(alphas, weights.T, strict=True), treatments):
            ways = treatment, fit, alpha
            if len([way for way in ways if way.mistake]) <= MOST_MISTAKES:
                X_test, y_test = treatment.value
                yield Tested(ways=ways, X=X_test, y=y_test, w=w, alpha=alpha.value)


def _treatments(data: Prepared, y: Array) -> Iterator[Way[tuple[Array, Array]]]:
    """Yield the test rows' design matrix and targets, for each way of filling and scaling them."""
    own_statistics = "their own statistics, not those of the training data"
    filled = data.test_filled_with(data.fill)
    filled_by_own_means = data.test_filled_with(np.nanmean(data.test_features, axis=0))

    yield Way((data.X_test, y))

    X = design(filled_by_own_means, data.centre, data.spread)
    yield Way((X, y), f"The test rows' gaps are filled with {own_statistics}.", credit=0.5)

    for features, ddof in itertools.product((filled, filled_by_own_means), (1, 0)):
        X = design(features, features.mean(axis=0), features.std(axis=0, ddof=ddof))
        yield Way((X, y), f"The test rows are scaled by {own_statistics}.", credit=0.5)

    X = design(data.test_filled_with(MISSING), data.centre, data.spread)
    yield Way((X, y), "The test rows' gaps are not filled.", credit=0.5)

    X = design(filled, centre=0, spread=1)
    yield Way((X, y), "The test rows are not normalised with the training statistics.", credit=0.5)

    is_complete = ~np.isnan(data.test_features).any(axis=1)
    if is_complete.any():
        X = data.X_test[is_complete]
        yield Way((X, y[is_complete]), "Test rows with gaps are dropped, not filled.", credit=0.5)
