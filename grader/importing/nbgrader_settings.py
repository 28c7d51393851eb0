"""Read the settings of an nbgrader course that decide what students are handed."""

import ast
import contextlib
from dataclasses import dataclass
from pathlib import Path

from grader.refusal import Refusal

# In nbgrader's own spelling.
_DEFAULTS: dict[str, object] = {
    "ClearSolutions.begin_solution_delimeter": "BEGIN SOLUTION",
    "ClearSolutions.end_solution_delimeter": "END SOLUTION",
    "ClearSolutions.code_stub": "# YOUR CODE HERE\nraise NotImplementedError()",
    "ClearSolutions.text_stub": "YOUR ANSWER HERE",
    "ClearHiddenTests.begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "ClearHiddenTests.end_test_delimeter": "END HIDDEN TESTS",
    "ClearMarkScheme.begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "ClearMarkScheme.end_mark_scheme_delimeter": "END MARK SCHEME",
}
_AFFECT_GRADES = ("Clear", "IncludeHeaderFooter", "Execute", "Late", "AssignLate", "CourseDirectory.ignore")
# An assignment lies in COURSE/source/NAME.
_LEVELS_TO_THE_COURSE = 3


@dataclass(frozen=True)
class Settings:
    """The lines that open and close each kind of region, and what stands in for a solution."""

    solution: tuple[str, str]
    hidden_tests: tuple[str, str]
    mark_scheme: tuple[str, str]
    code_stub: str
    text_stub: str


def read_settings(notebook: Path, notes: list[str]) -> Settings:
    """Read the `nbgrader_config.py` of a notebook's course, without running it. Note what is not carried over."""
    values = {name: str(value) for name, value in _DEFAULTS.items()}
    folders = notebook.resolve().parents[:_LEVELS_TO_THE_COURSE]
    config = next((path for folder in folders if (path := folder / "nbgrader_config.py").is_file()), None)
    for name, value in _assignments(config).items() if config else ():
        if isinstance(value, dict):
            value = value.get("python")
        if name in values and isinstance(value, str):
            values[name] = value
        elif name in values and "delimeter" in name:
            raise Refusal(f"{config}: {name} is no plain text, so what it hides cannot be told. Write it out.")
        elif name.startswith(_AFFECT_GRADES):
            notes.append(f"The setting {name} in nbgrader_config.py is not carried over.")
    begin, end, code_stub, text_stub, begin_hidden, end_hidden, begin_scheme, end_scheme = values.values()
    return Settings(
        solution=(begin, end),
        hidden_tests=(begin_hidden, end_hidden),
        mark_scheme=(begin_scheme, end_scheme),
        code_stub=code_stub,
        text_stub=text_stub,
    )


def _assignments(config: Path) -> dict[str, object]:
    """Return the value of each `c.Class.option = value`, or None where it is computed."""
    try:
        tree = ast.parse(config.read_bytes())
    except SyntaxError as error:
        raise Refusal(f"{config}:{error.lineno}: {error.msg}") from error
    found: dict[str, object] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            name = ast.unparse(node.targets[0]).partition(".")[2]
            found[name] = None
            with contextlib.suppress(ValueError):
                found[name] = ast.literal_eval(node.value)
    return found
