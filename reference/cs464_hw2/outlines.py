"""Checks that need no answer: each looks only at what the task itself says of a result."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader import Answer, Axes, Evidence, Finding, Observation, Run, answers, axes_in, close, each_call, fault, fits

from . import examples
from .tables import HORSEPOWER, MPG, TRAINING_PATIENTS
from .wording import beside

Points = set[tuple[float, ...]]


def has_readme(evidence: Evidence) -> Finding:
    """Some file or folder is called README, in any spelling."""
    if any(re.search("read[ _-]?me", path, re.IGNORECASE) for path in evidence.submission.files):
        return Finding(1)
    return Finding(0, "No README was handed in.", advice="Add one that says how to run your code.", cause="no readme")


@each_call(examples.regression, parts=3)
def off_by_two(answer: Answer) -> Finding:
    """Q1.3: the errors are 0 and 4, on cars that are made to give those."""
    coefficients, training_error, test_error = answer.parts
    if coefficients.shape not in ((6,), (7,)):
        return fault("There should be a coefficient for each of the six features, and perhaps an intercept.")
    errors = np.concatenate([training_error, test_error], axis=None).round(5)
    if close(errors, [0, 4]):
        return Finding(1)
    message = "The errors are wrong for training cars that fit exactly, and test cars that are all 2 MPG off."
    return fault(message, detail=beside(errors, [0, 4]))


class Scatter(NamedTuple):
    """A drawing of MPG against horsepower, with the scale and the offset that turn its x into horsepower."""

    kind: str
    scale: float
    offset: float


def scatters(axes: Axes, cars: np.ndarray) -> list[Scatter]:
    """List the drawings of these cars in a graph: as one series, or as all or two of its series of points."""
    in_order = cars[np.lexsort(cars[:, [HORSEPOWER, MPG]].T)]
    horsepower, mpg = in_order[:, HORSEPOWER], in_order[:, MPG]
    groups = [series for series in axes.series if series.kind == "points"]
    found = []
    for drawing in (*([series] for series in axes.series), groups, *itertools.pairwise(groups)):
        points = np.array([point for series in drawing for point in zip(series.x, series.y, strict=True)], float)
        if len(points) != len(cars):
            continue
        x, y = points[np.lexsort(points.T)].T
        scale = horsepower.std() / x.std()
        offset = horsepower.mean() - scale * x.mean()
        if close(y, mpg) and close(scale * x + offset, horsepower):
            found.append(Scatter(drawing[0].kind, scale, offset))
    return found


def scatter_in(seen: Observation, cars: np.ndarray) -> Finding:
    """Judge whether some figure shows each car as a point, with the horsepower along the x axis."""
    kinds = {drawing.kind for axes in axes_in(seen) for drawing in scatters(axes, cars)}
    if "points" in kinds:
        return Finding(1)
    if kinds:
        return fault("The cars are joined by a line.", advice="Use `plt.scatter`.", credit=0.5, cause="joined")
    swapped = cars.copy()
    swapped[:, [HORSEPOWER, MPG]] = cars[:, [MPG, HORSEPOWER]]
    if any(scatters(axes, swapped) for axes in axes_in(seen)):
        return fault("The axes are the wrong way round.", advice="Horsepower goes along the x axis.", cause="swapped")
    return fault("No figure shows the MPG of every car against its horsepower.")


@each_call(examples.plot, parts=0)
def scatter(answer: Answer) -> Finding:
    """Q1.5: the plot that the function draws."""
    return scatter_in(answer.seen, answer.arguments[0])


@each_call(examples.split, parts=4)
def split_sizes(answer: Answer) -> Finding:
    """Q2.1: the test set has 20 people of each class, and the training set as many as are left."""
    rows, features = answer.arguments[0].shape
    shapes = [part.shape for part in answer.parts]
    wanted = [(rows - 40, features), (rows - 40,), (40, features), (40,)]
    if shapes != wanted:
        return fault("The four parts have the wrong shapes.", detail=f"You have {shapes}; expected {wanted}.")
    y_test = answer.parts[3]
    if y_test.sum() != 20:
        return fault("The test set does not hold 20 people of each class.")
    return Finding(1)


def partition(answer: Answer) -> Finding:
    """Q2.1: there are k folds of about one size, and each row is in exactly one."""
    (y, k), folds = answer.arguments, answer.parts
    if len(folds) != k:
        return fault("The number of folds is not k.", detail=f"There are {len(folds)} for k = {k}.")
    rows = np.concatenate(folds, axis=None)
    if not np.isin(rows, np.arange(len(y))).all() or len(set(rows)) < len(rows):
        advice = "Put each row in one fold."
        return fault("The folds overlap, or hold what is no position of a row.", advice=advice, cause="overlap")
    if len(rows) < len(y):
        advice = "Keep the rows that are left over."
        return fault("Some rows are in no fold.", advice=advice, credit=0.5, cause="left over")
    sizes = [fold.size for fold in folds]
    if min(sizes) == 0 or max(sizes) - min(sizes) > k:
        return fault("The folds differ much in size.", detail=f"They have {sizes} rows.", credit=0.5)
    return Finding(1)


@each_call(examples.train)
def separates(answer: Answer) -> Finding:
    """Q2.1: the one feature that tells the classes apart gets the largest weight."""
    (weights,) = answer.parts
    features = answer.arguments[0].shape[1]
    if weights.shape not in ((features,), (features + 1,)):
        return fault("There should be a weight for each feature, and perhaps an intercept.")
    # That is the third of four: counted from the start if any intercept comes last, and else from the end.
    if weights.max() > 0 and weights.argmax() in (2, len(weights) - 2):
        return Finding(1)
    message = "The one feature that tells the classes apart does not get the largest weight."
    return fault(message, advice="Check the sign.")


def keeps_the_telling_column(answer: Answer) -> Finding:
    """Q2.2: the result is distinct columns, among them the one that tells the classes apart."""
    (columns,) = answer.parts
    are_columns = columns.ndim == 1 and np.isin(columns, range(4)).all() and len(set(columns)) == len(columns)
    if are_columns and 2 in columns:
        return Finding(1)
    return fault("Of columns 0 to 3, only column 2 tells the classes apart.", detail=f"You choose {columns}.")


def curves(seen: Observation, expected: Observation, run: Run) -> Finding:
    """Q2.3: the false positive rates, recalls and precisions are the reference's, in any order of thresholds."""
    own, wanted = answers(seen, run, parts=3), answers(expected, run, parts=3)
    if isinstance(own, Finding):
        return own
    assert not isinstance(wanted, Finding)
    return _judge_curves(own[0].parts, wanted[0].parts)


