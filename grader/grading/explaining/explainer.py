"""Add a cause, a place and a hint to the findings on one submission."""

import itertools
from collections.abc import Mapping, Sequence

from grader.checks import Cause, Check, Evidence, Finding
from grader.checks.check import with_typed_input
from grader.checks.crashes import troubles
from grader.execution import Run
from grader.observation import Observation
from grader.rubric import Mistake, Question

from .places import Places
from .returned_nothing import RETURNS_NOTHING, why_nothing
from .whole_runs import cause_of_silence

_PROBLEMS_PER_RUN = 10
_NOT_PRINTED = ("it is not printed", "the output ends early")


class Explainer:
    """Explains one submission's findings, once all its checks are judged."""

    def __init__(
        self,
        evidence: Evidence,
        observed: Mapping[Run, Observation],
        *,
        public_findings: Sequence[Finding],
        mistakes: Mapping[Mistake, Sequence[Check]],
    ) -> None:
        self._evidence = evidence
        self._public = {run: seen for run, seen in observed.items() if not run.hidden}
        self._places = Places(evidence.submission, self._public)
        self._mistakes = mistakes
        self._troubles = {run: _troubles(seen, run) for run, seen in self._public.items() if run.host is run}
        self._public_stops = [*itertools.chain(*self._troubles.values()), *public_findings]
        self._blamed: dict[Run, Finding] = {}
        """Why a run gave no answers, once that has cost a mark."""

    @property
    def problems(self) -> tuple[Finding, ...]:
        """How the public runs ended early, or why they gave no answers. Ask after the findings are explained."""
        silences = {run.entry: cause for run, cause in self._blamed.items()}
        problems: dict[object, Finding] = {}
        for run, stops in self._troubles.items():
            # What explains a whole file explains the error that it gives too.
            cause = silences.get(run.entry)
            is_explained = cause is not None and not cause.stack
            for each in filter(None, [self._blamed.get(run), *([] if is_explained else stops)]):
                # The same stop on several inputs is one problem.
                problems.setdefault((each.stack[:1], each.gist) if each.stack else each.message, each)
        return tuple(problems.values())

    def explained(self, question: Question, check: Check, finding: Finding) -> Finding:
        """Return a finding that does not pass, with all that can be said of it."""
        if finding.private:
            finding = self._as_in_public(self._places.vetted(finding, check))
        if finding.credit is None:
            return finding
        finding = self._with_silence(finding, check)
        if finding.gist == RETURNS_NOTHING and finding.stack:
            advice = why_nothing(self._places.trees(check), finding.stack[0])
            finding = finding.but(advice=advice or finding.advice)
        hints = [mistake.hint for mistake, checks in self._mistakes.items() if check in checks]
        return self._places.placed(finding, question, check).but(hint=" ".join(hints))

    def _as_in_public(self, finding: Finding) -> Finding:
        """Tell of a stop on a hidden input as of the same stop on a public one, since the input is not to blame."""
        if not finding.gist_advice or not finding.stack:
            return finding
        for stop in self._public_stops:
            if not stop.private and (stop.gist, stop.stack[:1]) == (finding.gist, finding.stack[:1]):
                return finding.but(message=stop.message, advice=stop.advice, stack=stop.stack, cause=Cause.STOPPED)
        return finding

    def _with_silence(self, finding: Finding, check: Check) -> Finding:
        """Put a missing answer down to what kept the whole file from answering, if that is known."""
        if finding.credit or finding.cause == Cause.MISSING_FILE or (finding.stack and not finding.unanswered):
            return finding
        entries = {run.host.entry for run in check.runs}
        runs = [run for run in self._troubles if run in check.runs]
        for run in runs or [run for run in self._troubles if run.entry in entries]:
            if self._public[run].exited_at and finding.gist not in _NOT_PRINTED:
                continue  # The answers before an `exit()` may be wrong for other reasons.
            if cause := self._blamed.get(run) or cause_of_silence(self._evidence, run):
                self._blamed[run] = cause
                return finding.but(
                    message=cause.message, advice=cause.advice, stack=cause.stack, comparison=None, cause=Cause.STOPPED
                )
        return finding


def _troubles(seen: Observation, run: Run) -> list[Finding]:
    return [with_typed_input(each, run) for each in itertools.islice(troubles(seen, run), _PROBLEMS_PER_RUN)]
