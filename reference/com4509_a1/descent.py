"""Q8: the gradient of the starter's descent function, the search over its settings, and a leak of test rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grader import (
    Calls,
    Check,
    Evidence,
    Finding,
    Observation,
    Run,
    Search,
    Way,
    as_numbers,
    check,
    close,
    fault,
    first_way,
    not_found,
    results,
    wrap,
)

from .final_model import Tested
from .pipeline import retraced
from .preparation import Prepared
from .public import notebook
from .split import only_tested
from .tuning import Tuned
from .ways import Array
from .workbook import Inputs, with_other_targets

ALPHA, ETA, B, STEPS = 0.3, 0.05, 4, 3
ROW, TARGET, COPIES = np.array([1.0, 0.5, -1.5]), 2.0, 12
FEWEST_SETTINGS = 8

first_steps = Calls(
    notebook,
    "minibatch_descent",
    [
        # All rows are alike, so every way of drawing a batch gives the same gradient.
        (np.tile(ROW, (COPIES, 1)), np.full(COPIES, TARGET), ALPHA, ETA, B, STEPS),
        # Each row moves one weight, so the weights show which rows were drawn.
        (np.identity(40), np.ones(40), 0.0, ETA, B, STEPS),
    ],
    hidden=True,
)


def _descend(*, fitting: float, penalty: float) -> Array:
    """Return the weights after the first call's steps, if the gradient's two terms have these factors."""
    w = np.zeros(len(ROW))
    for _ in range(STEPS):
        w = w - ETA * (fitting * ROW * (ROW @ w - TARGET) + penalty * ALPHA * w)
    return w


def _wrong_gradient(mistake: str, *, fitting: float = 2, penalty: float = 1) -> Way[Array]:
    return Way(_descend(fitting=fitting, penalty=penalty), f"The gradient is wrong: {mistake}.")


GRADIENTS = [
    Way(_descend(fitting=2, penalty=1)),
    _wrong_gradient("the fitting term lacks its factor of 2", fitting=1),
    _wrong_gradient("the fitting term is summed over the batch, not averaged", fitting=2 * B),
    _wrong_gradient("the fitting term is divided by all the rows, not by the batch's", fitting=2 * B / COPIES),
    _wrong_gradient("the penalty's gradient is 2αw, not αw", penalty=2),
    _wrong_gradient("the penalty's gradient is αw/2, not αw", penalty=0.5),
    _wrong_gradient("the penalty is left out", penalty=0),
    _wrong_gradient("the penalty's sign is reversed", penalty=-1),
    _wrong_gradient("the fitting term's sign is reversed", fitting=-2),
    _wrong_gradient("each step goes up the slope, not down", fitting=-2, penalty=-1),
    _wrong_gradient("both terms are halved", fitting=1, penalty=0.5),
]
UNKNOWN_GRADIENT = Finding(
    None,
    "It does not return the weights after these steps from zeros, with the right or a known wrong gradient.",
    gist="`minibatch_descent` does not behave as the starter asks, so a person will read it",
)


@check(first_steps)
def _steps_are_right(seen: Observation) -> Finding:
    """Each step follows the gradient of Q2, on a new batch."""
    returned = results(seen, first_steps)
    if isinstance(returned, Finding):
        return UNKNOWN_GRADIENT
    on_copies, on_identity = returned
    way = first_way(GRADIENTS, lambda weights: close(on_copies.ravel(), weights, relative=1e-5))
    if way is None:
        return UNKNOWN_GRADIENT
    rows_drawn = np.count_nonzero(on_identity)
    if not way.mistake and not B < rows_drawn < on_identity.size:
        return fault("Every step uses the same rows, and not a new batch of B.", cause="one batch")
    return way.finding


def _if_it_is_there(evidence: Evidence, inner: Check) -> Finding:
    """Judge the starter's function. The handout names none, so lacking it is no fault, on any input."""
    if evidence.seen(first_steps).returned[0].ending == "missing":
        return Finding(None, "Your descent is not in the starter's `minibatch_descent`, so a person will read it.")
    return inner.judge(evidence)


gradient = wrap(_if_it_is_there, _steps_are_right)


@check(notebook)
def descent_result(seen: Observation, inputs: Inputs, observe: Callable[[Run], Observation]) -> Finding:
    """The reported test MSE is that of weights which a search found, and which owe nothing to the test rows."""
    if any(cell.ran_out_of_time for cell in seen.cells_in("Q8")):
        return Finding(None, "The search did not finish in the time allowed, so a person will mark it.")
    pipeline = retraced(seen, inputs)
    split, data, tuned, tested = pipeline.split, pipeline.prepared, pipeline.tuned, pipeline.tested
    if not (split and data and tuned and tested):
        return not_found("The test MSE of your descent could not be recomputed.", seen, notebook, "Q8")
    reported = _reported_weights(seen, tuned, tested)
    if not reported:
        return not_found("No weights from descent, with their test MSE, were found.", seen, notebook, "Q8")
    rerun = observe(notebook.on(*with_other_targets(inputs, only_tested(pipeline.table, split))))
    if all(_has_weights(rerun, w) for w in reported):
        return _judge_search(seen, data, tuned, tested, reported)
    ended_alike = [cell.ending for cell in rerun.cells] == [cell.ending for cell in seen.cells]
    # If the closed form's weights change too, then something else than the descent made them change.
    closed_form_changed = pipeline.search.holds(tested.w) and not _has_weights(rerun, tested.w)
    if closed_form_changed or not ended_alike:
        return Finding(None, "Whether the test rows shaped the weights could not be told, so a person will look.")
    return _leak("Your final weights change when only the test rows do, so they are trained or tuned on them.")


