"""A submission's code: the entry file and the student's own modules that it imports, with Python as syntax trees."""

import ast
import contextlib
import functools
import io
import posixpath
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.intake.submission import EVERY
from grader.observation import Place

from .cells import SavedCell, read_cells
from .packages import laid_out, package_of

MAX_SOURCE = 2**20
_LINES_A_CELL = 1_000_000
_NAME = "<submission>"
_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")

# What the parser says about a student's escape sequences is not for the instructor's terminal.
warnings.filterwarnings("ignore", module=_NAME)


@dataclass(frozen=True)
class Source:
    """One of the student's files of code."""

    path: str
    """In the submission."""
    file: str
    """As a run sees it."""
    tree: ast.Module | None
    """None if it is not valid Python, or too large to parse. A notebook is one tree of all its valid cells."""
    imports: frozenset[str]

    def place(self, line: int) -> Place:
        """Return where a line of the tree is. In a notebook, its number holds that of the cell."""
        cell, within = divmod(line, _LINES_A_CELL) if is_notebook(self.file) else (0, line)
        return Place(f"cell {cell}" if cell else self.file, within)


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def _is_python(name: str) -> bool:
    """Tell whether a file may be Python. Notepad and mail programs add `.txt`."""
    return posixpath.splitext(name.lower().strip().removesuffix(".txt"))[1] in (".py", ".pyw", "")


def root_of(paths: Iterable[str]) -> str:
    """Return the innermost folder that holds them all, with its closing slash."""
    return f"{posixpath.commonpath([posixpath.dirname(path) for path in paths])}/".lstrip("/")


def sources(submission: Submission, entry: str) -> list[Source]:
    """Return the entry's file, and after it each of the student's files that it imports, directly or not."""
    return submission.remembered(("sources", entry), lambda: _sources(submission, entry))


def _sources(submission: Submission, entry: str) -> list[Source]:
    located = submission.locate(entry)
    if package_of(entry):
        paths = laid_out(submission, entry)
        queue = [*(f"{folder}__init__.py" for folder in _folders_above(entry) if folder), entry]
    else:
        starts = submission.candidates(entry) if entry.startswith(EVERY) else [located]
        root = root_of(starts)
        paths = {name: root + name for name in submission.beside(root)}
        queue = [path.removeprefix(root) for path in reversed(starts)]
    files = {name: submission.files[path] for name, path in paths.items()}
    found: dict[str, Source] = {}
    while queue:
        file = queue.pop()
        if file not in files or file in found:
            continue
        tree: ast.Module | None = None
        imports: frozenset[str] = frozenset()
        if is_notebook(file):
            tree, imports = _parse_cells(cells_of(submission, entry))
        elif len(files[file]) <= MAX_SOURCE and _is_python(file):
            tree, imports = _parse(files[file])
        found[file] = Source(path=paths[file], file=file, tree=tree, imports=imports)
        queue += _imported_files(found[file])
    return list(found.values())


def _imported_files(source: Source) -> list[str]:
    """Return the names that the student's files would have, if a source imports them."""
    folders = _folders_above(source.file)  # A relative import starts from any of them.
    paths = [folder + name.replace(".", "/") for name in sorted(source.imports) for folder in folders]
    return [path + ending for path in paths for ending in (".py", "/__init__.py")]


def _folders_above(file: str) -> list[str]:
    """Return the folders in which a file lies, from "" inwards, each with its closing slash."""
    return ["", *(file[: slash.end()] for slash in re.finditer("/", file))]


def main_scripts(submission: Submission, entry: str) -> list[Source]:
    """Return the files that no other imports, or that have a main guard."""
    found = sources(submission, entry)
    imported = {file for source in found for file in _imported_files(source) if file != source.file}
    mains = [each for each in found if each.file not in imported or b"__main__" in submission.files[each.path]]
    return sorted(mains, key=lambda source: source.file)


def cells_of(submission: Submission, entry: str) -> tuple[SavedCell, ...]:
    """Return the cells of the notebook that is handed in as `entry`."""
    path = submission.locate(entry)
    return submission.remembered(("cells", path), lambda: tuple(read_cells(path, submission.files[path])))


def lines_of(submission: Submission, entry: str, file: str) -> list[str]:
    """Return the lines of the file, or of the notebook's cell, that a `Place` names."""
    if is_notebook(entry) and file.startswith("cell "):
        return next(
            (cell.source.split("\n") for cell in cells_of(submission, entry) if file == f"cell {cell.number}"), []
        )
    fitting = [path for path in submission.files if f"/{path}".endswith(f"/{file}")]
    with contextlib.suppress(FileMissing, FileAmbiguous):
        fitting = [each.path for each in sources(submission, entry) if each.file == file] or fitting
    data = submission.files[fitting[0]][:MAX_SOURCE] if fitting else b""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read().split("\n") if data else []


@functools.lru_cache(maxsize=32)
def _parse(code: bytes) -> tuple[ast.Module | None, frozenset[str]]:
    """Return a file's tree, and the modules that it imports."""
    tree = _tree(code)
    return tree, frozenset(_imports(tree) if tree else ())


@functools.lru_cache(maxsize=16)
def _parse_cells(cells: tuple[SavedCell, ...]) -> tuple[ast.Module, frozenset[str]]:
    """Return one tree of all of a notebook's valid cells, and the modules that they import."""
    whole = ast.Module([], [])
    for cell in cells:
        if not cell.is_code:
            continue
        tree = _tree(cell.source) or _tree(without_magics(cell.source))
        if tree:
            whole.body += ast.increment_lineno(tree, cell.number * _LINES_A_CELL).body
    # `%pylab` imports by itself.
    pylab = ["matplotlib"] if any("%pylab" in cell.source for cell in cells) else []
    return whole, frozenset([*_imports(whole), *pylab])


def without_magics(source: str) -> str:
    """Return a cell as plain Python, with each line where it was."""

    def as_python(magic: re.Match[str]) -> str:
        indent = magic[1]
        is_before_a_statement = "%time" in magic[0] and "%%" not in magic[0]
        return indent if is_before_a_statement else f"{indent}pass"

    return re.sub(r"(?m)^([ \t]*)(?:%time(?:it)? +(?=\w)|[%!?].*)", as_python, textwrap.dedent(source))


def parse(code: str | bytes) -> ast.Module:
    """Parse a student's Python, without printing the parser's warnings."""
    return ast.parse(code, _NAME)


def _tree(code: str | bytes) -> ast.Module | None:
    """Return the syntax tree, or None if the code is not valid."""
    try:
        return parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _imports(tree: ast.Module) -> Iterator[str]:
    """Yield each module or name that is imported anywhere in the tree, and the packages that it lies in."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        # An import is a statement, so the expressions, which are most of the tree, need no visit.
        pending += (child for field in _BLOCKS for child in getattr(node, field, ()))
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            for alias in node.names:
                parts = (f"{module}.{alias.name}" if module else alias.name).split(".")[:8]
                yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))
