"""Read a folder with a solution and its pytest or unittest files. Each file becomes a question."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.intake import is_litter
from grader.kit.work import paths_in
from grader.refusal import Refusal

from .draft import Draft, DraftQuestion, call, identifier, literal, sharing
from .stubs import stub_of

_SOLUTION_FOLDERS = ("solution", "solutions", "reference", "src")
_STARTER_FOLDERS = ("starter", "starter_code", "skeleton", "template", "handout")
_TEST_FOLDERS = ("tests", "test")
_TASKS = ("README.md", "TASK.md")
_OF_OTHER_TOOLS = re.compile(
    r"run_tests\.py|run_autograder|setup\.(sh|py|cfg)|make_autograder\.sh|Makefile|Dockerfile|pyproject\.toml"
    r"|(tox|pytest)\.ini|.*\.(zip|ipynb)|results\.json"
)
_SECRET = re.compile(r"hidden|private|secret", re.I)
_DEFAULT_VISIBILITY = re.compile(r"""(?<!\w)visibility\s*=\s*["'](\w+)""")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class _Test:
    """A test as its file declares it."""

    name: str
    lines: range
    weight: float | None
    is_hidden: bool


def read(folder: Path) -> Draft:
    """Sort a folder's files into the solution, the starter, the tests and the inputs."""
    draft = Draft(title=folder.resolve().name)
    paths = {path.relative_to(folder).as_posix(): path for path in paths_in(folder)}
    files = {name: path.read_bytes() for name, path in paths.items() if not any(map(is_litter, name.split("/")))}
    draft.solution = _take_folder(files, _SOLUTION_FOLDERS)
    draft.starter = _take_folder(files, _STARTER_FOLDERS)
    for name in [name for name in draft.solution if _is_for_tests(name)]:
        files.setdefault(name, draft.solution.pop(name))
    visibility = _DEFAULT_VISIBILITY.search(files.get("run_tests.py", b"").decode(errors="replace"))
    support = _sort_files(draft, files)
    tests = [name for name in support if _is_test_file(name)]
    if not tests:
        raise Refusal(f"{folder} has no file named test_*.py or *_test.py, and no notebook of nbgrader's or otter's.")
    if not any(name.endswith(".py") for name in draft.solution):
        raise Refusal(f"{folder} has no solution. Put it beside the tests, or in a folder named solution.")
    if not draft.starter.keys() - {"TASK.md"}:
        draft.starter |= {
            name: stub_of(_parsed(name, data)) for name, data in draft.solution.items() if _is_module(name)
        }
        draft.notes.append("There is no starter folder, so the starter has the solution's signatures and docstrings.")
    draft.beside_rubric |= {f"suite/{name}": data for name, data in support.items()}
    is_hidden = visibility is not None and visibility[1] != "visible"
    for name in tests:
        _add_question(draft, name, support, hidden_by_default=is_hidden)
    return draft


def _take_folder(files: dict[str, bytes], names: Sequence[str]) -> dict[str, bytes]:
    """Take out of the files those of the first of these folders that there is."""
    for folder in names:
        if inside := [name for name in files if name.lower().startswith(f"{folder}/")]:
            return {name.partition("/")[2]: files.pop(name) for name in inside}
    return {}


