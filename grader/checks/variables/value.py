"""Check the value of a variable."""

from functools import partial

from grader.checks.check import Check, Evidence
from grader.compare.findings import finding_for, finding_for_size, is_identical
from grader.compare.formatting import code
from grader.compare.kinds import not_plain
from grader.compare.tolerance import DEFAULT, Tolerance
from grader.compare.up_to import UpTo
from grader.compare.values import Standard
from grader.execution import Module, Notebook
from grader.execution.runs.readings import Reading
from grader.finding import Finding
from grader.observation import Returned
from grader.sandbox import codec

from .reading import STORE_PLAIN_VALUES, check_of_reading


def variable(
    work: Module | Notebook,
    name: str,
    section: str | None = None,
    *,
    tolerance: Tolerance | None = None,
    any_order: bool | None = None,
    same_types: bool = False,
    up_to: UpTo | None = None,
) -> Check:
    """Check that a variable holds the reference's value: at the end of a notebook's `section`, or else at the end.

    The options are those of `returns`. With `work.on(Data(...))` the value must also follow from other data.
    """
    standard = Standard(tolerance or DEFAULT, any_order=any_order, same_types=same_types, up_to=up_to)
    return check_of_reading(Reading(work, name, section), partial(_of_values, standard))


def _of_values(standard: Standard, evidence: Evidence, run: Reading, own: Returned, wanted: Returned) -> Finding | None:
    is_same = is_identical(own.value, wanted.value)
    if is_same and evidence.submission is not evidence.solution:
        return None
    seen, expected = own.result, wanted.result
    if expected is None:
        raise ValueError(f"the reference's `{run.variable}` is None, as it is in a starter")
    if other := not_plain(expected):
        reason = codec.LIMIT if isinstance(other, codec.TooLarge) else f"It is no plain value. {STORE_PLAIN_VALUES}"
        raise ValueError(f"the reference's `{run.variable}` holds a {other.kind}. {reason}")
    if is_same:
        return None
    given = [*evidence.inputs.values(), *(data.read() for data in run.host.data)]
    mismatch = standard.mismatch(seen, expected, given=lambda: given, origin=wanted.origin)
    if mismatch is None:
        return None
    subject = f"`{run.variable}`"
    if seen is None:
        advice = "A method that works in place, such as `sort` or one with `inplace=True`, returns `None`."
        return Finding(
            0, f"{subject} is `None`; expected {code(expected)}.", advice=advice, gist=f"{subject} is `None`"
        )
    if unrecorded := finding_for_size(subject, seen, wanted.value):
        return unrecorded
    return finding_for(mismatch, subject, seen, expected, command=run.variable)
