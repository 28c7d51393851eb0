"""Join a student's automatic result, hand marks and late penalty into the final grade."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from grader.finding import Cause
from grader.grading.result import Mark, Result
from grader.grading.scoring import totals
from grader.platforms import HandIn, Person
from grader.platforms.lateness import Lateness

from .digests import digest
from .encoding import BASIS, HAND_MARK
from .hand_marks import Basis, Comment, HandMark, with_hand_mark
from .records import StudentRecord
from .rows import GradeCell, GradeRow
from .wrong_answers import failing_case, with_group_comment, wrong_answer


@dataclass(frozen=True)
class FinalGrade:
    """Where one student stands."""

    record: StudentRecord
    marks: Mapping[str, HandMark]
    """By question."""
    result: Result
    """With the hand marks and the late penalty."""

    @classmethod
    def of(
        cls, record: StudentRecord, marks: Mapping[str, HandMark], comments: Mapping[str, Mapping[int, Comment]]
    ) -> "FinalGrade":
        """Work the grade out. `comments` has, by question, those of each question that is marked or lost."""
        questions = []
        for automatic in record.automatic.questions:
            mark, own_comments = automatic, comments.get(automatic.id, {})
            if mark.id in marks:
                mark = with_hand_mark(mark, marks[mark.id], Basis.of(record, mark), own_comments)
            questions.append(with_group_comment(mark, own_comments.values()))
        score, most, pending = totals(questions)
        penalty = round(record.lateness.penalty(score, most), 2)
        at_best = sum(mark.score for mark in questions) + pending
        result = msgspec.structs.replace(
            record.automatic,
            questions=tuple(questions),
            score=max(round(score - penalty, 2), 0.0),
            pending=pending,
            late_days=record.lateness.days,
            late_penalty=penalty,
            late_penalty_at_most=round(record.lateness.penalty(at_best, most), 2),
            late_message=record.lateness.message,
            name=record.person.name,
        )
        return cls(record, marks, result)

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def person(self) -> Person:
        return self.record.person

    @property
    def handed_in(self) -> HandIn:
        return self.record.handed_in

    @property
    def lateness(self) -> Lateness:
        return self.record.lateness

    @property
    def undecided(self) -> list[str]:
        """The questions that the grader could not decide, and no person has."""
        return [mark.id for mark in self.result.questions if mark.undecided]

    @property
    def fault(self) -> str:
        """Why the grader failed on the student. A person who marks all that it failed on has made up for it."""
        if self.record.automatic.has_error and not self.result.has_error:
            return ""
        return self.record.fault

    @property
    def flag(self) -> str:
        """Why the result is not to be trusted as it is."""
        if self.fault:
            what = "Not graded" if self.result.has_error else "Regrading failed, so this is the earlier grade"
            return f"{what}: {self.fault}"
        in_doubt = [mark.id for mark in self.result.questions if mark.by_hand and mark.by_hand.doubt]
        if in_doubt:
            return f"{', '.join(in_doubt)}: {self.doubt(in_doubt[0])}"
        return ""

    def automatic(self, question: str) -> Mark | None:
        return self.record.automatic.question(question)

    def by_hand(self, question: str) -> Mark | None:
        """Return the question's final mark, if a person gave it."""
        mark = self.result.question(question)
        return mark if mark and mark.by_hand else None

    def doubt(self, question: str) -> str:
        """Say why a marker should look at their mark again, or nothing."""
        mark = self.result.question(question)
        return mark.by_hand.doubt if mark and mark.by_hand else ""

    def version(self, question: str) -> bytes:
        """Return a digest that changes whenever the answer or its hand mark does. Mark sheets carry it."""
        mark = self.automatic(question)
        hand = self.marks.get(question)
        basis = BASIS.to_stored(Basis.of(self.record, mark)) if mark else None
        stored = HAND_MARK.to_stored(hand) if hand else None
        return digest(msgspec.msgpack.encode((basis, stored)))[:6]

    def row(self) -> GradeRow:
        """Sum the grade up for the class's tables."""
        result = self.result
        return GradeRow(
            student=self.student,
            name=self.person.name,
            section=self.person.section,
            graded=not result.has_error,
            score=result.score,
            max_score=result.max_score,
            pending=result.pending,
            late_days=result.late_days,
            late_penalty=result.late_penalty,
            late_unsettled=self.lateness.unsettled,
            fault=self.fault,
            attention=self._attention(),
            stopped=self._stopped(),
            mistakes=result.mistakes,
            changed_libraries=result.changed_libraries,
            older_libraries=result.older_libraries,
            options=self._options(),
            cells=tuple(map(self._cell, result.questions)),
        )

    def _options(self) -> tuple[tuple[str, str], ...]:
        undecided = (mark for mark in self.result.questions if mark.undecided)
        return tuple({(mark.id, each.option): None for mark in undecided for each in mark.counted if each.option})

    def _attention(self) -> str:
        undecided = [mark for mark in self.result.questions if mark.undecided]
        if self.fault or not undecided:
            return self.flag
        first = next(finding for finding in undecided[0].counted if finding.status == "review")
        return f"{self.flag} {', '.join(self.undecided)}: {first.private or first.message}".lstrip()

    def _stopped(self) -> str:
        """Say why the work gave no answer to some question: a stop on any run, or a missing file."""
        losses = [each for mark in self.result.questions if mark.lost for each in mark.counted if each.credit == 0]
        stops = [each for each in self.result.problems if each.credit == 0 and losses]
        stops += [each for each in losses if each.stopped or each.gist_advice or each.cause == Cause.MISSING_FILE]
        return stops[0].message if stops else ""

    def _cell(self, mark: Mark) -> GradeCell:
        answer = self.record.answers.get(mark.id, b"")
        marker = self.marks[mark.id].marker if mark.by_hand else ""
        return GradeCell(
            id=mark.id,
            outcome=mark.outcome,
            score=mark.score,
            waits=bool(mark.pending) or mark.undecided or mark.outcome in ("review", "error"),
            by_hand=bool(mark.by_hand),
            doubt=bool(mark.by_hand and mark.by_hand.doubt),
            wrong=wrong_answer(mark),
            case=failing_case(mark),
            pending=mark.pending,
            unchecked=mark.unchecked,
            answer=answer,
            version=self.version(mark.id) if answer else b"",
            marker=marker,
            given=mark.by_hand.points if marker and mark.by_hand and not mark.by_hand.overridden else None,
        )
