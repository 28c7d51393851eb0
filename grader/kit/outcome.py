"""What a self-check tells a student. The terminal, pytest and GitHub Actions all say it from here."""

import re
from dataclasses import dataclass
from typing import Literal

from grader.checks import Finding
from grader.grading import Mark, Result
from grader.grading.judging import reason_for_error
from grader.grading.result import Part
from grader.observation import Place
from grader.reporting.text import inert, points
from grader.rubric import Rule

from .manifest import Points
from .released import Kit

State = Literal["pass", "fail", "undecided", "error", "unchecked"]
_LONGEST = 1000


@dataclass(frozen=True)
class Verdict:
    """What the self-check says of one question, or of a run that stopped early."""

    id: str
    title: str
    state: State
    text: str
    """One line, safe to print."""
    place: Place | None = None
    unreached: bool = False

    @property
    def heading(self) -> str:
        return f"{self.id} {self.title}".strip()

    @property
    def where(self) -> str:
        return f" ({one_line(self.place.file)}, line {self.place.line})" if self.place else ""

    @property
    def is_fault(self) -> bool:
        return self.state not in ("pass", "unchecked")


@dataclass(frozen=True)
class Outcome:
    """All that one self-check says."""

    title: str
    verdicts: tuple[Verdict, ...]
    stops: tuple[Verdict, ...]
    """How runs or cells ended early."""
    notes: tuple[str, ...]
    caveat: str

    @property
    def status(self) -> int:
        """The exit status of `grader check`."""
        states = {verdict.state for verdict in self.verdicts}
        if "error" in states:
            return 2
        return 1 if states & {"fail", "undecided"} else 0

    @property
    def tally(self) -> str:
        checked = [verdict for verdict in self.verdicts if verdict.state != "unchecked"]
        if self.status == 2:
            return "The self-check itself failed, which says nothing about your work."
        if not checked:
            return "No question has a public check."
        if self.stops and not self.status:
            return "No public check fails, but your code stops early. Fix that: hidden checks may count it."
        passed = sum(verdict.state == "pass" for verdict in checked)
        return f"{passed} of {len(checked)} public checks pass." if self.status else "All public checks pass."

    @property
    def faults(self) -> list[Verdict]:
        """What to fix, with a stop said once, and not again for each question that it kept from its answer."""
        return [*self.stops, *(each for each in self.verdicts if each.is_fault and each not in self.unreached)]

    @property
    def unreached(self) -> list[Verdict]:
        places = [stop.place for stop in self.stops]
        return [verdict for verdict in self.verdicts if verdict.unreached and verdict.place in places]


def outcome_of(kit: Kit, result: Result) -> Outcome:
    verdicts = tuple(_verdict(mark, kit.manifest.points[mark.id]) for mark in result.questions)
    stops = {_messages([each]): _place([each]) for each in result.problems}
    return Outcome(
        title=kit.title,
        verdicts=verdicts,
        stops=tuple(Verdict("", "Stopped early", "fail", text, place=place) for text, place in stops.items()),
        notes=tuple(map(one_line, result.notes)),
        caveat=caveat(kit),
    )


def caveat(kit: Kit) -> str:
    """Say how many of the points the self-check does not decide."""
    questions = [question for question in kit.questions if not isinstance(question, Rule)]
    shares = [kit.manifest.points[question.id] for question in questions]
    total = sum(question.points for question in questions)
    hidden = sum(share.hidden for share in shares)
    manual = sum(share.manual for share in shares)
    if not hidden and not manual:
        return f"All {points(total)} points are checked here, and none is hidden or manual."
    return (
        f"This is not your grade. Of the {points(total)} points, {points(hidden)} depend on hidden checks "
        f"and {points(manual)} on manual marking."
    )


def one_line(text: str) -> str:
    """Make text one short line that is no workflow command: those start with `::`, or hold `##[`."""
    text = re.sub(r"^::", ": :", inert(" ".join(text.split()))).replace("##[", "## [")
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _verdict(mark: Mark, share: Points) -> Verdict:
    if errors := [finding for finding in mark.counted if finding.error]:
        reason = reason_for_error(errors[0])
        return Verdict(mark.id, mark.title, "error", one_line(f"This could not be checked: {reason}"))
    faults = [part.finding for part in mark.findings if part.finding.status != "pass" and not _is_written(part)]
    if faults:
        state: State = "fail" if any(finding.credit is not None for finding in faults) else "undecided"
        text = _messages(faults) or "It is not right yet."
        return Verdict(mark.id, mark.title, state, text, place=_place(faults), unreached=mark.unreached)
    if any(not part.manual for part in mark.findings):
        return Verdict(mark.id, mark.title, "pass", "")
    if not share.hidden:
        deciders = "a person"
    elif share.manual:
        deciders = "hidden checks and a person"
    else:
        deciders = "hidden checks"
    return Verdict(mark.id, mark.title, "unchecked", f"Left to {deciders}.")


def _is_written(part: Part) -> bool:
    """Say whether an answer lies ready for a marker, and is not one that they would have to search for."""
    return part.manual and part.finding.status == "review" and bool(part.finding.prose or part.finding.files)


def _messages(findings: list[Finding]) -> str:
    return one_line(" ".join(dict.fromkeys(text for each in findings for text in (each.message, each.advice))))


def _place(findings: list[Finding]) -> Place | None:
    return next((finding.stack[0] for finding in findings if finding.stack), None)
