"""Notice an answer that was written as the prompt of `input()`, which is no part of a run's output."""

import re

from grader.finding import Finding, quoted
from grader.observation import Observation

# Shorter text could stand anywhere in a warning, so it counts only as the last thing written.
_SHORTEST = 3


def noting_prompt(finding: Finding, missing: str, seen: Observation) -> Finding:
    """Advise on a finding about text that is `missing` from the output, if it stands in a prompt."""
    missing = missing.strip()
    after = r"(?!\w)" if len(missing) >= _SHORTEST or missing.endswith(":") else r"\s*\Z"
    if not re.search(rf"(?<![\w.]){re.escape(missing)}{after}", seen.stderr):
        return finding
    advice = "Write answers with `print`. The prompt of `input()` and `sys.stderr` do not count as output."
    return finding.but(
        message=f"{finding.message} {quoted(missing)} went into a prompt or an error message.",
        advice=advice,
        gist_advice=advice,
    )
