"""Observe a file of functions, in Python or MATLAB, and the calls of them."""

import ast
from collections.abc import Sequence
from pathlib import PurePosixPath

import msgspec

from grader.execution.jobs import Execute, Job
from grader.execution.supervision import MachineFault
from grader.intake import FileAmbiguous, Submission
from grader.intake.submission import EVERY
from grader.observation import Begin, Observation, Returned, Step
from grader.sandbox.runners.functions import LOADING
from grader.source.files import Source, sources

from .calls import call
from .run import Calls, Module, Run


def files_to_import(submission: Submission, run: Module, calls: Sequence[Calls]) -> list[str]:
    """The files that define the called functions. A script that defines none is not run by importing it."""
    wanted = {batch.function.lower() for batch in calls}
    try:
        entry = submission.locate(run.entry)
    except FileAmbiguous:
        if not run.entry.endswith(".py") or "|" in run.entry:
            raise
        entry = ""
    if entry:
        own = sources(submission, run.entry)
        if own[0].tree is None or run.main or wanted <= _defined(own[0]):
            return [entry]
        wanted -= _defined(own[0])
    owners: dict[str, list[str]] = {}
    for source in sources(submission, f"{EVERY}*.py"):
        for name in wanted & _defined(source, imported=False):
            owners.setdefault(name, []).append(source.path)
    for name, paths in owners.items():
        if len({submission.files[path] for path in paths}) > 1:
            raise FileAmbiguous(f"`{paths[0]}` and `{paths[1]}` both define `{name}`. A person must choose.")
    first = [entry] if entry and len(wanted) < len({batch.function.lower() for batch in calls}) else []
    return list(dict.fromkeys([*first, *sorted(paths[0] for paths in owners.values())]))


def _defined(source: Source, imported: bool = True) -> set[str]:
    names = set()
    pending: list[ast.AST] = list(source.tree.body) if source.tree else []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign) and (imported or isinstance(node.value, ast.Lambda)):
            names |= {target.id for target in node.targets if isinstance(target, ast.Name)}
        elif isinstance(node, ast.alias) and imported:
            names.add(node.asname or node.name)
        elif isinstance(node, ast.stmt):
            pending += ast.iter_child_nodes(node)
    return {name.lower() for name in names}


def nothing_defined(run: Module, calls: Sequence[Calls]) -> dict[Run, Observation]:
    missing = Returned(ending="missing")
    return {run: Observation(), **{batch: Observation(returned=(missing,) * len(batch.cases)) for batch in calls}}


def observe_module(run: Module, calls: Sequence[Calls], job: Job, execute: Execute) -> dict[Run, Observation]:
    replace = msgspec.structs.replace
    public, observed = call(job, calls, execute)
    if job.request["kind"] == "octave" and not public.only(Begin):
        raise MachineFault(f"Octave did not start: {public.stderr[-1000:]}")
    loading = next((each for each in public.only(Returned) if each.batch == LOADING), None) or Step(
        ending=public.ending
    )
    left = loading.ending == "exit" and loading.crash  # It called `exit()`: that has a line, and no status of its own.
    seen = replace(
        public.observation(),
        entry=PurePosixPath(str(job.request["entry"])).name,
        stdout="".join(each.output for each in public.only(Returned)),
        ending="exit" if loading.ending in ("done", "missing") else "crash" if left else loading.ending,
        status=int(loading.ending != "done"),
        crash=loading.crash,
        stopped_at=loading.crash.stack if loading.crash else (),
    )
    if loading.ending != "done":  # What stopped the file is why a function is not there.
        stopped = Returned(ending=loading.ending, crash=loading.crash)
        for batch, each in observed.items():
            returned = tuple(stopped if one.ending == "missing" else one for one in each.returned)
            observed[batch] = replace(each, returned=returned)
    return {run: seen, **observed}
