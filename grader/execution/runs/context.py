"""What each kind of run needs: its files, its libraries and its jobs."""

import dataclasses
import functools
import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from grader.execution.environments import environment
from grader.execution.jobs import Execute, FollowUpRun, Job
from grader.execution.languages.matlab import octave_job
from grader.execution.raw_output import RawOutput
from grader.intake import FileAmbiguous, Submission
from grader.intake.submission import EVERY
from grader.observation import Observation
from grader.source.files import cells_of, is_matlab, is_notebook, main_scripts, root_of, sources

from .calls import job_for
from .module import files_to_import, nothing_defined, observe_module
from .notebook import observe_notebook
from .run import Calls, Module, Notebook, Report, Run, Script, Scripts

MAX_SCRIPTS = 16


@dataclass(frozen=True)
class RunContext:
    """A run that is asked for, and the means to make it."""

    submission: Submission
    run: Run
    others: Sequence[Run]
    inputs: Mapping[str, bytes]
    watch: Collection[str]
    settings: Mapping[str, object]
    execute: Callable[[Mapping[str, bytes], tuple[str, ...], Job], Sequence[RawOutput]]

    @property
    def calls(self) -> list[Calls]:
        return [each for each in self.others if isinstance(each, Calls)]

    def alone(self, run: Run) -> "RunContext":
        """For one of the others, which are hidden."""
        return dataclasses.replace(self, run=run, others=(), settings={**self.settings, "shown": False})

    def files(self, root: str, folder: str = "") -> dict[str, bytes]:
        """The student's files below `root`, with the inputs in `folder` and in place of any copy of them."""
        given = {**self.inputs, **{data.name: data.read() for data in self.run.data}}
        alike = {name.lower(): data for name, data in given.items()}
        own = {
            name: alike.get(posixpath.basename(name).lower(), data)
            for name, data in self.submission.beside(root).items()
            if name.removeprefix(folder).partition("/")[0] not in given and not is_notebook(name)
        }
        return own | {folder + name: data for name, data in given.items()}

    def on(self, files: Mapping[str, bytes]) -> Execute:
        return functools.partial(self.execute, files, libraries_of(self.submission, self.run))


def libraries_of(submission: Submission, run: Run) -> tuple[str, ...]:
    if isinstance(run, Report):
        return ("pypdf",)
    every = isinstance(run, Module) and "|" not in run.entry and run.entry.endswith(".py")
    found = sources(submission, f"{EVERY}*.py" if every else run.entry)
    if is_matlab(found[0].file):
        return environment.OCTAVE
    imported = {name for source in found for name in source.imports}
    return environment.libraries_for(imported, notebook=isinstance(run, Notebook))


def observe(order: RunContext) -> dict[Run, Observation]:
    run = order.run
    if isinstance(run, Module):
        return _module(order, run)
    if isinstance(run, Scripts):
        return {run: _scripts(order, run)}
    path = order.submission.locate(run.entry)
    if isinstance(run, Report):
        return {run: _report(order, run, path)}
    root = root_of([path])
    request = {**order.settings, "entry": path.removeprefix(root)}
    if isinstance(run, Notebook):
        cells = cells_of(order.submission, run.entry)
        return observe_notebook(run, cells, order.calls, request, order.on(order.files(root)))
    assert isinstance(run, Script)
    return _script(order, run, root, request)


def _script(order: RunContext, run: Script, root: str, request: Mapping[str, object]) -> dict[Run, Observation]:
    """A shared process saves two thirds of the forks. A run that ends early in it is made again by itself."""
    hidden = [each for each in order.others if isinstance(each, Script) and order.settings["confined"]]
    encores = [FollowUpRun(each.args, each.stdin, order.alone(each).files(root)) for each in hidden]
    job = Job({**request, "kind": "script", "args": run.args}, run.limits, run.stdin, encores=encores)
    first, *rest = (channels.observation() for channels in order.on(order.files(root))(job))
    shared: dict[Run, Observation] = {each: seen for each, seen in zip(hidden, rest, strict=False) if seen.finished}
    observed: dict[Run, Observation] = {run: first}
    for each in order.others:
        observed |= (
            {each: msgspec.structs.replace(shared[each], shared=True)} if each in shared else observe(order.alone(each))
        )
    return observed


def _module(order: RunContext, run: Module) -> dict[Run, Observation]:
    if not (paths := files_to_import(order.submission, run, order.calls)):
        return nothing_defined(run, order.calls)
    root = root_of(paths)
    names, files = [path.removeprefix(root) for path in paths], order.files(root)
    request = {**order.settings, "entry": names[0], "main": run.main}
    if is_matlab(names[0]):
        job = octave_job(run, order.calls, request, files, order.watch)
    else:
        request |= {"kind": "module", "files": names, "seconds": run.limits.cpu}
        job = job_for(run, order.calls, request, {"import": run.limits.cpu})
    return observe_module(run, order.calls, job, order.on(files))


def _scripts(order: RunContext, run: Scripts) -> Observation:
    """Their outputs one after another, with the ending of the first that stopped early."""
    mains = main_scripts(order.submission, run.entry)
    if len(mains) > MAX_SCRIPTS:
        raise FileAmbiguous(f"There are more than {MAX_SCRIPTS} scripts, so a person will choose which to run.")
    seen = []
    for source in mains:
        files = order.files(source.path.removesuffix(source.file), root_of([source.file]))
        job = Job({**order.settings, "kind": "script", "entry": source.file, "args": ()}, run.limits)
        seen.append(order.on(files)(job)[0].observation())
    replace = msgspec.structs.replace
    return replace(
        next((each for each in seen if not each.finished), Observation()),
        stdout="".join(each.stdout.removesuffix("\n") + "\n" for each in seen if each.stdout),
        figures=tuple(
            replace(figure, number=figure.number % 2**20 * MAX_SCRIPTS + n)
            for n, each in enumerate(seen)
            for figure in each.figures
        ),
        calls=tuple(call for each in seen for call in each.calls),
        drifts=tuple(drift for each in seen for drift in each.drifts),
        written={name: head for each in seen for name, head in each.written.items()},
        prints=(),
    )


def _report(order: RunContext, run: Report, path: str) -> Observation:
    job = Job({**order.settings, "shown": False, "kind": "report", "pages": run.pages}, run.limits)
    read = order.on({"report.pdf": order.submission.files[path]})(job)[0]
    if read.ending == "exit" and (read.status == 0 or (read.status == 1 and read.stderr.strip())):
        prose = {"fault": read.stderr.strip().splitlines()[-1]} if read.status else {"text": read.stdout}
    else:
        prose = {"fault": "is damaged, or is no PDF" if read.ending == "crash" else "takes too long to read"}
    return Observation(entry=path, prose=prose)
