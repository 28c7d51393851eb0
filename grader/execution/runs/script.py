"""A run of one Python file as a program."""

import re
import shlex
import zlib
from collections.abc import Sequence
from pathlib import PurePath
from typing import ClassVar

from grader.execution.jobs import Job
from grader.execution.languages import PYTHON
from grader.execution.limits import Limits
from grader.execution.runtime import Runtime
from grader.execution.shortcuts.shared_process import observe_sharing
from grader.intake import Submission
from grader.observation import Observation
from grader.source.files import root_of, sources

from .context import RunContext
from .data import Data
from .run import Run

_LONGEST_TYPED = 200
# What `printf` would take for something else, and the backtick, which would end a quotation in a message.
_FOR_PRINTF = str.maketrans({"\\": r"\\", "%": "%%", "\n": r"\n", "\r": r"\r", "\t": r"\t", "`": r"\140"})


class Script(Run):
    """`python ENTRY ARGS`, in a folder with the student's files and the assignment's inputs.

    `data` adds or replaces inputs that are no arguments.
    """

    is_example: ClassVar[bool] = True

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
        exact_paths: bool = False,
    ) -> None:
        if not all(isinstance(arg, str | Data) for arg in args):
            raise TypeError("a script's arguments must be text or Data")
        self.args = tuple(arg.name if isinstance(arg, Data) else arg for arg in args)
        if not name:
            name = "-".join(PurePath(arg).stem for arg in self.args) or entry
            if stdin:  # So that runs which differ only in what is typed need no names.
                name += f"-{zlib.crc32(stdin.encode(errors='replace')):08x}"
        super().__init__(
            entry=entry,
            name=re.sub(r"[^\w-]", "_", name),
            hidden=hidden,
            limits=limits or Limits(),
            data=(*data, *(arg for arg in args if isinstance(arg, Data))),
            stdin=stdin,
            exact_paths=exact_paths,
        )

    @property
    def command(self) -> str:
        command = shlex.join(["python", self.entry, *self.args])
        return f"{_typing(self.stdin)} | {command}" if self.stdin else command

    def can_lead(self, other: Run) -> bool:
        if self.hidden or not other.hidden or not isinstance(other, Script):
            return False
        return (other.entry, other.limits, bool(other.stdin)) == (self.entry, self.limits, bool(self.stdin))

    def runtime(self, submission: Submission) -> Runtime:
        return PYTHON.runtime(sources(submission, self.entry))

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        path = context.submission.locate(self.entry)
        root = root_of([path])
        request = {**context.settings, "kind": "script", "entry": path.removeprefix(root), "args": self.args}
        job = Job(request, self.limits, stdin=self.stdin)
        if context.others:
            followers: dict[Run, Sequence[str]] = {
                each: each.args for each in context.others if isinstance(each, Script)
            }
            return observe_sharing(context, job, root, followers)
        return {self: context.on(context.files(root))(job)[0].observation()}


def _typing(text: str) -> str:
    """Return the shell's command that types a text. A long one is cut, and ends in an ellipsis."""
    if re.fullmatch(r"(?!-[neE])[\w.,+-]{1,60}(?: [\w.,+-]{1,60}){0,9}\n?", text):
        return f"echo {text.strip()}"
    if len(text) > _LONGEST_TYPED:
        text = f"{text[:_LONGEST_TYPED]}…"
    end_of_options = "-- " if text.startswith("-") else ""
    return f"printf {end_of_options}{shlex.quote(text.translate(_FOR_PRINTF))}"
