"""Judge the starter's functions of part 3: the SVMs that they fit, and whether what they return follows from those."""

from collections.abc import Callable

import numpy as np

from grader import Answer, Finding, axes_in, close, fault, fits

from .outlines import tuning_outline
from .part2 import is_among_in_any_layout
from .svms import Study, judge_margin, judge_set_up, judge_test, study_of
from .wording import beside

UNMATCHED = fault("The SVMs could not be matched with the rows, so a person will look.", credit=None)
NO_SVM = fault("No `SVC` or `LinearSVC` was fitted, so a person will look.", credit=None)


def _with_study(judge: Callable[[Answer, Study], Finding]) -> Callable[[Answer], Finding]:
    """Give a function the study of a call's SVMs. Where there is none, a person decides."""

    def judge_call(answer: Answer) -> Finding:
        svms = fits(answer.seen)
        if not svms:
            return NO_SVM
        study = study_of(svms, answer.arguments[0])
        return judge(answer, study) if study else UNMATCHED

    return judge_call


def set_up(kernel: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: the SVMs have this kernel, and the nine features."""
    return _with_study(lambda answer, study: judge_set_up(study, kernel))


def hard_margin(answer: Answer) -> Finding:
    """Q3.4: every SVM has a hard margin."""
    svms = fits(answer.seen)
    return judge_margin(svms) if svms else NO_SVM


def tuning(setting: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: each value of this setting is tried on each fold, and the returned accuracies are their means."""

    @_with_study
    def judge(answer: Answer, study: Study) -> Finding:
        outline = tuning_outline(answer)
        if outline.status != "pass":
            return outline
        _, folds, values = answer.arguments
        scores, of_folds = study.tuning.scores(setting), study.tuning.judge_folds()
        if not scores:
            return of_folds
        used = sum(map(study.tuning.validates_on, folds))
        if not used:
            return study.tuning.in_doubt("The folds are not those that the function is given")
        means = [next((scores[own] for own in scores if _is_value(own, value)), np.nan) for value in values]
        if np.isnan(means).any():
            return fault(f"Not every value is tried as `{setting}` on every fold.", cause="not tried")
        own = answer.parts[0]
        # One who skips a fold may still divide by k.
        if not any(_is_share_or_percentage(own, share * np.array(means)) for share in (1, used / len(folds))):
            message = "The accuracies are not the means of your SVMs' on the folds."
            return fault(message, detail=beside(own, means), cause="means")
        return of_folds

    return judge


def testing(setting: str) -> Callable[[Answer], Finding]:
    """Q3.3 and Q3.4: an SVM with the best value is fitted on all training rows, and its test counts are returned."""

    @_with_study
    def judge(answer: Answer, study: Study) -> Finding:
        _, best, counts = answer.parts
        if not study.tuning.finals:
            return study.tuning.judge_refit()
        finals = [final for final in study.tuning.finals if _is_value(final.fit.settings.get(setting), best)]
        if not finals:
            return fault(f"The tested SVM does not have the best `{setting}`.", cause="other value")
        if not is_among_in_any_layout(counts, [final.confusion for final in finals]):
            message = "The confusion matrix is not that of your SVM's predictions."
            return fault(message, detail=beside(counts, finals[0].confusion), cause="counts")
        return judge_test(study, finals[0].accuracy)

    return judge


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


def _is_value(own: object, value: float | np.ndarray) -> bool:
    return isinstance(own, float) and close(own, value, relative=1e-5, absolute=0)


def _is_share_or_percentage(own: np.ndarray, shares: np.ndarray) -> bool:
    return close(own, shares, relative=1e-4) or close(own, 100 * shares, relative=1e-4)
