"""Tell prompts from answers. The prompt of `input()` is no part of a run's output, but a printed one is."""

import re
from collections.abc import Sequence

from grader.compare.text import compare_line
from grader.compare.tolerance import Tolerance
from grader.finding import Finding, quoted
from grader.observation import Observation

# Shorter text could stand anywhere in a warning, so it counts only as the last thing written.
_SHORTEST = 3
_PROMPT_END = re.compile(r"[:?>]")
_MOST_PROMPTS = 50


def adds_only_prompts(output: str, wanted: Sequence[str], tolerance: Tolerance) -> bool:
    """Tell whether an output is the wanted lines, with what may be printed prompts between them or before them."""
    found = 0
    for line in filter(str.strip, output.split("\n")):
        starts = [0, *(end.end() for end in _PROMPT_END.finditer(line))][:_MOST_PROMPTS]
        if found < len(wanted) and any(not compare_line(line[start:], wanted[found], tolerance) for start in starts):
            found += 1
        elif not _PROMPT_END.fullmatch(line.rstrip()[-1]):
            return False
    return found == len(wanted)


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
