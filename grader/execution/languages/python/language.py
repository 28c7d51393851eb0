"""Python's row in the table of languages."""

from collections.abc import Collection, Mapping, Sequence

from grader.execution.environments.environment import libraries_for
from grader.execution.jobs import Job
from grader.execution.languages.language import Language
from grader.execution.runs.calls import Calls, job_with_calls
from grader.execution.runs.run import Host
from grader.execution.runtime import Runtime
from grader.finding import Finding
from grader.observation import Crash, Stack
from grader.source.files import Source
from grader.source.names import Mention, mentions
from grader.source.skeleton import Skeleton

from .errors import explain_error
from .skeleton import skeleton_of


class Python(Language):
    """The sandbox's own interpreter runs the student's files."""

    name = "Python"
    suffix = ".py"
    highlighter = "python"
    takes_code = True
    draws_figures = True

    def runtime(self, sources: Sequence[Source], notebook: bool = False) -> Runtime:
        imported = {name for source in sources for name in source.imports}
        return Runtime(libraries=libraries_for(imported, notebook=notebook))

    def job(
        self,
        host: Host,
        calls: Sequence[Calls],
        *,
        request: Mapping[str, object],
        files: Mapping[str, bytes],
        watch: Collection[str],
    ) -> tuple[Job, Mapping[str, bytes]]:
        request = {**request, "kind": "module", "seconds": host.limits.cpu}
        return job_with_calls(host, calls, request, steps={"import": host.limits.cpu}), files

    def uses(self, source: Source, code: bytes, names: Sequence[str]) -> list[Mention]:
        # A use spells the last part of a name somewhere, and most work does not.
        may_use = not code.isascii() or any(name.rpartition(".")[2].encode() in code for name in names)
        if source.tree and may_use:
            return mentions(source.tree, tuple(names))
        return []

    def skeleton(self, code: str) -> Skeleton:
        return skeleton_of(code)

    def explain(self, who: str, crash: Crash, stack: Stack) -> Finding:
        return explain_error(who, crash, stack)
