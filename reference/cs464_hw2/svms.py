"""Match the SVMs that a run fitted with the rows and columns of the patients' table, and judge their set-up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader import Finding, Fit, Tuning, Way, fault

from .tables import MALIGNANT, TRAINING_PATIENTS

# At 1,000 a margin is hard for any useful gamma on this data. Up to 10 it is plainly soft.
HARD_C, SOFT_C = 1000, 10
POOR_ACCURACY = 0.8

THE_FEATURES = "The features are columns 1 to 9, counted from 0."
ID_IS_USED = "The patient's ID is used as a feature."
LABEL_IS_USED = "The label is used as a feature."
# The columns that a student may take for the features. The table has an ID, nine features and a label.
COLUMNS = [
    Way(slice(1, -1)),
    Way(slice(0, -1), ID_IS_USED, advice=THE_FEATURES),
    Way(slice(1, None), LABEL_IS_USED, advice=THE_FEATURES),
    Way(slice(None), LABEL_IS_USED, advice=THE_FEATURES),
    Way(slice(0, -2), ID_IS_USED, advice=THE_FEATURES),
    Way(slice(1, -2), "The last feature is left out.", advice=THE_FEATURES, credit=0.5),
    Way(slice(2, -1), "The first feature is left out.", advice=THE_FEATURES, credit=0.5),
]


class Study(NamedTuple):
    """The SVMs of one question. Their rows are found by the student's own columns, so a wrong choice costs once."""

    tuning: Tuning
    columns: Way[slice]


def study_of(fits: Sequence[Fit], patients: np.ndarray) -> Study | None:
    """Find which columns the SVMs were given, or return None if none was fitted on rows and columns that are known."""
    ill = patients[:, -1] == MALIGNANT
    for columns in COLUMNS:
        tuning = Tuning(fits, patients[:, columns.value], ill, training=range(TRAINING_PATIENTS))
        if tuning.located:
            return Study(tuning, columns)
    return None


def kernel_of(fit: Fit) -> str:
    """Return the kernel of an `SVC`. A `LinearSVC` has no such setting."""
    return str(fit.settings.get("kernel", "linear"))


def judge_set_up(study: Study, kernel: str) -> Finding:
    """Judge the kernel, and which columns were taken for the features."""
    if any(kernel_of(located.fit) != kernel for located in study.tuning.located):
        return fault(f"The kernel is not {kernel}.", advice=f'Pass `kernel="{kernel}"`.', cause=f"not {kernel}")
    return study.columns.finding


def judge_margin(svms: Sequence[Fit]) -> Finding:
    """Judge the smallest C among these SVMs."""
    smallest = min(_penalty_of(fit) for fit in svms)
    if smallest >= HARD_C:
        return Finding(1)
    if smallest > SOFT_C:
        message = "C may be too small for a hard margin, so a person will decide."
        return fault(message, detail=f"It is {smallest:g}.", credit=None)
    advice = "A hard margin needs a very large C, and the default is 1."
    return fault("The margin is soft.", advice=advice, cause="soft")


def _penalty_of(fit: Fit) -> float:
    """Return an SVM's C. An infinite one is recorded as text."""
    C = fit.settings.get("C", 0.0)
    return float(C) if isinstance(C, float) or C == "inf" else 0


def judge_test(study: Study, accuracy: float) -> Finding:
    """Judge the rows of the final SVM, and doubt a poor result: test rows that are scaled apart do badly."""
    for finding in (study.tuning.judge_refit(), study.tuning.judge_split()):
        if finding.status != "pass":
            return finding
    if accuracy >= POOR_ACCURACY or study.columns.mistake:
        return Finding(1)
    return study.tuning.in_doubt("The SVM does poorly on the test rows").but(advice="Scale all rows alike.")