def _judge_curves(own: list[np.ndarray], wanted: list[np.ndarray]) -> Finding:
    false_rates, recalls, _ = own
    if any(part.ndim != 1 or len(part) < 2 for part in own) or len(false_rates) != len(recalls):
        return fault("There should be two rates and a precision for each threshold.")
    roc, right_roc = _points([false_rates, recalls]), _points(wanted[:2])
    if roc == right_roc:
        if _points_with_precisions(*own) == _points_with_precisions(*wanted):
            return Finding(1)
        advice = "Precision is the share of those called ill who are ill."
        return fault("The rates are right, but the precisions are not.", advice=advice, credit=0.5, cause="precision")
    if _points([recalls, false_rates]) == right_roc:
        advice = "The false positive rate comes first."
        return fault("The two rates are swapped.", advice=advice, credit=0.5, cause="swapped")
    if roc and roc.issubset(right_roc):
        advice = "Use each probability as a threshold, from the one that calls everyone ill."
        return fault("Some thresholds are left out.", advice=advice, credit=0.5, cause="thresholds")
    return fault("The points of the ROC curve are wrong.", detail=beside(sorted(roc), sorted(right_roc)))


def _points_with_precisions(false_rates: np.ndarray, recalls: np.ndarray, precisions: np.ndarray) -> Points:
    """Pair the precisions with the rates. Where no one is called ill there is no precision, so one may be lacking."""
    if len(precisions) != len(recalls):
        someone_is_called_ill = false_rates + recalls > 0
        false_rates, recalls = false_rates[someone_is_called_ill], recalls[someone_is_called_ill]
    if len(precisions) != len(recalls):
        return set()
    return _points([false_rates, recalls, precisions])


def _points(coordinates: Sequence[np.ndarray]) -> Points:
    """Return the distinct points, rounded, without that at which both rates are 0."""
    return {tuple(point) for point in np.round(coordinates, 6).T.tolist() if point[:2] != [0, 0]}


def tuning_outline(answer: Answer) -> Finding:
    """Q3.3 and Q3.4: there is an accuracy for each value, and the one that is called best has the highest."""
    accuracies, best, counts = answer.parts
    values = np.array(answer.arguments[2])
    if accuracies.shape != values.shape or best.shape != (1,) or counts.size != 4:
        return fault("It should return an accuracy for each value, the best value, and a 2 × 2 matrix.")
    best_values = values[accuracies >= accuracies.max() - 1e-9]
    if not any(close(best, value) for value in best_values):
        return fault("The value that it calls best is not the one with the highest accuracy.", cause="not best")
    return Finding(1)


def svm_outline(answer: Answer) -> Finding:
    """Q3.3 and Q3.4: the SVMs have nine features, the test rows are counted, and the best value is named."""
    patients, counts = answer.arguments[0], answer.parts[2]
    if counts.sum() != len(patients) - TRAINING_PATIENTS:
        return fault("The confusion matrix does not count the rows after the first 500.")
    if any(fit.rows.shape[1] != 9 for fit in fits(answer.seen)):
        return fault("An SVM is fitted on other than the nine features.")
    return tuning_outline(answer)
