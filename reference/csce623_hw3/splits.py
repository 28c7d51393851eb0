"""Steps 8 and 9: recover the student's own split, then recompute their errors from it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grader import (
    Calls,
    Check,
    Finding,
    Observation,
    Run,
    Way,
    check,
    close,
    fault,
    first_way,
    probe_targets,
    recover_folds,
)

from .provided import makeData, polyDesignMatrix
from .public import notebook
from .steps import errors_of

SEED, OTHER_SEEDS = 3, (4, 8, 9)
ORDER = 2
POOL = makeData(myseed=13, quantity=13)
POINTS = POOL.to_numpy()

# The causes of two findings that may come from a shared helper.
LEAK, WRONG_VALUES = "leak", "values"

# Ways to turn a fold's targets and predictions into its error.
Measure = Way[Callable[[np.ndarray, np.ndarray], float]]
MSE: Measure = Way(lambda y, fit: np.mean((y - fit) ** 2))
SUM: Measure = Way(
    lambda y, fit: np.sum((y - fit) ** 2),
    "The squared errors are summed.",
    advice="Return their mean.",
    credit=0.5,
)
ROOT: Measure = Way(
    lambda y, fit: np.sqrt(np.mean((y - fit) ** 2)),
    "This is the root of the MSE.",
    advice="Leave out the root.",
    credit=0.5,
)
ALL_PAIRS: Measure = Way(
    lambda y, fit: np.mean((y - fit[:, None]) ** 2),
    "Each prediction is compared with every held-out y, and not only with its own.",
    advice="A column minus a flat vector is a matrix: `ravel` the predictions first.",
    credit=0.5,
)
WRONG_MEASURES = [SUM, ROOT, ALL_PAIRS]


class Size(NamedTuple):
    """The size of a trial. One fold stands for the validation set."""

    rows: int
    folds: int


def errors_follow_from_split(function: str, *, shown: Size, hidden: Size) -> Check:
    """Check that the function splits the rows fairly, and returns the errors of that split."""
    sizes: dict[Run, Size] = {
        _trial(function, shown, hidden=False): shown,
        _trial(function, hidden, hidden=True): hidden,
    }

    @check(*sizes)
    def judge(seen: Observation, run: Run) -> Finding:
        size, first_call = sizes[run], seen.returned[0]
        raised = first_call.crash.kind if first_call.crash else None
        if size.rows == size.folds and raised in ("AssertionError", "ValueError"):
            return Finding(1)  # Refusing as many folds as rows is a fair choice.
        errors = errors_of(seen, run, size.folds)
        if not isinstance(errors, Finding):
            return _judge_errors(errors, size).but(stack=first_call.stack)
        if raised == "LinAlgError":
            advice = f"Too few of the {size.rows} rows may be fitted: train on all that are not held out."
            return errors.but(advice=advice)
        return errors

    return judge


def _trial(function: str, size: Size, *, hidden: bool) -> Calls:
    """Call the function with one seed, with the others, with the first again, and then on a probe for each row."""
    data = POOL.head(size.rows)
    k = [size.folds] if size.folds > 1 else []
    real = [(data, ORDER, *k, seed) for seed in (SEED, *OTHER_SEEDS, SEED)]
    probes = [(data.assign(y=target), 1, *k, SEED) for target in probe_targets(size.rows)]
    return Calls(notebook, function, [*real, *probes], hidden=hidden, name=f"{function}-{size.rows}-rows")


def _judge_errors(errors: np.ndarray, size: Size) -> Finding:
    """Judge what the calls of a trial returned, with a row for each call."""
    first, *other_seeds, again = errors[: -size.rows]
    probes = errors[-size.rows :]
    if not np.isfinite(errors).all():
        return fault("An error is not a number.", advice="Look for a fold without rows.", cause="nan")
    if not close(first, again, relative=1e-9):
        advice = "Seed the shuffle with `splitseed`."
        return fault("The same seed gives different results.", advice=advice, cause="unseeded")
    folds = recover_folds(probes)
    if folds is None:
        return fault(
            "The error is not that of a model fitted without the rows on which it is tested.",
            advice="Fit on the training rows alone, and predict only the others.",
            cause=LEAK,
        )
    # With a fold for each row, only their order could depend on the seed, and it need not.
    seed_ignored = size.folds < size.rows and all(close(first, other, relative=1e-9) for other in other_seeds)
    all_rows_used = bool(probes.any(axis=1).all())
    split = _judge_split(folds, size.rows, all_rows_used=all_rows_used, seed_ignored=seed_ignored)
    return _together(split, _judge_values(first, folds, size.rows))


def _judge_split(folds: list[list[int]], rows: int, *, all_rows_used: bool, seed_ignored: bool) -> Finding:
    """Judge how the rows are drawn. A message with a number in it is no `fault`, as it would tell of a hidden input."""
    is_validation_set = len(folds) == 1
    tested = [row for fold in folds for row in fold]
    sizes = [len(fold) for fold in folds]
    keep_the_rest = "The rows do not always divide evenly: keep those left over."
    if is_validation_set:
        if abs(2 * len(tested) - rows) > 1:
            message = f"Of {rows} rows, {len(tested)} are held out."
            return Finding(0.5, message, advice="Hold out half.", cause="not half")
        if not all_rows_used:
            return Finding(0.5, f"Of {rows} rows, some are in neither half.", advice=keep_the_rest, cause="left over")
    elif len(set(tested)) < len(tested):
        return fault(
            "Some rows are tested in more than one fold.",
            advice="Cut one shuffle into k folds; test on one, fit on the rest.",
            cause="overlap",
        )
    elif len(tested) < rows or not all_rows_used:
        return Finding(0.5, f"Of {rows} rows, some are never tested.", advice=keep_the_rest, cause="left over")
    if seed_ignored:
        advice = "Shuffle the rows with `splitseed`."
        return fault("Every seed gives the same split.", advice=advice, credit=0.5, cause="seed ignored")
    if max(sizes) - min(sizes) > 1:
        message = f"The folds have {min(sizes)} to {max(sizes)} rows."
        return Finding(0.75, message, advice="Share out those left over.", cause="uneven")
    return Finding(1)


def _judge_values(errors: np.ndarray, folds: list[list[int]], rows: int) -> Finding:
    """Judge the errors, given the student's own folds."""
    held_out = [_targets_and_predictions(rows, fold) for fold in folds]
    way = first_way([MSE, *WRONG_MEASURES], lambda measure: close(errors, [measure(y, fit) for y, fit in held_out]))
    if way:
        return way.finding
    advice = "Check the order and the training rows."
    return fault("The errors are not those of your own split.", advice=advice, cause=WRONG_VALUES)


def _targets_and_predictions(rows: int, test: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Return the targets of the test rows, and what a fit to the others predicts for them."""
    x, y = POINTS[:rows].T
    X = polyDesignMatrix(x, ORDER)
    train = np.delete(np.arange(rows), test)
    betas = np.linalg.lstsq(X[train], y[train], rcond=None)[0]
    return y[test], X[test] @ betas


def _together(split: Finding, values: Finding) -> Finding:
    """Join the findings on the split and on the values. Where both are wrong, the lower credit counts."""
    if split.status == "pass":
        return values
    if values.status == "pass":
        return split
    if values.cause == WRONG_VALUES and split.cause in ("not half", "overlap", "left over"):
        return split  # Which rows were fitted is then unknown, so the errors cannot be recomputed.
    both = fault(
        f"{split.message} {values.message}",
        advice=f"{split.advice} {values.advice}",
        credit=min(split.credit or 0, values.credit or 0),
        cause=f"{split.cause}, {values.cause}",
    )
    return both if split.gist else both.but(gist="")
