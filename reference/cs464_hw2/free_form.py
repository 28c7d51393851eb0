"""Judge part 1 without the starter's functions, by what its scripts or notebooks show.

Only numbers that the data fixes count, and only if they also follow the data when that is altered. What is not found is
left to a person, since it may be in the report alone, unless `absence` shows that the code cannot have given it.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from grader import Evidence, Finding, Observation, Way, axes_in, close

from . import fitting, part1
from .absence import has_shown_everything, is_never_mentioned, no_figure, not_shown
from .free_runs import printout_of, seen_on, seen_on_altered, table_in_use
from .outlines import scatter_in
from .printouts import Printout
from .tables import CARS, TRAINING_CARS
from .work import Judge, by_hand

# With the starter, reading a header costs one point of Q1.2. Here it costs one of Q1.3's six.
CREDIT_WITH_HEADER = 5 / 6
TRAIN_OR_TEST = re.compile("train|test", re.IGNORECASE)
# A small coefficient has few digits in a table of fixed decimals, but an error must have these.
DIGITS_OF_AN_ERROR = 3
# A number this near an error that is not shown may be that error, with more noise than is allowed for.
NEARLY = 0.002
ALL_ERRORS = (fitting.linear_errors, fitting.polynomial_errors, fitting.errors_with_year)


def printed(right: fitting.Numbers, what: str, *, are_errors: bool) -> Judge:
    """Q1.3, Q1.7 and Q1.8: the numbers are printed, and on altered data those that the same way gives."""
    digits = DIGITS_OF_AN_ERROR if are_errors else 0

    def judge(evidence: Evidence) -> Finding:
        printout = printout_of(evidence, seen_on(evidence, CARS))
        shown = []
        for way in fitting.WAYS:
            for choice, values in enumerate(right(table_in_use(evidence, CARS), way.value)):
                if printout.shows(values, digits=digits):
                    shown.append((way, choice, values))
        if not shown:
            decided = _judge_some_errors(evidence, right, what) if are_errors else None
            return decided or not_shown(evidence, what, CARS).but(private=_expected(evidence, right))
        rerun, other_cars = seen_on_altered(evidence, CARS)
        for way, choice, values in shown:
            changed = right(other_cars, way.value)[choice]
            follows_the_data = printout_of(evidence, rerun).shows(changed, digits=digits)
            if follows_the_data and not printout.shows(changed, digits=digits):
                return _judge_way(evidence, way, swapped=are_errors and _have_swapped_labels(printout, values))
        return by_hand(evidence, f"Your code prints {what}, but not the new ones when the data is changed.")

    return judge


def _expected(evidence: Evidence, right: fitting.Numbers) -> str:
    """Tell a marker what the first two valid ways give."""
    valid = right(table_in_use(evidence, CARS), fitting.NO_SLIP)[:2]
    listed = " and ".join(str(values.round(4).tolist()) for values in valid)
    return f"The numbers were not found in the output. Valid ways give, among others, {listed}."


def _judge_some_errors(evidence: Evidence, right: fitting.Numbers, what: str) -> Finding | None:
    """Credit the share of the errors that is printed, or none if the run surely shows none. None leaves it open."""
    seen, cars = seen_on(evidence, CARS), table_in_use(evidence, CARS)
    printout = printout_of(evidence, seen)
    valid = right(cars, fitting.NO_SLIP)
    marks = [_which_are_shown(printout, values) for values in valid]
    choice = max(range(len(valid)), key=lambda each: marks[each].sum())
    values, is_shown = valid[choice], marks[choice]
    if printout.is_abridged or not has_shown_everything(evidence, CARS):
        return None
    known = np.concatenate([each for errors in ALL_ERRORS for each in errors(cars, fitting.NO_SLIP)], axis=None)
    if not is_shown.any():
        return _judge_no_errors(evidence, known, what)
    if is_shown.mean() < 0.5 or any(_may_be_there(seen, printout, value, values) for value in values[~is_shown]):
        return None
    rerun, other_cars = seen_on_altered(evidence, CARS)
    changed = right(other_cars, fitting.NO_SLIP)[choice]
    if not np.array_equal(_which_are_shown(printout_of(evidence, rerun), changed), is_shown):
        return None
    message = f"Of {what}, {is_shown.sum()} are printed and right. The others are missing or wrong."
    lacking = f"Not shown: {values[~is_shown].round(4).tolist()}."
    return Finding(float(is_shown.mean()), message, cause="some errors", private=lacking)


def _which_are_shown(printout: Printout, errors: np.ndarray) -> np.ndarray:
    shown = [printout.shows(np.array(error), digits=DIGITS_OF_AN_ERROR) for error in errors.flat]
    return np.reshape(shown, errors.shape)


def _may_be_there(seen: Observation, printout: Printout, error: float, errors: np.ndarray) -> bool:
    """Tell whether an error that was not found is plotted, or printed with few digits or with noise."""
    heights = [y for axes in axes_in(seen) for series in axes.series for y in series.y if y is not None]
    if np.isclose(heights, error, rtol=1e-5, atol=0).any() or printout.shows(np.array(error), digits=2):
        return True
    return printout.has_others(errors, between=((1 - NEARLY) * error, (1 + NEARLY) * error))


def _judge_no_errors(evidence: Evidence, known: np.ndarray, what: str) -> Finding | None:
    """Fail work that prints part 1's other errors, and besides them and the coefficients nothing that could be one."""
    printout = printout_of(evidence, seen_on(evidence, CARS))
    if not _which_are_shown(printout, known).any():
        return None
    coefficients = fitting.coefficients(table_in_use(evidence, CARS), fitting.NO_SLIP)
    if printout.has_others(np.concatenate([known, *coefficients]), between=(0, np.inf)):
        return None
    return Finding(0, f"Your code ran to its end, and printed none of {what}.", cause="left out")


