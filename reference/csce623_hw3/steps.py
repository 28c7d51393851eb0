"""The public checks that are special to this assignment: Steps 2 and 3, and the form of what 8 and 9 return."""

import re

import numpy as np

from grader import (
    Calls,
    Check,
    Finding,
    Notebook,
    Observation,
    Run,
    Series,
    axes_in,
    check,
    close,
    not_found,
    results,
)

from .provided import makeData

DATA = makeData().to_numpy()

HUNDRED = re.compile(r"(?<![\d.])100(?!\d)")
# "1 predictor", or "p = 1" and "the number of features is 1".
PREDICTORS = re.compile(
    r"(?<![\w.])(\d+|one|two|single) +(?:predictor|feature|input|independent)"
    r"|\b(?:p|predictors?|features?)\b[^\n\d.,?]{0,30}?(\d+|\bone|\btwo)\b"
    r"(?! *(?:obs|rows|samples|\.\d))",
    re.IGNORECASE,
)
# A line that is just "1", or a shape such as "(100, 1)".
BARE_ONE = re.compile(r"^[ (\[]{0,4}(?:100[ ,]{1,4})?1[ )\]]{0,4}$", re.MULTILINE)
ANY_ONE = re.compile(r"(?<![\w.])(?:1|one|single)(?!\w|\.\d)", re.IGNORECASE)


def shows_sizes(notebook: Notebook) -> Check:
    """Check that Step 2 gives 100 observations and 1 predictor, in its output or its prose."""

    @check(notebook)
    def judge(seen: Observation) -> Finding:
        outputs = [cell.output for cell in seen.cells_in("Step2")]
        text = "\n".join([*outputs, seen.prose.get("Step2", "")])
        if HUNDRED.search(text):
            return _judge_predictors(text)
        if HUNDRED.search(seen.stdout):
            return Finding(None, "The sizes are not under the heading of Step 2, so a person will look for them.")
        return not_found("The number of observations is not shown.", seen, notebook, "Step2", sure=True)

    return judge


def _judge_predictors(text: str) -> Finding:
    stated = [(before or after).lower() for before, after in PREDICTORS.findall(text)]
    if {"1", "one", "single"} & set(stated):
        return Finding(1)
    if stated:
        message = f"You give {stated[-1]} predictors."
    elif BARE_ONE.search(text):
        return Finding(1)
    elif ANY_ONE.search(text):
        return Finding(None, "The number of predictors could not be read, so a person will look for it.")
    else:
        message = "The number of predictors is not shown."
    return Finding(0.5, message, advice="The response is a column too, but no predictor.", cause="predictors")


def shows_scatter(notebook: Notebook) -> Check:
    """Check that a figure shows the data as points."""

    @check(notebook)
    def judge(seen: Observation) -> Finding:
        kinds = plots_of_data(seen)
        if "points" in kinds:
            return Finding(1)
        if kinds:
            return Finding(0.5, "The points are joined by a line.", advice="Use `plt.scatter`.", cause="joined")
        return not_found("No figure shows the points of `makeData()`.", seen, notebook, "Step3", sure=True)

    return judge


def plots_of_data(seen: Observation) -> set[str]:
    """Return the kinds of plot that show the data, as one series or as groups of points."""
    kinds: set[str] = set()
    for axes in axes_in(seen):
        kinds |= {series.kind for series in axes.series if _shows_data([series])}
        if _shows_data([series for series in axes.series if series.kind == "points"]):
            kinds.add("points")
    return kinds


def _shows_data(drawing: list[Series]) -> bool:
    """Tell whether these series together are the data. "X against Y" can be read either way round."""
    points = np.array([point for series in drawing for point in zip(series.x, series.y, strict=True)], dtype=float)
    if len(points) != len(DATA):
        return False
    return any(close(_by_x(each), _by_x(DATA), relative=1e-5) for each in (points, points[:, ::-1]))


def _by_x(points: np.ndarray) -> np.ndarray:
    return points[points[:, 0].argsort()]


def returns_errors(calls: Calls, *, count: int) -> Check:
    """Check only that each call returns so many positive numbers."""

    @check(calls)
    def judge(seen: Observation) -> Finding:
        errors = errors_of(seen, calls, count)
        if isinstance(errors, Finding):
            return errors
        if not (errors > 0).all():
            return Finding(0, "An MSE must be above 0.")
        return Finding(1)

    return judge


def errors_of(seen: Observation, run: Run, count: int) -> np.ndarray | Finding:
    """Return a row of errors for each call, or a finding unless each returned `count` numbers."""
    arrays = results(seen, run)
    if isinstance(arrays, Finding):
        return arrays
    for array in arrays:
        if array.size != count:
            returned = "1 number" if array.size == 1 else f"{array.size} numbers"
            wanted = "one MSE" if count == 1 else f"one MSE for each of the {count} folds"
            return Finding(
                0,
                f"It returns {returned}; expected {wanted}.",
                gist="it returns too many or too few numbers",
                cause="count",
                stack=seen.returned[0].stack,
            )
    return np.array([array.ravel() for array in arrays])
