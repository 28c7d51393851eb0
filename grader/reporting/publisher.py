"""Write the output folder's files from its store. Each is replaced whole."""

from collections.abc import Iterable
from pathlib import Path

from grader.atomic import replacing
from grader.gradebook import FinalGrade, Store, result_json
from grader.gradebook.errors import unwritable
from grader.gradebook.records import AssignmentRecord, FeedbackView

from .overview import Overview
from .pages import Templates
from .spreadsheet import grades_csv


class Publisher:
    """Any number of threads and processes may publish one store: the last to write has the latest marks."""

    def __init__(self, store: Store, course: AssignmentRecord | None = None) -> None:
        self.course = course = course or store.assignment
        self._store, self._templates = store, Templates(course.title, course.templates)
        self._templates.vet()
        for name in ("results", "feedback"):
            (store.folder / name).mkdir(exist_ok=True)

    def student(self, student: str) -> None:
        store = self._store
        with store.transaction():
            if standing := store.final_grade(student):
                self._write(standing, store.feedback_view(student))
            store.published(student)

    def _write(self, standing: FinalGrade, shown: FeedbackView) -> None:
        page = self._templates.feedback(standing.result, shown)
        write_whole(self._store.feedback_path(standing.student), [page])
        write_whole(self._store.folder / "results" / f"{standing.student}.json", [result_json(standing.result)])

    def catch_up(self) -> Overview:
        """Bring every file up to date."""
        import filelock

        store = self._store
        for student in store.stale():
            self.student(student)
        with filelock.FileLock(store.folder / ".class.lock"):
            overview = Overview(
                store.assignment, store.rows(), store.departed(), store.shares(), store.group_comments()
            )
            ids = [question.id for question in overview.course.questions]
            write_whole(store.folder / "index.html", self._templates.overview(overview, store.rows()))
            write_whole(store.folder / "grades.csv", grades_csv(ids, store.rows()))
        return overview


def write_whole(path: Path, texts: Iterable[str]) -> None:
    """Replace a text file whole. Only one writer at a time may use a folder."""
    try:
        with (
            replacing(path, only_writer=True) as partial,
            partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
        ):
            file.writelines(texts)
    except OSError as error:
        raise unwritable(path, error.strerror or str(error)) from error
