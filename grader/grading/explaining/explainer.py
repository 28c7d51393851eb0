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
        self._silences: dict[Run, Finding | None] = {}

    @property
    def problems(self) -> tuple[Finding, ...]:
        """How the public runs ended early, or why they gave no answers. Ask after the findings are explained."""
        problems: list[Finding] = []
        for run, stops in self._troubles.items():
            silence = self._silences.get(run)
            problems += [silence] if silence else stops
        return tuple(dict.fromkeys(problems))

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
        is_absent = finding.unanswered or not finding.stack
        if finding.credit or not is_absent or finding.cause == Cause.MISSING_FILE:
            return finding
        entries = {run.host.entry for run in check.runs}
        for run in self._troubles:
            if run.entry not in entries:
                continue
            if run not in self._silences:
                self._silences[run] = cause_of_silence(self._evidence, run)
            if cause := self._silences[run]:
                return finding.but(
                    message=cause.message, advice=cause.advice, stack=cause.stack, comparison=None, cause=Cause.STOPPED
                )
        return finding


def _troubles(seen: Observation, run: Run) -> list[Finding]:
    return [with_typed_input(each, run) for each in itertools.islice(troubles(seen, run), _PROBLEMS_PER_RUN)]
