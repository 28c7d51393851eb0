"""Tell whether the mark of a missing reading gets into the arithmetic.

When the readings are scaled and the marks stay -200, any treatment that only finds the marks gives errors that scale
too, or stay the same. One that computes with a mark does not. How far the errors are from that is their *drift*, as the
logarithm of a ratio.
"""

import numpy as np

from grader import Finding, fault

from .answers import THIRD, are_errors, without_third
from .probes import GAPPED_SCALE
from .regressions import rounding, way_of

MARK_IS_USED = fault("A missing value, marked -200, is taken for a reading or spoils the fit.", cause="gaps")
MARK_MAY_BE_USED = fault(
    "The errors do not show that every -200 is kept out of the fit, so a person will look.",
    credit=None,
    cause="unclear gaps",
)
SPOILED = fault("An error is 0 or NaN where the table has long runs of gaps.", cause="no errors")

LARGE_DRIFT = np.log(2)


def judge_gaps_in_first(whole: np.ndarray, gapped: np.ndarray, scaled: np.ndarray) -> Finding:
    """Judge `rmsvars` on a table without gaps, with them, and with them after scaling."""
    if len(gapped) != len(scaled) or not (are_errors(without_third(gapped)) and are_errors(without_third(scaled))):
        return SPOILED
    is_error = np.isfinite(gapped) & (gapped > 0) & (scaled > 0)
    if len(gapped) > THIRD and gapped[THIRD] == scaled[THIRD]:  # It may be a placeholder for the dropped column.
        is_error[THIRD] = False
    drift = _drift(gapped[is_error], scaled[is_error])
    if drift < 1e-4:
        return Finding(1)
    # Gaps that are filled at random or with rounded values drift too, but stay near the errors without gaps.
    if drift > LARGE_DRIFT or _are_far_apart(without_third(gapped), without_third(whole)):
        return MARK_IS_USED
    if way_of(gapped, "mean of marks") or way_of(gapped, "median of marks"):
        return MARK_IS_USED
    return MARK_MAY_BE_USED


def judge_gaps_in_second(training: np.ndarray, scaled: np.ndarray) -> Finding:
    """Judge `rmstrain` on a table with gaps, before and after scaling."""
    if not (training.size and scaled.size and are_errors(training) and are_errors(scaled)):
        return SPOILED
    drift = abs(np.log(scaled.mean() / training.mean() / GAPPED_SCALE))
    if drift < np.log(1.1):  # Random folds move the mean training error a little.
        return Finding(1)
    if drift < LARGE_DRIFT:
        return MARK_MAY_BE_USED
    return MARK_IS_USED


def _drift(errors: np.ndarray, scaled: np.ndarray) -> float:
    """Return the drift that rounding does not explain, for errors in deviations, in the readings' units or squared."""
    slack = rounding(errors) * (1 / errors + 1 / scaled)
    drifts = [np.abs(np.log(scaled / errors / growth)) - slack for growth in (1, GAPPED_SCALE, GAPPED_SCALE**2)]
    return min(float(drift.max()) for drift in drifts)


def _are_far_apart(errors: np.ndarray, others: np.ndarray) -> bool:
    return len(errors) == len(others) and bool(np.abs(np.log(errors / others)).max() > np.log(2.6))
