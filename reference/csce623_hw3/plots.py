"""Steps 7 and 11: the plots of error against model order, judged by the student's own results."""

import re
from collections.abc import Callable

import numpy as np

from grader import Axes, Finding, Line, Observation, Search, Way, axes_in, check, lines_showing, not_found

from .own_results import METHODS, SEEDS, OwnResults
from .public import notebook
from .studies import RIGHT_LOOCV

# Some round what they store, to as few as two decimals.
ROUNDING = 0.0051

WRONG_AXIS = "The horizontal axis does not show the orders 1 to 7."
UNREAD_MARK = Finding(None, "No marker on the lowest error was recognised, so a person will look at the plot.")

# Wrong ways to make one number of an order's squared errors.
NOT_THE_MEAN: list[Way[Callable[[np.ndarray], float]]] = [
    Way(lambda errors: np.mean(errors**2), "The plot squares errors that `LOOCVerr` has squared already.", credit=0.5),
    Way(np.sum, "The plot shows the sum of the squared errors, not their mean.", credit=0.5),
    Way(lambda errors: np.sqrt(errors.mean()), "The plot shows the root of the MSE.", credit=0.5),
]

# Digits that claim nothing about the best order, as in "orders 1 to 7" and "step 6".
NO_CLAIM = re.compile(r"\b1 ?(?:to|through|and|-|–|\.+) ?7\b|\b(?:step|of the|of all|out of) \d+")
LONE_DIGIT = re.compile(r"(?<![\w.])\d(?!\w|\.\d)")


@check(notebook)
def best_order(seen: Observation) -> Finding:
    """Step 7: a plot shows the MSE of each order and marks the lowest, which is also reported."""
    vectors = OwnResults(seen, any_data=True).loocv()
    own_means = np.array([errors.mean() for errors in vectors])
    if findings := _judge_order_plots(seen, own_means) + _judge_order_plots(seen, RIGHT_LOOCV):
        return max(findings, key=_merit)
    for way in NOT_THE_MEAN:
        if findings := _judge_order_plots(seen, np.array([way.value(errors) for errors in vectors])):
            plot = max(findings, key=_merit)
            credit = None if plot.credit is None else plot.credit * way.credit
            message = f"{way.mistake} {plot.message}".strip()
            return Finding(credit, message, cause=message)
    what = "No figure shows the mean of each of your seven vectors of squared errors."
    return not_found(what, seen, notebook, "Step7", sure=bool(vectors))


def _judge_order_plots(seen: Observation, curve: np.ndarray) -> list[Finding]:
    """Judge each line that shows these errors."""
    if len(curve) <= 2:
        return []
    lines = [line for axes in axes_in(seen) for line in lines_showing(curve, axes, within=ROUNDING)]
    return [_judge_order_plot(seen, line, curve) for line in lines]


def _judge_order_plot(seen: Observation, line: Line, curve: np.ndarray) -> Finding:
    """Take off a fifth for each thing that is wrong."""
    best = int(curve.argmin())
    marked = line.singled_out(within=ROUNDING)
    if not marked and _may_mark_otherwise(line.axes, plain_lines=1):
        return UNREAD_MARK
    faults = []
    if not _is_over_orders(line):
        faults.append(WRONG_AXIS)
    if not marked:
        faults.append("The plot marks no order as the best.")
    elif best not in marked:
        faults.append("The plot marks another order as the best.")
    named = _orders_called_best(seen)
    if named and best + 1 not in named:
        faults.append("The order that you print as the best is not the one with the lowest MSE.")
    if not Search(seen).shows(curve[best]):
        faults.append("The MSE of the best order is not reported.")
    message = " ".join(faults)
    return Finding(1 - 0.2 * len(faults), message, cause=message)


def _orders_called_best(seen: Observation) -> set[int]:
    """Return the digits in those lines of Step 7's output that speak of the best order."""
    named = set()
    for cell in seen.cells_in("Step7"):
        for text in cell.output.lower().splitlines():
            if "order" in text and re.search("best|optimal|minim|lowest", text):
                named |= {int(digit) for digit in LONE_DIGIT.findall(NO_CLAIM.sub("", text))}
    return named


