"""Check that a model reaches a score on hidden rows. Their labels never enter the student's process."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.checks.check import Check, Evidence, worst_over_runs
from grader.checks.crashes import stopped
from grader.checks.variables.reading import check_of_reading
from grader.compare.formatting import counted
from grader.compare.kinds import Kind, kind_of, not_plain, number_array
from grader.execution import Calls, Module, Notebook
from grader.execution.runs.readings import Reading
from grader.execution.runs.run import made_once, short_digest
from grader.finding import Finding
from grader.observation import decoded
from grader.sandbox import codec

from .leaked_labels import guarding_labels, refuse_labels_among

Metric = Callable[[Any, Any], float]
"""Takes the true labels and then the predictions, as those of `sklearn.metrics` do."""


def accuracy(labels: NDArray[Any], predictions: NDArray[Any]) -> float:
    """Return the share of the rows whose label is right."""
    if labels.shape != predictions.shape:
        raise ValueError("it needs one label for each row, and not a score for each class")
    right = labels.astype(object) == predictions.astype(object)
    return float(right.reshape(len(labels), -1).all(axis=1).mean())


@dataclass(frozen=True)
class _Goal:
    metric: Metric
    bound: float
    is_least: bool

    def is_met_by(self, score: float) -> bool:
        if math.isclose(score, self.bound, rel_tol=1e-12):
            return True
        return score > self.bound if self.is_least else score < self.bound

    @property
    def name(self) -> str:
        name = getattr(self.metric, "__name__", "")
        return name.removesuffix("_score").replace("_", " ") if name.isidentifier() else "score"


def model_score(
    work: Module | Notebook,
    name: str,
    rows: object,
    labels: object,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    metric: Metric = accuracy,
    seconds: float | None = None,
) -> Check:
    """Check that the predictions for hidden rows reach a score. It belongs in `private.py`.

    `name` is a fitted model with a `predict` method, or a function. `rows` is what it is called with, written as a case
    of `Calls` is: so `(X, y, rows)` for a function that trains too, or a `Code` whose last value is the predictions.
    With None for `rows`, `name` is a variable that holds the predictions for the rows of an input file.

        model_score(work, "model", hidden_rows, hidden_labels, at_least=0.9)
    """
    bounds = [bound for bound in (at_least, at_most) if bound is not None]
    if len(bounds) != 1:
        raise ValueError("give one of at_least= and at_most=")
    goal = _Goal(metric, bounds[0], is_least=at_least is not None)
    truth = _as_rows(decoded(codec.encode(labels)))
    if truth is None or len(truth) < 2:
        raise ValueError("the labels must be a list, an array or a series, with one for each row")
    _vet_goal(goal, truth)
    if rows is None:
        reading = Reading(work, name, section=None, hidden=True)
        check = check_of_reading(reading, lambda evidence, run, own, wanted: _of_predictions(own.result, truth, goal))
        return guarding_labels(check, truth, work.all_data)
    calls = Calls(work, name, [rows], hidden=True, seconds=seconds)
    refuse_labels_among((column for argument in decoded(calls.cases[0]) for column in _columns(argument)), truth)
    run = made_once(calls.named(f"{calls.name}-{short_digest(calls.inputs())}"), origin=work)
    check = Check(
        lambda evidence: worst_over_runs([run], lambda _: _judge(evidence, run, truth, goal)),
        (run,),
        reports_hidden_failures=True,
    )
    return guarding_labels(check, truth, (*work.all_data, *calls.all_data))


def _as_rows(value: Any) -> NDArray[Any] | None:
    """Return a decoded value as an array with a row for each prediction. A single column is flat."""
    if kind_of(value) not in (Kind.SEQUENCE, Kind.TABLE):
        return None
    array = number_array(value)
    try:
        array = np.array(np.asarray(value, dtype=object).tolist()) if array is None else np.array(array.tolist())
    except ValueError:  # Its rows differ in length.
        return None
    return np.atleast_1d(array.squeeze()) if array.ndim else None


def _vet_goal(goal: _Goal, truth: NDArray[Any]) -> None:
    """Refuse a goal that makes no sense for the labels, or that needs no model."""
    if goal.metric is accuracy and truth.dtype.kind == "f" and (truth != np.round(truth)).any():
        raise ValueError("accuracy is for classes. For amounts give a metric, such as sklearn.metrics.r2_score")
    if truth.ndim > 1:
        return
    values, counts = np.unique(truth.astype(str), return_counts=True)
    guess = truth[truth.astype(str) == values[counts.argmax()]][0]
    try:
        score = float(goal.metric(truth, np.full(len(truth), guess)))
    except (TypeError, ValueError):  # The metric takes other predictions than labels.
        return
    if goal.is_met_by(score):
        raise ValueError(f"always answering {guess} has the {goal.name} {score:.3g}, which would pass. Ask for more")


def _columns(value: Any) -> Iterator[NDArray[Any]]:
    if isinstance(value, codec.Table):
        yield from value.columns
    elif (rows := _as_rows(value)) is not None and rows.ndim <= 2 and len(rows):
        yield from rows.reshape(len(rows), -1).T


def _judge(evidence: Evidence, run: Calls, truth: NDArray[Any], goal: _Goal) -> Finding:
    seen = evidence.seen(run)
    if early := stopped(seen, run):
        if early.not_attempted:
            return early.but(gist=f"there is no model or function `{run.function}`")
        return early
    return _of_predictions(seen.returned[-1].result, truth, goal) or Finding(1)


def _of_predictions(result: Any, truth: NDArray[Any], goal: _Goal) -> Finding | None:
    other = not_plain(result)
    if other and other.kind == "ellipsis":  # It is still the starter's `...`.
        return Finding(0, "There are no predictions.", gist="there are no predictions")
    if other:
        gist = "the predictions are no plain list or array, so a person will look"
        return Finding(None, "The predictions are no plain list or array.", gist=gist)
    predictions = _as_rows(result)
    if predictions is None or len(predictions) != len(truth):
        count = "no list" if predictions is None else counted(len(predictions), "prediction")
        return Finding(0, f"It gives {count} for {len(truth)} rows.", gist="there is not one prediction for each row")
    try:
        score = float(goal.metric(truth.copy(), predictions))
    except (TypeError, ValueError) as error:
        gist = f"the predictions are not of the kind that the {goal.name} needs"
        return Finding(0, f"The {goal.name} cannot be computed: {error}.", gist=gist)
    if goal.is_met_by(score):
        return None
    # The score itself is withheld, since a student who may hand in again could work the labels out from it.
    gist = f"the {goal.name} is {'below' if goal.is_least else 'above'} {goal.bound:g}"
    return Finding(0, f"The {goal.name} is {score:.4g}.", gist=gist)
