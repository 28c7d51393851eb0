"""Carry out what markers decide, and keep the reports up with it."""

import threading
import time
from collections.abc import Callable
from typing import Annotated

import msgspec

from grader.gradebook import Store
from grader.gradebook.editing import editing
from grader.gradebook.hand_marks import LONGEST_TEXT, Comment, Decision
from grader.refusal import Refusal
from grader.reporting import Publisher

_AT_ONCE = 20
_LONGEST_PAUSE = 2


class Conflict(Refusal):
    """What the marker saw has changed meanwhile."""


class Marking(msgspec.Struct):
    question: str
    members: Annotated[list[tuple[str, str]], msgspec.Meta(min_length=1)]
    """Students, each with the version that the marker saw. It is the first whose answer they read."""
    decision: Decision | None


class Wording(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=LONGEST_TEXT)]
    points: float


class Commenting(msgspec.Struct):
    question: str
    wording: Wording | None
    """None deletes it."""
    id: int | None = None
    was: Wording | None = None


class Edits:
    """A student's own files are written before the marker goes on, and the class's just after."""

    def __init__(self, store: Store, tell: Callable[[str], None]) -> None:
        self._store, self._tell = store, tell
        self._publisher = Publisher(store)
        self._behind, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_up, daemon=True)
        self.explain_exit = ""
        """Why the reports are behind the marks."""

    def __enter__(self) -> "Edits":
        self._behind.set()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._behind.set()
        self._thread.join()
        self._publisher.catch_up()

    def mark(self, marking: Marking) -> None:
        store, question = self._store, marking.question
        with editing(store, "", "page") as editor:
            answers = set()
            for student, version in marking.members:
                standing = store.final_grade(student)
                if not standing or standing.version(question).hex() != version:
                    raise Conflict("This answer or its mark was changed meanwhile, in another tab or by a regrade.")
                answers.add(standing.record.answers.get(question) or student)
                if marking.decision:
                    editor.give(student, question, marking.decision)
                else:
                    editor.take_back(student, question)
            if len(answers) > 1:
                raise Conflict("These answers are no longer equal.")
        self._saved([student for student, _ in marking.members[:_AT_ONCE]])

    def comment(self, change: Commenting) -> int:
        store, question, comment = self._store, change.question, None
        if not (value := next((item.value for item in store.assignment.questions if item.id == question), 0)):
            raise Refusal(f"The rubric has no {question} any more.")
        if wording := change.wording:
            if not wording.text.strip() or not abs(wording.points) <= value:
                raise Refusal(f"A comment needs words, and its points must be from -{value:g} to {value:g}.")
            comment = Comment(wording.text.strip(), round(wording.points, 2), value)
        with editing(store, "", "page") as editor:
            if (id := change.id) is not None:
                if (old := store.comments(question).get(id)) and change.was != Wording(old.text, old.worth(value)):
                    raise Conflict("That comment was changed meanwhile in another tab. Save again to replace it.")
                editor.change_comment(question, id, comment)
            elif comment:
                id = editor.add_comment(question, comment)
        self._saved(store.stale()[:_AT_ONCE])
        return id or 0

    def _saved(self, students: list[str]) -> None:
        self._store.database.flush()
        self._publish(lambda: list(map(self._current().student, students)))
        self._behind.set()

    def _keep_up(self) -> None:
        pause = 0.0
        # In a large class this takes a while, and the marker's next answer comes first.
        while self._behind.wait() and not self._closed.wait(pause):
            self._behind.clear()
            started = time.monotonic()
            self._publish(lambda: self._current().catch_up())
            pause = min(2 * (time.monotonic() - started), _LONGEST_PAUSE)

    def _current(self) -> Publisher:
        """A regrade may have brought another title or other templates."""
        course, known = self._store.assignment, self._publisher.course
        if (course.title, course.templates) != (known.title, known.templates):
            self._publisher = Publisher(self._store)
        return self._publisher

    def _publish(self, write: Callable[[], object]) -> None:
        try:
            write()
            self.explain_exit = ""
        except (Refusal, OSError) as error:  # Such as grades.csv being open in Excel.
            if (explain_exit := f"The marks are saved, but the reports are behind. {error}") != self.explain_exit:
                self._tell(explain_exit)
            self.explain_exit = explain_exit
