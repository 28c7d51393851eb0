"""Pick tests by name. The grader and the tests' process must agree on it."""

from collections.abc import Sequence
from fnmatch import fnmatchcase


def is_picked(name: str, patterns: Sequence[str]) -> bool:
    """Tell whether a pattern names the test `TestLine::test_length[3]`: whole, or by its class or function.

    A pattern may have `*`, and `.` in place of `::`.
    """
    path, bracket, parameters = name.partition("[")
    parts = path.replace("::", ".").split(".")
    forms = {".".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end)}
    forms |= {".".join(parts[start:]) + bracket + parameters for start in range(len(parts))}
    wanted = (pattern.replace("::", ".").replace("[", "[[]") for pattern in patterns)
    return any(fnmatchcase(form, pattern) for pattern in wanted for form in forms)
