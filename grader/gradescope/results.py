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
    name: str
    output: str
    visibility: str
    status: Literal["passed", "failed"] | None = None
    score: float | None = None
    max_score: float | None = None


class Results(msgspec.Struct, frozen=True):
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
    """Those that the autograder gives. The rest belong in Gradescope's manual grading."""
    shares = zip(question.checks, question.shares(), strict=True)
    return 0 if isinstance(question, Rule) else round(sum(share for check, share in shares if not check.manual), 2)


def results_of(assignment: Assignment, result: Result, late: Lateness, visibility: str, seconds: float) -> Results:
    pairs = list(zip(assignment.questions, result.questions, strict=True))
    secret = any(question.private for question in assignment.questions)
    later = visibility if secret else "visible"
    automatic = sum(map(automatic_points, assignment.questions))
    manual = round(result.max_score - automatic, 2)
    penalty = late.penalty(result.score, result.max_score)
    tests = [test for question, mark in pairs for test in _tests(question, mark, later)]
    if penalty:
        tests.append(Test("Lateness", _text([late.message]), later, "failed", -penalty, 0))
    score = round(result.score - penalty, 2)
    tests.append(Test("Summary", _text(_summary(pairs, score, automatic, bool(manual and late.percent))), later))
    output = [
        _UNFINISHED * result.has_error,
        *(text for problem in result.problems for text in _told(problem)),
        *result.notes,
        late.message,
        f"Hidden checks follow the public ones. They and the total are shown {_WHEN[visibility]}." * secret,
        f"{points(manual)} of the {points(result.max_score)} points are marked by hand." * bool(manual),
        f"Expected values come from {result.data}.",
    ]
    return Results(score, _text(output), tuple(tests), round(seconds))


def _tests(question: Question, mark: Mark, later: str) -> Iterator[Test]:
    name, counted = inert(f"{mark.id} {mark.title}".strip()), [part for part in mark.findings if part.points]
    if not question.private:
        yield _scored(name, question, mark, counted, "visible")
        return
    public = [part for part in mark.findings if part.part == "public"]
    if public:
        verdicts = {part.finding.status for part in public if not (part.manual and part.finding.status == "review")}
        said = _text(text for part in public for text in _told(part.finding))
        yield Test(f"{name}: public checks", said, "visible", _status(verdicts))
    yield _scored(f"{name}: hidden checks", question, mark, counted, later)


def _scored(name: str, question: Question, mark: Mark, parts: list[Part], visibility: str) -> Test:
    """Points that nobody has decided are left out of `max_score` too, so that they do not show as lost."""
    most, waiting = automatic_points(question), _waiting(mark)
    said = [text for part in parts for text in _told(part.finding)]
    status = _status({part.finding.status for part in parts if not (part.manual and part.finding.status == "review")})
    if mark.status == "error":
        return Test(f"{name} (not graded yet)", "The grader did not finish this. It is not a zero.", visibility)
    if isinstance(question, Rule):
        name += " (waits for a person)" * (mark.status == "review")
        return Test(name, _text(said), visibility, status, mark.score, 0)
    if waiting:
        name += " (waits for a person)"
        said.append(f"Points that are not lost, but wait for a person: {points(waiting)}.")
    if manual := round(mark.max_score - most, 2):
        name += " (marked by hand)" * (not most)
        said.append(f"Points that are marked by hand: {points(manual)}.")
    if decided := max(round(most - waiting, 2), mark.score):
        return Test(name, _text(said), visibility, status, mark.score, decided)
    return Test(name, _text(said), visibility, status)


def _waiting(mark: Mark) -> float:
    """The points of automatic checks that could not decide."""
    return round(sum(part.points for part in mark.findings if not part.manual and part.finding.credit is None), 2)


def _status(verdicts: Iterable[str]) -> Literal["passed", "failed"] | None:
    verdicts = set(verdicts)
    return "failed" if verdicts & {"fail", "partial"} else "passed" if verdicts == {"pass"} else None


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


def _told(finding: Finding) -> Iterator[str]:
    yield " ".join(filter(None, (finding.message, finding.advice)))
    if finding.status == "pass":
        return
    if pair := finding.comparison:
        seen, expected = (text.before + text.mark + text.after for text in (pair.seen, pair.expected))
        yield f"You {'returned' if pair.returned else 'printed'}:\n{seen}\nExpected:\n{expected}"
    if finding.stack and f"line {(place := finding.stack[0]).line}" not in finding.message.lower():
        yield f"See line {place.line} of `{place.file}`."


def _text(paragraphs: Iterable[str]) -> str:
    shortened = (text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for text in paragraphs if text)
    return inert("\n\n".join(dict.fromkeys(shortened)))
