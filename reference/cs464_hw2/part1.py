"""Judge part 1 by what the starter's functions return and draw."""

from collections.abc import Callable

import numpy as np

from grader import Answer, Axes, Finding, Observation, Series, axes_in, close, fault, first_way

from . import fitting
from .fitting import NO_SLIP, Numbers
from .outlines import Scatter, scatters
from .tables import MPG, TRAINING_CARS
from .wording import beside

# Inverting XᵀX of raw features loses about ten digits.
WITHIN = 1e-5
DEGREES = range(6)

SWAPPED = fault(
    "The training and test errors are swapped.", advice="Return the training error first.", credit=0.5, cause="order"
)


def rank(answer: Answer) -> Finding:
    """Q1.2: the rank of the design matrix, with an intercept or without."""
    (cars,), (own,) = answer.arguments, answer.parts
    without_intercept = np.linalg.matrix_rank(cars[:, :MPG])
    if close(own, without_intercept) or close(own, without_intercept + 1):
        return Finding(1)
    return fault(
        "The rank is not that of the design matrix.",
        detail=beside(own, without_intercept + 1),
        advice="Compute it from `cars`, without the MPG column.",
        cause="rank",
    )


def coefficients(answer: Answer) -> Finding:
    """Q1.3: the coefficients, with any intercept first or last."""

    def with_intercept_at_either_end(cars: np.ndarray, slip: str) -> list[np.ndarray]:
        without, *with_intercept = fitting.coefficients(cars, slip)
        return [without, *with_intercept, *(np.roll(each, -1) for each in with_intercept)]

    return _judge_numbers(answer.parts[0], with_intercept_at_either_end, answer.arguments[0], "coefficients")


def errors(right: Numbers) -> Callable[[Answer], Finding]:
    """Q1.3, Q1.7 and Q1.8: the last two things returned are the training and the test errors."""

    def judge(answer: Answer) -> Finding:
        (cars,), (train, test) = answer.arguments, answer.parts[-2:]
        if train.shape != test.shape:
            return fault("There should be a test error for each training error.")
        own = np.array([train, test]).squeeze()
        finding = _judge_numbers(own, right, cars, "errors")
        if finding.status != "pass" and _judge_numbers(own[::-1], right, cars, "errors").status == "pass":
            return SWAPPED
        return finding

    return judge


def _judge_numbers(own: np.ndarray, right: Numbers, cars: np.ndarray, what: str) -> Finding:
    """Judge returned numbers by the valid ways, the known slips, and roundings of the valid ways."""
    way = first_way(fitting.WAYS, lambda slip: any(close(own, each, relative=WITHIN) for each in right(cars, slip)))
    if way:
        return way.finding
    valid = right(cars, NO_SLIP)
    if any(close(own, each.round(decimals)) for each in valid for decimals in range(2, 7)):
        if (own == 0).any():
            return fault(f"The {what} are rounded too far.", advice="Return them as they are.", credit=0.5)
        return Finding(1)
    # The first way has no intercept, so it is the one that is shown only if no other has the student's shape.
    wanted = next((each for each in valid[1:] if each.shape == own.shape), valid[0])
    return fault(f"The {what} are wrong.", detail=beside(own, wanted))


def ranks(answer: Answer) -> Finding:
    """Q1.6: the ranks of XᵀX for the raw powers and for the centred ones, each worth half."""
    wrong = {}
    for own, kind in zip(answer.parts, ("raw", "centred"), strict=True):
        ways = fitting.grams(answer.arguments[0], centred=kind == "centred")
        valid = [[np.linalg.matrix_rank(gram) for gram in grams] for grams in ways]
        if not any(close(own, each) for each in valid):
            wrong[kind] = beside(own, valid[0])
    if not wrong:
        return Finding(1)
    kinds = " and ".join(wrong)
    return fault(
        f"The {kinds} ranks are wrong.",
        detail=" ".join(wrong.values()),
        advice="Take the rank of XᵀX, with a column for each power from 0 to p.",
        credit=1 - len(wrong) / 2,
        cause=kinds,
    )


def curves(answer: Answer) -> Finding:
    """Q1.7: the plot that the function draws."""
    return curves_in(answer.seen, answer.arguments[0])


def curves_in(seen: Observation, cars: np.ndarray) -> Finding:
    """Judge whether one graph shows the six fitted curves over the training cars."""
    graphs = [_curves_on(axes, cars) for axes in axes_in(seen)]
    best: dict[int, Series] = max(graphs, key=len, default={})
    missing = [degree for degree in DEGREES if degree not in best]
    if missing and all(any(degree in graph for graph in graphs) for degree in missing):
        return fault("The curves are on separate graphs.", advice="Draw all six on one.", credit=0.5, cause="separate")
    if not best:
        advice = "Use one x axis for both."
        return fault("No figure shows the fitted curves over the training cars.", advice=advice, cause="no curves")
    if missing:
        detail = f"Look at p = {', '.join(map(str, missing))}."
        return fault("A curve is missing or wrong.", detail=detail, credit=len(best) / len(DEGREES), cause="curves")
    if _zigzags(best[DEGREES[-1]]):
        advice = "Sort the horsepower before drawing."
        return fault("The curves zigzag between the cars.", advice=advice, credit=0.5, cause="zigzag")
    return Finding(1)


def _curves_on(axes: Axes, cars: np.ndarray) -> dict[int, Series]:
    """Find one graph's curves, by their degree. A slip in the fit is charged to the errors, so its curves count."""
    slips = (NO_SLIP, "all rows", "header", "299 rows", "301 rows")
    return max((_curves_with_slip(axes, cars, slip) for slip in slips), key=len)


def _curves_with_slip(axes: Axes, cars: np.ndarray, slip: str) -> dict[int, Series]:
    """Find the curves that lie over the cars. The x axis may have any scale, if the curves and the cars share it."""
    read = fitting.as_read(cars, slip)
    drawings = [each for count in (TRAINING_CARS, len(read), 299, 301) for each in scatters(axes, read[:count])]
    found = {}
    for drawing in drawings:
        for degree, curve in enumerate(fitting.polynomials(cars, slip)):
            for series in axes.series:
                if _follows(series, curve, drawing):
                    found[degree] = series
    return found


def _follows(series: Series, curve: np.polynomial.Polynomial, drawing: Scatter) -> bool:
    x, y = np.array([series.x, series.y], float)
    if not len(x) or np.isnan(y).any():
        return False
    # The model for p = 0 is one number, which may be drawn as it is.
    if len(x) < 2 and curve.degree() > 0:
        return False
    return close(y, curve(drawing.scale * x + drawing.offset), relative=1e-4, absolute=1e-4)


def _zigzags(series: Series) -> bool:
    steps = np.diff(np.array(series.x, float))
    return series.kind == "line" and bool((steps > 0).any() and (steps < 0).any())
