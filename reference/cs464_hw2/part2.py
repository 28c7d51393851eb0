"""Judge part 2 by the starter's functions. What builds on the training is also tried with the student's slip in it."""

from collections.abc import Callable, Sequence

import numpy as np

from grader import (
    Answer,
    Calls,
    Check,
    Evidence,
    Finding,
    Way,
    answers,
    charged_once,
    close,
    each_call,
    fault,
    first_way,
    wrap,
)

from . import hidden_calls
from .ascent import ASCENTS, FOLD_SLIPS, NO_SLIP, VALID_ASCENTS, Ascent, Selection
from .greedy import Subset
from .wording import beside
from .work import work_in

JudgeGiven = Callable[[Answer, list[Ascent]], Finding]
"""Judges an answer, given the ways in which the student's code may train."""

TEST_PEOPLE = 20
SHOWN_TRAINING, _ = hidden_calls.train


def is_test_person(y: np.ndarray) -> np.ndarray:
    """Tell for each label whether it is among the first 20 of its class."""
    return np.isin(np.arange(len(y)), [np.flatnonzero(y == label)[:TEST_PEOPLE] for label in (0, 1)])


def split(answer: Answer) -> Finding:
    """Q2.1: the first 20 people of each class are the test set, and all others the training set, in any order."""
    X, y = answer.arguments
    X_train, y_train, X_test, y_test = answer.parts
    is_test = is_test_person(y)
    if not _same_people(X_test, y_test, X[is_test], y[is_test]):
        advice = "Find the rows by their labels, which may come in any order."
        return fault("The test set is not the first 20 people of each class.", advice=advice, cause="test set")
    if not _same_people(X_train, y_train, X[~is_test], y[~is_test]):
        advice = "Leave out just the test set."
        return fault("The training set is not all the other people.", advice=advice, cause="training set")
    return Finding(1)


def _same_people(own_X: np.ndarray, own_y: np.ndarray, X: np.ndarray, y: np.ndarray) -> bool:
    if own_X.shape != X.shape or own_y.shape != y.shape:
        return False
    own, wanted = np.column_stack([own_X, own_y]), np.column_stack([X, y])
    return close(own[own[:, 0].argsort()], wanted[wanted[:, 0].argsort()])


def train(answer: Answer) -> Finding:
    """Q2.1: the weights are those of gradient ascent."""
    if way := _way_of_training(answer):
        return way.finding
    wanted = VALID_ASCENTS[0].weights(*answer.arguments)
    return fault(
        "The weights are not those of gradient ascent.",
        detail=beside(answer.parts[0], wanted, "the averaged gradient gives"),
        advice="Start from zeros, use all rows in each step, and neither scale X nor stop early.",
    )


def _way_of_training(answer: Answer) -> Way[Ascent] | None:
    """Find the ascent that gives the returned weights, with any intercept first or last."""
    (own,) = answer.parts

    def explains(ascent: Ascent) -> bool:
        wanted = ascent.weights(*answer.arguments)
        return close(own, wanted) or (ascent.intercept and close(own, np.roll(wanted, -1)))

    return first_way(ASCENTS, explains)


def building_on_training(judge: JudgeGiven, *runs: Calls) -> Check:
    """Check a function that trains models, so that a slip which `q2_1_train` has too is charged only there."""

    def given(ascents: list[Ascent]) -> Check:
        return each_call(*runs)(lambda answer: judge(answer, ascents))

    def given_own_slip(evidence: Evidence) -> Finding | None:
        """Judge the function as if the known slip of the student's training were right, if it has one."""
        trained = _training_of(evidence)
        way = _way_of_training(trained) if trained else None
        return given([way.value]).judge(evidence) if way and way.mistake else None

    def name_any_further_fault(evidence: Evidence, given_valid: Check) -> Finding:
        finding = given_valid.judge(evidence)
        if finding.status == "pass" or finding.stopped:
            return finding
        further = given_own_slip(evidence)
        return further if further and further.status != "pass" else finding

    def comes_from_training(evidence: Evidence, finding: Finding, earlier: Finding) -> bool | None:
        if finding.stopped or _training_of(evidence) is None:
            return False
        further = given_own_slip(evidence)
        if further is None:  # The training is wrong in no known way.
            return None
        return further.status == "pass"

    return charged_once(
        wrap(name_any_further_fault, given(VALID_ASCENTS)),
        earlier=each_call(SHOWN_TRAINING)(train),
        name="`q2_1_train`",
        same_mistake=comes_from_training,
    )


def _training_of(evidence: Evidence) -> Answer | None:
    """Return what `q2_1_train` gave, if it is written and returns weights."""
    if SHOWN_TRAINING.function not in work_in(evidence).written:
        return None
    found = answers(evidence.seen(SHOWN_TRAINING), SHOWN_TRAINING)
    return None if isinstance(found, Finding) else found[0]


