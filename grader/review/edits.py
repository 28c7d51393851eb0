"""Carry out what a marker decides on the page, if what they saw is still so."""

from typing import Annotated

import msgspec

from grader.gradebook import FinalGrade, Store
from grader.gradebook.editing import Editor, editing
from grader.gradebook.errors import Conflict
from grader.gradebook.hand_marks import LONGEST_TEXT, Comment, Decision
from grader.gradebook.history import History
from grader.refusal import Refusal
from grader.reporting.text import signed

from .publishing import LivePublisher
from .queues import version_of


class Wording(msgspec.Struct):
    """What a reusable comment says, and its points."""

    text: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]
    points: float


class MarkRequest(msgspec.Struct):
    """One mark for one answer, or for several equal ones."""

    question: str
    members: Annotated[list[tuple[str, str]], msgspec.Meta(min_length=1)]
    """Students, each with the version that the marker saw. The first is the one whose answer was on the screen."""
    decision: Decision | None
    """None takes the mark back."""
    comments: dict[int, Wording] = {}
    """The decision's reusable comments, as the marker saw them."""


class CommentRequest(msgspec.Struct):
    """A new reusable comment, or a change to one."""

    question: str
    wording: Wording | None
    """None deletes it."""
    id: int | None = None
    was: Wording | None = None


class GroupCommentRequest(msgspec.Struct):
    """The one comment on a group of wrong answers."""

    question: str
    group: Annotated[str, msgspec.Meta(min_length=1)]
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]
    """Empty removes it."""
    was: str


class UndoRequest(msgspec.Struct):
    action: int


class Done(msgspec.Struct, kw_only=True):
    """What a request changed."""

    action: int | None
    """Its number in the history. None if nothing has changed."""
    students: int
    scores: int
    """How many of those students have another score now."""
    comment: int | None
    warning: str


class Uses(msgspec.Struct, kw_only=True):
    """Whom a change to a reusable comment would reach."""

    students: int
    scores: int
    """Those whose score the comments decide. The others have typed points."""


class Edits:
    """Each method is one action in the history."""

    def __init__(self, store: Store, publisher: LivePublisher) -> None:
        self._store = store
        self._publisher = publisher

    def mark(self, marker: str, request: MarkRequest) -> Done:
        question, decision = request.question, request.decision
        with editing(self._store, marker, "page") as editor:
            grades = self._as_seen(request)
            for grade in grades:
                if decision is None:
                    editor.take_back(grade.student, question)
                elif grade is grades[0]:
                    editor.give(grade.student, question, decision)
                else:
                    editor.give(grade.student, question, _with_own_note(decision, grade, question))
        return self._done(editor)

    def comment(self, marker: str, request: CommentRequest) -> Done:
        question, id = request.question, request.id
        with editing(self._store, marker, "page") as editor:
            value = self._value(question)
            comment = _comment(request.wording, value) if request.wording else None
            if id is not None:
                now = self._wordings(question).get(id)
                if now and now != request.was:
                    who = History(self._store.database).of_comment(id)[-1].action.marker
                    raise Conflict(
                        f"{who} has meanwhile changed it to “{now.text}” ({signed(now.points)}). "
                        "Yours, above, is not saved. Save again to replace theirs."
                    )
                editor.change_comment(question, id, comment)
            elif comment:
                id = editor.add_comment(question, comment)
        return self._done(editor, comment=id)

    def group_comment(self, marker: str, request: GroupCommentRequest) -> Done:
        with editing(self._store, marker, "page") as editor:
            self._value(request.question)
            now = self._store.group_comments().get((request.question, request.group), "")
            if now != request.was.strip():
                raise Conflict(f"The comment was changed meanwhile to “{now}”. Yours is not saved. Reload the page.")
            editor.comment_on_group(request.question, request.group, request.text.strip())
        return self._done(editor)

    def undo(self, marker: str, request: UndoRequest) -> Done:
        with editing(self._store, marker, f"undo of {request.action}") as editor:
            editor.undo(request.action)
        return self._done(editor)

    def uses(self, question: str, comment: int) -> Uses:
        decisions = [hand.decision for hand in self._store.marks(question).values()]
        having = [decision for decision in decisions if comment in decision.comments]
        return Uses(students=len(having), scores=sum(decision.points is None for decision in having))

    def _as_seen(self, request: MarkRequest) -> list[FinalGrade]:
        """Return the members' grades, if their answers, marks and comments are all as the marker saw them."""
        question, grades = request.question, []
        for student, seen in dict(request.members).items():
            grade = self._store.final_grade(student)
            if not grade or seen != version_of(grade.version(question), grade.record.answers.get(question, b"")):
                raise Conflict("An answer or its mark was changed meanwhile, so nothing was saved.")
            grades.append(grade)
        if len({grade.record.answers.get(question) or grade.student for grade in grades}) > 1:
            raise Conflict("These answers are no longer equal, so nothing was saved.")
        if request.decision and request.decision.override and len(grades) > 1:
            raise Refusal("An override is for one student.")
        if request.decision and request.decision.comments:
            wordings = self._wordings(question)
            if any(wordings.get(id) != request.comments.get(id) for id in request.decision.comments):
                raise Conflict("One of the comments was changed meanwhile, so nothing was saved.")
        return grades

    def _value(self, question: str) -> float:
        for each in self._store.assignment.questions:
            if each.id == question:
                return each.value
        raise Refusal(f"The rubric has no {question} any more.")

    def _wordings(self, question: str) -> dict[int, Wording]:
        value = self._value(question)
        comments = self._store.comments(question).items()
        return {id: Wording(each.text, each.worth(value)) for id, each in comments if not each.group}

    def _done(self, editor: Editor, comment: int | None = None) -> Done:
        self._store.database.flush()
        self._publisher.changed(editor.students)
        return Done(
            action=editor.action,
            students=len(editor.students),
            scores=len(editor.rescored),
            comment=comment,
            warning=self._publisher.warning,
        )


def _with_own_note(decision: Decision, grade: FinalGrade, question: str) -> Decision:
    """Return a group's decision for a student who was not on the screen. A note is personal: they keep their own."""
    hand = grade.marks.get(question)
    return msgspec.structs.replace(decision, note=hand.decision.note if hand else "")


def _comment(wording: Wording, value: float) -> Comment:
    if not wording.text.strip() or not abs(wording.points) <= value:
        raise Refusal(f"A comment needs words, and its points must be from -{value:g} to {value:g}.")
    return Comment(wording.text.strip(), points=round(wording.points, 2), value=value)
