"""The rubrics are examples to instructors, so they use only what any instructor can."""

import ast

import pytest
from classroom import ROOT

import grader

RUBRIC_FILES = sorted(ROOT.glob("reference/*/*.py"))


def imported_from_grader(code):
    """List the dotted name of all that the code imports from the engine, at any depth."""
    names = []
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {name for name in names if name.partition(".")[0] == "grader"}


def test_an_import_of_internals_would_be_seen():
    code = "import grader.finding, numpy\ndef f():\n    from grader.checks import Evidence\nfrom . import grader"
    assert imported_from_grader(code) == {"grader.finding", "grader.checks.Evidence"}


@pytest.mark.parametrize("assignment", sorted({path.parent.name for path in RUBRIC_FILES}))
def test_a_rubric_imports_only_the_vocabulary(assignment):
    """That each of those names is in the manual is tested with its pages."""
    vocabulary = {f"grader.{name}" for name in grader.__all__}
    files = [path for path in RUBRIC_FILES if path.parent.name == assignment]
    imported = {name for path in files for name in imported_from_grader(path.read_text("utf-8"))}
    assert "grader.Rubric" in imported
    assert imported - vocabulary == set()
