"""The ways in which a rubric asks for a submission to be run."""

import copy
import json
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path, PurePath

from grader.intake.submission import EVERY
from grader.sandbox import codec
from grader.source.outline import Section

from .code import Code, Statement


@dataclass(frozen=True)
class Limits:
    cpu: float = 5
    """Seconds of processor time."""
    memory: int = 1024
    """Megabytes, on top of the libraries that are already loaded."""
    output: int = 1024
    """Kilobytes printed."""
    disk: int = 64
    """Megabytes written."""
    files: int = 1000
    threads: int = 64

    def __post_init__(self) -> None:
        whole = astuple(self)[1:]
        if not self.cpu > 0 or not all(isinstance(amount, int) and amount > 0 for amount in whole):
            raise ValueError("limits must be above 0, and all but cpu whole numbers")

    @property
    def wall(self) -> float:
        """Seconds by the clock, for code that sleeps or waits. Time spent queueing for a core does not count."""
        return 2 * self.cpu + 2


@dataclass(frozen=True)
class Data:
    """A file that exists only in the run that it is passed to."""

    name: str
    content: str | bytes | Path

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w .-]*", self.name):
            raise ValueError(f"{self.name!r} is not a plain file name")
        if isinstance(self.content, Path) and not self.content.is_file():
            raise ValueError(f"there is no file {self.content}")

    def read(self) -> bytes:
        if isinstance(self.content, Path):
            return self.content.read_bytes()
        return self.content.encode() if isinstance(self.content, str) else self.content


@dataclass(frozen=True, eq=False)
class Run:
    """One execution of a submission. Nothing of a hidden run is shown to the student."""

    entry: str
    name: str
    hidden: bool
    limits: Limits
    data: tuple[Data, ...]
    stdin: str
    watch: tuple[str, ...] = ()
    """Library functions whose calls are recorded."""

    @property
    def command(self) -> str:
        """What a student would type to make the same run."""
        raise NotImplementedError

    @property
    def host(self) -> "Run":
        """The run whose process this one shares; for most, itself."""
        return self


class Script(Run):
    """`python ENTRY ARGS`, in a folder with the student's files and the assignment's inputs.

    `data` adds or replaces inputs that are no arguments.
    """

    args: tuple[str, ...]

    def __init__(
        self,
        entry: str,
        *args: str | Data,
        data: Sequence[Data] = (),
        hidden: bool = False,
        stdin: str = "",
        limits: Limits | None = None,
        name: str = "",
    ) -> None:
        if not all(isinstance(arg, str | Data) for arg in args):
            raise TypeError("a script's arguments must be text or Data")
        self.args = tuple(arg.name if isinstance(arg, Data) else arg for arg in args)
        name = name or "-".join(PurePath(arg).stem for arg in self.args) or entry
        data = (*data, *(arg for arg in args if isinstance(arg, Data)))
        super().__init__(entry, re.sub(r"[^\w-]", "_", name), hidden, limits or Limits(), data, stdin)

    @property
    def command(self) -> str:
        return shlex.join(["python", self.entry, *self.args])

    def can_lead(self, other: Run) -> bool:
        """Whether the other may follow it in one process."""
        alike = (other.entry, other.limits, bool(other.stdin)) == (self.entry, self.limits, bool(self.stdin))
        return isinstance(other, Script) and other.hidden and not self.hidden and alike


class Scripts(Run):
    """Each Python file that no other imports, run by itself: for work whose files the handout does not name."""

    def __init__(
        self,
        *,
        data: Sequence[Data] = (),
        hidden: bool = False,
        limits: Limits | None = None,
        watch: Sequence[str] = (),
        name: str = "scripts",
    ) -> None:
        super().__init__(f"{EVERY}*.py", name, hidden, limits or Limits(), tuple(data), "", tuple(watch))

    @property
    def command(self) -> str:
        return "python SCRIPT"


class Report(Run):
    """The text of a PDF, which is read under the same confinement as code."""

    def __init__(self, entry: str, pages: int = 200) -> None:
        self.pages = pages
        super().__init__(entry, "report", False, Limits(cpu=8, memory=512), (), "")

    @property
    def command(self) -> str:
        return f"open {self.entry}"


class Host(Run):
    """A run that defines functions, which `Calls` then call in the same process."""

    call_seconds: float


