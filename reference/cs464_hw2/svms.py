"""Match the SVMs that a run fitted with the rows and columns of the patients' table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader import Fit

from .tables import MALIGNANT, TRAINING_PATIENTS

# The columns that a student may take for the features. The table has an ID, nine features and a label.
COLUMNS = {
    "features": slice(1, -1),
    "with the ID": slice(0, -1),
    "with the label": slice(1, None),
    "all": slice(None),
    "shifted left": slice(0, -2),
}


class Outcome(NamedTuple):
    """One SVM, and the confusion matrix of what it predicted for some rows."""

    fit: Fit
    counts: np.ndarray


@dataclass(frozen=True)
class Study:
    """The SVMs of one question. The columns are those that the student used, so that a wrong choice costs once."""

    fits: Sequence[Fit]
    X: np.ndarray
    ill: np.ndarray
    columns: str
    """Which of the `COLUMNS` those are."""

    @property
    def train(self) -> np.ndarray:
        return np.arange(TRAINING_PATIENTS)

    @property
    def test(self) -> np.ndarray:
        return np.arange(TRAINING_PATIENTS, len(self.X))

    @property
    def every(self) -> np.ndarray:
        return np.arange(len(self.X))

    def without(self, fold: np.ndarray) -> np.ndarray:
        """Return the training rows but for this fold."""
        return np.delete(self.train, fold)

    def fitted_on(self, rows: np.ndarray) -> list[Fit]:
        """List the SVMs that were fitted on exactly these rows."""
        return [fit for fit in self.fits if fit.is_on(self.X[rows], self.ill[rows])]

    def outcomes(self, *, fitted: np.ndarray, predicted: np.ndarray) -> list[Outcome]:
        """List the SVMs of the `fitted` rows that were asked about the `predicted` ones."""
        found = []
        for fit in self.fitted_on(fitted):
            positive = fit.positive(self.X[fitted], self.ill[fitted])
            if positive is None:
                continue
            counts = fit.confusion(self.X[predicted], self.ill[predicted], positive)
            if counts is not None:
                found.append(Outcome(fit, counts))
        return found


def study_of(fits: Sequence[Fit], patients: np.ndarray, folds: Sequence[np.ndarray] = ()) -> Study | None:
    """Find which columns the SVMs were given, or return None if none was fitted on rows and columns that are known."""
    for name, columns in COLUMNS.items():
        study = Study(fits, X=patients[:, columns], ill=patients[:, -1] == MALIGNANT, columns=name)
        known_rows = [study.train, study.every, study.test, *(study.without(fold) for fold in folds)]
        if any(study.fitted_on(rows) for rows in known_rows):
            return study
    return None


def kernel_of(fit: Fit) -> str:
    """Return the kernel of an `SVC`. A `LinearSVC` has no such setting."""
    return str(fit.settings.get("kernel", "linear"))


def accuracy(counts: np.ndarray) -> float:
    """Return the share of right predictions in a confusion matrix."""
    return float(np.trace(counts) / counts.sum())
