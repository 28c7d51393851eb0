"""The checks that decide the marks. Each judges a starter's function if it is written, and free-form work if not."""

from collections.abc import Collection
from typing import NamedTuple

from grader import Calls, Check, Evidence, Finding, charged_once, check, each_call, returns, wrap

from . import (
    examples,
    fitting,
    free_ascent,
    free_curves,
    free_form,
    free_selection,
    free_svms,
    outlines,
    part1,
    part2,
    part3,
)
from . import hidden_calls as calls
from .svms import COLUMNS
from .work import files_to_read, if_written

# The causes of the slips that can lie in code which several questions share.
CAR_SLIPS = {part1.SWAPPED.cause, *(slip.mistake for slip in fitting.SLIPS)}
SLIPS_OF_ROWS = {"other split", "rows lost", "test rows", "no refit"}
SLIPS_OF_FOLDS = {"skipped fold", "no folds", "leak", "fitted rows", "tuned on test rows", "not best"}
SVM_SLIPS = {*(way.mistake for way in COLUMNS if way.mistake), *SLIPS_OF_ROWS, *SLIPS_OF_FOLDS}
# What is left out of two questions is no shared slip.
NOTHING_THERE = {"no part 3", "left out"}


def once(later: Check, *, earlier: Check, name: str, slips: Collection[str]) -> Check:
    """Let one of the `slips` that the earlier check has charged cost nothing here.

    A person decides on any other fault that may be the same in both.
    """

    def same_slip(evidence: Evidence, finding: Finding, earlier_finding: Finding) -> bool | None:
        if "review" in (finding.status, earlier_finding.status) or finding.unanswered or finding.cause == "form":
            return False
        if finding.cause != earlier_finding.cause or finding.cause in NOTHING_THERE:
            return False
        if finding.cause in slips:
            return True
        return None

    return wrap(_with_files, charged_once(later, earlier=earlier, name=name, same_mistake=same_slip))


def _with_files(evidence: Evidence, inner: Check) -> Finding:
    """Give the person who must decide the files that they will need."""
    finding = inner.judge(evidence)
    return finding.but(files=files_to_read(evidence)) if finding.status == "review" else finding


def errors(runs: tuple[Calls, ...], right: fitting.Numbers, *, parts: int, what: str) -> Check:
    """Check the training and test errors that a function returns last, or that free-form code prints."""
    by_function = each_call(*runs, parts=parts)(part1.errors(right))
    shown = right if right is fitting.linear_errors else fitting.in_any_unit(right)
    return if_written(by_function, otherwise=free_form.printed(shown, what, are_errors=True))


class SvmChecks(NamedTuple):
    """The checks that Q3.3 and Q3.4 both have."""

    set_up: Check
    tuning: Check
    testing: Check


def svm_checks(runs: tuple[Calls, ...], *, kernel: str, setting: str) -> SvmChecks:
    """Check the features and the kernel, the cross-validation of this setting, and the final test."""
    on_calls = each_call(*runs, parts=3)
    return SvmChecks(
        set_up=if_written(on_calls(part3.set_up(kernel)), otherwise=free_svms.set_up(kernel)),
        tuning=if_written(on_calls(part3.tuning(setting)), otherwise=free_svms.tuning(kernel, setting)),
        testing=if_written(on_calls(part3.testing(setting)), otherwise=free_svms.testing(kernel)),
    )


coefficients = if_written(
    each_call(*calls.regression, parts=3)(part1.coefficients),
    otherwise=free_form.printed(fitting.coefficients, "the coefficients", are_errors=False),
)
linear_errors = errors(calls.regression, fitting.linear_errors, parts=3, what="the two errors")
polynomial_errors = errors(calls.polynomials, fitting.polynomial_errors, parts=2, what="the twelve errors")
errors_with_year = errors(calls.with_year, fitting.errors_with_year, parts=2, what="the six errors")

forward = part2.building_on_training(part2.selection(calls.forward_problems, adding=True), *calls.forward)
backward = part2.building_on_training(part2.selection(calls.backward_problems, adding=False), *calls.backward)

linear = svm_checks(calls.linear_svm, kernel="linear", setting="C")
rbf = svm_checks(calls.rbf_svm, kernel="rbf", setting="gamma")

checks = {
    "Q1.2": [
        if_written(returns(*calls.read), otherwise=free_form.rank).worth(1),
        if_written(each_call(*calls.rank)(part1.rank), otherwise=free_form.rank),
    ],
    "Q1.3": [coefficients, linear_errors.worth(4)],
    "Q1.5": if_written(outlines.scatter, otherwise=free_form.scatter),
    "Q1.6": if_written(each_call(*calls.ranks, parts=2)(part1.ranks), otherwise=free_form.ranks),
    "Q1.7": [
        once(polynomial_errors, earlier=linear_errors, name="Q1.3", slips=CAR_SLIPS).worth(3),
        if_written(each_call(examples.polynomials, parts=0)(part1.curves), otherwise=free_form.curves),
    ],
    "Q1.8": once(
        once(errors_with_year, earlier=linear_errors, name="Q1.3", slips=CAR_SLIPS),
        earlier=polynomial_errors,
        name="Q1.7",
        slips=CAR_SLIPS,
    ),
    "Q2.1": [
        if_written(each_call(*calls.split, parts=4)(part2.split), otherwise=free_ascent.split).worth(2),
        if_written(each_call(*calls.dealing, parts=None)(outlines.partition), otherwise=free_ascent.folds).worth(2),
        if_written(each_call(*calls.train)(part2.train), otherwise=free_ascent.train).worth(4),
        if_written(part2.building_on_training(part2.tune, *calls.tune), otherwise=free_ascent.tune).worth(3),
        if_written(part2.building_on_training(part2.evaluate, *calls.evaluate), otherwise=free_ascent.evaluate).worth(
            2
        ),
    ],
    "Q2.2": [
        if_written(forward, otherwise=free_selection.selection(adding=True)).after("Q2.1"),
        if_written(backward, otherwise=free_selection.selection(adding=False)).after("Q2.1"),
    ],
    "Q2.3": if_written(check(*calls.curves)(outlines.curves), otherwise=free_curves.curves),
    "Q3.3": [
        linear.set_up.worth(1.5),
        linear.tuning.worth(3),
        linear.testing.worth(2.5),
        if_written(each_call(examples.linear_svm, parts=3)(part3.plot), otherwise=free_svms.plot),
    ],
    "Q3.4": [
        once(rbf.set_up, earlier=linear.set_up, name="Q3.3", slips=SVM_SLIPS).worth(1.5),
        once(rbf.tuning, earlier=linear.tuning, name="Q3.3", slips=SVM_SLIPS).worth(3),
        once(rbf.testing, earlier=linear.testing, name="Q3.3", slips=SVM_SLIPS).worth(2.5),
        if_written(each_call(*calls.rbf_svm, parts=3)(part3.hard_margin), otherwise=free_svms.hard_margin),
    ],
}