def _sort_files(draft: Draft, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Put each file into its part of the draft. Return those that belong to the tests."""
    has_solution = bool(draft.solution)
    support = {}
    for name, data in files.items():
        if _is_for_tests(name):
            support[name] = data
        elif name == "requirements.txt":
            draft.require(data.decode("utf-8-sig", "replace").splitlines())
        elif name in _TASKS and "run_autograder" not in files:
            draft.starter.setdefault("TASK.md", data)
        elif name in _TASKS or _OF_OTHER_TOOLS.fullmatch(name):
            draft.notes.append(f"{name} is not carried over.")
        elif name.endswith(".py") and not has_solution:
            draft.solution[name] = data
        elif name.endswith(".py") and name in draft.solution:
            draft.starter.setdefault(name, data)
        elif name.endswith(".py") or not _is_named_in(name, draft.solution, files):
            support[name] = data  # It may hold answers, so it is not handed out unless a public test needs it.
        else:
            draft.inputs[name] = data
    return support


def _is_named_in(name: str, solution: Mapping[str, bytes], files: Mapping[str, bytes]) -> bool:
    """Tell whether code other than the tests names a file."""
    code = (data for each, data in {**files, **solution}.items() if each.endswith(".py") and not _is_for_tests(each))
    return any(PurePosixPath(name).name.encode() in data for data in code)


def _is_test_file(name: str) -> bool:
    return bool(re.fullmatch(r"(tests?(_.*)?|.*_tests?)\.py", PurePosixPath(name).name))


def _is_for_tests(name: str) -> bool:
    path = PurePosixPath(name)
    return _is_test_file(name) or path.name == "conftest.py" or (path.parts[0] in _TEST_FOLDERS and len(path.parts) > 1)


def _is_module(name: str) -> bool:
    return name.endswith(".py")


def _parsed(name: str, data: bytes) -> ast.Module:
    try:
        return ast.parse(data, name)
    except SyntaxError as error:
        raise Refusal(f"{name}:{error.lineno}: {error.msg}. Nothing was written.") from error


def _add_question(draft: Draft, name: str, support: Mapping[str, bytes], hidden_by_default: bool) -> None:
    """Add the question of one file. A test is worth its weight, or 1 if no test of the file has any."""
    data, file = support[name], f"suite/{name}"
    tree = _parsed(name, data)
    tests = list(_tests_in(tree, "", hidden_by_default or bool(_SECRET.search(name))))
    is_weighted = any(test.weight is not None for test in tests) or b"gradescope_utils" in data
    points = {test.name: (test.weight or 0) if is_weighted else 1 for test in tests}
    if b"@leaderboard" in data:
        draft.notes.append(f"{name}: its leaderboard is not carried over.")
    if not sum(points.values()):
        draft.notes.append(f"{name}: it has no test that is worth a point, so it is no question.")
        return
    run = _run_for(draft, [tree, *(_parsed(each, support[each]) for each in support if each.endswith("conftest.py"))])
    hidden = [test for test in tests if test.is_hidden]
    public = [call("passes", run, literal(file))]
    private: list[str] = []
    hidden_points = sum(points[test.name] for test in hidden)
    if hidden_points == sum(points.values()):
        public, private = [], public
    elif hidden:
        whole = file.removesuffix(".py") + "_hidden.py"
        draft.beside_rubric |= {file: _without(data, hidden), whole: data}
        parts = [
            (public[0], sum(points.values()) - hidden_points),
            (call("passes", run, literal(whole), only=[test.name for test in hidden]), hidden_points),
        ]
        private = sharing([(check, share) for check, share in parts if share])
    stem = re.sub(r"^tests?_|_tests?$", "", PurePosixPath(name).stem)
    title = (ast.get_docstring(tree) or stem.replace("_", " ").capitalize()).splitlines()[0].rstrip(".")
    question = DraftQuestion(draft.free_id(stem), sum(points.values()), title, public=public, private=private)
    draft.questions.append(question)


def _tests_in(parent: ast.Module | ast.ClassDef, prefix: str, is_hidden: bool) -> Iterator[_Test]:
    for node in parent.body:
        if isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
            yield from _tests_in(node, f"{prefix}{node.name}.", is_hidden)
        elif isinstance(node, _FUNCTIONS) and node.name.startswith("test"):
            marks = _marks(node.decorator_list)
            weight = marks.get("weight", marks.get("partial_credit"))
            first = min(each.lineno for each in (node, *node.decorator_list))
            yield _Test(
                name=prefix + node.name,
                lines=range(first, (node.end_lineno or first) + 1),
                weight=weight if isinstance(weight, int | float) else None,
                is_hidden=marks["visibility"] != "visible" if "visibility" in marks else is_hidden,
            )


def _marks(decorators: Sequence[ast.expr]) -> dict[str, object]:
    """Return the first argument of each decorator, by the last part of its name. Refuse a computed weight."""
    marks: dict[str, object] = {}
    for each in decorators:
        if isinstance(each, ast.Call) and each.args:
            name = ast.unparse(each.func).rpartition(".")[2]
            if isinstance(each.args[0], ast.Constant):
                marks[name] = each.args[0].value
            elif name in ("weight", "partial_credit", "visibility"):
                raise Refusal(f"`@{ast.unparse(each)}` is computed. Write its value out, and import again.")
    return marks


def _without(data: bytes, tests: Sequence[_Test]) -> bytes:
    """Return a file without some tests. A `pass` stands for each, since a class may have no others."""
    lines = data.splitlines(keepends=True)
    for test in reversed(tests):
        first = lines[test.lines[0] - 1]
        indent = first.removesuffix(first.lstrip())
        lines[test.lines[0] - 1 : test.lines[-1]] = [indent + b"pass\n"] if indent else []
    return b"".join(lines)


def _run_for(draft: Draft, trees: Sequence[ast.Module]) -> str:
    """Return the name of the run of the solution's module that these files import first."""
    modules = {name.removesuffix(".py").replace("/", "."): name for name in draft.solution if _is_module(name)}
    imported = []
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.ImportFrom):
            imported += [*(f"{node.module}.{alias.name}" for alias in node.names), node.module]
        elif isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
    module = next(
        (name for name in imported if name in modules),
        max(modules, key=lambda name: len(draft.solution[modules[name]])),
    )
    if len(modules) == 1:
        draft.runs["work"] = call("Module", literal(modules[module]))
        return "work"
    run = f"{identifier(module)}_work"
    draft.runs[run] = call("Module", literal(modules[module]), name=identifier(module))
    return run