def tune(answer: Answer, ascents: list[Ascent]) -> Finding:
    """Q2.1: the grid of validation accuracies, either way round, as shares or percentages."""
    (own,), (X, y, folds, counts, rates) = answer.parts, answer.arguments

    def grid(ascent: Ascent, fold_slip: str) -> np.ndarray:
        accuracies = [
            [ascent.accuracy(X, y, folds, iterations=count, rate=rate, fold_slip=fold_slip) for rate in rates]
            for count in counts
        ]
        return np.array(accuracies)

    def explains(fold_slip: str) -> bool:
        for ascent in ascents:
            wanted = grid(ascent, fold_slip)
            if any(close(own, form, relative=1e-4) for form in (wanted, wanted.T, 100 * wanted, 100 * wanted.T)):
                return True
        return False

    if way := first_way([Way(NO_SLIP), *FOLD_SLIPS], explains):
        return way.finding
    return fault(
        "The accuracies are not those of cross-validation on these folds.",
        detail=beside(own, grid(ascents[0], NO_SLIP), "one valid way gives"),
        advice="For each pair and each fold, train anew from zeros on the other folds.",
    )


def evaluate(answer: Answer, ascents: list[Ascent]) -> Finding:
    """Q2.1: the confusion matrix of the test set."""
    (own,), (X, y, X_test, y_test, iterations, rate) = answer.parts, answer.arguments

    def matrices(fitted_X: np.ndarray, fitted_y: np.ndarray) -> list[np.ndarray]:
        return [confusion(y_test, ascent.predict(fitted_X, fitted_y, X_test, iterations, rate)) for ascent in ascents]

    right = matrices(X, y)
    if any(close(own.ravel(), matrix.ravel()) for matrix in right):
        return Finding(1)
    if is_among_in_any_layout(own, right):
        advice = "Return [[TN, FP], [FN, TP]]."
        return fault("The counts are right, but in other places.", advice=advice, credit=0.5, cause="layout")
    leaky = matrices(X_test, y_test) + matrices(np.vstack([X, X_test]), np.append(y, y_test))
    if is_among_in_any_layout(own, leaky):
        advice = "Fit it on the training set alone."
        return fault("The model is fitted on the test set.", advice=advice, cause="test rows")
    detail = beside(own, right[0], "one valid way gives")
    return fault("The confusion matrix is not that of the test set.", detail=detail)


def confusion(actual: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Count [[TN, FP], [FN, TP]]."""
    return np.array([[np.sum((actual == row) & (predicted == column)) for column in (0, 1)] for row in (0, 1)])


def is_among_in_any_layout(own: np.ndarray, matrices: Sequence[np.ndarray]) -> bool:
    """Tell whether these counts are one of the confusion matrices: in the starter's layout, or one of a textbook's."""
    for matrix in matrices:
        positive_first = matrix[::-1, ::-1]
        if any(close(own.ravel(), layout.ravel()) for layout in (matrix, matrix.T, positive_first, positive_first.T)):
            return True
    return False


def selection(problems: Sequence[Selection], *, adding: bool) -> JudgeGiven:
    """Q2.2: the columns are some on which forward selection, or else backward elimination, may end."""

    def judge(answer: Answer, ascents: list[Ascent]) -> Finding:
        problem = next(each for each in problems if np.array_equal(each.X, answer.arguments[0]))
        (columns,) = answer.parts
        chosen = set(columns.ravel().tolist())
        if not chosen or not chosen <= problem.columns or len(chosen) != columns.size:
            return fault("The result is no list of distinct columns, counted from 0.", detail=f"It is {columns}.")
        return _judge_columns(frozenset(map(int, chosen)), problem, ascents, adding=adding)

    return judge


def _judge_columns(chosen: Subset, problem: Selection, ascents: list[Ascent], *, adding: bool) -> Finding:
    def is_an_end(subset: Subset, fold_slip: str = NO_SLIP) -> bool:
        return any(subset in problem.ends(ascent, adding=adding, fold_slip=fold_slip) for ascent in ascents)

    if is_an_end(chosen):
        return Finding(1)
    one_valid_end = min(sorted(end) for end in problem.ends(ascents[0], adding=adding))
    detail = beside(sorted(chosen), one_valid_end, "one valid result is")
    if any(problem.is_peak(ascent, chosen, adding=adding) for ascent in ascents):
        message = "No further step would help, but the best step was not always taken, so a person will look."
        return fault(message, detail=detail, credit=None)
    left_out = problem.columns - chosen
    rounds = len(chosen) if adding else len(left_out)
    if rounds == 1:
        advice = "Go on while the accuracy rises."
        return fault("The search stops after one round.", detail=detail, advice=advice, cause="one round")
    if is_an_end(left_out):
        advice = "Return the others."
        return fault("These are the columns that are left out.", detail=detail, advice=advice, cause="complement")
    if way := first_way(FOLD_SLIPS, lambda fold_slip: is_an_end(chosen, fold_slip)):
        return fault("The columns are not chosen by the mean validation accuracy.", advice=way.advice, cause=way.value)
    advice = "In each round try every column, take the best, and return the set with the highest accuracy."
    return fault("A greedy search does not end on these columns.", detail=detail, advice=advice)
