"""A run that reads the text of a PDF."""

from typing import ClassVar

from grader.execution.jobs import Job
from grader.execution.limits import Limits
from grader.execution.raw_output import RawOutput
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Observation

from .context import RunContext
from .run import Run


class Report(Run):
    """The text of a PDF, which is read under the same confinement as code."""

    runs_code: ClassVar[bool] = False

    pages: int

    def __init__(self, entry: str, pages: int = 200) -> None:
        self.pages = pages
        super().__init__(entry=entry, name="report", hidden=False, limits=Limits(cpu=8, memory=512), data=(), stdin="")

    @property
    def command(self) -> str:
        return f"open {self.entry}"

    def runtime(self, submission: Submission) -> Runtime:
        return Runtime(libraries=("pypdf",))

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        path = context.submission.locate(self.entry)
        job = Job({**context.settings, "shown": False, "kind": "report", "pages": self.pages}, self.limits)
        output = context.on({"report.pdf": context.submission.files[path]})(job)[0]
        return {self: Observation(entry=path, prose=_prose(output))}


def _prose(output: RawOutput) -> dict[str, str]:
    """Return the report's `text`, or the `fault` that hid it."""
    if output.ending == "exit" and output.status == 0:
        return {"text": output.stdout}
    if output.ending == "exit" and output.status == 1 and output.stderr.strip():
        return {"fault": output.stderr.strip().splitlines()[-1]}
    if output.ending == "crash":
        return {"fault": "is damaged, or is no PDF"}
    return {"fault": "takes too long to read"}
