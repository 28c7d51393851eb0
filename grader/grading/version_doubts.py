"""Tell the errors that may come from a library's version from those that are the student's own."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.execution import Observing, Run, Script
from grader.execution.languages.python.library_changes import may_be_a_change
from grader.intake import Submission
from grader.observation import Crash, Observation, Stack

_MISSING_NAME = re.compile(r"(?:attribute|argument|name|named) '([\w.]+)'")
_OWNER = re.compile(r"module '(?P<module>[\w.]+)' has no attribute|'(?:[\w.]+\.)?(?P<type>\w+)' object has no attr")
_LOOK_UP = Script("look_up.py")


class LibraryError(NamedTuple):
    """What tells one error from another on any version, where their messages may be worded differently."""

    kind: str
    line: Stack
    name: str
    """The attribute, argument or module that was not found, if that is the error."""

    @classmethod
    def of(cls, crash: Crash) -> "LibraryError":
        name = _MISSING_NAME.search(crash.message)
        return cls(crash.kind, crash.stack[:1], name[1] if name else "")


def library_errors(observations: Iterable[Observation]) -> dict[LibraryError, Crash]:
    """Return the errors that the same code might not meet on other versions."""
    crashes: list[Crash | None] = []
    for seen in observations:
        crashes += [seen.crash, *(step.crash for step in (*seen.cells, *seen.returned))]
    return {LibraryError.of(crash): crash for crash in crashes if crash and may_be_a_change(crash)}


def lacks_name_too(executor: Observing, student: str, crash: Crash) -> bool:
    """Tell whether the executor's libraries also lack the attribute that a run on other versions did not find."""
    owner, name = _OWNER.match(crash.message), LibraryError.of(crash).name
    if not owner:
        return False
    if owner["module"]:
        code = f"import {owner['module']}\n{owner['module']}.{name}"
    else:
        code = f"import {crash.library}\n{crash.library}.{owner['type']}.{name}"
    answer = executor.observe(Submission(student, {_LOOK_UP.entry: code.encode()}), _LOOK_UP)[_LOOK_UP].crash
    return answer is not None and answer.kind == "AttributeError" and LibraryError.of(answer).name == name


class DoubtingExecutor:
    """Marks each library error as one that may come from the version, so that it goes to a person.

    The `own_errors` are left as they are: other versions have them too, so they are the student's.
    """

    def __init__(self, executor: Observing, own_errors: Collection[LibraryError]) -> None:
        self._executor = executor
        self._own_errors = own_errors

    def prepare(self, submission: Submission, run: Run) -> None:
        self._executor.prepare(submission, run)

    def observe(
        self, submission: Submission, run: Run, others: Sequence[Run] = (), shown: bool = True
    ) -> dict[Run, Observation]:
        observed = self._executor.observe(submission, run, others, shown)
        return {each: self._with_doubts(seen) for each, seen in observed.items()}

    def _with_doubts(self, seen: Observation) -> Observation:
        return replace(
            seen,
            crash=self._marked(seen.crash),
            cells=tuple(replace(cell, crash=self._marked(cell.crash)) for cell in seen.cells),
            returned=tuple(replace(call, crash=self._marked(call.crash)) for call in seen.returned),
        )

    def _marked(self, crash: Crash | None) -> Crash | None:
        if crash and may_be_a_change(crash) and LibraryError.of(crash) not in self._own_errors:
            return replace(crash, version_in_doubt=True)
        return crash
