"""Judge part 3 without the starter's functions, by the SVMs that the work fits and by what it shows of them."""

import ast
from collections.abc import Callable

import numpy as np

from grader import Evidence, Finding, Fit, Observation, Tuning, axes_in, close, fits

from .absence import is_never_mentioned, no_figure, not_shown
from .free_runs import printout_of, seen_on, seen_on_altered, table_in_use
from .svms import Study, judge_margin, judge_set_up, judge_test, kernel_of, study_of
from .tables import PATIENTS
from .work import Judge, all_sources, by_hand

# A student may round the accuracies before comparing them.
PLAINLY_WORSE = 0.01
# Plotted accuracies may be rounded, or be means over the rows and not over the folds.
PLOTTED_WITHIN = 0.0006


def _with_study(kernel: str) -> Callable[[Callable[[Evidence, Study], Finding]], Judge]:
    """Give a function the study of the SVMs with this kernel, and a person the files where it cannot decide."""

    def decorate(judge: Callable[[Evidence, Study], Finding]) -> Judge:
        def judge_work(evidence: Evidence) -> Finding:
            if is_never_mentioned(evidence, "sv[mc]|breast|kernel"):
                return Finding(0, "Your code has nothing on part 3.", cause="no part 3")
            study = evidence.submission.remembered(("study", kernel), lambda: _study_in(evidence, kernel))
            if study is None:
                return not_shown(evidence, f"a scikit-learn SVM ({kernel}) that is fitted on the patients", PATIENTS)
            finding = judge(evidence, study)
            return finding.but(files=by_hand(evidence).files) if finding.status == "review" else finding

        return judge_work

    return decorate


def _study_in(evidence: Evidence, kernel: str) -> Study | None:
    if not any("sklearn" in source.imports for source in all_sources(evidence)):
        return None  # There is nothing to record, and so no reason to wait for a run.
    return study_of(_svms_in(seen_on(evidence, PATIENTS), kernel), table_in_use(evidence, PATIENTS))


def _svms_in(seen: Observation, kernel: str) -> list[Fit]:
    """List the SVMs of one question. RBF is the default kernel, so one without a gamma may be meant as linear."""
    svms = fits(seen)
    rbf = [fit for fit in svms if kernel_of(fit) == "rbf"]
    with_gamma = [fit for fit in rbf if isinstance(fit.settings.get("gamma"), float)]
    if kernel == "rbf":
        return with_gamma
    linear = [fit for fit in svms if kernel_of(fit) == "linear"]
    by_default = [fit for fit in rbf if not isinstance(fit.settings.get("gamma"), float)]
    if not linear and len({fit.settings.get("C") for fit in by_default}) > 1:
        return by_default
    return linear


def set_up(kernel: str) -> Judge:
    """Q3.3 and Q3.4: the SVMs have this kernel, and the nine features."""
    return _with_study(kernel)(lambda evidence, study: judge_set_up(study, kernel))


def tuning(kernel: str, setting: str) -> Judge:
    """Q3.3 and Q3.4: several values of the setting are cross-validated, and the best is the one that is tested."""

    @_with_study(kernel)
    def judge(evidence: Evidence, study: Study) -> Finding:
        search = study.tuning
        grid, folds = search.judge_grid(setting), search.judge_folds()
        if grid.status != "pass":
            return grid
        if folds.status != "pass":
            return folds
        choice = search.judge_choice()
        if choice.cause == "not best" and _is_chosen_wrongly(evidence, search, setting):
            message = f"The tested SVM does not have the `{setting}` with the best validation accuracy."
            return Finding(0.5, f"{message} {search.summary}", cause=choice.cause, stack=choice.stack)
        return choice

    return judge


def _is_chosen_wrongly(evidence: Evidence, search: Tuning, setting: str) -> bool:
    """Tell whether code chose the worst value or the last. One that is typed in may be the best on other folds."""
    scores, chosen = search.scores(setting), search.finals[0].fit.settings.get(setting, "")
    if chosen not in scores or scores[chosen] > max(scores.values()) - PLAINLY_WORSE:
        return False
    is_worst_or_last = scores[chosen] == min(scores.values()) or chosen == list(scores)[-1]
    return is_worst_or_last and not _may_be_typed_in(evidence, chosen)


