"""Notice an answer that was written as the prompt of `input()`, which is no part of a run's output."""

from grader.finding import Finding, quoted
from grader.observation import Observation

# Shorter text could stand in any prompt or warning.
_SHORTEST = 2


def noting_prompt(finding: Finding, missing: str, seen: Observation) -> Finding:
    """Advise on a finding about text that is `missing` from the output, if it ends a prompt or starts one."""
    missing = missing.strip()
    lines = [line.strip() for line in seen.stderr.splitlines()]
    if len(missing) < _SHORTEST or not any(line.startswith(missing) or line.endswith(missing) for line in lines):
        return finding
    advice = "Write answers with `print`. The prompt of `input()` and `sys.stderr` do not count as output."
    return finding.but(
        message=f"{finding.message} {quoted(missing)} went into a prompt or an error message.",
        advice=advice,
        gist_advice=advice,
    )
