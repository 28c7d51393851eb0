"""What the student's own functions returned while the notebook ran."""

import itertools
from collections import Counter

import numpy as np

from grader import Observation, as_numbers

from .steps import DATA, plots_of_data

ORDERS, SEEDS = range(1, 8), range(1, 11)
# Each method's number of folds. One stands for the validation set.
METHODS = {"validation set": 1, "5-fold": 5, "10-fold": 10}
# How many settings follow the data: the order, then for k folds k, then the seed.
SETTINGS = {"LOOCVerr": 1, "VALSETerr": 2, "KFOLDerr": 3}


class OwnResults:
    """The results on `df1`. With `any_data`, one on other data stands in where there is none on `df1`."""

    def __init__(self, seen: Observation, *, any_data: bool = False) -> None:
        df1 = _tables_taken_for_df1(seen)
        uses = [use for use in seen.uses if str(use.arguments[:1]) in df1]
        if any_data:
            uses = [use for use in seen.uses if str(use.arguments[:1]) not in df1] + uses
        # By function and settings. A later call takes the place of an earlier one.
        self._results: dict[tuple[object, ...], np.ndarray] = {}
        for use in uses:
            numbers = [each for each in use.arguments[1:4] if isinstance(each, int | float)]
            settings = numbers[: SETTINGS.get(use.function)]
            result = as_numbers(use.result)
            if result is not None and result.size:
                self._results[use.function, *settings] = result.ravel()

    def loocv(self) -> list[np.ndarray]:
        """List the squared errors of each order that was tried."""
        return [self._results["LOOCVerr", order] for order in ORDERS if ("LOOCVerr", order) in self._results]

    def grid(self, folds: int) -> list[np.ndarray]:
        """List a method's errors for each order and seed that was asked for and tried."""
        found = (self._errors(folds, order, seed) for order, seed in itertools.product(ORDERS, SEEDS))
        return [errors for errors in found if errors is not None]

    def curves(self, folds: int) -> list[np.ndarray]:
        """List a method's MSE by order, for each seed: those asked for, or if one is lacking, all the student's."""
        curves = {}
        for seed in dict.fromkeys(key[-1] for key in self._results):
            found = [self._errors(folds, order, seed) for order in ORDERS]
            curves[seed] = np.array([errors.mean() for errors in found if errors is not None])
        if all(len(curves.get(seed, ())) for seed in SEEDS):
            curves = {seed: curve for seed, curve in curves.items() if seed in SEEDS}
        return [curve for curve in curves.values() if len(curve) > 2]

    def _errors(self, folds: int, order: int, seed: object) -> np.ndarray | None:
        if folds == 1:
            return self._results.get(("VALSETerr", order, seed))
        return self._results.get(("KFOLDerr", order, folds, seed))


def _tables_taken_for_df1(seen: Observation) -> set[str]:
    """Return those first arguments of the notebook's calls that are the data of `makeData()`, as text."""
    one_use_of_each = {str(use.arguments[:1]): use for use in seen.uses}
    tables = {table for table, use in one_use_of_each.items() if use.is_on(DATA)}
    if tables or plots_of_data(seen):
        return tables
    # A wrong `df1` has cost Step 3 already, so the table that is used most stands for it.
    counts = Counter(str(use.arguments[:1]) for use in seen.uses)
    return {table for table, _ in counts.most_common(1)}