def _may_be_typed_in(evidence: Evidence, value: float | str) -> bool:
    """Tell whether the value is given to some name or parameter as a number, a power or a fraction."""
    trees = [source.tree for source in all_sources(evidence) if source.tree]
    for node in (node for tree in trees for node in ast.walk(tree)):
        given = []
        if isinstance(node, ast.Assign | ast.keyword):
            given = [node.value]
        elif isinstance(node, ast.Call):
            given = node.args
        if isinstance(value, float) and any(close(_number_in(each), value, absolute=0) for each in given):
            return True
    return False


def _number_in(node: ast.expr) -> float:
    """Work out a number such as `0.1`, `2**-3` or `1/8`. Anything else is NaN."""
    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
            return float(number)
        case ast.UnaryOp(op=ast.USub()):
            return -_number_in(node.operand)
        case ast.BinOp(op=ast.Pow()):
            return float(np.power(_number_in(node.left), _number_in(node.right)))
        case ast.BinOp(op=ast.Div()):
            return float(np.divide(_number_in(node.left), _number_in(node.right)))
    return np.nan


def testing(kernel: str) -> Judge:
    """Q3.3 and Q3.4: the final SVM's confusion matrix is shown, also on altered data."""

    @_with_study(kernel)
    def judge(evidence: Evidence, study: Study) -> Finding:
        refit = study.tuning.judge_refit()
        if refit.cause == "no refit":  # Only the starter asks for a new fit in so many words.
            return study.tuning.in_doubt("The tested SVM is not fitted anew on all the training rows")
        if refit.status != "pass":
            return refit
        accuracy = _accuracy_shown(evidence, seen_on(evidence, PATIENTS), study)
        if accuracy is None:
            return study.tuning.in_doubt("The confusion matrix of the tested SVM was not found in the output")
        rerun, other_patients = seen_on_altered(evidence, PATIENTS)
        other_study = study_of(_svms_in(rerun, kernel), other_patients)
        if other_study is None or _accuracy_shown(evidence, rerun, other_study) is None:
            return study.tuning.in_doubt("The right counts are printed, but not the new ones when the data is changed")
        return judge_test(study, accuracy)

    return judge


def _accuracy_shown(evidence: Evidence, seen: Observation, study: Study) -> float | None:
    """Return the accuracy of the last tested SVM whose confusion matrix is shown."""
    for final in reversed(study.tuning.finals):
        if printout_of(evidence, seen).has_together(final.confusion):
            return final.accuracy
    return None


@_with_study("linear")
def plot(evidence: Evidence, study: Study) -> Finding:
    """Q3.3: a figure shows the mean validation accuracy of each C, or its error, as a share or a percentage."""
    scores = np.array(list(study.tuning.scores("C").values()))
    for axes in axes_in(seen_on(evidence, PATIENTS)):
        for series in axes.series:
            heights = np.array(series.x if series.horizontal else series.y, float)
            for shares in (heights, heights / 100, 1 - heights, 1 - heights / 100):
                if len(scores) > 1 and close(np.sort(shares), np.sort(scores), absolute=PLOTTED_WITHIN):
                    return Finding(1)
    doubt = study.tuning.in_doubt("The mean validation accuracies were not found in a figure")
    return no_figure(evidence, "the accuracy of each C", PATIENTS) or doubt


@_with_study("rbf")
def hard_margin(evidence: Evidence, study: Study) -> Finding:
    """Q3.4: the margin of every RBF SVM is hard."""
    findings = {judge_margin([located.fit]) for located in study.tuning.located}
    if len(findings) > 1:
        return study.tuning.in_doubt("The RBF SVMs have both small and large Cs")
    return findings.pop().but(stack=study.tuning.located[0].fit.stack)
