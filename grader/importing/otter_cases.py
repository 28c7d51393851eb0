"""Read the test cases of an otter question, share out its points, and write them as files of tests."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .notebooks import Cell, SourceNotebook
from .otter_blocks import QuestionBlock, settings_in
from .statements import Scope, Statement, cells_file, free_names, statements_of

_SETTINGS = re.compile(
    r"""(?is)(?:.\s*=\s*)?"{1,3}\s*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)^"{1,3}\s*#\s*END\s*TEST\s*CONFIG[^\n]*""",
    re.M,
)
_HIDDEN = re.compile(r"(?i)[ \t]*#[^\n]*\bhidden\b[^\n]*")

# What a test's parameter `env` gets: the notebook's variables, each fetched when it is asked for.
_ENVIRONMENT = """\
import __main__
class Environment:
    def __getitem__(self, name):
        return getattr(__main__, name)
    def __contains__(self, name):
        return hasattr(__main__, name)
    def get(self, name, default=None):
        return getattr(__main__, name, default)"""


@dataclass(frozen=True)
class Case:
    """One test cell."""

    name: str
    statements: Sequence[Statement]
    output: str
    is_hidden: bool
    points: float | None
    messages: tuple[str, ...]
    """What otter would tell the student beside the result."""

    @property
    def code(self) -> str:
        return "\n".join(statement.text for statement in self.statements)


def read_cases(question: QuestionBlock, notebook: SourceNotebook, are_doctests: bool) -> list[Case]:
    """Return a question's cases, each with its points."""
    cells = question.cells_in("tests")
    cases = [_case(f"test_{number}", cell, notebook, are_doctests) for number, cell in enumerate(cells, 1)]
    try:
        points = share_points(question.config.get("points"), [case.points for case in cases])
    except (TypeError, ValueError) as error:
        raise notebook.refusal(question.begin, f"its points do not fit its tests ({error}).") from error
    return [replace(case, points=each) for case, each in zip(cases, points, strict=True)]


def share_points(total: object, own: Sequence[float | None]) -> list[float]:
    """Return each case's points, by otter's rules, from the question's `points` and those that cases state."""
    if isinstance(total, dict):
        total = total.get("each", 1) * len(own)
    if isinstance(total, list):
        if len(total) != len(own):
            raise ValueError(f"{len(total)} numbers for {len(own)} tests")
        own, total = total, None
    stated = sum(points or 0 for points in own)
    if total is None:
        total = stated or 1
    if not isinstance(total, int | float):
        raise TypeError(f"{total!r} is no number")
    if stated > total:
        raise ValueError(f"the tests have {stated:g} of {total:g}")
    return [(total - stated) / own.count(None) if points is None else points for points in own]


def _case(name: str, cell: Cell, notebook: SourceNotebook, is_doctest: bool) -> Case:
    if cell.kind != "code":
        raise notebook.refusal(cell, "a tests block may hold only code.")
    written = _SETTINGS.match(cell.source)
    settings = settings_in(written[1], notebook, cell) if written else {}
    try:
        statements = statements_of(cell.source[written.end() :] if written else cell.source)
    except SyntaxError as error:
        raise notebook.refusal(cell, f"this test is no valid Python ({error.msg}).") from error
    if not statements:
        raise notebook.refusal(cell, "this test has no code, so any work would pass it.")
    if not is_doctest and not isinstance(statements[0].node, ast.FunctionDef):
        raise notebook.refusal(cell, "with `ok_format: false`, a test begins with a function's definition.")
    last = statements[-1].node
    if is_doctest and cell.output is None and isinstance(last, ast.Expr) and "assert" not in ast.unparse(last):
        raise notebook.refusal(cell, "this test's output is its answer, and is missing. Run the notebook, and save it.")
    return Case(
        name=name,
        statements=statements if is_doctest else statements[:1],
        output=cell.output or "",
        is_hidden=bool(settings.get("hidden", _HIDDEN.match(cell.source))),
        points=settings.get("points"),
        messages=tuple(str(settings[key]) for key in ("success_message", "failure_message") if settings.get(key)),
    )


def doctest_file(heading: str, cases: Sequence[Case], scope: Scope) -> bytes:
    """Return a file with one docstring for each case. As in otter, all output is expected of its last statement."""
    parts = [f"# {heading}"]
    for case in cases:
        code = [*scope.preamble(free_names(case.statements)), *(statement.text for statement in case.statements)]
        lines = [">>> " + text.replace("\n", "\n... ") for text in code]
        lines += [line if line.strip() else "<BLANKLINE>" for line in case.output.splitlines()]
        text = textwrap.indent("\n" + "\n".join(lines) + "\n", "    ") + "    "
        docstring = repr(text) if '"""' in text else f'r"""{text}"""'
        parts.append(f"def {case.name}():\n    {docstring}")
    return ("\n\n\n".join(parts) + "\n").encode()


def function_file(heading: str, cases: Sequence[Case], scope: Scope) -> bytes:
    """Return a file in which each case's function is called with the notebook's values of its parameters' names."""
    tests = {}
    for case in cases:
        function = case.statements[0].node
        assert isinstance(function, ast.FunctionDef)
        names = [each.arg for each in (*function.args.args, *function.args.kwonlyargs)]
        arguments = ", ".join(f"{name}={'Environment()' if name == 'env' else name}" for name in names)
        lines = [_ENVIRONMENT] if "env" in names else []
        lines += scope.preamble(set(names))
        tests[case.name] = "\n".join([*lines, case.code, f"{function.name}({arguments})"])
    return cells_file(heading, (), tests)
