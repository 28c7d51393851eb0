"""Find uses of banned functions, in the source and among the calls recorded at run time."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.checks.check import Check, Evidence, at_least_one
from grader.execution import Run
from grader.execution.languages import language_of, without_prefix
from grader.finding import Finding
from grader.intake import FileAmbiguous, FileMissing
from grader.intake.submission import EVERY
from grader.observation import Call, Place, Stack
from grader.sandbox.recorders.compiled import OTHER_METHOD
from grader.source.files import sources
from grader.source.names import Mention
from grader.source.reach import Program, Reach

Where = Callable[[Evidence, str, Stack], bool]

_NOWHERE = Place("", 0)
_NAME = re.compile(r"\w+(\.\w+)*\??")


@dataclass(frozen=True, eq=False, kw_only=True)
class Ban(Check):
    """The check that `banned` makes."""

    must_exist: tuple[str, ...]
    """The banned names that loading must find, so that a misspelt ban is not silently kept by everyone."""


@dataclass(frozen=True)
class _Terms:
    paths: tuple[str, ...]
    runs: tuple[Run, ...]
    made: tuple[Run, ...]
    """Those of the runs whose recorded calls are read."""
    inside: Sequence[str]
    where: Where | None

    def ban_on(self, name: str) -> str | None:
        """Return the banned path that a name is, or lies under."""
        return next((path for path in self.paths if f"{name}.".startswith(f"{path}.")), None)


@dataclass(frozen=True)
class _Use:
    name: str
    place: Place
    sure: bool = True


def banned(
    names: str | Sequence[str],
    *runs: Run,
    inside: Sequence[str] = (),
    why: str = "",
    ran: bool = True,
    where: Where | None = None,
) -> Check:
    """Check that the student's code uses none of `names`. A mention in code that never runs goes to a person.

    A name is the dotted path of a function, class or whole package, a built-in such as `sorted`, or a method such as
    `list.sort`. MATLAB's functions are named `matlab.NAME`. A name that ends in `?` need not exist here.

    With `inside`, the ban holds only in the student's functions of those names, and in what they call at run time.
    Without `ran`, only the source of `Scripts` is read, and they are not run for this check. `where` says whether a
    use counts, from the evidence, the name and its lines.
    """
    written = tuple(names.split() if isinstance(names, str) else names)
    if not written or not all(isinstance(name, str) and _NAME.fullmatch(name) for name in written):
        raise ValueError("the first argument lists dotted names, such as 'numpy.polyfit'")
    written = tuple(name.removeprefix("builtins.") for name in written)
    terms = _Terms(
        paths=tuple(name.removesuffix("?") for name in written),
        runs=at_least_one(runs),
        made=tuple(run for run in runs if ran or not run.takes_every_file),
        inside=inside.split() if isinstance(inside, str) else inside,
        where=where,
    )
    return Ban(
        lambda evidence: _finding(_Search(evidence, terms).uses(), terms, why),
        terms.made,
        files=tuple(run.entry for run in runs),
        watch=terms.paths,
        must_exist=tuple(name for name in written if not name.endswith("?")),
    )


def _finding(uses: Sequence[_Use], terms: _Terms, why: str) -> Finding:
    if not uses:
        return Finding(1)
    sure = [use for use in uses if use.sure]
    first: dict[str, _Use] = {}
    for use in sorted(sure or uses, key=lambda use: (not use.place.line, use.place.line)):
        first.setdefault(terms.ban_on(use.name) or use.name, use)
    message = " ".join(map(_sentence, first.values()))
    stack = tuple(use.place for use in first.values() if use.place.line)[:1]
    if sure:
        return Finding(0, message, advice=why, cause=" ".join(sorted(first)), stack=stack)
    advice = "It was not seen to run, so a person will look. Remove code that you do not use."
    return Finding(None, message, advice=advice, stack=stack)


def _sentence(use: _Use) -> str:
    who = f"Line {use.place.line} of `{use.place.file}`" if use.place.line else "Your code"
    return f"{who} {'uses' if use.sure else 'may use'} `{without_prefix(use.name)}`, which is not allowed here."


class _Search:
    """The search for uses in one submission."""

    def __init__(self, evidence: Evidence, terms: _Terms) -> None:
        self._evidence, self._terms = evidence, terms
        entries = list(dict.fromkeys(run.entry for run in terms.runs))
        every = [entry for entry in entries if entry.startswith(EVERY)]  # These hold the others.
        self._sources = [source for entry in every or entries for source in sources(evidence.submission, entry)]
        hosts = {run.host for run in terms.runs}
        self._batches = [run for run in evidence.runs if run.called_function and run.host in hosts]

    def uses(self) -> list[_Use]:
        found = list(self._called())
        for source in self._sources:
            code = self._evidence.submission.files[source.path]
            for mention in language_of(source.file).uses(source, code, self._terms.paths):
                place = source.place(mention.line)
                if self._counts(mention.name, (place,)) and (use := self._weigh(mention, place)):
                    found.append(use)
        return found

    @cached_property
    def _calls(self) -> list[tuple[Run, Call]]:
        """The calls that were recorded in the check's runs, and in the rubric's public calls of the same work."""
        public = (batch for batch in self._batches if not batch.hidden)
        calls: list[tuple[Run, Call]] = []
        for run in dict.fromkeys((*self._terms.made, *public)):
            try:
                calls += ((run, call) for call in self._evidence.seen(run).calls)
            except (FileMissing, FileAmbiguous):  # The sources were read, so the work is only laid out in another way.
                continue
        return calls

    def _called(self) -> Iterator[_Use]:
        for run, call in self._calls:
            path = self._terms.ban_on(call.name)
            if path and self._counts(call.name, call.stack):
                # A record can be forged, so a hidden run's may lend the page no text or number of its own.
                yield _Use(path, _NOWHERE) if run.hidden else _Use(call.name, call.stack[0])

    def _counts(self, name: str, stack: Stack) -> bool:
        terms = self._terms
        if not stack or not terms.ban_on(name):
            return False
        if terms.inside and self._lines_inside.isdisjoint(stack):
            return False
        return not terms.where or terms.where(self._evidence, name, stack)

    @cached_property
    def _lines_inside(self) -> set[Place]:
        return {
            source.place(line)
            for source in self._sources
            if source.tree
            for node in ast.walk(source.tree)
            if isinstance(node, ast.FunctionDef) and node.name in self._terms.inside
            for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)
        }

    def _weigh(self, mention: Mention, place: Place) -> _Use | None:
        """Decide whether a mention is surely a use, perhaps one, or none."""
        here = {call.name for _, call in self._calls if call.stack[:1] == (place,)}
        if mention.name in here:
            return _Use(mention.name, place)
        if mention.guessed:
            method = mention.name.rpartition(".")[2]
            if f"{OTHER_METHOD}.{method}" in here or self._program.defines_method(method):
                return None
            return _Use(mention.name, place, sure=False)
        reach = self._program.reach(mention.node) if mention.node else Reach.MAYBE
        would_be_recorded = mention.recordable and len(self._terms.made) == len(self._terms.runs)
        return _Use(mention.name, place, sure=reach is Reach.ALWAYS or (reach is Reach.MAYBE and not would_be_recorded))

    @cached_property
    def _program(self) -> Program:
        mains = set()
        for run in self._terms.runs:
            if run.host.has_cells or not run.host.defines_functions:
                found = sources(self._evidence.submission, run.entry)
                mains |= {source.path for source in (found if run.takes_every_file else found[:1])}
        trees = {source.tree: source.path in mains for source in self._sources if source.tree}
        given = [run for run in self._terms.runs if run.called_function]
        return Program(trees, entries={batch.called_function for batch in (*given, *self._batches)})
