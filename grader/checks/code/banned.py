"""Find uses of banned functions, in the syntax tree and among the calls recorded at run time."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence

from grader.checks.check import Check, Evidence, at_least_one
from grader.execution import Run
from grader.execution.languages import language_of, without_prefix
from grader.finding import Finding
from grader.intake import FileAmbiguous, FileMissing
from grader.intake.submission import EVERY
from grader.observation import Call, Place, Stack
from grader.source.files import sources

_NOWHERE = Place("", 0)
Where = Callable[[Evidence, str, Stack], bool]


def banned(
    names: str | Sequence[str],
    *runs: Run,
    inside: Sequence[str] = (),
    why: str = "",
    ran: bool = True,
    where: Where | None = None,
) -> Check:
    """The student's code uses none of `names`: dotted paths of functions, classes or whole packages.

    With `inside`, the ban holds only in the student's functions of those names, and in what they call at run time.
    Without `ran`, only the source of `Scripts` is read, and they are not run for this check. `where` says
    whether a use counts, from the evidence, the name and its lines. MATLAB's functions are named `matlab.NAME`.
    """
    paths = tuple(names.split() if isinstance(names, str) else names)
    if not paths or not all(isinstance(path, str) and re.fullmatch(r"\w+(\.\w+)*", path) for path in paths):
        raise ValueError("the first argument lists dotted names, such as 'numpy.polyfit'")

    made = tuple(run for run in at_least_one(runs) if ran or not run.takes_every_file)

    def judge(evidence: Evidence) -> Finding:
        found = sorted(
            _found(evidence, runs, made, paths, inside, where), key=lambda use: (not use[1].line, use[1].line)
        )
        if not found:
            return Finding(1)
        first: dict[str, tuple[str, Place]] = {}
        for name, place in found:
            first.setdefault(_ban_on(name, paths) or name, (name, place))
        message = " ".join(
            f"{_who(place)} uses `{without_prefix(name)}`, which is not allowed here." for name, place in first.values()
        )
        stack = tuple(place for _, place in found[:1] if place.line)
        return Finding(0, message, why, cause=" ".join(sorted(first)), stack=stack)

    return Check(judge, made, files=tuple(run.entry for run in runs), watch=paths)


def _who(place: Place) -> str:
    return f"Line {place.line} of `{place.file}`" if place.line else "Your code"


def _ban_on(name: str, paths: Sequence[str]) -> str | None:
    return next((path for path in paths if f"{name}.".startswith(f"{path}.")), None)


def _found(
    evidence: Evidence,
    runs: Sequence[Run],
    made: Sequence[Run],
    paths: Sequence[str],
    inside: Sequence[str],
    where: Where | None,
) -> Iterator[tuple[str, Place]]:
    entries = dict.fromkeys(run.entry for run in runs)
    every = [entry for entry in entries if entry.startswith(EVERY)]  # These hold the others.
    read = [source for entry in every or entries for source in sources(evidence.submission, entry)]
    found = [(source, source.tree) for source in read if source.tree]
    scopes = {source.place(line) for source, tree in found for lines in _bodies(tree, inside) for line in lines}

    def counts(name: str, *stack: Place) -> bool:
        in_scope = _ban_on(name, paths) and stack and (not inside or not scopes.isdisjoint(stack))
        return bool(in_scope and (not where or where(evidence, name, stack)))

    for source in read:
        code = evidence.submission.files[source.path]
        for name, line in language_of(source.file).uses(source, code, paths):
            if counts(name, source.place(line)):
                yield name, source.place(line)
    for run in made:
        for call in _calls(evidence, run):
            if counts(call.name, *call.stack) and (path := _ban_on(call.name, paths)):
                # A record can be forged, so a hidden run's may lend the page no text or number of its own.
                yield (path, _NOWHERE) if run.hidden else (call.name, call.stack[0])


def _calls(evidence: Evidence, run: Run) -> Sequence[Call]:
    try:
        return evidence.seen(run).calls
    except (FileMissing, FileAmbiguous):  # The sources were read, so the work is only laid out in another way.
        return ()


def _bodies(tree: ast.Module, names: Sequence[str]) -> Iterator[range]:
    for node in ast.walk(tree) if names else ():
        if isinstance(node, ast.FunctionDef) and node.name in names:
            yield range(node.lineno, (node.end_lineno or node.lineno) + 1)
