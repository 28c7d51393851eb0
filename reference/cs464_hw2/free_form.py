"""Judge work without the starter's functions, by what its scripts or notebooks show.

Only numbers that the data fixes count, and only if they also follow the data when that is altered. What is not found is
left to a person, since it may be in the report alone.
"""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np

from grader import Evidence, Finding, Fit, Observation, Way, close, fits, troubles

from . import fitting, part1, part3
from .free_runs import SCRIPTS, printout_of, run_on, seen_on, seen_on_altered, table_in_use
from .outlines import scatter_in
from .printouts import Printout
from .svms import Study, kernel_of, study_of
from .tables import CARS, PATIENTS, TRAINING_CARS
from .work import Judge, by_hand, python_files

# With the starter, reading a header costs one point of Q1.2. Here it costs one of Q1.3's six.
CREDIT_WITH_HEADER = 5 / 6
TRAIN_OR_TEST = re.compile("train|test", re.IGNORECASE)


def _not_shown(evidence: Evidence, what: str, file: str = CARS) -> Finding:
    """Leave to a person what the run did not show, and say where it first stopped, if it did."""
    stops = troubles(seen_on(evidence, file), run_on(evidence, file))
    first_stop = next((finding.message for finding in stops), "")
    return by_hand(evidence, f"Your code was run, but did not show {what}. {first_stop}".strip())


def _typed_in(evidence: Evidence, what: str) -> Finding:
    return by_hand(evidence, f"Your code prints {what}, but not the new ones when the data is changed.")


def printed(right: fitting.Numbers, what: str, *, are_errors: bool) -> Judge:
    """Q1.3, Q1.7 and Q1.8: the numbers are printed, and on altered data those that the same way gives."""
    digits = 3 if are_errors else 0  # A small coefficient has few digits in a table of fixed decimals.

    def judge(evidence: Evidence) -> Finding:
        printout = printout_of(evidence, seen_on(evidence, CARS))
        shown = []
        for way in fitting.WAYS:
            for choice, values in enumerate(right(table_in_use(evidence, CARS), way.value)):
                if printout.shows(values, digits=digits):
                    shown.append((way, choice, values))
        if not shown:
            return _not_shown(evidence, what)
        rerun, other_cars = seen_on_altered(evidence, CARS)
        for way, choice, values in shown:
            changed = right(other_cars, way.value)[choice]
            follows_the_data = printout_of(evidence, rerun).shows(changed, digits=digits)
            if follows_the_data and not printout.shows(changed, digits=digits):
                return _judge_way(evidence, way, swapped=are_errors and _have_swapped_labels(printout, values))
        return _typed_in(evidence, what)

    return judge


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


def scatter(evidence: Evidence) -> Finding:
    """Q1.5: the plot of the cars."""
    return _drawn(evidence, scatter_in, "a plot of MPG against horsepower")


def curves(evidence: Evidence) -> Finding:
    """Q1.7: the plot of the fitted curves."""
    return _drawn(evidence, part1.curves_in, "the six curves over the training cars")


def _drawn(evidence: Evidence, judge: Callable[[Observation, np.ndarray], Finding], what: str) -> Finding:
    """Judge a figure. It may have been drawn for the report by code that is now switched off, so none fails here."""
    finding = judge(seen_on(evidence, CARS), table_in_use(evidence, CARS))
    if finding.status == "pass":
        return finding
    if finding.status == "partial" or finding.cause == "swapped":
        return by_hand(evidence, finding.message)
    return _not_shown(evidence, what)


def rank(evidence: Evidence) -> Finding:
    """Q1.2: the rank of XᵀX is shown, for any valid design of all cars or of the training cars."""
    for design in fitting.designs(table_in_use(evidence, CARS)):
        if any(_shows_rank_of(evidence, X.T @ X) for X in (design, design[:TRAINING_CARS])):
            return Finding(1)
    return _not_shown(evidence, "the `matrix_rank` of XᵀX")


