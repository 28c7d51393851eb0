"""Readings of the student's variables, which are taken in the process of the module or notebook that sets them."""

import dataclasses
import re
from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace

from grader.execution.raw_output import RawOutput
from grader.execution.runtime import Runtime
from grader.intake import Submission
from grader.observation import Observation, Returned
from grader.observation.summaries import digests_of, shape_of
from grader.sandbox import codec
from grader.sandbox.runners.readings import FIRST_READING

from .context import RunContext
from .run import Host, Run


class Reading(Run):
    """The value of a variable at the end of a section, or else at the end. It is the observation's one `Returned`."""

    _kept: ClassVar[str] = "value"

    _host: Host
    variable: str
    section: str

    def __init__(self, host: Host, variable: str, section: str | None, hidden: bool = False) -> None:
        if not isinstance(host, Host):
            raise TypeError("a variable is read from a Module or a Notebook")
        if not isinstance(variable, str) or not variable.isidentifier():
            raise ValueError(f"{variable!r} is not the name of a variable")
        if section is not None and section not in host.section_ids:
            raise ValueError(f"{section!r} is not a section of a Notebook")
        host.check_has_variables()
        self._host = host
        self.variable = variable
        self.section = section or ""
        # The name is that of the golden's file, and some systems take `X` and `x` for one file.
        words = (host.name, self.section, re.sub(r"[A-Z]", r"+\g<0>", variable), "hidden" if hidden else self._kept)
        super().__init__(
            entry=host.entry,
            name="-".join(filter(None, words)).replace(".", "+"),
            hidden=hidden or host.hidden,
            limits=host.limits,
            data=(),
            stdin="",
        )

    @property
    def command(self) -> str:
        return self.variable

    @property
    def host(self) -> Host:
        return self._host

    def runtime(self, submission: Submission) -> Runtime:
        return self.host.runtime(submission)

    def observe(self, context: RunContext) -> dict[Run, Observation]:
        return self.host.observe(dataclasses.replace(context, run=self.host, others=(self, *context.others)))

    def kept_of(self, read: Returned) -> Returned:
        """Return the part of what was read that the observation holds."""
        return read


class ShapeReading(Reading):
    """A reading that keeps only the value's shape, so that students may have the reference's."""

    is_example: ClassVar[bool] = True
    _kept: ClassVar[str] = "shape"

    def kept_of(self, read: Returned) -> Returned:
        return replace(read, value=codec.encode(shape_of(read.result)))


class DigestReading(Reading):
    """A reading that keeps only the value's shape and digests, so that students may have the reference's."""

    is_example: ClassVar[bool] = True
    _kept: ClassVar[str] = "digest"

    def kept_of(self, read: Returned) -> Returned:
        value = read.result
        return replace(read, value=codec.encode({**shape_of(value), "digests": digests_of(value, self.variable)}))


class Readings:
    """The readings that are asked for with a host. Those of one variable and section are taken once."""

    def __init__(self, context: RunContext) -> None:
        self._runs = [each for each in context.others if isinstance(each, Reading)]
        self.asked: Sequence[tuple[str, str]] = list(dict.fromkeys((run.variable, run.section) for run in self._runs))
        """Each variable with its section, in the order in which the sandbox numbers them."""

    def observed(self, output: RawOutput) -> dict[Run, Observation]:
        """Return what each reading found. One that was never reached ends as the run did."""
        recorded = {each.batch - FIRST_READING: each for each in output.only(Returned)}
        observed: dict[Run, Observation] = {}
        for run in self._runs:
            read = recorded.get(self.asked.index((run.variable, run.section)), Returned(ending=output.ending))
            read = Returned(ending=read.ending, crash=read.crash, value=read.value)
            observed[run] = Observation(returned=(run.kept_of(read) if read.ending == "done" else read,))
        return observed
