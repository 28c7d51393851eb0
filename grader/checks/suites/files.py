"""Find, in an assignment's folder, the files that a file of tests needs."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.intake import is_litter

_RUBRICS_OWN = ("public.py", "private.py", "mistakes.py", "solution")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Needed:
    """A test file with all that it needs."""

    files: dict[str, bytes]
    imports: list[str]
    """The top-level names that they import."""


def needed_by(folder: Path, file: str, more: Sequence[str], work: Sequence[str]) -> Needed:
    """Gather the file, each `conftest.py` above it, the modules that they import and the files that they name.

    `more` are further files, folders or patterns. `work` are the names of the student's own files, which are left out.
    """
    start = folder / file
    if not start.is_file() or not _is_for_tests(folder, start):
        raise ValueError(f"there is no test file {file} in {folder}")
    if start.name in work:
        raise ValueError(f"{file} has the name of the student's file. Give the tests a name of their own")
    above = [each for each in start.parents if each.is_relative_to(folder)]
    pending = [start, *(each / name for each in above for name in ("conftest.py", "__init__.py") if each != folder)]
    pending += [folder / "conftest.py", *_matching(folder, more)]
    found: dict[Path, bytes] = {}
    imports: set[str] = set()
    while pending:
        path = pending.pop()
        if path in found or not path.is_file() or not _is_for_tests(folder, path) or path.name in work:
            continue
        found[path] = path.read_bytes()
        if path.suffix == ".py":
            tree = ast.parse(found[path], str(path))
            modules = list(_imported(tree))
            imports.update(module.partition(".")[0] for module in modules)
            pending += _modules(modules, near=[path.parent, *above])
            pending += _named(tree, near=start.parent, folder=folder)
    return Needed({path.relative_to(folder).as_posix(): found[path] for path in sorted(found)}, sorted(imports))


def _is_for_tests(folder: Path, path: Path) -> bool:
    if ".." in path.parts[len(folder.parts) :] or not path.is_relative_to(folder):
        return False
    parts = path.relative_to(folder).parts
    return parts[0] not in _RUBRICS_OWN and not any(map(is_litter, parts))


def _matching(folder: Path, patterns: Sequence[str]) -> Iterator[Path]:
    for pattern in patterns:
        paths = [path for path in folder.glob(pattern) if _is_for_tests(folder, path)]
        if not paths:
            raise ValueError(f"there is no file for the tests that matches {pattern} in {folder}")
        for path in paths:
            yield from path.rglob("*") if path.is_dir() else [path]


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)


def _modules(names: Sequence[str], near: Sequence[Path]) -> Iterator[Path]:
    """Yield each path at which one of these modules, or a package that holds it, could lie."""
    for name in names:
        parts = name.split(".")
        for base in (folder.joinpath(*parts[:end]) for folder in near for end in range(1, len(parts) + 1)):
            yield from (base.with_name(f"{base.name}.py"), base / "__init__.py")


def _named(tree: ast.Module, near: Path, folder: Path) -> Iterator[Path]:
    """Yield the data files that the code names in full: beside the tests, or in a folder that it names too."""
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    texts = {text for text in constants if isinstance(text, str) and _may_be_a_path(text)}
    folders = [base / text for base in {near, folder} for text in ("", *texts) if (base / text).is_dir()]
    for text in texts:
        if not text.endswith(".py"):
            yield from (each / text for each in folders)


def _may_be_a_path(text: str) -> bool:
    return 0 < len(text.encode(errors="replace")) < _LONGEST_NAME and text.isprintable() and text[0] not in "/\\"
