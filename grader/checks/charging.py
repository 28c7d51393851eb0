"""Make one mistake cost once, though it shows in several questions."""

from collections.abc import Callable

from grader.finding import Finding

from .check import Check, Evidence, wrap

SameMistake = Callable[[Evidence, Finding, Finding], bool | None]
"""Tells from the evidence, a finding and an earlier one whether the earlier mistake is all that is wrong."""


def charge_once(finding: Finding, *, earlier: str, same_mistake: bool | None) -> Finding:
    """Return what a finding costs, given that the earlier work that is named is not right.

    If the earlier mistake is all that is wrong (True), it costs nothing. If it may be (None), a person decides. If it
    is not (False), or the work was not attempted, the finding stands.
    """
    if finding.status in ("pass", "error") or finding.not_attempted:
        return finding
    if same_mistake:
        return Finding(1, f"This has the mistake that {earlier} has paid for, and is otherwise right.", followed=True)
    if same_mistake is None and finding.status != "review":
        return finding.but(credit=None, advice=f"That may come from {earlier}, so a person will decide.")
    return finding


def charged_once(check: Check, *, earlier: Check, name: str, same_mistake: SameMistake) -> Check:
    """Keep `check` from charging again for a mistake that the check `earlier` has found. `name` says where that was.

    When neither passes, `same_mistake(evidence, finding, earlier_finding)` is asked. True gives the credit back, None
    leaves it to a person, and False lets the loss stand.

        def same_cause(evidence, finding, earlier):
            return finding.cause == "summed" and earlier.cause == "summed"

        charged_once(test_error, earlier=training_error, name="Q1", same_mistake=same_cause)
    """
    if not isinstance(earlier, Check):
        raise TypeError(f"`earlier` is a check. For a whole question, write check.after({earlier!r})")

    def judge(evidence: Evidence, inner: Check) -> Finding:
        finding = inner.judge(evidence)
        if finding.status == "pass" or finding.not_attempted:
            return finding
        earlier_finding = earlier.judge(evidence)
        if earlier_finding.status == "pass":
            return finding
        return charge_once(finding, earlier=name, same_mistake=same_mistake(evidence, finding, earlier_finding))

    return wrap(judge, check)
