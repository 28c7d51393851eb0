"""Steps 6 and 10, judged by the student's own results, so that a wrong function costs only its own step."""

import numpy as np

from grader import Finding, Observation, Search, check, not_found

from .own_results import METHODS, ORDERS, SEEDS, OwnResults
from .public import notebook
from .steps import DATA

ALL_ERRORS = len(METHODS) * len(ORDERS) * len(SEEDS)


def _right_loocv(order: int) -> float:
    """Compute the leave-one-out MSE from the leverages, which is exact for least squares."""
    x, y = DATA.T
    basis, _ = np.linalg.qr(np.vander(x, order + 1))
    hat = basis @ basis.T
    return float(np.mean(((y - hat @ y) / (1 - hat.diagonal())) ** 2))


RIGHT_LOOCV = np.array([_right_loocv(order) for order in ORDERS])


@check(notebook)
def seven_models(seen: Observation) -> Finding:
    """Step 6: `LOOCVerr` is run on `df1` for the orders 1 to 7. Some of them earn their share of half the points."""
    count = len(OwnResults(seen).loocv())
    if count == len(ORDERS) or Search(seen).holds(RIGHT_LOOCV):
        return Finding(1)
    if len(OwnResults(seen, any_data=True).loocv()) == len(ORDERS):
        return Finding(0.5, "`LOOCVerr` is run on other data than that of `makeData()`.", cause="other data")
    what = f"`LOOCVerr` gave results for {count} of the orders 1 to 7."
    finding = not_found(what, seen, notebook, "Step6", sure=count > 0)
    if finding.unanswered or finding.status == "review":
        return finding
    return Finding(count / len(ORDERS) / 2, what, cause="orders")


@check(notebook)
def all_errors(seen: Observation) -> Finding:
    """Step 10: each method is run on `df1` for each order and seed, and its errors are kept."""
    own = OwnResults(seen)
    grids = {method: own.grid(folds) for method, folds in METHODS.items()}
    count = sum(len(grid) for grid in grids.values())
    if count == ALL_ERRORS:
        return _judge_whole_grids(seen, grids)
    on_any_data = OwnResults(seen, any_data=True)
    count_on_other_data = sum(len(on_any_data.grid(folds)) for folds in METHODS.values()) - count
    if count_on_other_data > 100:
        message = "The errors are computed on other data than that of `makeData()`."
        return Finding(0.25, message, advice="Only the split changes with the seed.", cause="other data")
    counts = ", ".join(f"{len(grid)} {method}" for method, grid in grids.items())
    what = f"{count} of the 210 errors are computed: {counts}."
    # One call of each method may be only a trial of the functions, with the study done in some other way.
    finding = not_found(what, seen, notebook, "Step10", sure=count > len(METHODS))
    if finding.unanswered or finding.status == "review":
        return finding
    return Finding(0.9 * count / ALL_ERRORS, what, advice="Use the orders 1 to 7 and the seeds 1 to 10.", cause=counts)


def _judge_whole_grids(seen: Observation, grids: dict[str, list[np.ndarray]]) -> Finding:
    if _is_shuffled_in_place(seen):
        return Finding(
            None,
            "The rows of your data change their order during Step 10, so one seed may give several splits.",
            advice="Shuffle a copy, and not the caller's frame. A person will look at it.",
        )
    search = Search(seen)
    if lacking := " and ".join(method for method, grid in grids.items() if not _is_stored(search, grid)):
        return Finding(
            None,
            f"All 210 results are computed, but the mean errors of the {lacking} method were not found among your "
            "variables.",
            advice="A person will look at what you store.",
        )
    return Finding(1)


def _is_shuffled_in_place(seen: Observation) -> bool:
    """Tell whether Step 10 reorders a variable that held the data.

    The calls of Steps 8 and 9 each get a frame of their own, so they cannot show that.
    """
    tables = [variable for variable in seen.variables if variable.array.shape == DATA.shape]
    names_of_data = {table.name for table in tables if np.array_equal(table.array, DATA)}
    cells = {cell.number for cell in seen.cells_in("Step10")}
    for table in tables:
        if table.name in names_of_data and table.cell in cells:
            has_the_values = np.array_equal(np.sort(table.array, axis=0), np.sort(DATA, axis=0))
            if has_the_values and not np.array_equal(table.array, DATA):
                return True
    return False


def _is_stored(search: Search, grid: list[np.ndarray]) -> bool:
    """Tell whether the notebook keeps each fold's error, or their means, perhaps rounded."""
    means = np.array([errors.mean() for errors in grid])
    rounded_means = [means.round(decimals) for decimals in range(2, 7)]
    return any(search.holds(numbers) for numbers in (means, np.concatenate(grid), *rounded_means))
