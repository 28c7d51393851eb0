"""Tell which parts of the homework a line of a student's code serves, since each ban holds only for some."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from grader import Place, Source

from .work import data_named, question_of

ANY_PART = frozenset({1, 2, 3})
# Q1.5 only plots, so a library's fit there is a trend line, and serves no part.
THE_PLOT = (1, 5)
NO_PART = frozenset({0})
# Data files that are named no more lines of code apart are read together, and do not mark where a part begins.
READ_TOGETHER = 10


def parts_served(files: Sequence[Source], place: Place) -> frozenset[int]:
    """Return the parts for which the line at this place may run."""
    # A recorded call may name its file from another folder than the sources do.
    name = PurePosixPath(place.file).name
    for source in sorted(files, key=lambda source: source.file != place.file):
        for line in _lines_of_code(source):
            own = source.place(line)
            if own.line == place.line and PurePosixPath(own.file).name == name:
                return _parts_of_line(files, source, line, followed=set()) or ANY_PART
    return ANY_PART


def _parts_of_line(files: Sequence[Source], source: Source, line: int, followed: set[str]) -> frozenset[int]:
    """Tell the parts by the name of the function around the line, the data that it names, or else its callers.

    `followed` holds the functions whose callers have been looked at already.
    """
    assert source.tree
    definition = _definition_around(source.tree, line)
    if definition is None:
        return _parts_by_data(source, sorted(data_named(source.tree)), line)
    if question := question_of(definition.name):
        part, _ = question
        return NO_PART if question == THE_PLOT else frozenset({part})
    if named := sorted(data_named(definition)):
        return _parts_by_data(source, named, line)
    if definition.name in followed:
        return frozenset()
    followed.add(definition.name)
    if callers := list(_mentions(files, definition.name)):
        return frozenset(part for caller, at in callers for part in _parts_of_line(files, caller, at, followed))
    return _parts_by_data(source, sorted(data_named(source.tree)), line)


def _parts_by_data(source: Source, named: list[tuple[int, int]], line: int) -> frozenset[int]:
    """Tell the parts from the lines that name a data file: the latest before this line, unless others come with it."""
    parts = frozenset(part for _, part in named)
    before = [(at, part) for at, part in named if at <= line]
    if not before:
        return parts or ANY_PART
    latest_line, latest_part = before[-1]
    lines = _lines_of_code(source)
    for at, part in before:
        if part != latest_part and sum(at <= each < latest_line for each in lines) <= READ_TOGETHER:
            return parts
    return frozenset({latest_part})


def _definition_around(tree: ast.Module, line: int) -> ast.FunctionDef | ast.ClassDef | None:
    """Return the outermost function or class that holds a line."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.lineno <= line <= (node.end_lineno or line):
            return node
    return None


def _lines_of_code(source: Source) -> set[int]:
    if source.tree is None:
        return set()
    return {node.lineno for node in ast.walk(source.tree) if isinstance(node, ast.stmt | ast.expr | ast.alias)}


def _mentions(files: Sequence[Source], name: str) -> Iterator[tuple[Source, int]]:
    """Yield each file and line that uses a name, alone or as an attribute."""
    for source in files:
        if source.tree is None:
            continue
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Name) and node.id == name:
                yield source, node.lineno
            if isinstance(node, ast.Attribute) and node.attr == name:
                yield source, node.lineno
