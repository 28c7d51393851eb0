"""Check only that a program comes to its end."""

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import stopped, troubles
from grader.execution import Run
from grader.finding import Finding


def ends_cleanly(*runs: Run) -> Check:
    """Check that each run ends within its limits, without an error and with status 0, whatever it prints."""
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run) -> Finding:
    seen = evidence.seen(run)
    if run.called_function:
        return stopped(seen, run) or Finding(1)
    return next(troubles(seen, run), Finding(1))
