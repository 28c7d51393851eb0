"""Judge part 3 by the SVMs that were fitted: on which rows, with which settings, and what they then predicted."""

from collections.abc import Callable, Sequence

import numpy as np

from grader import Answer, Finding, Fit, axes_in, close, fault, fits

from .ascent import LAST_FOLD, LEAK, ON_TRAINING_ROWS
from .outlines import tuning_outline
from .part2 import is_among_in_any_layout
from .svms import Outcome, Study, accuracy, kernel_of, study_of
from .tables import TRAINING_PATIENTS
from .wording import beside

# At 1,000 a margin is hard for any useful gamma on this data. Up to 10 it is plainly soft.
HARD_C, SOFT_C = 1000, 10
POOR_ACCURACY = 0.8

UNMATCHED = fault("The SVMs could not be matched with the rows, so a person will look.", credit=None)
NO_SVM = fault("No `SVC` or `LinearSVC` was fitted, so a person will look.", credit=None)
ON_TEST_ROWS = fault("An SVM is fitted on the test rows.", advice="Fit on the first 500 rows alone.", cause="test rows")
NO_REFIT = fault(
    "The tested SVM is fitted without one fold.", advice="Fit anew on all 500 rows.", credit=0.5, cause="no refit"
)


def _with_study(judge: Callable[[Answer, Study], Finding]) -> Callable[[Answer], Finding]:
    """Give a function the study of a call's SVMs. Where there is none, a person decides."""

    def judge_call(answer: Answer) -> Finding:
        svms = fits(answer.seen)
        if not svms:
            return NO_SVM
        patients, folds, _ = answer.arguments
        study = study_of(svms, patients, folds)
        return judge(answer, study) if study else UNMATCHED

    return judge_call


