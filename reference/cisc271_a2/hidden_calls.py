"""The calls of the two functions on hidden tables, and how a function that judges them becomes a check."""

from collections.abc import Callable

from grader import Calls, Check, Finding, Observation, check, stopped

from . import probes
from .answers import Observe, Outputs, first_is_sound, outputs, results_of_base, second_is_sound
from .gaps import SPOILED
from .probes import file
from .public import base, code
from .validation import EMPTY_FOLD, UNEVEN_FOLDS

PAST_THIRD = 4
"""An index past the third column, where dropping that one changes what an index means."""

first = Calls(
    code,
    "a2q1",
    [file(probes.plain), file(probes.other), file(probes.gapped), file(probes.gapped_scaled)],
    hidden=True,
)
second_with_gaps = Calls(
    code,
    "a2q2",
    [(file(probes.gapped), PAST_THIRD), (file(probes.gapped_scaled), PAST_THIRD)],
    hidden=True,
    name="a2q2-gaps",
)
second_on_short = Calls(code, "a2q2", [(file(probes.short), 1)], hidden=True, name="a2q2-short")
# The second column, for code that counts from 1 and for Python that counts from 0.
second_from_1 = Calls(code, "a2q2", [(file(table), 2) for table in probes.linear_tables], hidden=True, name="a2q2-2")
second_from_0 = Calls(code, "a2q2", [(file(table), 1) for table in probes.linear_tables], hidden=True, name="a2q2-1")


def outputs_of(calls: Calls, observe: Observe) -> Outputs:
    """Return the two outputs of each call, or none at all if some call lacks them."""
    found = outputs(observe(calls), calls, 2)
    return [] if isinstance(found, Finding) else found


def on_tables(calls: Calls) -> Callable[[Callable[[Outputs, Observe], Finding]], Check]:
    """Make a check of a function that judges these calls' outputs. What the table's size may cause goes to a person."""

    def decorate(judge: Callable[[Outputs, Observe], Finding]) -> Check:
        @check(calls)
        def judge_calls(seen: Observation, observe: Observe) -> Finding:
            if seen.returned[0].ending == "missing" and results_of_base(observe(base), base):
                return Finding(None, gist=f"there is no `{calls.function}` to call, so a person will look")
            found = outputs(seen, calls, 2)
            finding = found if isinstance(found, Finding) else judge(found, observe)
            if finding.status == "fail" and _may_come_from_the_size(finding, calls, observe(base)):
                gist = (
                    f"{finding.gist}. The table is shorter than the real file, which may be why, so a person will look"
                )
                return finding.but(credit=None, gist=gist, cause="")
            return finding

        return judge_calls

    return decorate


def _may_come_from_the_size(finding: Finding, calls: Calls, on_real_file: Observation) -> bool:
    """Tell whether a fault shows only on a short table. The handout lets code assume the real file."""
    if finding.stopped and calls is first and (real_stop := stopped(on_real_file, base)):
        # If it stops at another line on the real file, it may have got through `a2q1` there.
        return real_stop.stack[:1] != finding.stack[:1]
    if not finding.stopped and finding not in (EMPTY_FOLD, UNEVEN_FOLDS, SPOILED):
        return False
    is_sound = first_is_sound if calls is first else second_is_sound
    return is_sound(on_real_file, base).status == "pass"
