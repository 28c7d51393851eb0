"""Check only that a program comes to its end."""

from grader.checks.check import Check, Evidence, at_least_one, worst_over_runs
from grader.checks.crashes import stopped, troubles
from grader.execution import Run
from grader.finding import Finding, quoted
from grader.intake import FileMissing
from grader.source.files import sources


def ends_cleanly(*runs: Run) -> Check:
    """Check that each run ends within its limits, without an error and with status 0, whatever it prints.

    A file with no code in it counts as missing: it earns no question, and breaks no rule.
    """
    return Check(
        lambda evidence: worst_over_runs(runs, lambda run: _judge(evidence, run)),
        at_least_one(runs),
        reports_hidden_failures=True,
    )


def _judge(evidence: Evidence, run: Run) -> Finding:
    _refuse_empty_work(evidence, run)
    seen = evidence.seen(run)
    if run.called_function:
        return stopped(seen, run) or Finding(1)
    return next(troubles(seen, run), Finding(1))


def _refuse_empty_work(evidence: Evidence, run: Run) -> None:
    found = sources(evidence.submission, run.entry)
    # Only valid Python has a tree.
    if not any(each.tree.body if each.tree else evidence.submission.files[each.path].strip() for each in found):
        raise FileMissing(f"{quoted(found[0].path)} has no code in it.")