def _judge_way(evidence: Evidence, way: Way[str], *, swapped: bool) -> Finding:
    if way.value == "header" and _own_cars_have_a_header(evidence):
        return by_hand(evidence, f"Your `{CARS}` has a header, and the grader's has none.")
    if swapped:
        return by_hand(evidence, "The training and test errors seem to have each other's labels.")
    if way.value == "header":
        return way.finding.but(credit=CREDIT_WITH_HEADER)
    return way.finding


def _own_cars_have_a_header(evidence: Evidence) -> bool:
    copies = [content for path, content in evidence.submission.files.items() if PurePosixPath(path).name == CARS]
    return any(re.search(b"[A-Za-z]", content[:200]) for content in copies)


def _have_swapped_labels(printout: Printout, errors: np.ndarray) -> bool:
    """Tell whether each training error follows the word "test" on its line, and each test error the word "train"."""

    def labels(values: np.ndarray) -> set[str]:
        found = set()
        for value in np.ravel(values):
            for lead in printout.leads(value):
                words = TRAIN_OR_TEST.findall(lead)
                found.add(words[-1].lower() if words else "")
        return found

    training, test = errors
    return labels(training) == {"test"} and labels(test) == {"train"}


def _cars_as_read(evidence: Evidence) -> list[np.ndarray]:
    """List the cars, and those that are left when the first is taken for a header. That slip costs in Q1.3 alone."""
    return [fitting.as_read(table_in_use(evidence, CARS), slip) for slip in (fitting.NO_SLIP, "header")]


def scatter(evidence: Evidence) -> Finding:
    """Q1.5: the plot of the cars."""
    return _drawn(evidence, scatter_in, "a plot of MPG against horsepower")


def curves(evidence: Evidence) -> Finding:
    """Q1.7: the plot of the fitted curves."""
    return _drawn(evidence, part1.curves_in, "the six curves over the training cars")


def _drawn(evidence: Evidence, judge: Callable[[Observation, np.ndarray], Finding], what: str) -> Finding:
    """Judge a figure. It may have been drawn for the report by code that is now switched off, so few fail here."""
    findings = [judge(seen_on(evidence, CARS), cars) for cars in _cars_as_read(evidence)]
    if any(finding.status == "pass" for finding in findings):
        return Finding(1)
    finding = findings[0]
    if finding.status == "partial" or finding.cause == "swapped":
        return by_hand(evidence, finding.message)
    return no_figure(evidence, what, CARS) or not_shown(evidence, what, CARS)


def rank(evidence: Evidence) -> Finding:
    """Q1.2: the rank of XᵀX is shown, for any valid design of all cars or of the training cars."""
    for design in (each for cars in _cars_as_read(evidence) for each in fitting.designs(cars)):
        if any(_shows_rank_of(evidence, X.T @ X) for X in (design, design[:TRAINING_CARS])):
            return Finding(1)
    return _no_rank(evidence, "the `matrix_rank` of XᵀX")


def ranks(evidence: Evidence) -> Finding:
    """Q1.6: all six ranks are shown, for the raw powers and for the centred ones."""
    for centred in (False, True):
        ways = (each for cars in _cars_as_read(evidence) for each in fitting.grams(cars, centred=centred))
        if not any(all(_shows_rank_of(evidence, gram) for gram in grams) for grams in ways):
            return _no_rank(evidence, "the `matrix_rank` of each XᵀX, raw and centred")
    return Finding(1)


def _no_rank(evidence: Evidence, what: str) -> Finding:
    """Fail code that takes no rank at all. Otherwise tell a person which ranks it took."""
    if is_never_mentioned(evidence, "rank|svd|eig|rref"):
        return Finding(0, "Your code finds no rank.", cause="left out")
    calls = [call for call in seen_on(evidence, CARS).calls if "trace" in call.details]
    finding = not_shown(evidence, what, CARS)
    if not calls:
        return finding
    taken = [f"{call.details.get('result')} of a matrix of shape {call.details.get('shape')}" for call in calls[:14]]
    return finding.but(private=f"The ranks that it took: {'; '.join(taken)}.")


def _shows_rank_of(evidence: Evidence, matrix: np.ndarray) -> bool:
    """Tell whether the rank of this matrix was taken, and printed or plotted. So small a number is anywhere."""
    seen = seen_on(evidence, CARS)
    plotted = {y for axes in axes_in(seen) for series in axes.series for y in series.y}
    for call in seen.calls:
        shape, trace = call.details.get("shape"), call.details.get("trace")
        is_of_matrix = (
            shape == [*matrix.shape] and isinstance(trace, float) and close(trace, matrix.trace(), relative=1e-5)
        )
        result = call.details.get("result")
        if not is_of_matrix or not isinstance(result, int):
            continue
        if result in plotted or printout_of(evidence, seen).has_whole(result):
            return True
    return False