def set_up(kernel: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: the SVMs have this kernel, and the nine features."""

    @_with_study
    def judge(answer: Answer, study: Study) -> Finding:
        if any(kernel_of(fit) != kernel for fit in study.fits):
            return fault(f"The kernel is not {kernel}.", advice=f'Pass `kernel="{kernel}"`.', cause=f"not {kernel}")
        return judge_columns(study)

    return judge


def judge_columns(study: Study) -> Finding:
    """Judge which columns were taken for the features."""
    if study.columns == "features":
        return Finding(1)
    advice = "The features are columns 1 to 9, counted from 0."
    if study.columns in ("with the label", "all"):
        return fault("The label is used as a feature.", advice=advice, cause="label")
    return fault("The patient's ID is used as a feature.", advice=advice, cause="id")


def hard_margin(answer: Answer) -> Finding:
    """Q3.4: every SVM has a hard margin."""
    svms = fits(answer.seen)
    return judge_margin(svms) if svms else NO_SVM


def judge_margin(svms: Sequence[Fit]) -> Finding:
    """Judge the smallest C among these SVMs."""
    smallest = min(_penalty_of(fit) for fit in svms)
    if smallest >= HARD_C:
        return Finding(1)
    if smallest > SOFT_C:
        return fault("C may be too small for a hard margin, so a person will decide.", credit=None)
    advice = "A hard margin needs a very large C, and the default is 1."
    return fault("The margin is soft.", advice=advice, cause="soft")


def _penalty_of(fit: Fit) -> float:
    """Return an SVM's C. An infinite one is recorded as text."""
    C = fit.settings.get("C", 0.0)
    return float(C) if isinstance(C, float) or C == "inf" else 0


def tuning(setting: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: each value of this setting is tried on each fold, and the returned accuracies are their means."""

    @_with_study
    def judge(answer: Answer, study: Study) -> Finding:
        outline = tuning_outline(answer)
        if outline.status != "pass":
            return outline
        _, folds, values = answer.arguments
        rounds = [study.outcomes(fitted=study.without(fold), predicted=fold) for fold in folds]
        rounds = [outcomes for outcomes in rounds if outcomes]
        if not rounds:
            return _why_no_rounds(study, folds[0])
        sums = np.zeros(len(values))
        for position, value in enumerate(values):
            for outcomes in rounds:
                matrices = _matrices_with(setting, value, outcomes)
                if not matrices:
                    return fault(f"Not every value is tried as `{setting}` on every fold.", cause="not tried")
                sums[position] += accuracy(matrices[0])
        own, means = answer.parts[0], sums / len(rounds)
        # One who skips a fold may still divide by k.
        if not (_is_share_or_percentage(own, means) or _is_share_or_percentage(own, sums / len(folds))):
            message = "The accuracies are not the means of your SVMs' on the folds."
            return fault(message, detail=beside(own, means), cause="means")
        if len(rounds) < len(folds):
            return fault("A fold is never used for validation.", advice=LAST_FOLD.advice, cause="last fold")
        return Finding(1)

    return judge


def _why_no_rounds(study: Study, fold: np.ndarray) -> Finding:
    """Say what was done in place of fitting without a fold and validating on it."""
    rest = study.without(fold)
    sizes = [fit.rows.shape[0] for fit in study.fits]
    if study.outcomes(fitted=study.train, predicted=fold):
        return LEAK.finding
    if study.outcomes(fitted=rest, predicted=rest):
        return ON_TRAINING_ROWS.finding
    if max(sizes) > TRAINING_PATIENTS or study.outcomes(fitted=rest, predicted=study.test):
        advice = "Use only the first 500 rows."
        return fault("The test rows take part in the tuning.", advice=advice, cause="tuned on test rows")
    if set(sizes) == {TRAINING_PATIENTS}:
        advice = "Fit on all folds but one, and validate on that one."
        return fault("There is no cross-validation.", advice=advice, cause="no folds")
    return UNMATCHED


def testing(setting: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: an SVM with the best value is fitted on all training rows, and its test counts are returned."""

    @_with_study
    def judge(answer: Answer, study: Study) -> Finding:
        _, best, counts = answer.parts
        finals, rows_finding = _final_svms(study, folds=answer.arguments[1])
        if not finals:
            return rows_finding
        matrices = _matrices_with(setting, best.item(), finals) if best.size == 1 else []
        if not matrices:
            return fault(f"The tested SVM does not have the best `{setting}`.", cause="other value")
        if not is_among_in_any_layout(counts, matrices):
            message = "The confusion matrix is not that of your SVM's predictions."
            return fault(message, detail=beside(counts, matrices[0]), cause="counts")
        if rows_finding.status != "pass":
            return rows_finding
        return judge_accuracy(matrices[0])

    return judge


def _final_svms(study: Study, folds: Sequence[np.ndarray]) -> tuple[list[Outcome], Finding]:
    """Find the SVMs that predicted the test rows, and judge on which rows they were fitted, or why there are none."""
    choices = [
        ([study.train], Finding(1)),
        ([study.without(fold) for fold in folds], NO_REFIT),
        ([study.test, study.every], ON_TEST_ROWS),
    ]
    for sets_of_rows, finding in choices:
        finals = [each for rows in sets_of_rows for each in study.outcomes(fitted=rows, predicted=study.test)]
        if finals:
            return finals, finding
    if study.outcomes(fitted=study.train, predicted=study.train):
        advice = "Predict the others."
        return [], fault("The SVM is tested on its training rows.", advice=advice, cause="training rows")
    return [], ON_TEST_ROWS if is_fitted_on_test_rows(study) else UNMATCHED


def is_fitted_on_test_rows(study: Study) -> bool:
    """Tell whether some SVM was fitted on the test rows, alone or with the others."""
    return bool(study.fitted_on(study.test) or study.fitted_on(study.every))


def judge_accuracy(counts: np.ndarray) -> Finding:
    """Doubt a poor result. The record does not show scaling, but test rows that are scaled apart do badly."""
    if accuracy(counts) >= POOR_ACCURACY:
        return Finding(1)
    message = "The SVM does poorly on the test rows, so a person will look."
    return fault(message, advice="Scale all rows alike.", credit=None)


def plot(answer: Answer) -> Finding:
    """Q3.3: a figure shows the returned accuracies, in any order."""
    accuracies = answer.parts[0]
    drawn = [np.array(series.y, float) for axes in axes_in(answer.seen) for series in axes.series]
    if not drawn:
        return fault("No figure shows the accuracy of each C.", advice="Draw it inside the function.", cause="no plot")
    are_several = accuracies.ndim == 1 and accuracies.size > 1 and np.isfinite(accuracies).all()
    if are_several and any(_is_share_or_percentage(np.sort(heights), np.sort(accuracies)) for heights in drawn):
        return Finding(1)
    return fault("The accuracies were not found in the figure, so a person will look.", credit=None)


def _matrices_with(setting: str, value: float, outcomes: Sequence[Outcome]) -> list[np.ndarray]:
    """List the confusion matrices of those SVMs whose setting has this value."""
    matrices = []
    for fit, counts in outcomes:
        own = fit.settings.get(setting)
        if isinstance(own, float) and close(own, value, relative=1e-5):
            matrices.append(counts)
    return matrices


def _is_share_or_percentage(own: np.ndarray, shares: np.ndarray) -> bool:
    return close(own, shares, relative=1e-4) or close(own, 100 * shares, relative=1e-4)
