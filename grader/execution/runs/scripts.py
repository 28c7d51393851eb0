"""A run of every Python program that was handed in."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace

from grader.execution.jobs import Job
from grader.execution.languages import PYTHON
from grader.execution.limits import Limits
from grader.execution.raw_output import timing_of
from grader.execution.runtime import Runtime
from grader.intake import FileAmbiguous, Submission
from grader.intake.submission import EVERY
from grader.observation import Observation
from grader.source.files import Source, main_scripts, root_of, sources

from .context import RunContext
from .data import Data
from .run import Run

MAX_SCRIPTS = 16


class Scripts(Run):
    """Each Python file that no other imports, run by itself: for work whose files the handout does not name.

    With `past_errors`, a script goes on after a step that fails. Spoil the data of a part that takes hours, and the
    parts after it are reached.
    """

    past_errors: bool = False

    takes_every_file: ClassVar[bool] = True

    def __init__(
        self,
        *,
        data: Sequence[Data] = (),
        hidden: bool = False,
        limits: Limits | None = None,
        watch: Sequence[str] = (),
        name: str = "scripts",
        exact_paths: bool = False,
        past_errors: bool = False,
    ) -> None:
        super().__init__(
            entry=f"{EVERY}*.py",
            name=name,
            hidden=hidden,
            limits=limits or Limits(),
            data=tuple(data),
            stdin="",
            watch=tuple(watch),
            exact_paths=exact_paths,
        )
        self.past_errors = past_errors

    @property
    def command(self) -> str:
        return "python SCRIPT"

    def runtime(self, submission: Submission) -> Runtime:
        return PYTHON.runtime(sources(submission, self.entry))

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        programs = main_scripts(context.submission, self.entry)
        if len(programs) > MAX_SCRIPTS:
            raise FileAmbiguous(f"There are more than {MAX_SCRIPTS} scripts, so a person will choose which to run.")
        return {self: _joined([self._observe_one(context, program) for program in programs])}

    def _observe_one(self, context: RunContext, program: Source) -> Observation:
        files = context.files(program.path.removesuffix(program.file), root_of([program.file]))
        job = Job(
            {**context.settings, "kind": "script", "entry": program.file, "args": (), "past_errors": self.past_errors},
            self.limits,
        )
        return replace(context.on(files)(job)[0].observation(), entry=program.file)


def _ending(seen: Observation) -> Observation:
    """Keep of one script's observation only how it ended."""
    return Observation(
        entry=seen.entry, ending=seen.ending, status=seen.status, crash=seen.crash, stopped_at=seen.stopped_at
    )


def _joined(observations: Sequence[Observation]) -> Observation:
    """Put the scripts' outputs one after another, with the ending of the first that stopped early."""
    return replace(
        next((each for each in observations if not each.finished), Observation()),
        stdout="".join(each.stdout.removesuffix("\n") + "\n" for each in observations if each.stdout),
        figures=tuple(
            # Each script counts its figures from the start, and they must stay apart.
            replace(figure, number=figure.number % 2**20 * MAX_SCRIPTS + position)
            for position, each in enumerate(observations)
            for figure in each.figures
        ),
        calls=tuple(call for each in observations for call in each.calls),
        variables=tuple(variable for each in observations for variable in each.variables),
        loops=tuple(loop for each in observations for loop in each.loops),
        drifts=tuple(drift for each in observations for drift in each.drifts),
        redirects=tuple(redirect for each in observations for redirect in each.redirects),
        refusals=tuple(refusal for each in observations for refusal in each.refusals),
        used_random=any(each.used_random for each in observations),
        written={name: head for each in observations for name, head in each.written.items()},
        prints=(),
        entry="",
        exited_at=(),
        scripts=tuple(map(_ending, observations)) if len(observations) > 1 else (),
        timing=timing_of({"": max((each.timing.seconds.get("", 0) for each in observations), default=0)}),
    )
