"""Read what the functions return, and judge whether that is sound on the real file."""

from collections.abc import Callable

import numpy as np

from grader import Finding, Observation, Run, as_numbers, stopped

Observe = Callable[[Run], Observation]
Outputs = list[list[np.ndarray]]
"""For each call, its outputs as flat arrays."""

OUTPUTS = ("rmsvars", "lowndx", "rmstrain", "rmstest")
FOLDS = 5
COLUMNS = 11
THIRD = 2
"""The position of NMHC(GT), which is nine parts gaps, and so may be dropped."""


def outputs(seen: Observation, run: Run, count: int) -> Outputs | Finding:
    """Return the first `count` outputs of each call, or the finding for the first call that has too few."""
    if early := stopped(seen, run):
        return early
    found = []
    for call in seen.returned:
        parts = call.result if isinstance(call.result, tuple | list) else []
        arrays = [array.ravel() for array in map(as_numbers, parts[:count]) if array is not None]
        if len(arrays) < count:
            gist = f"it does not return {count} arrays of numbers"
            return Finding(0, f"`{run.command}`: {gist}.", gist=gist, cause="outputs", stack=call.stack)
        found.append(arrays)
    return found


def results_of_base(seen: Observation, run: Run) -> dict[str, np.ndarray]:
    """Return the four outputs of the base function by name, or none at all if one is lacking."""
    found = outputs(seen, run, len(OUTPUTS))
    if isinstance(found, Finding):
        return {}
    return dict(zip(OUTPUTS, found[0], strict=True))


def without_third(errors: np.ndarray) -> np.ndarray:
    """Leave out the third column's error, for which a student who drops that column may have any placeholder."""
    return np.delete(errors, THIRD) if len(errors) == COLUMNS else errors


def valid_indices(errors: np.ndarray) -> set[int]:
    """Return what `lowndx` may be, counted from 1. With the third column dropped, it may count either table's."""
    if len(errors) != COLUMNS - 1:
        return {int(np.where(errors > 0, errors, np.inf).argmin()) + 1}
    position = int(errors.argmin())
    if position < THIRD:
        return {position + 1}
    return {position + 1, position + 2}


def are_errors(values: np.ndarray) -> bool:
    """Tell whether these can all be RMS errors: finite, and above 0."""
    return bool((np.isfinite(values) & (values > 0)).all())


def first_is_sound(seen: Observation, run: Run) -> Finding:
    """Q1 on the real file: there is an error for each variable, and `lowndx` is the position of the smallest."""
    found = outputs(seen, run, len(OUTPUTS))
    if isinstance(found, Finding):
        return found
    rmsvars, lowndx, _, _ = found[0]
    if not COLUMNS // 2 < len(rmsvars) <= COLUMNS:
        return Finding(0, f"`rmsvars` has {len(rmsvars)} entries; expected one for each variable.", cause="variables")
    if not are_errors(without_third(rmsvars)):
        advice = "Look for a gap that is still there, such as at the start or the end of a column."
        return Finding(0, "`rmsvars` holds NaN, or an error that is not above 0.", advice=advice, cause="no errors")
    if not _may_index_the_smallest(lowndx, rmsvars):
        return Finding(0, "`lowndx` is not the position of the smallest entry of `rmsvars`.", cause="index")
    return Finding(1)


def _may_index_the_smallest(lowndx: np.ndarray, rmsvars: np.ndarray) -> bool:
    if len(lowndx) != 1:
        return False
    if len(rmsvars) < COLUMNS - 1:  # Several columns are dropped, so it is not known what an index means.
        return True
    valid = valid_indices(rmsvars)
    return lowndx[0] in valid or lowndx[0] + 1 in valid  # Python may count from 0.


def second_is_sound(seen: Observation, run: Run) -> Finding:
    """Q2 on the real file: there is a training error and a test error for each fold."""
    found = outputs(seen, run, len(OUTPUTS))
    if isinstance(found, Finding):
        return found
    _, _, rmstrain, rmstest = found[0]
    for name, errors in (("rmstrain", rmstrain), ("rmstest", rmstest)):
        if len(errors) != FOLDS:
            return Finding(0, f"`{name}` has {len(errors)} entries; expected one for each of 5 folds.", cause="folds")
        if not are_errors(errors):
            return Finding(0, f"`{name}` holds NaN, or an error that is not above 0.", cause="no errors")
    return Finding(1)
