"""MATLAB's row in the table of languages."""

import dataclasses
from collections.abc import Collection, Mapping, Sequence

from grader.execution.jobs import Job
from grader.execution.languages.language import Language
from grader.execution.raw_output import RawOutput
from grader.execution.runs.calls import Calls, job_with_calls
from grader.execution.runs.run import Host
from grader.execution.runtime import Program, Runtime
from grader.execution.supervision import MachineFault
from grader.finding import Finding
from grader.intake import FileAmbiguous
from grader.observation import Begin, Crash, Stack
from grader.sandbox.runners.functions import LOADING
from grader.source.files import MAX_SOURCE, Source
from grader.source.names import Mention
from grader.source.skeleton import Skeleton

from .arguments import cell_array
from .errors import explain_error
from .rewriting import for_octave
from .skeleton import skeleton_of
from .source import functions, text_of, uses

_OCTAVE = Program(
    name="Octave",
    command="octave-cli",
    package="octave",
    title="GNU Octave",
    download="https://octave.org/download",
    language="MATLAB",
    suffix=".m",
)
_COPY = "grader_submission"
# Octave's own libraries are loaded after the limit on memory is set.
_LIBRARIES_MB = 1024


class Matlab(Language):
    """Octave runs a copy of the student's file, respelled where the two differ."""

    name = _OCTAVE.language
    suffix = _OCTAVE.suffix
    highlighter = "matlab"
    program = _OCTAVE
    prefix = "matlab."

    def runtime(self, sources: Sequence[Source]) -> Runtime:
        return Runtime(program=_OCTAVE)

    def job(
        self,
        host: Host,
        calls: Sequence[Calls],
        *,
        request: Mapping[str, object],
        files: Mapping[str, bytes],
        watch: Collection[str],
    ) -> tuple[Job, Mapping[str, bytes]]:
        entry = str(request["entry"])
        if len(files[entry]) > MAX_SOURCE:
            raise FileAmbiguous(f"`{entry}` is larger than {MAX_SOURCE // 2**20} MB, so a person will look at it.")
        code = text_of(files[entry])
        folder = {name: data for name, data in files.items() if name != entry}
        folder[f"{_COPY}.m"] = for_octave(code, _COPY).encode()
        own = {
            "kind": "octave",
            "octave": _OCTAVE.path(),
            "loading": LOADING,
            "lines": dict(functions(code)),
            "watch": [name.removeprefix(self.prefix) for name in sorted(watch) if name.startswith(self.prefix)],
        }
        # Octave has no timer of its own, for which a step would need time to spare.
        job = job_with_calls(host, calls, {**request, **own}, steps={}, encode=_arguments, spare_seconds=0)
        limits = dataclasses.replace(job.limits, memory=job.limits.memory + _LIBRARIES_MB)
        return dataclasses.replace(job, limits=limits), folder

    def check_started(self, output: RawOutput) -> None:
        if not output.only(Begin):
            raise MachineFault(f"Octave did not start: {output.stderr[-1000:]}")

    def uses(self, source: Source, code: bytes, names: Sequence[str]) -> list[Mention]:
        return [Mention(self.prefix + name, line) for name, line in uses(text_of(code[:MAX_SOURCE]))]

    def skeleton(self, code: str) -> Skeleton:
        return skeleton_of(code)

    def explain(self, who: str, crash: Crash, stack: Stack) -> Finding:
        return explain_error(who, crash, stack)


def _arguments(batch: Calls) -> list[str]:
    return [cell_array(case) for case in batch.arguments]
