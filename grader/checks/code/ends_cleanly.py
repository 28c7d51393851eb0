"""Check only that a program comes to its end."""

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import stopped, troubles
from grader.execution import Calls, Run
from grader.finding import Finding


def ends_cleanly(*runs: Run) -> Check:
    """Check that each run ends without an error and within its limits, whatever it prints.

    A script must exit with the reference's status, which is 0 unless the reference refuses its input.
    """
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run) -> Finding:
    seen = evidence.seen(run)
    if isinstance(run, Calls):
        return stopped(seen, run) or Finding(1)
    if run.is_example and seen.ending == "exit":
        expected = evidence.expected(run)
        if expected.ending == "exit" and expected.status != 0:
            if seen.status == expected.status:
                return Finding(1)
            message = f"`{run.command}` exits with status {seen.status}; expected {expected.status}."
            advice = f"Refuse this input with `sys.exit({expected.status})`."
            return Finding(0, message, advice=advice, gist="the exit status is wrong", cause="exit status")
    return next(troubles(seen, run), Finding(1))