class Module(Host):
    """A Python file, imported; or a MATLAB file, loaded by Octave.

    `main` is the rubric's name for the function that is named after the file, or in MATLAB comes first.
    """

    def __init__(
        self,
        entry: str,
        *,
        main: str = "",
        watch: Sequence[str] = (),
        limits: Limits | None = None,
        call_seconds: float = 3,
        name: str = "module",
    ) -> None:
        if entry.endswith((".md", ".txt")):
            raise ValueError(f"{entry} is no code. For a written answer, use manual(label, {entry!r})")
        self.main, self.call_seconds = main, call_seconds
        super().__init__(entry, name, False, limits or Limits(), (), "", tuple(watch))

    @property
    def command(self) -> str:
        return f"import {PurePath(self.entry.partition('|')[0]).stem}"


class Notebook(Host):
    """The saved notebook's cells, run from the top.

    `sections` maps ids to their headings. `provided` is the instructor's code, whose functions take the place of the
    student's copies. Calls that the notebook makes of the functions in `track` are recorded with their results, and
    those of the library functions in `watch` with their whole-number arguments. `limits.cpu` holds for each section.
    """

    def __init__(
        self,
        entry: str,
        sections: Mapping[str, Section | str],
        *,
        breaks: str = "",
        provided: str = "",
        track: Sequence[str] = (),
        watch: Sequence[str] = (),
        limits: Limits | None = None,
        call_seconds: float = 3,
    ) -> None:
        self.sections = {id: Section(each) if isinstance(each, str) else each for id, each in sections.items()}
        self.breaks = re.compile(breaks or "(?!)", re.I)
        compile(provided, "<provided>", "exec")
        self.provided, self.track, self.call_seconds = provided, tuple(track), call_seconds
        super().__init__(entry, "notebook", False, limits or Limits(cpu=10, memory=2048), (), "", tuple(watch))

    def on(self, *data: Data) -> "Notebook":
        """A hidden run of the same notebook with some inputs replaced. It records only small values."""
        other = copy.copy(self)
        vars(other).update(hidden=True, data=data, name="altered")
        return other

    @property
    def command(self) -> str:
        return "Restart and run all"


class Calls(Run):
    """Calls of one of the student's functions, after its notebook or module has run.

    Each case is a tuple of arguments, a `Code`, or else the only argument. A `Data` among them is written just before
    the call, and passed by its name. Each statement of a `Code` counts as a call.
    """

    def __init__(
        self,
        host: Host,
        function: str,
        cases: Iterable[object],
        hidden: bool = False,
        name: str = "",
        seconds: float | None = None,
    ) -> None:
        cases = [cases] if isinstance(cases, Code) else cases
        steps = [step for case in cases for step in _steps(case)]
        given, self.statements = [values for values, _ in steps], [statement for _, statement in steps]
        is_one_case = isinstance(cases, str | tuple | Mapping) and not all(isinstance(case, tuple) for case in cases)
        if not isinstance(host, Host) or not given or is_one_case:
            raise TypeError("Calls takes a Module or a Notebook, a function's name, and a list of cases")
        if not isinstance(function, str) or not function.isidentifier():
            raise ValueError(f"{function!r} is not the name of a function")
        if any(self.statements) and any(each.endswith(".m") for each in host.entry.split("|")):
            raise ValueError("Code is Python, and cannot call a MATLAB file")
        self._host, self.function, self.seconds = host, function, seconds or host.call_seconds
        self.files = [[each for each in case if isinstance(each, Data)] for case in given]
        self.arguments = [tuple(each.name if isinstance(each, Data) else each for each in case) for case in given]
        self.cases = [codec.encode(case) for case in self.arguments]
        if '{"other":' in json.dumps(self.cases):
            raise TypeError("arguments must be numbers, text, lists, tuples, sets, dicts, arrays, series or frames")
        super().__init__(host.entry, name or function + "-hidden" * hidden, hidden, host.limits, (), "")

    @property
    def command(self) -> str:
        return f"{self.function}({'…' * any(self.arguments)})"

    @property
    def host(self) -> Host:
        return self._host


def _steps(case: object) -> list[tuple[tuple[object, ...], Statement | None]]:
    if isinstance(case, Code):
        return [(case.values, statement) for statement in case.statements]
    return [(case if isinstance(case, tuple) else (case,), None)]
