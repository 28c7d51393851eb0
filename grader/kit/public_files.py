"""Find the files of an assignment's folder that its public part needs, and make sure that they are only public."""

import ast
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.rubric import Assignment, RubricError
from grader.rubric.loading import load_public

_PRIVATE = ("private.py", "mistakes.py", "solution")
_MOVE = "Move it to private.py."


def public_files(assignment: Assignment) -> dict[str, bytes]:
    """Return `public.py`, the modules that it imports, and the files that they read."""
    folder = assignment.folder
    with _noting_opened() as opened:
        for question in load_public(folder).questions:
            for data in (data for check in question.checks for run in check.runs for data in run.all_data):
                data.read()
    read = {path for name in opened if (path := Path(name).resolve()).is_file() and path.suffix != ".pyc"}
    shipped = _with_imports(folder, {folder / "public.py", *(path for path in read if folder in path.parents)})
    elsewhere = [assignment.course / name for name in ("reference", "fixtures")]
    for path in sorted(read | shipped):
        if path in shipped:
            private = path.relative_to(folder).parts[0] in _PRIVATE
        else:
            private = any(map(path.is_relative_to, elsewhere)) and not path.is_relative_to(
                assignment.fixtures / "inputs"
            )
        if private:
            raise RubricError(
                f"{folder / 'public.py'}: it uses {path}, which students must not or cannot get. "
                f"Move what needs it to private.py, or put a public file in {assignment.fixtures / 'inputs'}."
            )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(shipped)}


def only_for_private(assignment: Assignment, shipped: dict[str, bytes]) -> list[str]:
    """Warn of names that ship although only the private part uses them. Refuse a hidden run or a seed among them."""
    trees = {name: ast.parse(data) for name, data in shipped.items() if name.endswith(".py")}
    used = {name for tree in trees.values() for name in _names(tree)}
    others = (
        path for path in assignment.folder.rglob("*.py") if "solution" not in path.relative_to(assignment.folder).parts
    )
    private = {name for path in others for name in _names(ast.parse(path.read_bytes()), imported=True)} - used
    found = []
    for file, tree in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg == "hidden" and getattr(node.value, "value", None) is True:
                raise RubricError(f"{assignment.folder / file}:{node.lineno}: students get this hidden run. {_MOVE}")
        for statement in tree.body:
            for name in sorted(_defined(statement) & private):
                place = f"{assignment.folder / file}:{statement.lineno}"
                if "seed" in name.lower() and not isinstance(statement, ast.FunctionDef):
                    raise RubricError(f"{place}: students get `{name}`, which only the private part uses. {_MOVE}")
                found.append(f"{place}: students get `{name}`, which only the private part uses.")
    return found


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _names(tree: ast.Module, imported: bool = False) -> Iterator[str]:
    """Yield the names that a module reads; with `imported`, those that it takes from its neighbours."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and (not imported or getattr(node.value, "id", "") == "public"):
            yield node.attr
        elif imported and isinstance(node, ast.ImportFrom) and node.level:
            yield from (alias.name for alias in node.names)
        elif not imported and isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node.id


def _with_imports(folder: Path, paths: set[Path]) -> set[Path]:
    """Add the modules that these import. One that a function imports has not been opened, so the text is read."""
    pending = [path for path in paths if path.suffix == ".py"]
    while pending:
        path = pending.pop()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
                modules = [base, *(base / alias.name for alias in node.names)]
                files = {file for each in modules for file in (each.with_suffix(".py"), each / "__init__.py")}
                new = {file for file in files - paths if file.is_file() and folder in file.parents}
                paths |= new
                pending += new
    return paths


@contextlib.contextmanager
def _noting_opened() -> Iterator[list[str]]:
    """An audit hook cannot be removed, so it is switched off."""
    opened: list[str] = []
    listening = True

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if listening and event == "open" and isinstance(arguments[0], str | os.PathLike):
            opened.append(os.fspath(arguments[0]))

    sys.addaudithook(note)
    try:
        yield opened
    finally:
        listening = False