@check(notebook)
def spaghetti(seen: Observation) -> Finding:
    """Step 11: each method has a plot with a line for each seed, marked at its lowest point. Each is worth a third."""
    own = OwnResults(seen, any_data=True)
    curves = {method: own.curves(folds) for method, folds in METHODS.items()}
    if not any(curves.values()):
        return not_found("There are no errors from Step 10 to plot.", seen, notebook, "Step11")
    findings = _judge_methods(axes_in(seen), curves)
    for finding in findings:
        if finding.status == "review":
            return finding
    credit = sum(finding.credit or 0 for finding in findings) / len(METHODS)
    if credit == 0:
        has_areas = any(series.kind == "area" for axes in axes_in(seen, "Step11") for series in axes.series)
        return not_found("No plot shows your errors, seed by seed.", seen, notebook, "Step11", sure=not has_areas)
    messages = sorted({finding.message for finding in findings if finding.message})
    causes = sorted({finding.cause for finding in findings if finding.cause})
    return Finding(round(credit, 9), " ".join(messages), cause=" ".join(causes))


def _judge_methods(plots: list[Axes], curves: dict[str, list[np.ndarray]]) -> list[Finding]:
    """Judge each method by its best plot. No plot serves two methods."""
    unused = dict(enumerate(plots))
    findings = []
    for method, wanted in curves.items():
        judged = {number: _judge_method_plot(axes, wanted) for number, axes in unused.items()}
        candidates = {number: finding for number, finding in judged.items() if finding}
        if candidates:
            number, best = max(candidates.items(), key=lambda pair: _merit(pair[1]))
            del unused[number]
            findings.append(best)
        else:
            findings.append(Finding(0, f"No plot has a line for each seed of the {method} method.", cause="lines"))
    return findings


def _judge_method_plot(axes: Axes, curves: list[np.ndarray]) -> Finding | None:
    """Judge one plot as that of these curves, or return None if it does not show them."""
    lines, lowest_points = [], []
    may_be_missing = max(len(curves) - len(SEEDS), 0)
    for curve in curves:
        if found := lines_showing(curve, axes, within=ROUNDING):
            lines.append(found[0])
            lowest_points.append(int(curve.argmin()))
        elif may_be_missing:
            may_be_missing -= 1
        else:
            return None
    if not lines:
        return None
    marks = [_marks_on(line, lowest) for line, lowest in zip(lines, lowest_points, strict=True)]
    # One further line may show the mean over the seeds.
    if not any(marks) and _may_mark_otherwise(axes, plain_lines=len(lines) + 1):
        return UNREAD_MARK
    cost, faults = 0.0, []
    if not all(_is_over_orders(line) for line in lines):
        cost += 0.1
        faults.append(WRONG_AXIS)
    if not all(map(_marks_only_the_lowest, lines, marks, lowest_points)):
        cost += 0.3
        faults.append("Each line must have one marker, on its lowest point.")
    message = " ".join(faults)
    return Finding(1 - cost, message, cause=message)


def _marks_on(line: Line, lowest: int) -> set[int]:
    """Return a line's marked points. A marker that is only near may be another line's, so it counts only if right."""
    return line.marked() or line.marked(within=ROUNDING) & {lowest}


def _marks_only_the_lowest(line: Line, marks: set[int], lowest: int) -> bool:
    # Rounding can make two errors equal, and then either is the lowest.
    return [line.y[point] for point in marks] == [line.y[lowest]]


def _is_over_orders(line: Line) -> bool:
    """Tell whether the horizontal axis counts from 1, by the line's positions or by the student's own labels."""
    labels = line.axes.x.categories or line.axes.x.ticks
    return line.x[:3] == (1, 2, 3) or [re.sub(r"\D", "", label) for label in labels[:3]] == ["1", "2", "3"]


def _may_mark_otherwise(axes: Axes, *, plain_lines: int) -> bool:
    """Tell whether a plot has anything beyond its plain lines, which a person might take for a mark."""
    title_may_tell = re.search("best|min|low", axes.title, re.IGNORECASE)
    return bool(axes.ornate or axes.texts or len(axes.series) > plain_lines or title_may_tell)


def _merit(finding: Finding) -> float:
    """Rank the findings on several plots. One that a person must read is next to one that is right."""
    return 0.99 if finding.credit is None else finding.credit
