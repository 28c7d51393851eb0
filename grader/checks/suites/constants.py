"""Find the constants of the handout that a test has read from the student's code, and that the student has changed."""

import ast
import contextlib
from collections.abc import Iterator

from grader.checks.check import Evidence
from grader.intake import FileAmbiguous, FileMissing, Submission
from grader.observation import Tested
from grader.sandbox.suites.constants import digest_of_constant
from grader.source.files import sources

Constants = frozenset[tuple[str, str]]
"""Names, each with the digest of its value."""


def given_constants(evidence: Evidence, entry: str) -> Constants:
    """Return the names to which the starter or a helper of the handout assigns a literal."""

    def read() -> Constants:
        helpers = {name: data for name, data in evidence.inputs.items() if name.endswith(".py")}
        handout = Submission("helpers", helpers)
        files = [(evidence.starter, entry), *((handout, name) for name in helpers)]
        return frozenset(constant for owner, file in files for constant in _literals_in(owner, file))

    return evidence.solution.remembered(("given constants", entry), read)


def changed_constants(test: Tested, reference: Tested, given: Constants) -> set[str]:
    """Name the constants for which the reference's run of a test read the given value, and this run another."""
    kept = dict(given.intersection(reference.constants))
    return {f"value of `{name}`" for name, digest in test.constants if kept.get(name, digest) != digest}


def _literals_in(owner: Submission, entry: str) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(FileMissing, FileAmbiguous):
        for source in sources(owner, entry):
            for statement in source.tree.body if source.tree else ():
                yield from _assigned_literal(statement)


def _assigned_literal(statement: ast.stmt) -> list[tuple[str, str]]:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return []
    try:
        value = ast.literal_eval(statement.value)
    except (ValueError, TypeError):
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    names = [target.id for target in targets if isinstance(target, ast.Name)]
    digest = digest_of_constant(value)
    return [(name, digest) for name in names if digest and not _starts_empty(name, value)]


def _starts_empty(name: str, value: object) -> bool:
    """Tell a blank, a switch or a tally from a constant. `count = 0` is a tally, but `MIN_BALANCE = 0` is not."""
    is_named_number = name.isupper() and type(value) in (int, float)
    return not value and not is_named_number
