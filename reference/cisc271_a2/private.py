"""The checks that decide the marks.

The real file has no single right answer, so the two functions are judged on hidden tables that have one.
"""

from collections.abc import Callable

from grader import Check, Evidence, Finding, Observation, Run, all_of, charged_once, check, fault

from .answers import Observe, Outputs, first_is_sound, results_of_base, second_is_sound
from .gaps import MARK_IS_USED, MARK_MAY_BE_USED, judge_gaps_in_first, judge_gaps_in_second
from .hidden_calls import first, on_tables, outputs_of, second_from_0, second_from_1, second_on_short, second_with_gaps
from .indices import counts_from, counts_from_zero, drops_several_columns, judge_same_column
from .public import base, own_work
from .regressions import FIXED_ERRORS, NO_ERRORS, VANISHING_ERRORS, judge_errors
from .validation import PREDICTOR_LEFT_OUT, fault_of_bias, judge_folds


def _judge_rmsvars(returned: Outputs) -> Finding:
    (plain, _), (other, _), _, _ = returned
    return judge_errors(plain, other)


@on_tables(first)
def errors(returned: Outputs, observe: Observe) -> Finding:
    """Q1: `rmsvars` holds the RMS error of each variable's fit, under any valid scaling."""
    return _judge_rmsvars(returned)


@on_tables(first)
def index(returned: Outputs, observe: Observe) -> Finding:
    """Q1: `lowndx` is the position of the smallest error."""
    if not (counts_from(1, returned) or counts_from_zero(observe)):
        credit = None if drops_several_columns(returned) else 0
        return fault("`lowndx` is not the position of the smallest error.", credit=credit, cause="index")
    if _judge_rmsvars(returned) == FIXED_ERRORS:
        return fault("`lowndx` stays the same.")
    return Finding(1)


@on_tables(first)
def gaps_in_first(returned: Outputs, observe: Observe) -> Finding:
    """Q1: no mark of a missing reading gets into the fit."""
    without_gaps = _judge_rmsvars(returned)
    if without_gaps in (FIXED_ERRORS, NO_ERRORS, VANISHING_ERRORS):
        return without_gaps
    (plain, _), _, (gapped, _), (scaled, _) = returned
    finding = judge_gaps_in_first(plain, gapped, scaled)
    # The errors of `a2q2` are in the readings' units, and show plainly what standardised ones leave in doubt.
    if finding == MARK_MAY_BE_USED and (second := outputs_of(second_with_gaps, observe)):
        (rmstrain, _), (scaled_rmstrain, _) = second
        if judge_gaps_in_second(rmstrain, scaled_rmstrain) == MARK_IS_USED:
            return MARK_IS_USED
    return finding


@on_tables(second_with_gaps)
def gaps_in_second(returned: Outputs, observe: Observe) -> Finding:
    """Q2: no mark of a missing reading gets into the fit, and the columns are counted as in Q1."""
    (rmstrain, _), (scaled_rmstrain, _) = returned
    finding = judge_gaps_in_second(rmstrain, scaled_rmstrain)
    if finding.status != "pass":
        return finding
    return judge_same_column(rmstrain, observe)


def _marks_spoil_both(evidence: Evidence, finding: Finding, earlier: Finding) -> bool:
    """Tell whether Q1 has the treatment of gaps to answer for. Then any errors on a table with gaps say nothing new."""
    has_errors = bool(outputs_of(second_with_gaps, evidence.seen))
    return has_errors and earlier.cause in (MARK_IS_USED.cause, MARK_MAY_BE_USED.cause)


@on_tables(second_from_1)
def folds(returned: Outputs, observe: Observe) -> Finding:
    """Q2: each fifth of the rows is held out in turn, and the errors are RMS in the variable's own units."""
    from_zero = counts_from_zero(observe)
    if from_zero:
        returned = outputs_of(second_from_0, observe) or returned
    finding = judge_folds(returned)
    if finding.status == "fail":
        return _allowing_for_first(finding, outputs_of(first, observe))
    if on_short := outputs_of(second_on_short, observe):
        _, rmstest = on_short[0]
        # The index in that call is 1.
        return fault_of_bias(rmstest, column=1 if from_zero else 0) or finding
    return finding


def _allowing_for_first(finding: Finding, of_first: Outputs) -> Finding:
    """Leave a fault to a person where `a2q1` shows a valid method that the linear tables do not allow for."""
    if drops_several_columns(of_first):
        return finding.but(credit=None, gist="several variables are dropped, so a person will look", cause="")
    if finding == PREDICTOR_LEFT_OUT and of_first and _judge_rmsvars(of_first).status == "review":
        return finding.but(credit=None, gist="the fit is not plain least squares, so a person will look", cause="")
    return finding


def on_real_file(is_sound: Callable[[Observation, Run], Finding]) -> Check:
    """Check that the results on the real file are sound too. If there are none, that costs under `warnings`."""

    @check(base)
    def judge(seen: Observation) -> Finding:
        return is_sound(seen, base) if results_of_base(seen, base) else Finding(1)

    return judge


checks = {
    "Q1": [
        errors.worth(1.5),
        gaps_in_first.worth(0.75),
        all_of(index, on_real_file(first_is_sound)).worth(0.75),
    ],
    "Q2": all_of(
        folds,
        charged_once(gaps_in_second, earlier=gaps_in_first, name="Q1", same_mistake=_marks_spoil_both),
        on_real_file(second_is_sound),
    ),
    "banned": own_work(base, first, second_from_1, second_from_0, second_on_short),
}