def ranks(evidence: Evidence) -> Finding:
    """Q1.6: all six ranks are shown, for the raw powers and for the centred ones."""
    for centred in (False, True):
        ways = fitting.grams(table_in_use(evidence, CARS), centred=centred)
        if not any(all(_shows_rank_of(evidence, gram) for gram in grams) for grams in ways):
            return _not_shown(evidence, "the `matrix_rank` of each XᵀX, raw and centred")
    return Finding(1)


def _shows_rank_of(evidence: Evidence, matrix: np.ndarray) -> bool:
    """Tell whether the rank of this matrix was taken and printed. So small a number cannot be known by sight alone."""
    seen = seen_on(evidence, CARS)
    for call in seen.calls:
        shape, trace = call.details.get("shape"), call.details.get("trace")
        is_of_matrix = (
            shape == [*matrix.shape] and isinstance(trace, float) and close(trace, matrix.trace(), relative=1e-5)
        )
        if is_of_matrix and printout_of(evidence, seen).has_whole(call.details.get("result")):
            return True
    return False


def set_up(kernel: str) -> Judge:
    """Q3.3 and Q3.4: the SVMs with this kernel have the nine features."""

    def judge(evidence: Evidence) -> Finding:
        study = study_of(_own_svms(evidence, kernel), table_in_use(evidence, PATIENTS))
        return part3.judge_columns(study) if study else _no_svm(evidence, kernel)

    return judge


def testing(kernel: str) -> Judge:
    """Q3.3 and Q3.4: the final SVM's confusion matrix is printed, also on altered data."""

    def judge(evidence: Evidence) -> Finding:
        study = study_of(_own_svms(evidence, kernel), table_in_use(evidence, PATIENTS))
        if study is None:
            return _no_svm(evidence, kernel)
        counts = _printed_counts(printout_of(evidence, seen_on(evidence, PATIENTS)), study)
        if counts is None:
            if part3.is_fitted_on_test_rows(study) and not study.fitted_on(study.train):
                return part3.ON_TEST_ROWS
            return _not_shown(evidence, "the confusion matrix of one final SVM on the test rows", PATIENTS)
        rerun, other_patients = seen_on_altered(evidence, PATIENTS)
        other_study = study_of(_svms_in(rerun, kernel), other_patients)
        if other_study is None or _printed_counts(printout_of(evidence, rerun), other_study) is None:
            return _typed_in(evidence, "the right counts")
        return part3.judge_accuracy(counts)

    return judge


def hard_margin(evidence: Evidence) -> Finding:
    """Q3.4: the margin is hard. RBF is also the default kernel, so only SVMs among which gamma varies count."""
    svms = _own_svms(evidence, "rbf")
    if len({fit.settings.get("gamma") for fit in svms}) < 2:
        return by_hand(evidence, "No search for the gamma of an `SVC` was seen.")
    findings = {part3.judge_margin([fit]) for fit in svms}
    if len(findings) > 1:
        return by_hand(evidence, "The RBF SVMs have both small and large Cs.")
    return findings.pop()


def _printed_counts(printout: Printout, study: Study) -> np.ndarray | None:
    """Return the final SVM's confusion matrix, if it is printed. Several settings may be tuning on the test rows."""
    finals = study.outcomes(fitted=study.train, predicted=study.test)
    settings = {str(final.fit.settings) for final in finals}
    if len(settings) == 1 and printout.has_together(finals[0].counts):
        return finals[0].counts
    return None


def _own_svms(evidence: Evidence, kernel: str) -> list[Fit]:
    imports_sklearn = any("sklearn" in source.imports for source in python_files(evidence))
    if run_on(evidence, PATIENTS) is SCRIPTS and not imports_sklearn:
        return []  # There is nothing to record, and so no reason to wait for a run.
    return _svms_in(seen_on(evidence, PATIENTS), kernel)


def _svms_in(seen: Observation, kernel: str) -> list[Fit]:
    return [fit for fit in fits(seen) if kernel_of(fit) == kernel]


def _no_svm(evidence: Evidence, kernel: str) -> Finding:
    return by_hand(evidence, f"No scikit-learn SVM ({kernel}) was seen to be fitted on the first 500 rows.")
