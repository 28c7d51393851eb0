"""Gradient ascent in each valid way and with each known slip, and the feature sets that a greedy search may end on."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader import Way

from .greedy import TIE, Subset, steps_from, stops_on

Score = Callable[[Subset], float]

NO_SLIP = ""
ASCENT_SLIPS = [
    Way("descent", "The weights move against the gradient.", advice="Ascent adds it."),
    Way("step short", "One step too few is taken.", advice="`range(1, n)` has n − 1 numbers.", credit=0.5),
    Way("no sigmoid", "The gradient is that of linear regression.", advice="Put the scores through the sigmoid first."),
]

LAST_FOLD = Way(
    "last fold", "The last fold is never used for validation.", advice="Let each of the k folds take its turn."
)
ONE_FOLD = Way("one fold", "Only the last fold's accuracy is kept.", advice="Take the mean over the folds.")
LEAK = Way("leak", "The model is fitted on the rows that validate it.", advice="Leave the fold out of the fit.")
ON_TRAINING_ROWS = Way(
    "training",
    "The accuracy is measured on the rows that were fitted.",
    advice="Measure it on the fold that is left out.",
)
FOLD_SLIPS = [LAST_FOLD, ONE_FOLD, LEAK, ON_TRAINING_ROWS]


@dataclass(frozen=True)
class Ascent:
    """One way to train a logistic regression from zeros."""

    summed: bool
    """Whether the gradient is summed over the rows, or else averaged."""
    intercept: bool
    slip: str = NO_SLIP

    def weights(self, X: np.ndarray, y: np.ndarray, iterations: int, rate: float) -> np.ndarray:
        rows = self._design(X)
        step = rate if self.summed else rate / len(y)
        if self.slip == "descent":
            step = -step
        if self.slip == "step short":
            iterations -= 1
        w = np.zeros(rows.shape[1])
        for _ in range(iterations):
            scores = rows @ w
            predictions = scores if self.slip == "no sigmoid" else 1 / (1 + np.exp(-scores))
            w += step * rows.T @ (y - predictions)
        return w

    def predict(self, X: np.ndarray, y: np.ndarray, others: np.ndarray, iterations: int, rate: float) -> np.ndarray:
        """Train on X and y, and classify the other rows."""
        return np.asarray(self._design(others) @ self.weights(X, y, iterations, rate) > 0)

    def accuracy(
        self, X: np.ndarray, y: np.ndarray, folds: Sequence[np.ndarray], *, iterations: int, rate: float, fold_slip: str
    ) -> float:
        """Return the mean accuracy over the folds, with one of the `FOLD_SLIPS` or none."""
        if fold_slip == LAST_FOLD.value:
            folds = folds[:-1]
        elif fold_slip == ONE_FOLD.value:
            folds = folds[-1:]
        every_row = np.arange(len(y))
        accuracies = []
        for fold in folds:
            fitted = every_row if fold_slip == LEAK.value else np.delete(every_row, fold)
            scored = fitted if fold_slip == ON_TRAINING_ROWS.value else fold
            predictions = self.predict(X[fitted], y[fitted], X[scored], iterations, rate)
            accuracies.append(np.mean(predictions == y[scored]))
        return float(np.mean(accuracies))

    def _design(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(X)), X]) if self.intercept else X


VALID_ASCENTS = [Ascent(summed=summed, intercept=intercept) for intercept in (True, False) for summed in (False, True)]
ASCENTS = [
    Way(replace(ascent, slip=way.value), way.mistake, advice=way.advice, credit=way.credit)
    for way in (Way(NO_SLIP), *ASCENT_SLIPS)
    for ascent in VALID_ASCENTS
]


@dataclass(frozen=True, eq=False)
class Selection:
    """One problem of feature selection. Its accuracies are worked out once for the whole class."""

    X: np.ndarray
    y: np.ndarray
    folds: list[np.ndarray]
    iterations: int
    rate: float

    @property
    def columns(self) -> Subset:
        return frozenset(range(self.X.shape[1]))

    @functools.cache  # noqa: B019  The few problems last as long as the rubric.
    def score(self, ascent: Ascent, fold_slip: str, subset: Subset) -> float:
        """Return the cross-validated accuracy of these columns."""
        X = self.X[:, sorted(subset)]
        return ascent.accuracy(X, self.y, self.folds, iterations=self.iterations, rate=self.rate, fold_slip=fold_slip)

    def ends(self, ascent: Ascent, *, adding: bool, fold_slip: str = NO_SLIP) -> set[Subset]:
        """Return every set of columns on which a greedy search may end, with any choice among equally good steps."""
        score = functools.partial(self.score, ascent, fold_slip)
        start = frozenset() if adding else self.columns
        ends = set()
        for path in self._greedy_paths(start, score, adding=adding):
            subsets = [subset for subset in path if subset]
            ends |= stops_on(subsets, [score(subset) for subset in subsets])
        return ends

    def is_peak(self, ascent: Ascent, subset: Subset, *, adding: bool) -> bool:
        """Tell whether no single step improves on these columns, and for elimination all the columns do not either."""
        rivals = steps_from(subset, self.columns, adding=adding)
        if not adding:
            rivals.append(self.columns)
        own = self.score(ascent, NO_SLIP, subset)
        return all(self.score(ascent, NO_SLIP, rival) <= own + TIE for rival in rivals)

    def _greedy_paths(self, subset: Subset, score: Score, *, adding: bool) -> Iterator[list[Subset]]:
        """Yield each sequence of sets that takes a best step every time, until there is no step left."""
        steps = steps_from(subset, self.columns, adding=adding)
        if not steps:
            yield [subset]
            return
        best = max(map(score, steps))
        for step in steps:
            if score(step) >= best - TIE:
                for rest in self._greedy_paths(step, score, adding=adding):
                    yield [subset, *rest]