def _leak(message: str) -> Finding:
    return Finding(0, message, advice="Tune on the validation rows, and refit on the training data.", cause="test rows")


def _vectors(seen: Observation, size: int, first_cell: int = 0) -> list[Array]:
    """List the arrays of this size that are stored from that cell on, or that the descent function returned."""
    stored = [variable.array for variable in seen.variables if variable.cell >= first_cell]
    returned = [as_numbers(use.result) for use in seen.uses]
    return [array.ravel() for array in (*stored, *returned) if array is not None and array.size == size]


def _has_weights(seen: Observation, w: Array) -> bool:
    return any(close(w, vector, relative=1e-9, absolute=0) for vector in _vectors(seen, len(w)))


def _mse(X: Array, y: Array, w: Array) -> float:
    """Return the mean squared error, which for weights that diverged is infinite."""
    error = float(np.mean((y - X @ w) ** 2))
    return error if np.isfinite(error) else np.inf


def _reported_weights(seen: Observation, tuned: Tuned, tested: Tested) -> list[Array]:
    """List the weights that Q8 made and whose test MSE it stores, or else prints."""
    search = Search(seen)
    # The student's columns may be in another order.
    own_tables = [table.array for table in search.tables_with(tested.X) if table.array.shape == tested.X.shape]
    first_cell = min((cell.number for cell in seen.cells_in("Q8")), default=0)
    vectors = _vectors(seen, len(tested.w), first_cell)
    closed_form_error = _mse(tested.X, tested.y, tested.w)
    candidates = []
    for X in (tested.X, *own_tables[:2]):
        for w in vectors:
            error = _mse(X, tested.y, w)
            if np.isfinite(error) and not close(error, closed_form_error, relative=1e-9):
                candidates.append((w, [error * unit for unit in tuned.units]))
    if stored := [w for w, errors in candidates if any(search.holds(error) for error in errors)]:
        return stored
    return [w for w, errors in candidates if any(search.shows(error, "Q8") for error in errors)]


class Descent(NamedTuple):
    """One call that the notebook made of its descent function."""

    rows: int | None
    setting: str
    """Its α, η and B, as text."""
    w: Array


def _descents(seen: Observation, size: int) -> list[Descent]:
    descents = []
    for use in seen.uses:
        w = as_numbers(use.result)
        if w is not None and w.size == size:
            descents.append(Descent(use.rows, repr(as_numbers(use.arguments[2:5])), w.ravel()))
    return descents


def _judge_search(seen: Observation, data: Prepared, tuned: Tuned, tested: Tested, reported: list[Array]) -> Finding:
    """Follow the notebook's own calls of the descent function, from the grid to the final fit."""
    descents = _descents(seen, len(tested.w))
    finals = [descent for descent in descents if any(np.array_equal(descent.w, w) for w in reported)]
    if not finals:
        message = "The test MSE is that of your final weights. A person will read how you searched for them."
        return Finding(None, message)
    if len({descent.setting for descent in descents}) < FEWEST_SETTINGS:
        advice = "Try a grid of values of each."
        return Finding(0.25, "α, η and B are not searched for.", advice=advice, cause="no search")
    final_settings = [descent.setting for descent in finals if descent.rows == len(data.y)]
    if not final_settings:
        return Finding(0.5, "The final weights are not trained on the whole training data.", cause="part of the rows")
    grid = {descent.setting: descent.w for descent in descents if descent.rows == len(tuned.fitted)}
    if len(grid) >= FEWEST_SETTINGS:
        rest = np.delete(np.arange(len(data.y)), tuned.fitted)
        X_check, y_check = data.X[rest], tuned.target.apply(data.y[rest])
        validation_errors = {setting: _mse(X_check, y_check, w) for setting, w in grid.items()}
        best_setting, lowest_error = min(validation_errors.items(), key=lambda pair: pair[1])
        test_errors = np.array([_mse(tested.X, tested.y, w) for w in grid.values()])
        search = Search(seen)
        if search.holds(test_errors[np.isfinite(test_errors)]) and not search.holds(lowest_error):
            return _leak("The settings are compared on the test rows.")
        if best_setting in final_settings:
            return Finding(1)
    return Finding(None, "The final settings are not those with the lowest validation MSE, so a person will look.")
