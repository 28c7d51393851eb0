"""A run that loads a file of functions, in any of the languages, so that they can be called."""

from collections.abc import Sequence
from pathlib import PurePath, PurePosixPath

from msgspec.structs import replace

from grader.execution.languages import language_of, languages_of
from grader.execution.limits import CALL_SECONDS, EACH_CALL, Limits
from grader.execution.raw_output import RawOutput, timing_of
from grader.execution.runtime import Runtime
from grader.intake import FileAmbiguous, Submission
from grader.intake.submission import EVERY
from grader.observation import Ending, Observation, Returned, Step
from grader.sandbox.runners.functions import LOADING
from grader.source.definitions import defined_names
from grader.source.files import root_of, sources
from grader.source.packages import laid_out, package_of

from .calls import CALLS_IN_ALL, Calls, calls_of, make_calls
from .context import RunContext
from .readings import Readings
from .run import Host, Run


class Module(Host):
    """A file of functions, loaded as its language would load it: a Python file is imported.

    An entry such as `nets/dense/net.py` is imported as a module of its package.

    `main` is the rubric's name for the function that is named after the file, or that the language takes for the
    file's own.
    """

    main: str

    def __init__(
        self,
        entry: str,
        *,
        main: str = "",
        watch: Sequence[str] = (),
        limits: Limits | None = None,
        call_seconds: float = CALL_SECONDS,
        name: str = "",
        exact_paths: bool = False,
    ) -> None:
        if entry.endswith((".md", ".txt")):
            raise ValueError(f"{entry} is no code. For a written answer, use manual(label, {entry!r})")
        if package_of(entry):
            if not all(part.isidentifier() for part in entry.removesuffix(".py").split("/")):
                raise ValueError(f"{entry} cannot be imported. Write a module of a package as in 'nets/layers.py'")
            name = name or entry.removesuffix(".py").replace("/", "-")
        self.main = main
        self.call_seconds = call_seconds
        super().__init__(
            entry=entry,
            name=name or "module",
            hidden=False,
            limits=limits or Limits(),
            data=(),
            stdin="",
            watch=tuple(watch),
            exact_paths=exact_paths,
        )

    @property
    def command(self) -> str:
        if package_of(self.entry):
            return f"import {self.entry.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}"
        return f"import {PurePath(self.entry.partition('|')[0]).stem}"

    def check_takes_code(self) -> None:
        for language in languages_of([self.entry]):
            if not language.takes_code:
                raise ValueError(f"Code is Python, and cannot call a {language.name} file")

    def check_has_variables(self) -> None:
        for language in languages_of([self.entry]):
            if not language.takes_code:
                raise ValueError(f"the variables of a {language.name} file cannot be read")

    def runtime(self, submission: Submission) -> Runtime:
        found = sources(submission, f"{EVERY}*.py" if self._may_be_in_any_file else self.entry)
        return language_of(found[0].file).runtime(found)

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        calls = calls_of(context)
        readings = Readings(context)
        paths = self._files_to_load(context.submission, calls, needs_entry=bool(readings.asked))
        if not paths:
            missing = Returned(ending="missing")
            observed: dict[Run, Observation] = {
                batch: Observation(returned=(missing,) * len(batch.cases)) for batch in calls
            }
            return {self: Observation(), **observed}
        if package_of(self.entry):
            names = [self.entry]
            own = {
                name: context.submission.files[path] for name, path in laid_out(context.submission, self.entry).items()
            }
        else:
            root = root_of(paths)
            names = [path.removeprefix(root) for path in paths]
            own = context.submission.beside(root)
        language = language_of(names[0])
        request = {
            **context.settings,
            "entry": names[0],
            "files": names,
            "in_package": bool(package_of(self.entry)),
            "main": self.main,
            "functions": [batch.function for batch in calls],
            "variables": [{"name": name, "after_cell": 0} for name, _ in readings.asked],
        }
        job, files = language.job(self, calls, request=request, files=context.with_inputs(own), watch=context.watch)
        public, observed = make_calls(job, calls, context.on(files))
        language.check_started(public)
        loading = next((each for each in public.only(Returned) if each.batch == LOADING), Step(ending=public.ending))
        if loading.ending != "done":
            observed = {batch: _blaming(loading, seen) for batch, seen in observed.items()}
        return {self: _observation(public, loading, names[0]), **observed, **readings.observed(public)}

    @property
    def _may_be_in_any_file(self) -> bool:
        """Whether a function that the entry lacks is looked for in the student's other files."""
        return self.entry.endswith(".py") and "|" not in self.entry and not package_of(self.entry)

    def _files_to_load(self, submission: Submission, calls: Sequence[Calls], needs_entry: bool) -> list[str]:
        """Return the files that define the called functions. A script that defines none is not run by importing it."""
        wanted = {batch.function.lower() for batch in calls}
        try:
            entry = submission.locate(self.entry)
        except FileAmbiguous:
            if needs_entry or not self._may_be_in_any_file:
                raise
            return _files_that_define(wanted, submission)
        own = sources(submission, self.entry)[0]
        if own.tree is None or self.main or package_of(self.entry):
            return [entry]
        lacking = wanted - defined_names(own.tree)
        if not lacking:
            return [entry]
        others = _files_that_define(lacking, submission)
        if lacking == wanted and not needs_entry:
            return others
        return list(dict.fromkeys([entry, *others]))


def _files_that_define(names: set[str], submission: Submission) -> list[str]:
    """Return the Python files that define any of these functions. Raises `FileAmbiguous` if two define the same."""
    owners: dict[str, list[str]] = {}
    for source in sources(submission, f"{EVERY}*.py"):
        if source.tree:
            for name in names & defined_names(source.tree, own_only=True):
                owners.setdefault(name, []).append(source.path)
    for name, paths in owners.items():
        if len({submission.files[path] for path in paths}) > 1:
            raise FileAmbiguous(f"`{paths[0]}` and `{paths[1]}` both define `{name}`. A person must choose.")
    return sorted({paths[0] for paths in owners.values()})


def _observation(public: RawOutput, loading: Step, file: str) -> Observation:
    """Return what the module's own run did. It ends as its loading did, whatever became of the calls."""
    ending: Ending
    if loading.ending == "done" or loading.ending == "missing" or loading.ending == "not run":
        ending = "exit"
    elif loading.ending == "exit" and loading.crash:  # It called `exit()`: that has a line, and no status of its own.
        ending = "crash"
    else:
        ending = loading.ending
    return replace(
        public.observation(),
        entry=PurePosixPath(file).name,
        stdout="".join(each.output for each in public.only(Returned)),
        ending=ending,
        status=0 if loading.ending == "done" else 1,
        crash=loading.crash,
        stopped_at=loading.stopped_at,
        timing=timing_of({"": public.step_seconds.get("import", 0), EACH_CALL: public.seconds / CALLS_IN_ALL}),
    )


def _blaming(loading: Step, seen: Observation) -> Observation:
    """Give what stopped the file as the reason why a function is not there."""
    stopped = Returned(ending=loading.ending, crash=loading.crash)
    return replace(seen, returned=tuple(stopped if each.ending == "missing" else each for each in seen.returned))
