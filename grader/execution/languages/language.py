"""What the engine asks of a language."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence

from grader.execution.jobs import Job
from grader.execution.raw_output import RawOutput
from grader.execution.runs.calls import Calls
from grader.execution.runs.run import Host
from grader.execution.runtime import Program, Runtime
from grader.finding import Finding
from grader.observation import Crash, Stack
from grader.source.files import Source
from grader.source.names import Mention
from grader.source.skeleton import Skeleton


class Language(ABC):
    """A language in which a `Module` can be written."""

    name: str
    suffix: str
    highlighter: str
    """The name of its lexer in Pygments."""
    program: Program | None = None
    """Its interpreter, unless that is Python."""
    prefix: str = ""
    """What a rubric puts before the name of one of its functions, to ban or watch it."""
    takes_code: bool = False
    """Whether cases that are written as `Code` can use its functions."""
    draws_figures: bool = False
    """Whether its runs bring pictures of their figures. If not, a page redraws them from their data."""

    def claims(self, file: str) -> bool:
        """Tell whether a file of this name is in the language. Notepad and mail programs add `.txt`."""
        return file.lower().removesuffix(".txt").endswith(self.suffix)

    @abstractmethod
    def runtime(self, sources: Sequence[Source]) -> Runtime:
        """Return what a process needs to run these files."""

    @abstractmethod
    def job(
        self,
        host: Host,
        calls: Sequence[Calls],
        *,
        request: Mapping[str, object],
        files: Mapping[str, bytes],
        watch: Collection[str],
    ) -> tuple[Job, Mapping[str, bytes]]:
        """Return the job that loads the request's `files` and makes the calls, and the files of its folder."""

    def check_started(self, output: RawOutput) -> None:  # noqa: B027
        """Raise `MachineFault` if the interpreter never got as far as the student's file."""

    @abstractmethod
    def uses(self, source: Source, code: bytes, names: Sequence[str]) -> list[Mention]:
        """Return the places where the code uses a library function, by its dotted name.

        Those that lie under none of `names` may be left out.
        """

    @abstractmethod
    def skeleton(self, code: str) -> Skeleton:
        """Reduce code to what `grader similar` compares. Any text must be accepted."""

    @abstractmethod
    def explain(self, who: str, crash: Crash, stack: Stack) -> Finding:
        """Return the finding for an error. `who` names what it stopped, such as "Cell 3"."""
