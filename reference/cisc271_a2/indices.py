"""Tell which column a student's code means by `lowndx`."""

import numpy as np

from grader import Finding, fault

from . import probes
from .answers import COLUMNS, THIRD, Observe, Outputs, results_of_base, valid_indices, without_third
from .hidden_calls import PAST_THIRD, first, outputs_of
from .public import base, code

OTHER_COLUMN = "`a2q2` predicts another column than the one that `a2q1` means by `lowndx`."
# The columns that `PAST_THIRD` can mean: counted from 1 or from 0, with the third or without.
CANDIDATES = np.array([3, 4, 5])


def counts_from(origin: int, returned: Outputs) -> bool:
    """Tell whether, on both tables without gaps, `lowndx` is the smallest error's position, counted from `origin`."""
    for rmsvars, lowndx in returned[:2]:
        if rmsvars.size == 0 or lowndx.size != 1 or lowndx[0] - origin + 1 not in valid_indices(rmsvars):
            return False
    return True


def counts_from_zero(observe: Observe) -> bool:
    """Tell whether the work is in Python, and its `lowndx` is right only when it is counted from 0."""
    returned = outputs_of(first, observe)
    if not returned or ".py" not in observe(code).entry.lower():
        return False
    return counts_from(0, returned) and not counts_from(1, returned)


def drops_several_columns(returned: Outputs) -> bool:
    """Tell whether `a2q1` drops more than the third column. Then it is not known which column an index means."""
    if not returned:
        return False
    rmsvars, _ = returned[0]
    return COLUMNS // 2 < len(rmsvars) < COLUMNS - 1


def judge_same_column(rmstrain: np.ndarray, observe: Observe) -> Finding:
    """Judge whether both functions drop the third column, or neither, from `a2q2`'s errors on the table with gaps."""
    origin = 0 if counts_from_zero(observe) else 1
    dropped = _dropped_by_first(outputs_of(first, observe), origin)
    if dropped is None or _column_predicted(rmstrain) == PAST_THIRD - origin + dropped:
        return Finding(1)
    real = results_of_base(observe(base), base)
    if real and (real["lowndx"] - origin < THIRD).all():
        return fault(f"{OTHER_COLUMN} On the real file they agree, so a person will look.", credit=None)
    return fault(OTHER_COLUMN, cause="other column")


def _dropped_by_first(returned: Outputs, origin: int) -> int | None:
    """Return how many columns the index of `a2q1` leaves out on the table with gaps, or None if that does not show."""
    if not returned:
        return None
    rmsvars, lowndx = returned[2]
    if len(rmsvars) < COLUMNS - 1 or lowndx.size != 1:
        return None
    best_without_third = int(without_third(rmsvars).argmin())
    if best_without_third < THIRD:
        return None
    if lowndx[0] - origin == best_without_third:
        return 1
    if lowndx[0] - origin == best_without_third + 1:
        return 0
    return None


def _column_predicted(rmstrain: np.ndarray) -> int:
    """Tell the column by the size of its errors, which is about half its standard deviation."""
    typical_errors = 0.5 * probes.plain.std(axis=0)[CANDIDATES]
    return int(CANDIDATES[np.abs(np.log(rmstrain.mean() / typical_errors)).argmin()])
