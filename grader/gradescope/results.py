"""A `Result` as Gradescope's `results.json`.

Students see some of it at once and may submit again, so all that a private check found lies in tests that are shown
later. A finding's `private` note is in none of it.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from grader.atomic import replacing
from grader.checks import Finding
from grader.grading import Mark, Result
from grader.grading.result import Part
from grader.platforms.lateness import Lateness
from grader.reporting.text import inert, points
from grader.rubric import Assignment, Question, Rule

_LONGEST = 4000
_UNFINISHED = (
    "Not graded yet: the grader failed or was stopped before it had finished, so the score is not your mark. "
    "Submit again, and if you see this again, tell your instructor."
)
_WHEN = {"after_published": "once grades are published", "after_due_date": "after the due date", "hidden": "to staff"}


class Test(msgspec.Struct, frozen=True, omit_defaults=True):
    """One entry of `tests`."""

    name: str
    output: str
    visibility: str
    status: Literal["passed", "failed"] | None = None
    score: float | None = None
    max_score: float | None = None


class Results(msgspec.Struct, frozen=True):
    """The content of `results.json`."""

    score: float
    output: str
    tests: tuple[Test, ...] = ()
    execution_time: int = 0
    # Gradescope would take `output` for HTML, and it quotes students' text.
    output_format: str = "text"
    test_output_format: str = "text"
    test_name_format: str = "text"
    visibility: str = "visible"
    stdout_visibility: str = "hidden"

    def write(self, path: Path) -> None:
        with replacing(path) as partial:
            partial.write_bytes(msgspec.json.encode(self))


NOT_GRADED = Results(0, _UNFINISHED)


def automatic_points(question: Question) -> float:
    """Return the points that the autograder gives. The rest belong in Gradescope's manual grading."""
    if isinstance(question, Rule):
        return 0
    shares = zip(question.checks, question.shares(), strict=True)
    return round(sum(share for check, share in shares if not check.manual), 2)


def results_of(assignment: Assignment, result: Result, late: Lateness, visibility: str, seconds: float) -> Results:
    """Turn a result into Gradescope's form. `visibility` says when all that depends on a hidden check is shown."""
    pairs = list(zip(assignment.questions, result.questions, strict=True))
    secret = any(question.private for question in assignment.questions)
    later = visibility if secret else "visible"
    automatic = sum(map(automatic_points, assignment.questions))
    manual = round(result.max_score - automatic, 2)
    penalty = late.penalty(result.score, result.max_score)
    tests = [test for question, mark in pairs for test in _tests(question, mark, later)]
    if penalty:
        tests.append(Test("Lateness", _text([late.message]), later, status="failed", score=-penalty, max_score=0))
    score = round(result.score - penalty, 2)
    tests.append(Test("Summary", _text(_summary(pairs, score, automatic, bool(manual and late.percent))), later))
    output = [_UNFINISHED] if result.has_error else []
    for problem in result.problems:
        output += _paragraphs(problem)
    output += [*result.notes, late.message]
    if secret:
        output.append(f"Hidden checks follow the public ones. They and the total are shown {_WHEN[visibility]}.")
    if manual:
        output.append(f"{points(manual)} of the {points(result.max_score)} points are marked by hand.")
    output.append(f"Expected values come from {result.data}.")
    return Results(score, _text(output), tuple(tests), round(seconds))


def _tests(question: Question, mark: Mark, later: str) -> Iterator[Test]:
    """Yield a question's test, and before it one for its public checks if private ones decide the score."""
    name = inert(f"{mark.id} {mark.title}".strip())
    counted = [part for part in mark.findings if part.points]
    if not question.private:
        yield _scored(name, question, mark, counted, "visible")
        return
    public = [part for part in mark.findings if part.part == "public"]
    if public:
        said = _text(text for part in public for text in _paragraphs(part.finding))
        yield Test(f"{name}: public checks", said, "visible", status=_status(public))
    yield _scored(f"{name}: hidden checks", question, mark, counted, later)


def _scored(name: str, question: Question, mark: Mark, parts: list[Part], visibility: str) -> Test:
    """Make the test that carries the score. Undecided points are left out of its maximum, so as not to look lost."""
    most, waiting = automatic_points(question), _waiting(mark)
    said = [text for part in parts for text in _paragraphs(part.finding)]
    status = _status(parts)
    if mark.status == "error":
        return Test(f"{name} (not graded yet)", "The grader did not finish this. It is not a zero.", visibility)
    if isinstance(question, Rule):
        if mark.status == "review":
            name += " (waits for a person)"
        return Test(name, _text(said), visibility, status=status, score=mark.score, max_score=0)
    if waiting:
        name += " (waits for a person)"
        said.append(f"Points that are not lost, but wait for a person: {points(waiting)}.")
    if manual := round(mark.max_score - most, 2):
        if not most:
            name += " (marked by hand)"
        said.append(f"Points that are marked by hand: {points(manual)}.")
    if decided := max(round(most - waiting, 2), mark.score):
        return Test(name, _text(said), visibility, status=status, score=mark.score, max_score=decided)
    return Test(name, _text(said), visibility, status=status)


def _waiting(mark: Mark) -> float:
    """Return the points of automatic checks that could not decide."""
    return round(sum(part.points for part in mark.findings if not part.manual and part.finding.credit is None), 2)


def _status(parts: Iterable[Part]) -> Literal["passed", "failed"] | None:
    """Sum up findings, apart from the written answers that wait for a marker."""
    statuses = {part.finding.status for part in parts if not (part.manual and part.finding.status == "review")}
    if statuses & {"fail", "partial"}:
        return "failed"
    return "passed" if statuses == {"pass"} else None


def _summary(pairs: list[tuple[Question, Mark]], score: float, automatic: float, late_manual: bool) -> Iterator[str]:
    marks = [mark for _, mark in pairs]
    yield f"The autograder gives {points(score)} of its {points(automatic)} points."
    if sum(mark.score for mark in marks) < 0:
        yield "Deductions take no score below 0."
    if unfinished := [mark.id for mark in marks if mark.status == "error"]:
        yield f"Not graded yet: {', '.join(unfinished)}."
    if undecided := [mark.id for mark in marks if mark.undecided]:
        yield f"A person must decide {', '.join(undecided)}, so that score is not final."
    if late_manual:
        yield "The late penalty has been taken from these points only, and not yet from those marked by hand."
    for hint in dict.fromkeys(hint for mark in marks for hint in mark.hints):
        yield f"{', '.join(mark.id for mark in marks if hint in mark.hints)}: {hint}"


def _paragraphs(finding: Finding) -> Iterator[str]:
    """Yield what a student is told of a finding, paragraph by paragraph."""
    yield " ".join(filter(None, (finding.message, finding.advice)))
    if finding.status == "pass":
        return
    if pair := finding.comparison:
        seen, expected = (text.before + text.mark + text.after for text in (pair.seen, pair.expected))
        yield f"You {'returned' if pair.returned else 'printed'}:\n{seen}\nExpected:\n{expected}"
    if finding.stack and f"line {(place := finding.stack[0]).line}" not in finding.message.lower():
        yield f"{'Look from' if finding.approximate else 'See'} line {place.line} of `{place.file}`."


def _text(paragraphs: Iterable[str]) -> str:
    shortened = (text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for text in paragraphs if text)
    return inert("\n\n".join(dict.fromkeys(shortened)))
