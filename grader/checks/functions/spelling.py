"""Write a rubric's call as Python code, so that a student can make it too."""

import re

from grader.compare.formatting import outlined
from grader.execution import Calls
from grader.observation import Returned, decoded


def spelled(run: Calls, number: int) -> str:
    """Write one of a run's calls."""
    if statement := run.statements[number]:
        return _on_one_line(statement.source)
    return f"{run.function}({', '.join(_arguments(run, number))})"


def setting(run: Calls, number: int, own: Returned) -> str:
    """Say what came before a statement of a `Code`, if anything did."""
    statement = run.statements[number]
    if not statement or own.ending == "missing":
        return ""
    given = [f"{name} = {value}" for name, value in zip(statement.names, _arguments(run, number), strict=True)]
    steps = "; ".join([*given, *map(_on_one_line, statement.before)])
    return f"That is after `{steps}`." if steps else ""


def _arguments(run: Calls, number: int) -> list[str]:
    arguments = decoded(run.cases[number])
    # A student can look an example up, but has no other way to see a generated case.
    return [outlined(each, 600 if run.generated else max(30, 120 // len(arguments))) for each in arguments]


def _on_one_line(source: str) -> str:
    return re.sub(r"\n\s*", " ", source).replace("`", r"\x60")
